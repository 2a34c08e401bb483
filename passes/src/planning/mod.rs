//! Decisions that need no IR: plain data in, plain data out.

pub mod constants;
pub mod overlap;
pub mod parallel_copy;
pub mod pieces;
pub mod shuffles;
