//! Puts values that are never live together into one variable, so that updates and loop-carried values need no copy.

use std::cmp::Reverse;

use genx_dialects::Instruction;

use crate::{
    analysis::liveness::{LiveRange, Liveness, Point},
    bales::may_overwrite,
    idioms::without_bitcasts,
    prelude::*,
};

/// Narrower results get variables of their own, which leaves the finalizer free to reorder them.
const PIECES_WORTH_REUSING: usize = 8;

/// Values that share a variable. They all have one size, and start at its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class(usize);

pub struct Classes<'c> {
    pub liveness: Liveness<'c>,
    numbers: FxHashMap<Value<'c>, usize>,
    /// A union-find forest, whose roots hold the live range of their class.
    parents: Vec<usize>,
    sizes: Vec<usize>,
    ranges: Vec<LiveRange>,
}

impl<'c> Classes<'c> {
    pub fn of(cfg: &Cfg<'c>) -> Self {
        let mut classes = Self {
            liveness: Liveness::of(cfg),
            numbers: FxHashMap::default(),
            parents: vec![],
            sizes: vec![],
            ranges: vec![],
        };
        let ops = cfg.ops();
        let arguments = cfg.blocks.iter().flat_map(|block| block.arguments());
        for value in arguments.chain(ops.iter().flat_map(|op| op.results())) {
            if !is_view(value) && !value.is_undef() {
                classes.add(value, cfg);
            }
        }

        ops.iter().filter_map(|&op| Some((op, op.get()?))).for_each(|(op, asm)| classes.tie(op, &asm));
        let bales: Vec<_> = ops
            .into_iter()
            .filter(|op| op.optional_result().is_some())
            .filter_map(|op| Some((op, op.get()?)))
            .collect();
        bales.iter().for_each(|(op, bale)| classes.protect_sources(*op, bale));
        bales.iter().for_each(|(op, bale)| classes.update_in_place(*op, bale));
        classes.join_edges(cfg);
        bales.iter().for_each(|(op, bale)| classes.reuse_source(op.result(), bale));
        classes
    }

    /// The class of a value; `None` for an undefined one, which is nowhere.
    pub fn class(&self, value: Value<'c>) -> Option<Class> {
        let mut number = *self.numbers.get(&without_bitcasts(value))?;
        while self.parents[number] != number {
            number = self.parents[number];
        }
        Some(Class(number))
    }

    /// Each class, and where it is live.
    pub fn all(&self) -> impl Iterator<Item = (Class, &LiveRange)> {
        let roots = (0..self.parents.len()).filter(|&number| self.parents[number] == number);
        roots.map(|number| (Class(number), &self.ranges[number]))
    }

    pub fn is_live(&self, class: Class, point: Point) -> bool {
        self.ranges[class.0].contains(point)
    }

    fn add(&mut self, value: Value<'c>, cfg: &Cfg<'c>) {
        self.numbers.insert(value, self.parents.len());
        self.parents.push(self.parents.len());
        self.sizes.push(1);
        self.ranges.push(self.liveness.range_to(cfg, value, readers(value)));
    }

    /// Keeps each source that the instruction could spoil live while the result is written.
    fn protect_sources(&mut self, op: Op<'c>, instruction: &Instruction<'c>) {
        for (position, operand) in instruction.operands.iter().enumerate() {
            let at_risk = operand.value.filter(|_| position > 0 && !may_overwrite(instruction, position));
            for value in at_risk.into_iter().chain(operand.index) {
                self.extend(value, self.liveness.reads_at(op) + 1);
            }
        }
    }

    fn update_in_place(&mut self, op: Op<'c>, bale: &Instruction<'c>) {
        let base = bale.operands[0].value.filter(|&base| self.class(base).is_some());
        if base.is_some_and(|base| !self.unite(op.result(), base)) {
            // The copy of the base is made before the sources are read.
            self.extend(op.result(), self.liveness.reads_at(op));
        }
    }

    /// Inline assembly may write an output before it has read every input, so only tied ones can share a variable.
    fn tie(&mut self, op: Op<'c>, asm: &genx::Asm<'c>) {
        let (ties, reads_at) = (super::program::ties(op, asm), self.liveness.reads_at(op));
        ties.iter().filter(|(_, tied)| tied.is_none()).for_each(|&(input, _)| self.extend(input, reads_at + 1));
        for (input, result) in ties.into_iter().filter_map(|(input, tied)| Some((input, tied?))) {
            if !self.unite(result, input) {
                self.extend(result, reads_at);
            }
        }
    }

    /// The copies that would run most often are the first to go.
    fn join_edges(&mut self, cfg: &Cfg<'c>) {
        let depth = |block| cfg.number(block).map(|number| cfg.loops(number).depth());
        let mut edges: Vec<_> =
            cfg.blocks.iter().rev().flat_map(|&from| from.edges().into_iter().map(move |edge| (from, edge))).collect();
        edges.sort_by_key(|(from, edge)| Reverse(depth(*from).min(depth(edge.target))));
        for (_, edge) in edges {
            for (parameter, argument) in edge.target.arguments().into_iter().zip(edge.arguments) {
                self.unite(parameter, argument);
            }
        }
    }

    /// The finalizer keeps all of a source until its last piece is read, so a wide result would need room beside it.
    fn reuse_source(&mut self, result: Value<'c>, bale: &Instruction<'c>) {
        let is_alike = |source: &Value| !source.shape().is_mask() && source.shape().bytes() == result.shape().bytes();
        if matches!(bale.operation, View::VisaDpas(_)) && bale.operands[0].value.is_none() {
            // Else the products of a chain share a temporary, and wait for one another.
            bale.operands[1]
                .value
                .filter(is_alike)
                .into_iter()
                .for_each(|accumulator| _ = self.unite(result, accumulator));
        } else if bale.pieces.len() >= PIECES_WORTH_REUSING
            && bale.operands[0].value.is_none()
            && !result.shape().is_mask()
        {
            let mut sources = bale.operands.iter().filter_map(|operand| operand.value).filter(is_alike);
            sources.any(|source| self.unite(result, source));
        }
    }

    fn extend(&mut self, value: Value<'c>, point: Point) {
        if let Some(Class(class)) = self.class(value) {
            self.ranges[class].add(&LiveRange::from_runs(std::iter::once(point..point + 1).collect()));
        }
    }

    /// Says whether the two values now share a class.
    fn unite(&mut self, a: Value<'c>, b: Value<'c>) -> bool {
        let Some((Class(a), Class(b))) = self.class(a).zip(self.class(b)) else { return false };
        if a != b && !self.ranges[a].overlaps(&self.ranges[b]) {
            let (kept, merged) = if self.sizes[a] >= self.sizes[b] { (a, b) } else { (b, a) };
            self.sizes[kept] += self.sizes[merged];
            let range = std::mem::take(&mut self.ranges[merged]);
            self.ranges[kept].add(&range);
            self.parents[merged] = kept;
        }
        self.parents[a] == self.parents[b]
    }
}

/// Whether `value` has no variable of its own: a bitcast, or a vote that its branch does.
fn is_view(value: Value) -> bool {
    without_bitcasts(value) != value || value.defined_by::<genx::Vote>().is_some()
}

/// The ops that use `value`, or a view of it.
fn readers(value: Value<'_>) -> Vec<Op<'_>> {
    let users = value.uses().into_iter().map(|usage| usage.user);
    users
        .flat_map(|user| user.optional_result().filter(|&result| is_view(result)).map_or(vec![user], readers))
        .collect()
}
