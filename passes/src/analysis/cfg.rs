//! The control-flow graph: block order, dominators and loops.

use std::ops::Range;

use super::loops::{LoopForest, Loops};
use crate::prelude::*;

/// The reachable blocks of a function, numbered in reverse postorder.
pub struct Cfg<'c> {
    pub blocks: Vec<Block<'c>>,
    pub successors: Vec<Vec<usize>>,
    pub predecessors: Vec<Vec<usize>>,
    numbers: FxHashMap<Block<'c>, usize>,
    /// The entry is its own.
    immediate_dominators: Vec<usize>,
    /// For each block, the places of its subtree in a preorder walk of the dominator tree.
    subtrees: Vec<Range<usize>>,
    pub forest: LoopForest,
}

impl<'c> Cfg<'c> {
    pub fn of(function: Function<'c>) -> Self {
        Self::from_entry(function.entry())
    }

    /// The graph of any region.
    pub fn from_entry(entry: Block<'c>) -> Self {
        let blocks = reverse_postorder(entry);
        let numbers: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let successors: Vec<Vec<usize>> =
            blocks.iter().map(|block| block.successors().iter().map(|target| numbers[target]).collect()).collect();
        let mut predecessors = vec![vec![]; blocks.len()];
        for (block, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&target| predecessors[target].push(block));
        }
        let immediate_dominators = immediate_dominators(&predecessors);
        let subtrees = subtrees(&immediate_dominators);
        let mut cfg = Self {
            blocks,
            successors,
            predecessors,
            numbers,
            immediate_dominators,
            subtrees,
            forest: LoopForest::default(),
        };
        cfg.forest = LoopForest::of(&cfg.predecessors, |a, b| cfg.dominates(a, b));
        cfg
    }

    /// The number of a block, if it is reachable.
    pub fn number(&self, block: Block<'c>) -> Option<usize> {
        self.numbers.get(&block).copied()
    }

    /// The ops as they are now, with each definition before its uses.
    pub fn ops(&self) -> Vec<Op<'c>> {
        self.blocks.iter().flat_map(|block| block.ops()).collect()
    }

    /// Whether all blocks of `function` are reached, and end in a [`Terminator`].
    pub fn is_plain(&self, function: Function<'c>) -> bool {
        self.blocks.len() == function.0.blocks().len()
            && self.blocks.iter().all(|block| block.terminator().get::<Terminator>().is_some())
    }

    pub fn immediate_dominator(&self, block: usize) -> usize {
        self.immediate_dominators[block]
    }

    /// The last block that every path to `a` and to `b` goes through.
    pub fn common_dominator(&self, a: usize, b: usize) -> usize {
        let (mut earlier, later) = (a.min(b), a.max(b));
        while !self.dominates(earlier, later) {
            earlier = self.immediate_dominators[earlier];
        }
        earlier
    }

    pub fn dominates(&self, a: usize, b: usize) -> bool {
        self.subtrees[a].contains(&self.subtrees[b].start)
    }

    /// For each block, the first ones on each way from it that it does not strictly dominate.
    pub fn frontiers(&self) -> Vec<Vec<usize>> {
        let mut frontiers = vec![vec![]; self.blocks.len()];
        for (join, sources) in self.predecessors.iter().enumerate() {
            for mut block in sources.iter().copied() {
                while block != self.immediate_dominators[join] && frontiers[block].last() != Some(&join) {
                    frontiers[block].push(join);
                    block = self.immediate_dominators[block];
                }
            }
        }
        frontiers
    }

    /// Whether `op` could take `value` as an operand.
    pub fn is_available(&self, value: Value<'c>, op: Op<'c>) -> bool {
        if value.block() == op.block() {
            return value.definition().is_none_or(|definition| definition.is_before(op));
        }
        self.number(value.block()).zip(self.number(op.block())).is_some_and(|(a, b)| self.dominates(a, b))
    }

    pub fn loops(&self, block: usize) -> Loops<'_> {
        self.forest.around(block)
    }

    pub fn is_header(&self, block: usize) -> bool {
        self.loops(block).innermost() == Some(block)
    }

    /// The blocks in an order in which each loop stands in one piece, where its header would.
    pub fn layout(&self, goes_last: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.blocks.len()).collect();
        order.sort_by_cached_key(|&number| (goes_last(number), self.forest.place(number)));
        order
    }

    /// The successors of each block of `order`, as places in that order.
    pub fn successors_in(&self, order: &[usize]) -> Vec<Vec<usize>> {
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &number)| places[number] = place);
        order.iter().map(|&number| self.successors[number].iter().map(|&target| places[target]).collect()).collect()
    }
}

