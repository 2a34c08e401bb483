//! The `llvm.genx` intrinsics that no other input has a name for.

mod alu;
mod graphics;
mod lsc;
mod regions;
mod svm;
mod thread;

use super::rules::Row;

pub const TABLES: &[&[Row]] = &[alu::ROWS, graphics::ROWS, lsc::ROWS, regions::ROWS, svm::ROWS, thread::ROWS];
