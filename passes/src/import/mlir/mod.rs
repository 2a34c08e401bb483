//! What only upstream MLIR has: memrefs, and vectors of any rank, which become flat in row-major order.

mod accesses;
mod arguments;
mod atomics;
pub mod complex;
mod copy;
pub mod descriptor;
mod gpu;
pub mod indices;
mod lifetimes;
mod masked;
mod memrefs;
pub mod positions;
mod print;
mod products;
mod reductions;
mod storage;
pub mod structured;
mod vectors;

pub use self::{
    arguments::receive_memref,
    atomics::update_of_kind,
    gpu::{LANE_LEVEL, drop_host},
};
use super::core::Row;

pub const TABLES: &[&[Row]] = &[
    accesses::ROWS,
    atomics::ROWS,
    complex::ROWS,
    gpu::ROWS,
    masked::ROWS,
    memrefs::ROWS,
    print::ROWS,
    products::ROWS,
    reductions::ROWS,
    storage::ROWS,
    vectors::ROWS,
];
