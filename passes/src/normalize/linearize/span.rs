//! Runs the blocks of a span one after another, each with the lanes that wait for it, and skips those with none.
//!
//! Each block gets a *gate* before it. All that one block leaves for another goes from gate to gate as arguments, most
//! of which simplification removes again.

use indexmap::IndexMap;

use super::{Divergence, masking};
use crate::prelude::*;

/// The values that go from gate to gate.
type State<'c> = Vec<Value<'c>>;

struct Span<'a, 'c> {
    b: &'a Builder<'c>,
    mask: Shape,
    /// Those of its divergent branches.
    frames: Vec<Option<u32>>,
    /// Where the state has the lanes that wait for each block. Their arguments follow.
    waiting: FxHashMap<Block<'c>, usize>,
    /// Where it has the values that are used outside their own blocks.
    carried: IndexMap<Value<'c>, usize>,
    shapes: Vec<Shape>,
}

/// The blocks from the target of a backward edge to the last source of one.
#[derive(Clone, Copy)]
struct Loop {
    last_latch: usize,
    has_one_entry: bool,
}

impl Loop {
    fn at(header: usize, blocks: &[Block]) -> Option<Self> {
        let last_latch = (header..blocks.len()).rfind(|&latch| blocks[latch].successors().contains(&blocks[header]))?;
        let inside = &blocks[header..=last_latch];
        let mut sources = inside[1..].iter().flat_map(|block| block.predecessors());
        let leaves_backward =
            inside.iter().flat_map(|block| block.successors()).any(|to| blocks[..header].contains(&to));
        Some(Self { last_latch, has_one_entry: sources.all(|from| inside.contains(&from)) && !leaves_backward })
    }
}

pub fn rewrite<'c>(blocks: &[Block<'c>], unmasked: &FxHashSet<Op<'c>>, b: &Builder<'c>) -> Result<'c> {
    let is_loop = blocks.iter().any(|block| block.successors().contains(&blocks[0]));
    let (head, rest) = if is_loop { (add_preheader(blocks, b), blocks) } else { (blocks[0], &blocks[1..]) };
    let exit = blocks.iter().flat_map(|block| block.successors()).find(|target| !blocks.contains(target));
    // Constants and addresses need not go through the gates.
    for op in rest.iter().flat_map(|block| block.ops()) {
        if (op.operand_count() == 0 && op.is_pure() && op.optional_result().is_some())
            || op.get::<genx::Alloca>().is_some()
        {
            b.move_before(op, head.terminator());
        }
    }
    let span = Span::new(b, blocks, rest, exit)?;
    let loops: Vec<_> = (0..rest.len()).map(|header| Loop::at(header, rest)).collect();

    let mut gates = vec![];
    let mut gate = span.gate_after(head);
    let mut start: State = span.shapes.iter().map(|&shape| b.before(head.terminator()).undef(shape)).collect();
    let none = b.int(span.mask, 0);
    span.waiting.values().for_each(|&slot| start[slot] = none);
    span.leave(head, b.int(span.mask, 1), true, start, gate);
    let mut before_loops = FxHashMap::default();
    for (place, &block) in rest.iter().enumerate() {
        // Such a loop is skipped as a whole, so its header always has a lane.
        let starts_loop = loops[place].is_some_and(|found| found.has_one_entry);
        if starts_loop {
            before_loops.insert(place, gate);
            gate = span.gate_after(gate);
        }
        gates.push(gate);
        let is_in_loop = loops[..=place].iter().flatten().any(|found| found.last_latch >= place);
        gate = span.run(block, gate, starts_loop, is_in_loop);
        for header in (0..=place).rev().filter(|&header| loops[header].is_some_and(|found| found.last_latch == place)) {
            let after = span.gate_after(gate);
            for from in before_loops.get(&header).copied().into_iter().chain([gate]) {
                span.branch_if_waiting(
                    from,
                    rest[header],
                    Edge { target: gates[header], arguments: from.arguments() },
                    after,
                );
            }
            gate = after;
        }
    }

    let state = gate.arguments();
    for (&value, &slot) in &span.carried {
        let later = value.uses().into_iter().filter(|usage| !rest.contains(&usage.user.block()));
        later.for_each(|usage| b.set_operand(usage, state[slot]));
    }
    let give_up =
        || Terminator::Return(Function(gate.parent()).signature()[1].iter().map(|&shape| b.undef(shape)).collect());
    b.at_end(gate).op(exit.map_or_else(give_up, |exit| Terminator::Jump(span.edge_into(exit, &state))));
    // Last, since it replaces ops whose results may be carried.
    rest.iter().zip(gates).try_for_each(|(&block, gate)| {
        masking::mask(block, gate.arguments()[span.waiting[&block]], &span.frames, unmasked, b)
    })
}

