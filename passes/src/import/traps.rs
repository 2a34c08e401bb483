//! Assertions and traps. On a GPU they end the thread, and a mark makes that a fault in the simulator.

use genx_dialects::{
    Edge, Terminator,
    ir::{Op, Result, Value},
};
use genx_visa::{Failure, Mark};

use super::{
    kernel::Kernel,
    printf::print,
    program::name_of,
    rules::{Row, Rule::*},
    site::Site,
};
use crate::marks::marked;

pub const ROWS: &[Row] =
    &[("cf.assert", Effect(assert)), ("llvm.intr.{trap,ubsantrap}", Effect(|s| end_thread(s, Failure::Trap)))];

/// What C's `assert` calls in glibc, CUDA and DPC++. Each starts with the condition's text, the file and the line.
const ASSERTION_HANDLERS: [&str; 3] = ["__assert_fail", "__assertfail", "__devicelib_assert_fail"];

/// Whether `function` is one of the C library's that end the program.
pub fn is_fatal(function: Op) -> bool {
    let name = name_of(function);
    (name == "abort" || ASSERTION_HANDLERS.contains(&&*name)) && function.blocks().is_empty()
}

/// Whether `op` may end the thread, apart from what it calls.
pub fn may_trap(op: Op) -> bool {
    matches!(op.name(), "llvm.intr.trap" | "llvm.intr.ubsantrap" | "cf.assert")
}

/// A call of a function that [`is_fatal`].
pub fn call<'c>(mut s: Site<'_, 'c>, callee: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    s.name = name_of(callee);
    if s.name == "abort" {
        end_thread(&s, Failure::Trap)?;
    } else {
        print(&s, b"assertion failed: %s (%s:%u)\n", 0)?;
        end_thread(&s, Failure::Assertion)?;
    }
    Ok(s.result_parts()?.iter().map(|part| part.undef(s.b)).collect())
}

/// Ends a block that the source calls unreachable.
pub fn unreachable(kernel: &Kernel) {
    let exit = kernel.give_up();
    marked(kernel.b, [Mark::Failure(Failure::Unreachable)], || kernel.b.op(exit));
}

fn assert<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let failed = s.kernel.block_after(s.kernel.block());
    let passed = s.kernel.block_after(failed);
    let to = |target| Edge { target, arguments: vec![] };
    s.b.op(Terminator::Branch(s.operand(0)?, [to(passed), to(failed)]));
    s.kernel.enter(failed);
    let message = s.op.attribute::<String>("msg").unwrap_or_default().replace('%', "%%");
    print(s, format!("assertion failed: {message}\n").as_bytes(), s.op.operand_count())?;
    end_thread(s, Failure::Assertion)?;
    s.b.op(Terminator::Jump(to(passed)));
    s.kernel.enter(passed);
    Ok(())
}

fn end_thread<'c>(s: &Site<'_, 'c>, failure: Failure) -> Result<'c> {
    s.require(s.kernel.is_entry_point, "a function that is not inlined cannot end the thread")?;
    marked(s.b, [Mark::Failure(failure)], || s.b.op(Terminator::Return(vec![])));
    s.kernel.enter(s.kernel.block_after(s.kernel.block()));
    Ok(())
}