/// Cooper, Harvey and Kennedy's iteration, from a tree in which each block dominates all later ones.
fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    let mut dominators = Vec::from_iter((0..predecessors.len()).map(|block| block.saturating_sub(1)));
    let mut changed = true;
    while std::mem::take(&mut changed) {
        let subtrees = subtrees(&dominators);
        for block in 1..predecessors.len() {
            let meet = |mut a: usize, mut b: usize| {
                while a != b {
                    let later = if a > b { &mut a } else { &mut b };
                    *later = dominators[*later];
                }
                a
            };
            // A back edge changes nothing, and would climb the tree through its whole loop.
            let enters = |&from: &usize| !subtrees[block].contains(&subtrees[from].start);
            // From the last one up, so that the many ways into one exit climb the tree once between them.
            let sources = predecessors[block].iter().rev().copied().filter(enters);
            let dominator = sources.reduce(meet).expect("an earlier block leads here");
            changed |= std::mem::replace(&mut dominators[block], dominator) != dominator;
        }
    }
    dominators
}

/// The preorder places of each subtree of a tree in which a node comes after its parent.
pub(super) fn subtrees(parents: &[usize]) -> Vec<Range<usize>> {
    let mut sizes = vec![1; parents.len()];
    (1..parents.len()).rev().for_each(|node| sizes[parents[node]] += sizes[node]);
    let mut subtrees = vec![0..1; parents.len()];
    for node in 1..parents.len() {
        let start = subtrees[parents[node]].end;
        subtrees[parents[node]].end += sizes[node];
        subtrees[node] = start..start + 1;
    }
    subtrees
}

/// A block's first successor comes first, so that a loop's body precedes its exit when the branch is written that way.
fn reverse_postorder(entry: Block<'_>) -> Vec<Block<'_>> {
    let (mut order, mut seen) = (vec![], FxHashSet::from_iter([entry]));
    let mut path = vec![(entry, entry.successors())];
    while let Some((block, unvisited)) = path.last_mut() {
        match unvisited.pop() {
            Some(next) if seen.insert(next) => path.push((next, next.successors())),
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subtree_holds_the_blocks_that_its_root_dominates() {
        // A diamond in a loop, with a way out at its head and another at its end.
        let dominators = immediate_dominators(&[vec![], vec![0, 4], vec![1], vec![1], vec![2, 3], vec![4], vec![1, 5]]);
        assert_eq!(dominators, [0, 0, 1, 1, 1, 4, 1]);
        assert_eq!(subtrees(&dominators), [0..7, 1..7, 2..3, 3..4, 4..6, 5..6, 6..7]);
    }

    #[test]
    fn dominators_are_right_in_every_graph_of_five_blocks() {
        const BLOCKS: usize = 5;
        let pairs = (0..BLOCKS).flat_map(|from| (1..BLOCKS).map(move |to| (from, to)));
        let edges = Vec::from_iter(pairs.filter(|(from, to)| from != to));
        for chosen in 0..1u32 << edges.len() {
            let mut predecessors = vec![vec![]; BLOCKS];
            let present = edges.iter().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1);
            present.for_each(|(_, &(from, to))| predecessors[to].push(from));
            if !(1..BLOCKS).all(|block| predecessors[block].iter().any(|&from| from < block)) {
                continue;
            }
            let is_reached_without = |block: usize, removed: usize| {
                let mut reached = [removed != 0, false, false, false, false];
                for to in (0..BLOCKS).flat_map(|_| 1..BLOCKS).filter(|&to| to != removed) {
                    reached[to] = predecessors[to].iter().any(|&from| reached[from]);
                }
                reached[block]
            };
            let nearest = |block| (0..block).rfind(|&other| !is_reached_without(block, other)).unwrap_or(0);
            assert_eq!(
                immediate_dominators(&predecessors),
                Vec::from_iter((0..BLOCKS).map(nearest)),
                "{predecessors:?}"
            );
        }
    }
}