/// A block through which the loop that starts `blocks` is entered.
fn add_preheader<'c>(blocks: &[Block<'c>], b: &Builder<'c>) -> Block<'c> {
    let header = blocks[0];
    let outside: Vec<_> = header.predecessors().into_iter().filter(|from| !blocks.contains(from)).collect();
    let preheader = b.block_after(outside[0]);
    for from in outside {
        b.change_terminator(from, |terminator| {
            let entering = terminator.edges_mut().iter_mut().filter(|edge| edge.target == header);
            entering.for_each(|edge| edge.target = preheader);
        });
    }
    let arguments = header.arguments().iter().map(|argument| b.add_argument(preheader, argument.shape())).collect();
    b.at_end(preheader).op(Terminator::Jump(Edge { target: header, arguments }));
    preheader
}

impl<'a, 'c> Span<'a, 'c> {
    fn new(b: &'a Builder<'c>, blocks: &[Block<'c>], gated: &[Block<'c>], exit: Option<Block<'c>>) -> Result<'c, Self> {
        let branches: Vec<_> = blocks.iter().filter_map(|&block| Some((block, Divergence::after(block)?))).collect();
        let mask = branches[0].1.lanes.shape();
        if let Some((block, other)) = branches.iter().find(|(_, branch)| branch.lanes.shape() != mask) {
            let (own, outer) = (other.lanes.shape().lanes, mask.lanes);
            return Err(block
                .terminator()
                .unsupported(format_args!("a branch of {own} lanes is nested with one of {outer}")));
        }
        let (mut shapes, mut waiting, mut carried) = (vec![], FxHashMap::default(), IndexMap::new());
        for block in gated.iter().copied().chain(exit) {
            waiting.insert(block, shapes.len());
            shapes.extend([mask].into_iter().chain(block.arguments().into_iter().map(Value::shape)));
        }
        for &block in gated {
            let values = block.values().into_iter();
            for value in values.filter(|value| value.uses().iter().any(|usage| usage.user.block() != block)) {
                carried.insert(value, shapes.len());
                shapes.push(value.shape());
            }
        }
        let frames = branches.iter().map(|(_, branch)| branch.frame).collect();
        Ok(Self { b, mask, frames, waiting, carried, shapes })
    }

    fn gate_after(&self, previous: Block<'c>) -> Block<'c> {
        let gate = self.b.block_after(previous);
        self.shapes.iter().for_each(|&shape| _ = self.b.add_argument(gate, shape));
        gate
    }

    fn edge_into(&self, target: Block<'c>, state: &State<'c>) -> Edge<'c> {
        Edge { target, arguments: state[self.waiting[&target] + 1..][..target.arguments().len()].to_vec() }
    }

    /// Puts `block` behind `gate`, and gives the next gate.
    fn run(&self, block: Block<'c>, gate: Block<'c>, has_a_lane: bool, is_in_loop: bool) -> Block<'c> {
        let (b, mut state, slot) = (self.b, gate.arguments(), self.waiting[&block]);
        b.move_block_after(block, gate);
        let (next, enter) = (self.gate_after(block), self.edge_into(block, &state));
        b.at_end(gate).locate(block.terminator().location());
        // A block that only branches costs less than skipping it.
        let returns = block.successors().is_empty();
        let is_skipped = !has_a_lane && (returns || block.first_op() != Some(block.terminator()));
        if is_skipped {
            self.branch_if_waiting(gate, block, enter, next);
        } else {
            b.op(Terminator::Jump(enter));
        }
        let active = std::mem::replace(&mut state[slot], b.before(block.terminator()).int(self.mask, 0));

        for (&value, &slot) in self.carried.iter().filter(|(value, _)| value.block() != block) {
            let here = value.uses().into_iter().filter(|usage| usage.user.block() == block);
            here.for_each(|usage| b.set_operand(usage, state[slot]));
        }
        // Outside structured ops, lanes can leave a loop with a value that later rounds compute again.
        let keeps_lanes = is_in_loop && self.frames.iter().any(Option::is_some);
        b.before(block.terminator());
        for (&value, &slot) in self.carried.iter().filter(|(value, _)| value.block() == block) {
            let is_per_lane = keeps_lanes && value.shape().lanes == self.mask.lanes;
            state[slot] = if is_per_lane { b.select(active, value, state[slot]) } else { value };
        }
        if !returns {
            self.leave(block, active, has_a_lane || is_skipped, state, next);
        }
        next
    }

