//! What only LLVM IR has: pointers, aggregates, and memory laid out by a data layout.

mod arguments;
mod assembly;
mod exponents;
mod globals;
mod handles;
mod initializer;
mod kinds;
mod long_copies;
mod memory;
mod packing;
mod pointers;
mod values;

pub use arguments::{argument_text, named_barriers, pass_argument, receive_aggregate, receive_pointer, reserved_slm};
pub use exponents::scale;
pub use globals::{address as global_address, load_with_module};
pub use handles::is_handle;
pub use kinds::receive_by_kind;
pub use memory::{atomic_place, copy_or_fill};
pub use pointers::pointee;

use super::rules::Row;

pub const TABLES: &[&[Row]] =
    &[assembly::ROWS, exponents::ROWS, handles::ROWS, memory::ROWS, packing::ROWS, pointers::ROWS, values::ROWS];
