//! Which branches on `any` can be a `goto`, which needs no reduction of its predicate.
//!
//! A `goto` also turns the other lanes off until the end of its span. All our instructions are `NoMask`, so that
//! matters only to a `goto` inside the span, whose lanes must all be on.

use std::{cmp::Reverse, ops::Range};

use genx_dialects::{Flags, Form, Instruction, Operand};
use genx_visa::Opcode;

use super::coalesce::Classes;
use crate::{idioms::incoming, optimize::vectorize::DISPATCHED, planning::spans::BlockOrder, prelude::*};

struct Goto<'c> {
    /// The place of the block that it ends.
    place: usize,
    lanes: Value<'c>,
    /// The blocks that run with some lanes off.
    span: Range<usize>,
    /// Lanes that are surely on in the span.
    on: Value<'c>,
}

impl Goto<'_> {
    /// The blocks whose arguments get their values while `on` keeps its own.
    fn steady(&self) -> Range<usize> {
        self.span.start + usize::from(self.span.contains(&self.place))..self.span.end
    }
}

/// The numbers of the blocks that end in a `goto`, when they stand in `order`. In a kernel that `has_work_items`, the
/// lanes without one are off from the start.
pub fn choose<'c>(cfg: &Cfg<'c>, order: &[usize], classes: &Classes<'c>, has_work_items: bool) -> FxHashSet<usize> {
    let (layout, blocks) =
        (BlockOrder::new(cfg.successors_in(order)), Vec::from_iter(order.iter().map(|&number| cfg.blocks[number])));
    let is_on = |goto: &Goto| {
        let vote = blocks[goto.place].terminator().operand(0).definition();
        !has_work_items || vote.is_some_and(|vote| vote.attribute::<()>(DISPATCHED).is_some())
    };
    let mut candidates: Vec<_> =
        (0..blocks.len()).filter_map(|place| candidate(place, &blocks, &layout, classes)).filter(is_on).collect();
    candidates.sort_by_key(|goto| (goto.span.start, Reverse(goto.span.end), goto.place));
    let (mut chosen, mut open) = (FxHashSet::default(), Vec::<Goto>::new());
    for goto in candidates {
        open.retain(|outer| outer.span.end >= goto.span.start);
        let fits = |outer: &Goto<'c>| {
            goto.span.end <= outer.span.end
                && is_within(goto.lanes, outer.on, &blocks[outer.steady()], &mut Search::default())
        };
        if open.iter().filter(|outer| outer.span.contains(&goto.place)).all(fits) {
            chosen.insert(order[goto.place]);
            open.push(goto);
        }
    }
    chosen
}

fn candidate<'c>(place: usize, blocks: &[Block<'c>], layout: &BlockOrder, classes: &Classes<'c>) -> Option<Goto<'c>> {
    let Terminator::Branch(condition, edges) = blocks[place].terminator().get()? else { return None };
    let vote = condition
        .defined_by::<genx::Vote>()
        .filter(|vote| vote.kind == VoteOp::Any && vote.input.shape().lanes >= 8)?;
    let (lanes, &[taken, otherwise]) = (vote.input, &layout.successors[place][..]) else { return None };
    let goto = if taken == place + 1 && otherwise > taken {
        let is_entered_here = layout.predecessors(taken).iter().all(|from| (place..otherwise).contains(from));
        is_entered_here.then_some(Goto { place, lanes, span: taken..otherwise, on: lanes })?
    } else if taken <= place && otherwise == place + 1 {
        // A lane that has left the loop stays off, so none may want to come back, and the loop must end only here.
        let on = blocks[taken].arguments()[edges[0].arguments.iter().position(|&argument| argument == lanes)?];
        let is_only_way = |target| layout.predecessors(target).iter().all(|from| !(taken..place).contains(from));
        let shrinks = is_only_way(taken) && is_within(lanes, on, &blocks[taken + 1..=place], &mut Search::default());
        (shrinks && is_only_way(otherwise)).then_some(Goto { place, lanes, span: taken..otherwise, on })?
    } else {
        return None;
    };
    // Copies would need a block of their own between the `goto` and its label.
    let needs_no_copy = |edge: &Edge<'c>| {
        let mut pairs = edge.target.arguments().into_iter().zip(&edge.arguments);
        pairs.all(|(to, &from)| !to.is_used() || classes.class(from).is_none_or(|from| classes.class(to) == Some(from)))
    };
    let goes_on =
        |place: usize| !layout.successors[place].is_empty() && blocks[place].ops().into_iter().all(ignores_mask);
    (edges.iter().all(needs_no_copy) && layout.is_span(&goto.span) && goto.span.clone().all(goes_on)).then_some(goto)
}

fn ignores_mask(op: Op) -> bool {
    use View::*;
    matches!(op.get(), Some(Terminator::Jump(_) | Terminator::Branch(..)))
        || matches!(
            op.view(),
            VisaAlu(_) | VisaLsc(_) | VisaLegacy(_) | Undef(_) | Bitcast(_) | Vote(_) | Launch(_) | LocalIds(_)
        )
}

/// Past this, a branch is left as a jump.
const MAX_STEPS: usize = 256;

#[derive(Default)]
struct Search<'c> {
    /// What is within the bound, or is so if the values that are being looked at are.
    assumed: Vec<Value<'c>>,
    steps: usize,
}

/// Whether each lane of `lanes` is one of `bound`, which does not change within `blocks`.
fn is_within<'c>(lanes: Value<'c>, bound: Value<'c>, blocks: &[Block<'c>], search: &mut Search<'c>) -> bool {
    if lanes == bound || search.assumed.contains(&lanes) {
        return true;
    }
    search.steps += 1;
    if lanes.shape() != bound.shape() || search.steps > MAX_STEPS {
        return false;
    }
    let known = search.assumed.len();
    search.assumed.push(lanes);
    let holds = match lanes.defined_by::<Instruction>() {
        Some(Instruction { operation: View::VisaAlu(alu), operands, .. }) if operands[0].value.is_none() => {
            let mut within = |operand: &Operand<'c>| {
                operand.form == Form::Flags(Flags { offset: 0 })
                    && operand.value.is_some_and(|value| is_within(value, bound, blocks, search))
            };
            match (alu.opcode, &operands[1..]) {
                (Opcode::And, [x, y]) => within(x) || within(y),
                (Opcode::Or, [x, y]) => within(x) && within(y),
                (Opcode::Setp, [Operand { form: Form::Immediate(bits), .. }]) => bits.bits == 0,
                _ => false,
            }
        }
        _ if lanes.definition().is_none() && blocks.contains(&lanes.block()) => {
            incoming(lanes).into_iter().all(|passed| is_within(passed, bound, blocks, search))
        }
        _ => false,
    };
    if !holds {
        search.assumed.truncate(known);
    }
    holds
}
