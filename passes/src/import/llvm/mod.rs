//! What only LLVM IR has: pointers, aggregates, memory laid out by a data layout, and LLVM's own intrinsics.

mod arguments;
mod assembly;
mod atomics;
pub mod composite;
mod exponents;
mod globals;
mod initializer;
mod kinds;
mod long_copies;
mod memory;
mod packing;
mod pointers;
mod reductions;
pub mod strings;
mod values;

use super::core::{operation_name, prelude::*};

pub use self::{
    arguments::{named_barriers, pass_argument, receive_aggregate, receive_pointer, reserved_slm},
    exponents::{scale, split_exponent, split_integer},
    kinds::receive_by_kind,
    memory::copy_or_fill,
    pointers::{convert_address, pointee},
};

pub const TABLES: &[&[Row]] = &[
    ROWS,
    assembly::ROWS,
    atomics::ROWS,
    composite::ROWS,
    exponents::ROWS,
    globals::ROWS,
    memory::ROWS,
    packing::ROWS,
    pointers::ROWS,
    reductions::ROWS,
    values::ROWS,
];

const ROWS: &[Row] = &[
    ("llvm.call_intrinsic", Control(intrinsic)),
    ("llvm.intr.{s,u}{mul,div}.fix{,.sat}", Refused("fixed-point arithmetic must be expanded first")),
];

/// Each intrinsic has a row under its own name.
fn intrinsic<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    let s = Site { name: operation_name(op), ..frame.site(op) };
    // Some of these are unrolled here and now.
    if s.name.starts_with("llvm.genx.") {
        let operands = op.operands().into_iter().filter_map(|operand| operand.ty().shape());
        let bytes = operands.chain(s.result_parts()?.iter().map(|part| part.shape)).map(|shape| shape.bytes()).max();
        s.check(limits::VALUE_BYTES.check(bytes.unwrap_or(0)))?;
    }
    s.apply_by_name()
}
