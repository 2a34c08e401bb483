//! Decisions that need no IR: plain data in, plain data out.

pub mod chunks;
pub mod constants;
pub mod convention;
pub mod features;
pub mod jump_table;
pub mod overlap;
pub mod parallel_copy;
pub mod pieces;
pub mod shuffles;
pub mod spans;
pub mod tiles;
