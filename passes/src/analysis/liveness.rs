//! Where each value is live.

use std::ops::Range;

use crate::prelude::*;

/// A point in a function whose blocks are laid end to end. An op reads at an even point and writes at the next one.
pub type Point = u32;

/// Sorted runs of points, which do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LiveRange(Vec<Range<Point>>);

impl LiveRange {
    pub fn from_runs(mut runs: Vec<Range<Point>>) -> Self {
        runs.sort_by_key(|run| run.start);
        runs.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(runs)
    }

    pub fn runs(&self) -> &[Range<Point>] {
        &self.0
    }

    pub fn contains(&self, point: Point) -> bool {
        self.meets(&(point..point + 1))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (few, many) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        few.0.iter().any(|run| many.meets(run))
    }

    pub fn add(&mut self, other: &Self) {
        for run in other.runs() {
            let touched =
                self.0.partition_point(|own| own.end < run.start)..self.0.partition_point(|own| own.start <= run.end);
            let join = |all: Range<Point>, own: &Range<Point>| all.start.min(own.start)..all.end.max(own.end);
            let joined = self.0[touched.clone()].iter().fold(run.clone(), join);
            self.0.splice(touched, [joined]);
        }
    }

    fn meets(&self, run: &Range<Point>) -> bool {
        self.0.get(self.0.partition_point(|own| own.end <= run.start)).is_some_and(|own| own.start < run.end)
    }
}

pub struct Liveness<'c> {
    /// The points of each block. Its arguments are written at the first.
    pub blocks: Vec<Range<Point>>,
    reads_at: FxHashMap<Op<'c>, Point>,
}

impl<'c> Liveness<'c> {
    pub fn of(cfg: &Cfg<'c>) -> Self {
        let (mut blocks, mut reads_at, mut point) = (vec![], FxHashMap::default(), 0);
        for block in &cfg.blocks {
            let start = point;
            for op in block.ops() {
                point += 2;
                reads_at.insert(op, point);
            }
            point += 2;
            blocks.push(start..point);
        }
        Self { blocks, reads_at }
    }

    /// The point at which a reachable op reads its operands.
    pub fn reads_at(&self, op: Op<'c>) -> Point {
        self.reads_at[&op]
    }

    /// From where a reachable `value` is written to its last uses.
    pub fn range(&self, cfg: &Cfg<'c>, value: Value<'c>) -> LiveRange {
        self.range_to(cfg, value, value.uses().into_iter().map(|usage| usage.user))
    }

    /// From where `value` is written to each of `users`, along every path.
    pub fn range_to(&self, cfg: &Cfg<'c>, value: Value<'c>, users: impl IntoIterator<Item = Op<'c>>) -> LiveRange {
        let home = cfg.number(value.block()).expect("a reachable value");
        let written = value.definition().map_or(self.blocks[home].start, |op| self.reads_at(op) + 1);
        let mut runs = Vec::from_iter(std::iter::once(written..written + 1));
        let (mut live_out, mut skipped) = (FxHashSet::default(), 0..0);
        let mut pending: Vec<_> =
            users.into_iter().filter_map(|user| Some((cfg.number(user.block())?, self.reads_at(user) + 1))).collect();
        while let Some((block, end)) = pending.pop() {
            if skipped.contains(&block) {
                continue;
            }
            // What is live somewhere in a loop that does not define it is live all through.
            let whole = cfg.loops(block).beyond(cfg.loops(home)).last().and_then(|header| cfg.forest.run(header));
            let (block, end) = whole.as_ref().map_or((block, end), |run| (run.start, self.blocks[run.end - 1].end));
            skipped = whole.unwrap_or(skipped);
            runs.push(if block == home { written } else { self.blocks[block].start }..end);
            if block != home {
                let unseen = cfg.predecessors[block].iter().filter(|&&predecessor| live_out.insert(predecessor));
                pending.extend(unseen.map(|&predecessor| (predecessor, self.blocks[predecessor].end)));
            }
        }
        LiveRange::from_runs(runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adding_a_range_gives_the_union() {
        let of = |points: u32| {
            LiveRange::from_runs((0..7).filter(|at| points >> at & 1 == 1).map(|at| at..at + 1).collect())
        };
        for (a, b) in itertools::iproduct!(0..128, 0..128) {
            let mut sum = of(a);
            sum.add(&of(b));
            assert_eq!(sum, of(a | b));
        }
    }
}
