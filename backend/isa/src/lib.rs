//! The machine code of Intel's GPUs, from Xe-LP on.

mod model;

pub use model::*;