    /// Has the `active` lanes wait for the successors of `block`, which then leads to `next`.
    fn leave(&self, block: Block<'c>, active: Value<'c>, has_a_lane: bool, mut state: State<'c>, next: Block<'c>) {
        let (b, divergent) = (self.b, Divergence::after(block));
        b.change_terminator(block, |terminator| {
            let conditions = match (&*terminator, divergent) {
                (_, Some(Divergence { lanes, .. })) => vec![lanes],
                (Terminator::Branch(condition, _), _) => vec![*condition],
                (Terminator::Switch(flag, cases, _), _) => {
                    cases.iter().map(|&case| b.icmp_to(IntRelation::Eq, *flag, case.into())).collect()
                }
                _ => vec![],
            };
            let mut left = active;
            for (number, edge) in terminator.edges().iter().enumerate() {
                let condition = conditions.get(number).map(|&condition| b.splat(condition, self.mask.lanes));
                // In this order, the lanes that go on round a loop can replace those that came.
                let others = condition.map_or(left, |condition| b.and(left, b.not(condition)));
                let going = condition.map_or(left, |condition| b.and(left, condition));
                left = others;
                let is_taken = (!has_a_lane || !conditions.is_empty()).then(|| b.vote(VoteOp::Any, going));
                let slot = self.waiting[&edge.target];
                for (old, &new) in (slot + 1..).zip(&edge.arguments) {
                    let if_taken = |new| is_taken.map_or(new, |is_taken| b.select(is_taken, new, state[old]));
                    state[old] = match new.shape().lanes == self.mask.lanes {
                        true if divergent.is_some() => b.select(going, new, state[old]),
                        // Where all lanes go one way, even those that are off get the new value.
                        true => if_taken(b.select(state[slot], state[old], new)),
                        false => if_taken(new),
                    };
                }
                state[slot] = b.or(state[slot], going);
            }
            *terminator = Terminator::Jump(Edge { target: next, arguments: state });
        });
    }

    /// Ends `gate`: it takes `edge` if lanes wait for `block`, and otherwise leads to the gate `next`.
    fn branch_if_waiting(&self, gate: Block<'c>, block: Block<'c>, edge: Edge<'c>, next: Block<'c>) {
        let (b, mut state) = (self.b.at_end(gate), gate.arguments());
        let waiting = std::mem::replace(&mut state[self.waiting[&block]], b.int(self.mask, 0));
        b.op(Terminator::Branch(b.vote(VoteOp::Any, waiting), [edge, Edge { target: next, arguments: state }]));
    }
}
