//! What only upstream MLIR has: memrefs, and vectors of any rank, which become flat in row-major order.

mod accesses;
mod descriptor;
mod memrefs;
pub mod positions;
mod vectors;

pub use accesses::element_place;
pub use memrefs::receive_memref;

use super::rules::Row;

pub const TABLES: &[&[Row]] = &[accesses::ROWS, memrefs::ROWS, vectors::ROWS];
