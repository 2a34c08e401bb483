//! What only upstream MLIR has: memrefs, and vectors of any rank, which become flat in row-major order.

mod accesses;
pub mod complex;
mod copy;
pub mod descriptor;
pub mod ids;
mod lifetimes;
mod memrefs;
pub mod positions;
mod print;
mod products;
pub mod regions;
mod vectors;

pub use accesses::element_place;
pub use memrefs::receive_memref;

use super::rules::Row;

pub const TABLES: &[&[Row]] = &[
    accesses::ROWS,
    complex::ROWS,
    ids::ROWS,
    memrefs::ROWS,
    print::ROWS,
    products::ROWS,
    regions::ROWS,
    vectors::ROWS,
];
