//! What only upstream MLIR has: memrefs, and vectors of any rank, which become flat in row-major order.

mod accesses;
mod assertions;
mod copy;
pub mod descriptor;
pub mod ids;
mod memrefs;
pub mod positions;
mod products;
pub mod regions;
mod vectors;

pub use accesses::element_place;
pub use memrefs::receive_memref;

use super::rules::Row;

pub const TABLES: &[&[Row]] =
    &[accesses::ROWS, assertions::ROWS, ids::ROWS, memrefs::ROWS, products::ROWS, regions::ROWS, vectors::ROWS];
