//! Turns a loop that tests before each round into one that tests after it, which saves each round a jump and a block.

use genx_dialects::{
    Edge, Function, Terminator,
    ir::{Block, Builder, Result, Use, Value},
};
use rustc_hash::FxHashMap;

use crate::{analysis::flow::Flow, patterns::replay};

/// The test is written twice, so it must be short.
const MOST_OPS: usize = 8;

pub fn rotate<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let flow = Flow::of(function);
    // Outer loops come first, so what is said of the later ones still holds.
    for header in (0..flow.blocks.len()).filter(|&block| flow.loops(block).last() == Some(&block)) {
        Rotation::plan(header, &flow).into_iter().for_each(|rotation| rotation.carry_out(b));
    }
    Ok(())
}

struct Rotation<'c> {
    header: Block<'c>,
    latch: Block<'c>,
    /// For each edge out of the header, its values that are used beyond that edge, and where.
    uses: [Vec<(Value<'c>, Vec<Use<'c>>)>; 2],
}

impl<'c> Rotation<'c> {
    fn plan(number: usize, flow: &Flow<'c>) -> Option<Self> {
        let (header, is_inside) = (flow.blocks[number], |block: usize| flow.loops(block).contains(&number));
        let Terminator::Branch(..) = header.terminator().get()? else { return None };
        let latches = Vec::from_iter(flow.predecessors[number].iter().copied().filter(|&from| is_inside(from)));
        let (&[latch], &[first, second]) = (&latches[..], &flow.successors[number][..]) else { return None };
        let Terminator::Jump(_) = flow.blocks[latch].terminator().get()? else { return None };
        let mut ops = header.ops();
        ops.pop();
        if is_inside(first) == is_inside(second) || ops.len() > MOST_OPS || !ops.iter().all(|op| op.is_pure()) {
            return None;
        }
        let (inward, exit) = if is_inside(first) { (0, second) } else { (1, first) };
        let edge_before = |usage: &Use<'c>| match flow.number(usage.user.block())? {
            block if is_inside(block) => Some(inward),
            block => (flow.predecessors[exit] == [number] && flow.dominates(exit, block)).then_some(1 - inward),
        };
        let mut uses = [vec![], vec![]];
        for value in header.arguments().into_iter().chain(ops.iter().flat_map(|op| op.results())) {
            let mut beyond = [vec![], vec![]];
            for usage in value.uses().into_iter().filter(|usage| usage.user.block() != header) {
                beyond[edge_before(&usage)?].push(usage);
            }
            for (all, these) in uses.iter_mut().zip(beyond).filter(|(_, these)| !these.is_empty()) {
                all.push((value, these));
            }
        }
        Some(Self { header, latch: flow.blocks[latch], uses })
    }

    fn carry_out(self, b: &Builder<'c>) {
        b.change_terminator(self.header, |terminator| {
            for (edge, uses) in terminator.edges_mut().iter_mut().zip(&self.uses) {
                let between = b.append_block(self.header.parent());
                b.move_block_after(between, self.header);
                let receive = |value: &Value<'c>| b.add_argument(between, value.shape());
                let onward = Edge { target: edge.target, arguments: edge.arguments.iter().map(receive).collect() };
                for (value, uses) in uses {
                    let argument = receive(value);
                    uses.iter().for_each(|&usage| b.set_operand(usage, argument));
                    edge.arguments.push(*value);
                }
                b.at_end(between).op(Terminator::Jump(onward));
                edge.target = between;
            }
        });
        let jump = self.latch.terminator();
        let mut next_round: FxHashMap<_, _> = self.header.arguments().into_iter().zip(jump.operands()).collect();
        replay(self.header.ops(), &mut next_round, b.before(jump));
        b.erase(jump);
    }
}
