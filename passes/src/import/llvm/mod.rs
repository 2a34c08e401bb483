//! What only LLVM IR has: pointers, aggregates, and memory laid out by a data layout.

mod arguments;
mod exponents;
mod handles;
mod kinds;
mod long_copies;
mod memory;
mod packing;
mod pointers;
mod values;

pub use arguments::{named_barriers, pass_argument, receive_aggregate, receive_pointer, reserved_slm};
pub use handles::is_handle;
pub use kinds::receive_by_kind;
pub use memory::atomic_place;
pub use pointers::pointee;

use super::rules::Row;

pub const TABLES: &[&[Row]] =
    &[exponents::ROWS, handles::ROWS, memory::ROWS, packing::ROWS, pointers::ROWS, values::ROWS];
