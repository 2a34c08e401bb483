//! Assertions and traps. On a GPU they end the thread, and a mark makes that a fault in the simulator.

use genx_visa::{Failure, Mark};

use super::printf::print;
use crate::{import::core::prelude::*, marks::marked};

pub const ROWS: &[Row] = &[
    ("cf.assert", Effect(assert)),
    ("llvm.intr.{trap,ubsantrap}", Effect(|s| end_thread(s, Failure::Trap))),
    ("{llvm,ub}.unreachable", Effect(unreachable)),
];

/// Ends the current block.
fn trap(b: &Builder, failure: Failure) {
    b.op(genx::Trap { unreachable: failure == Failure::Unreachable });
    marked(b, [Mark::Failure(failure)], || b.op(Terminator::Return(vec![])));
}

fn unreachable<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    trap(s.b, Failure::Unreachable);
    Ok(())
}

/// What follows goes into a block that nothing leads to.
pub fn end_thread<'c>(s: &Site<'_, 'c>, failure: Failure) -> Result<'c> {
    trap(s.b, failure);
    s.b.at_end(s.b.block_after(s.b.block()));
    Ok(())
}

fn assert<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let [failed, passed] = s.b.new_blocks();
    s.b.op(Terminator::Branch(s.operand(0)?, [passed, failed].map(|target| Edge { target, arguments: vec![] })));
    s.b.at_end(failed);
    let message = s.op.attribute::<String>("msg").unwrap_or_default().replace('%', "%%");
    print(s, format!("assertion failed: {message}\n").as_bytes(), s.op.operand_count(), Ok)?;
    trap(s.b, Failure::Assertion);
    s.b.at_end(passed);
    Ok(())
}
