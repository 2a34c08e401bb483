//! A loop that deals its rounds out to the work-items, as in `for (i = id; i < n; i += size)`, has all lanes on in all but
//! its last round. A copy without masks runs for as long as that holds, and its loads and stores are blocks.

use super::{
    each_kernel,
    forms::Forms,
    graph::{Graph, copy_blocks},
    versions::by_outermost_lane,
};
use crate::prelude::*;

/// The most ops in a loop that is copied, and in all of a kernel's.
const MAX_OPS: usize = 150;
const BUDGET: usize = 2000;

pub const PASS: Pass = Pass {
    name: "genx-split-full-rounds",
    summary: "Run the rounds of a loop in which all work-items take part in a copy without masks",
    options: &[],
    run: |context| each_kernel(context, run),
};

fn run<'c>(function: Function<'c>, lanes: u32, b: &Builder<'c>) -> Result<'c> {
    let graph = Graph::prepare(function, b)?;
    let forms = Forms::of(&graph, lanes, &[]);
    let (mut place, mut budget) = (1, BUDGET);
    while place < graph.blocks.len() {
        let blocks = &graph.blocks[place..graph.flow.loop_ends[place].unwrap_or(place)];
        let size = blocks.iter().take(MAX_OPS).map(|block| block.ops().len()).sum();
        let is_split = (1..MAX_OPS.min(budget)).contains(&size) && split(blocks, &forms, b).is_some();
        (place, budget) = if is_split { (place + blocks.len(), budget - size) } else { (place + 1, budget) };
    }
    Ok(())
}

/// A branch into a loop, or back to its start.
struct Test<'c> {
    condition: Value<'c>,
    /// What the condition is on the way in.
    wanted: bool,
    inward: Edge<'c>,
    outward: Edge<'c>,
}

impl<'c> Test<'c> {
    fn ending(block: Block<'c>, is_inward: impl Fn(Block<'c>) -> bool) -> Option<Self> {
        let Terminator::Branch(condition, [taken, otherwise]) = block.terminator().get()? else { return None };
        let wanted = is_inward(taken.target);
        let [inward, outward] = if wanted { [taken, otherwise] } else { [otherwise, taken] };
        Some(Self { condition, wanted, inward, outward })
    }

    /// What the test hands on: whether a lane goes in, and the arguments of both ways.
    fn outcome(&self, b: &Builder<'c>) -> Vec<Value<'c>> {
        let comparison = self.condition.definition().expect("a comparison");
        let condition = b.copy(comparison).result();
        let goes_in = if self.wanted { condition } else { b.not(condition) };
        [&[goes_in], &self.inward.arguments[..], &self.outward.arguments].concat()
    }
}

/// Where `edge` leads, if its target does nothing but jump.
fn onward<'c>(edge: &Edge<'c>) -> Option<Edge<'c>> {
    let [jump] = edge.target.ops()[..] else { return None };
    let Terminator::Jump(mut next) = jump.get()? else { return None };
    let parameters = edge.target.arguments();
    for argument in &mut next.arguments {
        *argument = parameters.iter().position(|it| it == argument).map_or(*argument, |at| edge.arguments[at]);
    }
    Some(next)
}

/// The loop must test only at its end, and have such a test before it that leads to the same block.
fn split<'c>(blocks: &[Block<'c>], forms: &Forms<'c>, b: &Builder<'c>) -> Option<()> {
    let (header, is_inside) = (blocks[0], |block: &Block<'c>| blocks.contains(block));
    let (latches, entries): (Vec<_>, Vec<_>) = header.predecessors().into_iter().partition(is_inside);
    let (&[latch], &[preheader]) = (&latches[..], &entries[..]) else { return None };
    let [guard] = preheader.predecessors()[..] else { return None };
    let leaves_rightly = |block: &Block<'c>| block.successors().iter().all(is_inside) != (*block == latch);
    (forms.diverges(guard) && forms.diverges(latch) && blocks.iter().all(leaves_rightly)).then_some(())?;
    let mut first = Test::ending(guard, |target| target == preheader)?;
    let again = Test::ending(latch, |target| target == header)?;
    first.inward = onward(&first.inward).filter(|_| preheader.arguments().is_empty())?;
    onward(&again.outward).filter(|edge| edge.target == first.outward.target)?;
    let all_enter = by_outermost_lane(first.condition, first.wanted, forms, b.before(guard.terminator()))?;
    let all_go_on = by_outermost_lane(again.condition, again.wanted, forms, b.before(latch.terminator()))?;

    let (copies, values) = copy_blocks(blocks, b);
    let [skipped, left, rest] = b.before(guard.terminator()).new_blocks();
    let mut again = Test::ending(copies[&latch], |target| target == copies[&header])?;
    again.outward = onward(&again.outward)?;
    let all_go_on = *values.get(&all_go_on).unwrap_or(&all_go_on);
    for (test, from, holds, otherwise) in
        [(&first, guard, all_enter, skipped), (&again, copies[&latch], all_go_on, left)]
    {
        let edges =
            [Edge { target: copies[&header], ..test.inward.clone() }, Edge { target: otherwise, arguments: vec![] }];
        b.rebuild(from.terminator(), Terminator::Branch(holds, edges));
        let arguments = test.outcome(b.at_end(otherwise));
        b.op(Terminator::Jump(Edge { target: rest, arguments }));
    }
    let receive = |values: &[Value<'c>]| Vec::from_iter(values.iter().map(|value| b.add_argument(rest, value.shape())));
    let (goes_in, state, results) =
        (receive(&[first.condition])[0], receive(&first.inward.arguments), receive(&first.outward.arguments));
    b.change_terminator(preheader, |jump| jump.edges_mut()[0].arguments = state);
    let edges = [Edge { target: preheader, arguments: vec![] }, Edge { arguments: results, ..first.outward }];
    b.at_end(rest).op(Terminator::Branch(goes_in, edges));
    Some(())
}
