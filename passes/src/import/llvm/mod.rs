//! What only LLVM IR has: pointers, aggregates, and memory laid out by a data layout.

mod arguments;
mod memory;
mod pointers;
mod values;

pub use arguments::{check_argument_kind, pass_argument, receive_pointer, reserved_slm};
pub use memory::atomic_place;

use super::rules::Row;

pub const TABLES: &[&[Row]] = &[memory::ROWS, pointers::ROWS, values::ROWS];
