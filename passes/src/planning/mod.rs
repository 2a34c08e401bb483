//! Decisions that need no IR: plain data in, plain data out.

pub mod arms;
pub mod atomics;
pub mod chunks;
pub mod constants;
pub mod convention;
pub mod dpas;
pub mod features;
pub mod footprints;
pub mod graph;
pub mod jump_table;
pub mod order;
pub mod overlap;
pub mod padding;
pub mod parallel_copy;
pub mod pieces;
pub mod shuffles;
pub mod spans;
pub mod splits;
pub mod tiles;
