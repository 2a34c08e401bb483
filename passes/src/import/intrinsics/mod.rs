//! The `llvm.genx` intrinsics that no other input has a name for.

mod alu;
mod atomic_loops;
mod formats;
mod graphics;
mod lsc;
mod matrix;
mod products;
mod regions;
mod requests;
mod spirv;
mod surfaces;
mod svm;
pub mod system;
pub mod thread;
mod tiles;
mod units;

pub use self::spirv::builtin_name;
use super::rules::Row;

pub const TABLES: &[&[Row]] = &[
    alu::ROWS,
    formats::ROWS,
    matrix::ROWS,
    products::ROWS,
    spirv::ROWS,
    system::ROWS,
    graphics::ROWS,
    lsc::ROWS,
    regions::ROWS,
    surfaces::ROWS,
    svm::ROWS,
    tiles::ROWS,
    thread::ROWS,
    units::ROWS,
];
