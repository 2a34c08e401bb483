//! Where an array holds something that is read later.

use std::ops::Range;

use genx_dialects::ir::Op;

use super::array::PrivateArray;
use crate::{
    access::transfer::Transfer,
    analysis::{
        cfg::Cfg,
        liveness::{LiveRange, Liveness, Point},
    },
};

pub struct Lifetime {
    pub range: LiveRange,
    /// The blocks outside of which the array is neither accessed nor live.
    pub blocks: Range<usize>,
    /// For each of those blocks, whether the array is live at its start, and whether the block changes it.
    is_live_in: Vec<bool>,
    is_changed: Vec<bool>,
}

/// The places at which the blocks can be cut so that no edge leads back over a cut. A path between two blocks stays
/// within the stretches from the one to the other, so an array costs time only there.
pub struct Stretches(Vec<usize>);

impl Stretches {
    pub fn of(cfg: &Cfg) -> Self {
        let (mut cuts, mut earliest_target) = (vec![cfg.blocks.len()], usize::MAX);
        for (block, successors) in cfg.successors.iter().enumerate().rev() {
            earliest_target = successors.iter().copied().fold(earliest_target, usize::min);
            cuts.extend((earliest_target >= block).then_some(block));
        }
        cuts.reverse();
        Self(cuts)
    }

    fn around(&self, blocks: impl Iterator<Item = usize> + Clone) -> Range<usize> {
        let next_cut = |block| self.0.partition_point(|&cut| cut <= block);
        let ends = blocks.clone().min().zip(blocks.max());
        ends.map_or(0..0, |(first, last)| self.0[next_cut(first) - 1]..self.0[next_cut(last)])
    }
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
    pub fn of<'c>(array: &PrivateArray<'c>, cfg: &Cfg<'c>, liveness: &Liveness<'c>, stretches: &Stretches) -> Self {
        let blocks = stretches.around(array.accesses.iter().filter_map(|op| cfg.number(op.block())));
        let mut events = vec![vec![]; blocks.len()];
        for &op in array.accesses.iter().chain([&array.alloca]) {
            if let Some(block) = cfg.number(op.block()).filter(|block| blocks.contains(block)) {
                events[block - blocks.start].push(event(op, array, liveness.reads_at(op)));
            }
        }
        events.iter_mut().for_each(|events| events.sort_by_key(|event| event.point));
        let fills = |events: &[Event]| events.iter().rev().find_map(|event| event.fills);
        let needs = |events: &[Event]| events.iter().find_map(|event| event.needs);
        let filled_in = spread(&cfg.successors, &blocks, events.iter().map(|events| fills(events)).collect());
        let needed_out = spread(&cfg.predecessors, &blocks, events.iter().map(|events| needs(events)).collect());

        let (mut runs, mut is_live_in) = (vec![], vec![]);
        for (block, events) in events.iter().enumerate() {
            let is_live_after = |count: usize| {
                let (past, future) = events.split_at(count);
                fills(past).unwrap_or(filled_in[block]) && needs(future).unwrap_or(needed_out[block])
            };
            let points = &liveness.blocks[blocks.start + block];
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
        Self { range: LiveRange::from_runs(runs), blocks, is_live_in, is_changed }
    }

    pub fn is_live_in(&self, block: usize) -> bool {
        self.blocks.contains(&block) && self.is_live_in[block - self.blocks.start]
    }

    pub fn is_changed(&self, block: usize) -> bool {
        self.blocks.contains(&block) && self.is_changed[block - self.blocks.start]
    }
}

fn event(op: Op, array: &PrivateArray, point: Point) -> Event {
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

/// For each of `blocks`, whether a fact arrives there along `edges`. A block starts it, stops it, or lets it through.
fn spread(edges: &[Vec<usize>], blocks: &Range<usize>, decisions: Vec<Option<bool>>) -> Vec<bool> {
    let mut arrives = vec![false; blocks.len()];
    let mut pending: Vec<_> = (0..blocks.len()).filter(|&block| decisions[block] == Some(true)).collect();
    while let Some(block) = pending.pop() {
        for next in edges[blocks.start + block].iter().filter(|&next| blocks.contains(next)) {
            let next = next - blocks.start;
            if !std::mem::replace(&mut arrives[next], true) && decisions[next].is_none() {
                pending.push(next);
            }
        }
    }
    arrives
}
