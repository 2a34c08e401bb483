//! What only LLVM IR has: pointers, aggregates, and memory laid out by a data layout.

mod arguments;
mod handles;
mod kinds;
mod memory;
mod pointers;
mod values;

pub use arguments::{pass_argument, receive_pointer, reserved_slm};
pub use handles::is_handle;
pub use kinds::receive_by_kind;
pub use memory::atomic_place;

use super::rules::Row;

pub const TABLES: &[&[Row]] = &[handles::ROWS, memory::ROWS, pointers::ROWS, values::ROWS];
