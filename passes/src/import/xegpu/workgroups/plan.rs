//! Spreads the layouts that a function states to all its vectors, dimension by dimension, and cuts each op's loops.

use std::{collections::BTreeSet, ops::Range};

use genx_dialects::ir::SubgroupLayout;

use super::{
    deal::{Cut, Deal},
    declared::Declared,
    flows::{self, carrier, used, uses_of},
    loops::{Link, Loops, is_vector},
    memories,
};
use crate::import::mlir::upstream::extents;
use crate::{import::core::numbers, prelude::*};

/// `None` where nothing has decided yet.
type Cuts = Vec<Option<Cut>>;

pub struct Plan<'c> {
    /// How many a group must have.
    pub subgroups: i64,
    /// The vectors that are computed from scalars alone. They are made anew under each deal that a user needs.
    pub free: FxHashSet<Value<'c>>,
    nodes: Vec<Node<'c>>,
    cuts: FxHashMap<Value<'c>, Cuts>,
}

struct Node<'c> {
    op: Op<'c>,
    loops: Loops,
    declared: Declared,
}

impl<'c> Plan<'c> {
    /// `ops` are all those of a function, each before those within it and after.
    pub fn of(ops: &[Op<'c>]) -> Result<'c, Self> {
        let node = |&op: &Op<'c>| {
            let declared = Declared::of(op).map_err(|fault| op.error(fault.about(format_args!("`{}`", op.name()))))?;
            Ok(Node { op, loops: Loops::of(op), declared })
        };
        let mut nodes = ops.iter().map(node).collect::<Result<Vec<_>>>()?;
        let mut free = FxHashSet::default();
        for Node { op, loops, .. } in &nodes {
            let is_cheap = !loops.granules.is_empty() && loops.reduced().next().is_none() && op.is_pure();
            if is_cheap && op.operands().into_iter().all(|operand| !is_vector(operand) || free.contains(&operand)) {
                free.extend(op.results());
            }
        }
        // Inner loops decide first, so that tiles rather move outside them.
        nodes.sort_by_cached_key(|node| usize::MAX - flows::around(node.op.block()).count());
        let subgroups = nodes.iter().map(|node| node.declared.subgroups).fold(1, i64::max);
        let mut plan = Self { subgroups, free, nodes, cuts: FxHashMap::default() };
        plan.spread(false);
        plan.cut_reduced_as_sliced();
        plan.spread(true);
        Ok(plan)
    }

    /// Each op that is not free, with its loops and their cuts.
    pub fn steps(&self) -> impl Iterator<Item = (Op<'c>, Loops, Deal)> {
        let is_free = |op: Op<'c>| op.optional_result().is_some_and(|result| self.free.contains(&result));
        let step = |node: &Node<'c>| (node.op, node.loops.clone(), Deal::decided(&self.choose(node, true)));
        self.nodes.iter().filter(move |node| !is_free(node.op)).map(step)
    }

    /// That of a value which is only passed.
    pub fn deal(&self, value: Value<'c>) -> Deal {
        Deal::decided(&self.known(value))
    }

    pub fn crew(&self, block: Block<'c>) -> Range<i64> {
        flows::stated_crew(block).unwrap_or(0..self.subgroups)
    }

    fn known(&self, value: Value<'c>) -> Cuts {
        self.cuts.get(&carrier(value)).cloned().unwrap_or_else(|| vec![None; extents(value).len()])
    }

    /// A constant may serve under several layouts, so free values are at first not `heard`.
    fn spread(&mut self, hears_free: bool) {
        let mut neighbours = FxHashMap::<Value, Vec<usize>>::default();
        for (number, Node { op, .. }) in self.nodes.iter().enumerate() {
            let values = [op.operands(), op.results(), uses_of(*op).filter_map(flows::target).collect()].concat();
            values.into_iter().for_each(|value| neighbours.entry(carrier(value)).or_default().push(number));
        }
        let (stating, others): (Vec<_>, Vec<_>) =
            (0..self.nodes.len()).partition(|&at| !self.nodes[at].declared.deals.is_empty());
        for &number in &stating {
            let (node, chosen) = (&self.nodes[number], self.choose(&self.nodes[number], false));
            let (links, results) = (node.loops.result.clone(), node.op.results());
            results.into_iter().for_each(|result| _ = self.offer(result, &through(&links, &chosen)));
        }
        let mut pending = BTreeSet::from_iter([stating, others].concat());
        while let Some(number) = pending.pop_first() {
            for (value, cuts) in self.offers(&self.nodes[number], hears_free) {
                if self.offer(value, &cuts) {
                    pending.extend(&neighbours[&carrier(value)]);
                }
            }
        }
    }

    /// What an op suggests for each of its values.
    fn offers(&self, node: &Node<'c>, hears_free: bool) -> Vec<(Value<'c>, Cuts)> {
        let (chosen, mut offers) = (self.choose(node, hears_free), vec![]);
        for usage in uses_of(node.op) {
            let (value, is_free) = (used(usage), self.free.contains(&used(usage)));
            let target = flows::target(usage);
            offers.extend(target.filter(|_| hears_free || !is_free).map(|target| (target, self.known(value))));
            let wished =
                target.map_or_else(|| through(&node.loops.operands[usage.index], &chosen), |to| self.known(to));
            offers.extend((!is_free).then_some((value, wished)));
        }
        if let Some(layout) = node.op.attribute("input_layout").and_then(Attr::subgroup_layout) {
            let deal = Deal::of(&layout, &extents(node.op.operand(0)), self.crew(node.op.block()).start);
            offers.splice(0..0, deal.map(|deal| (node.op.operand(0), deal.stated())));
        }
        offers.extend(node.op.results().into_iter().map(|result| (result, through(&node.loops.result, &chosen))));
        offers
    }

    /// Decides the dimensions of `value` that are open, and says whether there were any.
    fn offer(&mut self, value: Value<'c>, offered: &[Option<Cut>]) -> bool {
        let (before, crew) = (self.known(value), self.crew(value.block()));
        let mut cuts = before.clone();
        for (at, &cut) in
            offered.iter().enumerate().filter(|&(at, _)| before.get(at) == Some(&None) && is_vector(value))
        {
            cuts[at] = cut;
            cuts[at] = cut.filter(|cut| cut.is_whole() || Deal::decided(&cuts).is_covered_by(&crew));
        }
        let is_new = cuts != before;
        self.cuts.insert(carrier(value), cuts);
        is_new
    }

    /// What is stated comes first, and then the result. But operands that agree on a cut of a reduced loop stay as they are.
    fn choose(&self, Node { op, loops, declared }: &Node<'c>, hears_free: bool) -> Cuts {
        let links = |which: Option<usize>| which.map_or(&loops.result, |at| &loops.operands[at]);
        let is_heard = |&usage: &Use<'c>| is_vector(used(usage)) && (hears_free || !self.free.contains(&used(usage)));
        let of_operands = uses_of(*op).filter(is_heard).map(|usage| (Some(usage.index), self.known(used(usage))));
        let of_results = op.results().into_iter().map(|result| (None, self.known(result)));
        let mut voices: Vec<_> = declared.deals.iter().map(|(which, deal)| (*which, deal.stated())).collect();
        voices.extend(of_results.chain(of_operands));

        let is_split = |at: usize| {
            let of_operand = |operand: usize| {
                let dimension =
                    loops.operands[operand].iter().position(|link| link.is_some_and(|link| link.at == at))?;
                let cut =
                    voices.iter().filter(|voice| voice.0 == Some(operand)).find_map(|voice| voice.1[dimension])?;
                cut.scaled(1, loops.operands[operand][dimension]?.scale)
            };
            let cuts: Vec<_> = (0..op.operand_count()).filter_map(of_operand).collect();
            !cuts.is_empty() && cuts.iter().all(|cut| !cut.is_whole() && *cut == cuts[0])
        };
        if op.optional_result().is_some() && memories::source(*op).is_none() && loops.reduced().any(is_split) {
            voices.sort_by_key(|voice| voice.0.unwrap_or(usize::MAX));
        }
        let (mut chosen, crew) = (vec![None; loops.granules.len()], self.crew(op.block()));
        for (which, cuts) in voices {
            loops.learn(&mut chosen, links(which), &cuts, |chosen| Deal::decided(chosen).is_covered_by(&crew));
        }
        chosen
    }

    /// Where only the result of a reduction has a layout, and that is a slice, its source gets the layout that was sliced.
    fn cut_reduced_as_sliced(&mut self) {
        let slices: Vec<_> = self.nodes.iter().flat_map(|node| node.declared.sliced.clone()).collect();
        let reductions: Vec<_> =
            self.nodes.iter().map(|node| node.op).filter(|op| op.name() == "vector.multi_reduction").collect();
        for op in reductions {
            let (first, result) = (self.crew(op.block()).start, op.result());
            let is_its_own = |slice: &&SubgroupLayout| {
                slice.sliced == numbers(op, "reduction_dims")
                    && Deal::of(slice, &extents(result), first).is_ok_and(|deal| deal.stated() == self.known(result))
            };
            let unsliced =
                slices.iter().find(is_its_own).map(|slice| SubgroupLayout { sliced: vec![], ..slice.clone() });
            if let Some(Ok(deal)) = unsliced.map(|layout| Deal::of(&layout, &extents(op.operand(0)), first)) {
                self.offer(op.operand(0), &deal.stated());
            }
        }
    }
}

fn through(links: &[Option<Link>], loops: &[Option<Cut>]) -> Cuts {
    links.iter().map(|link| link.and_then(|Link { at, scale }| loops[at]?.scaled(scale, 1))).collect()
}
