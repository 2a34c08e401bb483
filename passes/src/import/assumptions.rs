//! The alignments that the source assumes, as marks for the simulator to check.

use genx_dialects::{
    AluOp, Function, genx,
    ir::{Builder, Op, Result, Value},
};
use genx_visa::Mark;

use super::{
    rules::{Row, Rule::*},
    site::Site,
};
use crate::{
    access::{address::Sum, transfer::Transfer},
    analysis::{alignment::Alignments, cfg::Cfg},
    idioms::inputs_of,
    marks::{edit_marks, marked, marks_of},
};

pub const ROWS: &[Row] = &[("llvm.intr.assume", Effect(assume))];

/// Of all that LLVM can assume, only a bundle `"align"(address, multiple)` is noted.
fn assume<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let (tags, mut first) = (s.op.attribute::<Vec<String>>("op_bundle_tags").unwrap_or_default(), 1);
    for (tag, size) in tags.iter().zip(s.op.attribute::<Vec<i32>>("op_bundle_sizes").unwrap_or_default()) {
        if (&**tag, size) == ("align", 2)
            && let Some(multiple) = s.constant(first + 1).ok().and_then(|multiple| u32::try_from(multiple).ok())
            && multiple.is_power_of_two()
        {
            note(s.b, s.carried(first)?, multiple);
        }
        first += size as usize;
    }
    Ok(())
}

/// `address` rounded down, which shows later passes that it is aligned.
pub fn rely_on<'c>(b: &Builder<'c>, address: Value<'c>, align: u32) -> Value<'c> {
    marked(b, [Mark::Assumed], || b.alu_by(AluOp::And, address, -i64::from(align)))
}

/// Leaves an assumption that the code makes no use of, for [`mark_accesses`] to find.
pub fn note<'c>(b: &Builder<'c>, address: Value<'c>, multiple: u32) {
    let claim = Mark::Aligned { multiple, remainder: 0, pitch: 0 };
    marked(b, [claim], || b.value(genx::Freeze { input: address }, address.shape()));
}

/// Moves each noted assumption to the accesses that come after it, and says what follows for their own addresses.
pub fn mark_accesses<'c>(function: Function<'c>, b: &Builder<'c>) {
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
                } else if Transfer::of(user).is_some() && follows(user, note, &cfg) {
                    let claim = Mark::Aligned { multiple, remainder: remainder % multiple, pitch: 0 };
                    edit_marks(b, user, |marks| marks.push(claim));
                }
            }
        }
        b.erase(note);
    }
}

/// Whether every way to `op` passes `note`.
fn follows<'c>(op: Op<'c>, note: Op<'c>, cfg: &Cfg<'c>) -> bool {
    let above = |&block: &usize| (block > 0).then(|| cfg.immediate_dominator(block));
    let mut dominators = std::iter::successors(cfg.number(op.block()), above).skip(1);
    note.is_before(op) || dominators.any(|block| cfg.blocks[block] == note.block())
}
