//! What the source assumes of alignments and of views, as marks for the simulator to check.
//!
//! Import notes each where it stands. Once calls are inlined, this pass hands it to the accesses that it is about.

use genx_visa::Mark;

use super::require_translated;
use crate::{
    access::{
        address::Sum,
        bounds::{self, ArrayPlace, Calls},
        transfer::Transfer,
    },
    analysis::alignment::Alignments,
    idioms::inputs_of,
    marks::{edit_marks, marked, marks_of},
    prelude::*,
};

/// `address` rounded down, which shows later passes that it is aligned.
pub fn rely_on<'c>(b: &Builder<'c>, address: Value<'c>, align: u32) -> Value<'c> {
    marked(b, [Mark::Assumed], || b.alu_by(AluOp::And, address, -i64::from(align)))
}

/// Leaves an assumption that the code makes no use of, for [`mark_accesses`] to find.
pub fn note<'c>(b: &Builder<'c>, address: Value<'c>, multiple: u32) {
    let claim = Mark::Aligned { multiple, remainder: 0, pitch: 0 };
    marked(b, [claim], || b.value(genx::Freeze { input: address }, address.shape()));
}

/// The address of a view that has a constant place and size in `array`, for [`mark_views`] to find.
pub fn view<'c>(b: &Builder<'c>, array: Value<'c>, shift: u64, bytes: u64) -> Option<Value<'c>> {
    let small = |number: u64| i32::try_from(number).ok().map(i64::from);
    let (start, end) = (small(shift)?, small(shift.checked_add(bytes)?)?);
    Some(marked(b, [Mark::Part { start, end }], || b.alu_by(AluOp::Add, array, start)))
}

pub const PASS: Pass = Pass {
    name: "genx-mark-assumptions",
    summary: "Mark accesses with what the source assumes of them, for the simulator's checks",
    options: &[],
    run: |context| require_translated(context).and_then(|()| pass::each_function(context, run)),
};

fn run<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    mark_accesses(function, b);
    mark_views(function, b);
    Ok(())
}

/// Hands the bounds of each [`view`] of a whole block of SLM to its accesses, before its address is folded away.
fn mark_views<'c>(function: Function<'c>, b: &Builder<'c>) {
    let view = |op: Op<'c>| {
        let (array, bytes) = (op.get::<genx::Alu>()?.inputs[0], bounds::marked_bytes(op)?);
        edit_marks(b, op, Vec::clear);
        let is_passed = function.is_kernel() && array.definition().is_none() && array.block() == function.entry();
        (is_passed || array.defined_by::<genx::Slm>().is_some()).then(|| (op.result(), ArrayPlace::Part(bytes)))
    };
    bounds::mark_accesses(&function.ops().into_iter().filter_map(view).collect::<Vec<_>>(), &Calls::default(), b);
}

/// Moves each noted assumption to the accesses that come after it, and says what follows for their own addresses.
fn mark_accesses<'c>(function: Function<'c>, b: &Builder<'c>) {
    let noted = |op: Op<'c>| match (op.get::<genx::Freeze>()?, &marks_of(op.location())[..]) {
        (genx::Freeze { input }, &[Mark::Aligned { multiple, .. }]) if !op.result().is_used() => {
            Some((op, input, multiple))
        }
        _ => None,
    };
    let notes: Vec<_> = function.ops().into_iter().filter_map(noted).collect();
    if notes.is_empty() {
        return;
    }
    let cfg = Cfg::of(function);
    let alignments = Alignments::of(function, &cfg);
    for (note, start, multiple) in notes {
        let mut pending = vec![(start, multiple, 0_u32)];
        while let Some((address, multiple, remainder)) = pending.pop() {
            for user in address.uses().into_iter().filter(|usage| usage.index == 0).map(|usage| usage.user) {
                if let Some([_, distance]) = user.optional_result().and_then(|sum| inputs_of(AluOp::Add, sum)) {
                    let distance = Sum::of(distance, &alignments);
                    let multiple = multiple.min(distance.terms_multiple(&alignments));
                    pending.push((user.result(), multiple, remainder.wrapping_add(distance.constants[0] as u32)));
                } else if Transfer::of(user).is_some() && cfg.is_available(note.result(), user) {
                    let claim = Mark::Aligned { multiple, remainder: remainder % multiple, pitch: 0 };
                    edit_marks(b, user, |marks| marks.push(claim));
                }
            }
        }
        b.erase(note);
    }
}
