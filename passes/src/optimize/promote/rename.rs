//! Carries an array's vector from access to access, through block arguments where paths meet.

use genx_dialects::ir::{Block, Builder, Op, Value};
use rustc_hash::FxHashSet;

use super::{array::Array, lifetime::Lifetime, place::Place};
use crate::{
    analysis::{alignment::Alignments, flow::Flow},
    memory::transfer::Transfer,
};

pub fn run<'c>(array: &Array<'c>, lifetime: &Lifetime, flow: &Flow<'c>, alignments: &Alignments<'c>, b: &Builder<'c>) {
    let is_join = joins(lifetime, flow);
    let accesses: FxHashSet<Op> = array.accesses.iter().copied().collect();
    let unreachable = flow.blocks[0].parent().blocks().into_iter().filter(|&block| flow.number(block).is_none());
    // `None` is a vector that holds nothing yet. Its `undef` is made where it is used, so that it takes no room before.
    let mut at_end: Vec<Option<Value>> = vec![];
    for block in flow.blocks.iter().copied().chain(unreachable) {
        let mut vector = match flow.number(block).filter(|&number| lifetime.is_live_in[number]) {
            Some(number) if is_join[number] => Some(b.locate(array.alloca.location()).add_argument(block, array.shape)),
            Some(number) => at_end[flow.immediate_dominator(number)],
            None => None,
        };
        let or_undef = |vector: Option<Value<'c>>| vector.unwrap_or_else(|| b.undef(array.shape));
        for op in block.ops() {
            if op == array.alloca {
                vector = None;
                b.erase(op);
            } else if accesses.contains(&op) {
                let transfer = Transfer::of(op).expect("an access");
                let place = Place::of(transfer, array.shape, alignments, b.before(op));
                if transfer.is_store {
                    vector = Some(place.store(or_undef(vector), b));
                    b.erase(op);
                } else {
                    b.replace(op, place.load(or_undef(vector), b));
                }
            }
        }
        let takes_vector = |target: Block<'c>| flow.number(target).is_some_and(|number| is_join[number]);
        if block.successors().into_iter().any(takes_vector) {
            b.change_terminator(block, |terminator| {
                let edges = terminator.edges_mut().iter_mut().filter(|edge| takes_vector(edge.target));
                edges.for_each(|edge| edge.arguments.push(or_undef(vector)));
            });
        }
        at_end.push(vector);
    }
}

/// The blocks where the array is live and may come with different contents: its iterated dominance frontier.
fn joins(lifetime: &Lifetime, flow: &Flow) -> Vec<bool> {
    let mut is_join = vec![false; flow.blocks.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in (1..flow.blocks.len()).filter(|&block| lifetime.is_live_in[block]) {
            let is_changed_on_the_way = |&predecessor: &usize| {
                std::iter::successors(Some(predecessor), |&step| Some(flow.immediate_dominator(step)))
                    .take_while(|&step| step != flow.immediate_dominator(block))
                    .any(|step| lifetime.is_changed[step] || is_join[step])
            };
            if !is_join[block] && flow.predecessors[block].iter().any(is_changed_on_the_way) {
                (is_join[block], changed) = (true, true);
            }
        }
    }
    is_join
}
