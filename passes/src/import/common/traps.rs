//! Assertions and traps. On a GPU they end the thread, and a mark makes that a fault in the simulator.

use genx_dialects::Coordinate;
use genx_visa::{Failure, Mark};

use super::{
    builtins::coordinates,
    printf::{print, print_numbers},
};
use crate::{
    OpLevel,
    import::core::{name_of, prelude::*},
    marks::marked,
};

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
    if s.translator.conventions.op_level == OpLevel::Lane {
        print_for_work_item(s, &message)?;
    } else {
        print(s, format!("assertion failed: {message}\n").as_bytes(), s.op.operand_count(), Ok)?;
    }
    trap(s.b, Failure::Assertion);
    s.b.at_end(passed);
    Ok(())
}

/// Many may fail, so each says who it is, in the form that upstream's other targets of the gpu dialect have.
fn print_for_work_item<'c>(s: &Site<'_, 'c>, message: &str) -> Result<'c> {
    let place = s.op.location().position().map(|at| format!("{}:{}: ", at.file, at.line)).unwrap_or_default();
    let function = s.op.location().innermost_name().unwrap_or_else(|| name_of(s.frame.unit.source));
    let (start, id) = (format!("{place}{function}").replace('%', "%%"), "[%ld,%ld,%ld]");
    let ids = [Coordinate::GroupId, Coordinate::LocalId].map(|coordinate| coordinates(s.b, coordinate, Element::I64));
    let format = format!("{start}: block: {id}, thread: {id} Assertion `{message}` failed.\n");
    print_numbers(s, format.as_bytes(), ids.as_flattened())
}
