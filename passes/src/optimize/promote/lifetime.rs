//! Where an array holds something that is read later.

use genx_dialects::ir::Op;

use super::array::Array;
use crate::{
    analysis::{
        flow::Flow,
        liveness::{LiveRange, Liveness, Point},
    },
    memory::transfer::Transfer,
};

pub struct Lifetime {
    pub range: LiveRange,
    /// For each block, whether the array is live at its start.
    pub is_live_in: Vec<bool>,
    /// For each block, whether it changes the array.
    pub is_changed: Vec<bool>,
}

/// What an op decides about the array; `None` leaves that as it is.
#[derive(Clone, Copy)]
struct Event {
    point: Point,
    /// Whether it holds anything afterwards.
    fills: Option<bool>,
    /// Whether what it held before is needed.
    needs: Option<bool>,
}

impl Lifetime {
    pub fn of<'c>(array: &Array<'c>, flow: &Flow<'c>, liveness: &Liveness<'c>) -> Self {
        let mut events = vec![vec![]; flow.blocks.len()];
        for &op in array.accesses.iter().chain([&array.alloca]) {
            if let Some(block) = flow.number(op.block()) {
                events[block].push(event(op, array, liveness.reads_at(op)));
            }
        }
        events.iter_mut().for_each(|events| events.sort_by_key(|event| event.point));
        let fills = |events: &[Event]| events.iter().rev().find_map(|event| event.fills);
        let needs = |events: &[Event]| events.iter().find_map(|event| event.needs);
        let filled_in = spread(&flow.successors, events.iter().map(|events| fills(events)).collect());
        let needed_out = spread(&flow.predecessors, events.iter().map(|events| needs(events)).collect());

        let (mut runs, mut is_live_in) = (vec![], vec![]);
        for (block, events) in events.iter().enumerate() {
            let is_live_after = |count: usize| {
                let (past, future) = events.split_at(count);
                fills(past).unwrap_or(filled_in[block]) && needs(future).unwrap_or(needed_out[block])
            };
            let points = &liveness.blocks[block];
            let cuts: Vec<_> = [points.start]
                .into_iter()
                .chain(events.iter().map(|event| event.point + 1))
                .chain([points.end])
                .collect();
            runs.extend(
                (0..=events.len()).filter(|&count| is_live_after(count)).map(|count| cuts[count]..cuts[count + 1]),
            );
            is_live_in.push(is_live_after(0));
        }
        let is_changed = events.iter().map(|events| fills(events).is_some()).collect();
        Self { range: LiveRange::from_runs(runs), is_live_in, is_changed }
    }
}

fn event(op: Op, array: &Array, point: Point) -> Event {
    let (fills, needs) = match Transfer::of(op) {
        None => (Some(false), Some(false)),
        Some(Transfer { is_store: false, .. }) => (None, Some(true)),
        Some(store) => {
            let is_whole = store.is_contiguous() && store.mask.is_none() && store.shape.bytes() >= array.bytes;
            (Some(true), is_whole.then_some(false))
        }
    };
    Event { point, fills, needs }
}

/// For each block, whether a fact arrives there along `edges`. A block starts it, stops it, or lets it through.
fn spread(edges: &[Vec<usize>], decisions: Vec<Option<bool>>) -> Vec<bool> {
    let mut arrives = vec![false; edges.len()];
    let mut pending: Vec<_> = (0..edges.len()).filter(|&block| decisions[block] == Some(true)).collect();
    while let Some(block) = pending.pop() {
        for &next in &edges[block] {
            if !std::mem::replace(&mut arrives[next], true) && decisions[next].is_none() {
                pending.push(next);
            }
        }
    }
    arrives
}
