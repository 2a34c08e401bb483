//! Copies the rounds of a closed loop. Constants fold on the way, so that a branch which is never taken is never built.

use genx_dialects::fold::evaluate;

use super::{choice::Plan, count::initial_values, natural::NaturalLoop};
use crate::{idioms::replay, prelude::*};

/// Leaves the loop itself unreachable.
pub fn unroll<'c>(natural: &NaturalLoop<'c>, plan: &Plan<'c>, b: &Builder<'c>) {
    let header = natural.header();
    let mut copier = Copier { natural, b, last: header, values: FxHashMap::default(), blocks: FxHashMap::default() };
    let first = copier.block_like(header);
    let (copies, count) = match *plan {
        Plan::Full(count) => (count.rounds, Some(count)),
        Plan::Partial(copies, count) => (copies, count),
    };
    let mut known = vec![];
    if let Plan::Full(_) = plan {
        let (initial, b) = (initial_values(natural), b.at_end(first));
        let constant = |argument| Some((argument, b.constant(initial.get(&argument)?.clone())));
        known.extend(header.arguments().into_iter().filter_map(constant));
    }
    for from in FxHashSet::from_iter(header.predecessors()).into_iter().filter(|&from| !natural.holds(from)) {
        b.change_terminator(from, |terminator| {
            terminator.edges_mut().iter_mut().filter(|edge| edge.target == header).for_each(|edge| edge.target = first);
        });
    }
    let mut start = Entry { block: first, edges: vec![] };
    for copy in 0..copies {
        let test = count.map(|count| (count.block, (count.rounds - 1) % copies == copy));
        let is_last = copy + 1 == copies;
        let known_test = match plan {
            Plan::Full(_) => test,
            // The copy that may leave does not always.
            Plan::Partial(..) => test.filter(|&(_, leaves)| !leaves),
        };
        match copier.round(start, std::mem::take(&mut known), known_test, is_last.then_some(first)) {
            Some(next) => start = next,
            None => break,
        }
    }
    if let Plan::Partial(..) = plan {
        b.at_start(first).op(genx::Unroll { count: 1 });
    }
}

/// The copy of a block, with the arguments of the edges that lead to it so far.
struct Entry<'c> {
    block: Block<'c>,
    edges: Vec<Vec<Value<'c>>>,
}

struct Copier<'a, 'c> {
    natural: &'a NaturalLoop<'c>,
    b: &'a Builder<'c>,
    /// New blocks go after it.
    last: Block<'c>,
    /// The copies in this round. That of the header is the next round's.
    values: FxHashMap<Value<'c>, Value<'c>>,
    blocks: FxHashMap<Block<'c>, Entry<'c>>,
}

impl<'c> Copier<'_, 'c> {
    fn block_like(&mut self, original: Block<'c>) -> Block<'c> {
        self.last = self.b.block_after(self.last);
        for argument in original.arguments() {
            self.b.locate(argument.location()).add_argument(self.last, argument.shape());
        }
        self.last
    }

    fn value(&self, value: Value<'c>) -> Value<'c> {
        self.values.get(&value).copied().unwrap_or(value)
    }

    /// Gives the start of the next round, if a branch leads there. `test` says whether a block leaves the loop.
    fn round(
        &mut self,
        start: Entry<'c>,
        known: Vec<(Value<'c>, Value<'c>)>,
        test: Option<(Block<'c>, bool)>,
        next: Option<Block<'c>>,
    ) -> Option<Entry<'c>> {
        let (natural, header) = (self.natural, self.natural.header());
        self.blocks = FxHashMap::from_iter(next.map(|block| (header, Entry { block, edges: vec![] })));
        self.enter(header, start.block, &start.edges);
        self.values.extend(known);
        for &block in &natural.blocks {
            if block != header {
                let Some(entry) = self.blocks.get_mut(&block) else { continue };
                let (copy, edges) = (entry.block, std::mem::take(&mut entry.edges));
                self.enter(block, copy, if natural.inner_headers.contains(&block) { &[] } else { &edges });
            }
            let ops = block.ops();
            let (&branch, ops) = ops.split_last().expect("a block has a terminator");
            ops.iter().filter(|op| !natural.hints.contains(op)).for_each(|&op| self.copy(op));
            self.branch(branch, test.filter(|test| test.0 == block).map(|test| test.1));
        }
        self.blocks.remove(&header)
    }

    fn enter(&mut self, original: Block<'c>, copy: Block<'c>, edges: &[Vec<Value<'c>>]) {
        let values = if let [only] = edges { only.clone() } else { copy.arguments() };
        self.values.extend(original.arguments().into_iter().zip(values));
        self.b.at_end(copy);
    }

    fn copy(&mut self, op: Op<'c>) {
        match evaluate(op, &|value| self.value(value).literal()) {
            Some(literal) => _ = self.values.insert(op.result(), self.b.locate(op.location()).constant(literal)),
            None => replay([op], &mut self.values, self.b),
        }
    }

    fn branch(&mut self, branch: Op<'c>, leaves: Option<bool>) {
        let mut terminator = match branch.get().expect("the sweep has checked it") {
            Terminator::Branch(condition, edges) => {
                let by_test = leaves.map(|leaves| leaves != self.natural.holds(edges[0].target));
                match by_test.or(self.value(condition).splat_bits().map(|bit| bit == 1)) {
                    Some(is_taken) => Terminator::Jump(edges[usize::from(!is_taken)].clone()),
                    None => Terminator::Branch(self.value(condition), edges),
                }
            }
            Terminator::Switch(value, cases, edges) => Terminator::Switch(self.value(value), cases, edges),
            other => other,
        };
        for edge in terminator.edges_mut() {
            edge.arguments.iter_mut().for_each(|argument| *argument = self.value(*argument));
            if self.natural.holds(edge.target) {
                let mut entry = self
                    .blocks
                    .remove(&edge.target)
                    .unwrap_or_else(|| Entry { block: self.block_like(edge.target), edges: vec![] });
                entry.edges.push(edge.arguments.clone());
                let original = std::mem::replace(&mut edge.target, entry.block);
                self.blocks.insert(original, entry);
            }
        }
        self.b.locate(branch.location()).op(terminator);
    }
}
