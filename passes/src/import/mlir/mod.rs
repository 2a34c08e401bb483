//! What only upstream MLIR has: memrefs, and vectors of any rank, which become flat in row-major order.

mod accesses;
mod arguments;
mod atomics;
pub mod complex;
mod copy;
pub mod descriptor;
mod factors;
mod gpu;
pub mod indices;
mod lifetimes;
pub mod linear;
mod masked;
mod memrefs;
mod mma;
mod packed;
pub mod partial;
pub mod positions;
mod print;
mod products;
mod reductions;
pub mod small_floats;
mod storage;
pub mod structured;
mod subgroups;
pub mod tiles;
mod transfers;
pub mod upstream;
mod vectors;

pub use self::{arguments::receive_memref, atomics::update_of_kind, gpu::drop_host};
use super::core::Row;

pub const TABLES: &[&[Row]] = &[
    accesses::ROWS,
    atomics::ROWS,
    complex::ROWS,
    gpu::ROWS,
    masked::ROWS,
    memrefs::ROWS,
    mma::ROWS,
    print::ROWS,
    products::ROWS,
    reductions::ROWS,
    small_floats::ROWS,
    storage::ROWS,
    subgroups::ROWS,
    transfers::ROWS,
    vectors::ROWS,
];
