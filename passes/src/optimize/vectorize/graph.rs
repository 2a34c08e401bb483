//! Brings a kernel's blocks into the shape that the other steps rely on. Simplification undoes most of it.
//!
//! - All work-items return together.
//! - A loop is entered only from its preheader, and has one latch.
//! - A block that a loop leads to has no other predecessors, and takes the loop's values as arguments.

use std::collections::{BTreeMap, BTreeSet};

use genx_visa::Mark;

use crate::{
    idioms::{replay, split_block},
    marks::marks_of,
    planning::{arms::Flow, graph::Graph as Reach},
    prelude::*,
    subgroup::{in_any_lane, is_active},
    variables::Variables,
};

pub struct Graph<'c> {
    pub cfg: Cfg<'c>,
    /// In the order of `flow`.
    pub blocks: Vec<Block<'c>>,
    pub flow: Flow,
    places: FxHashMap<Block<'c>, usize>,
}

impl<'c> Graph<'c> {
    pub fn prepare(function: Function<'c>, b: &Builder<'c>) -> Result<'c, Self> {
        if !Cfg::of(function).is_plain(function) {
            return Err(function.0.error(format_args!("'{}' must go through `genx-simplify` first", function.name())));
        }
        // Blocks will be put before any that branches.
        if function.entry().successors().len() > 1 {
            let rest = split_block(function.entry().terminator(), b);
            jump(b.at_end(function.entry()), rest);
        }
        join_returns(function, b);
        while let Some(entries) = entries_of_tangle(&Cfg::of(function)) {
            add_header(&entries, b);
        }
        function.0.blocks().into_iter().for_each(|block| separate_edges(block, b));
        funnel_loops(&Cfg::of(function), b);
        close_loops(function, b);
        Ok(Self::of(function))
    }

    /// Of a function that is prepared, or has no divergent branches.
    pub fn of(function: Function<'c>) -> Self {
        let cfg = Cfg::of(function);
        let order = cfg.layout(|_| false);
        let blocks: Vec<_> = order.iter().map(|&number| cfg.blocks[number]).collect();
        let (places, mut loop_ends) = (FxHashMap::from_iter(blocks.iter().copied().zip(0..)), vec![None; blocks.len()]);
        for (&number, end) in order.iter().zip(1..) {
            cfg.loops(number).outwards().for_each(|header| loop_ends[places[&cfg.blocks[header]]] = Some(end));
        }
        Self { flow: Flow { successors: cfg.successors_in(&order), loop_ends }, cfg, blocks, places }
    }

    pub fn place(&self, block: Block<'c>) -> usize {
        self.places[&block]
    }

    /// The place of each edge's target, in the order of the edges.
    pub fn targets(&self, place: usize) -> Vec<usize> {
        self.blocks[place].edges().iter().map(|edge| self.place(edge.target)).collect()
    }

    /// How many loops are around `block`.
    pub fn depth(&self, block: Block<'c>) -> usize {
        self.cfg.number(block).map_or(0, |number| self.cfg.loops(number).depth())
    }
}

pub fn jump<'c>(b: &Builder<'c>, target: Block<'c>) {
    b.op(Terminator::Jump(Edge { target, arguments: vec![] }));
}

pub fn branch<'c>(b: &Builder<'c>, condition: Value<'c>, targets: [Block<'c>; 2]) {
    b.op(Terminator::Branch(condition, targets.map(|target| Edge { target, arguments: vec![] })));
}

/// Copies `blocks`, which stand after those that dominate them, and gives the copy of each block and value.
pub fn copy_blocks<'c>(
    blocks: &[Block<'c>],
    b: &Builder<'c>,
) -> (FxHashMap<Block<'c>, Block<'c>>, FxHashMap<Value<'c>, Value<'c>>) {
    let copies: FxHashMap<_, _> = blocks.iter().map(|&block| (block, b.append_block(block.parent()))).collect();
    let mut values = FxHashMap::default();
    for block in blocks {
        values.extend(block.arguments().into_iter().map(|old| (old, b.add_argument(copies[block], old.shape()))));
        replay(block.ops(), &mut values, b.at_end(copies[block]));
        b.change_terminator(copies[block], |end| {
            end.edges_mut().iter_mut().for_each(|edge| edge.target = *copies.get(&edge.target).unwrap_or(&edge.target))
        });
    }
    (copies, values)
}

/// A work-item that traps leaves the others running, and the thread fails when they are done.
fn join_returns<'c>(function: Function<'c>, b: &Builder<'c>) {
    let fails = |block: &Block| marks_of(block.terminator().location()).iter().any(|it| matches!(it, Mark::Failure(_)));
    let is_voted_for = |from: &Block| matches!(from.terminator().get(), Some(Terminator::Branch(vote, _)) if vote.defined_by::<genx::Combine>().is_some());
    let is_joined = |block: &Block| fails(block) && block.predecessors().iter().all(is_voted_for);
    let blocks = function.0.blocks();
    let ends: Vec<_> = blocks.iter().copied().filter(|it| it.successors().is_empty() && !is_joined(it)).collect();
    if ends.len() <= 1 {
        return;
    }
    let (exit, number) = (b.append_block(function.0), |number: usize| b.int(Element::I32.scalar(), number as i64));
    let (failure, mut failures) = (b.add_argument(exit, Element::I32.scalar()), vec![]);
    let last = ends.iter().rfind(|end| !fails(end)).map_or(function.0, |end| end.terminator()).location();
    for end in ends {
        let own = fails(&end).then(|| end.terminator().location());
        failures.extend(own);
        b.change_terminator(end, |ending| {
            *ending =
                Terminator::Jump(Edge { target: exit, arguments: vec![number(own.map_or(0, |_| failures.len()))] });
        });
    }
    b.at_end(exit);
    for (location, own) in failures.into_iter().zip(1..) {
        let [failed, next] = b.locate(last).new_blocks();
        branch(b, in_any_lane(b, b.and(is_active(b), b.icmp(IntRelation::Eq, failure, number(own)))), [failed, next]);
        b.at_end(failed).locate(location).op(Terminator::Return(vec![]));
        b.at_end(next);
    }
    b.locate(last).op(Terminator::Return(vec![]));
}

/// The entries of some cycle that has several.
fn entries_of_tangle<'c>(cfg: &Cfg<'c>) -> Option<Vec<Block<'c>>> {
    let mut edges = (0..cfg.blocks.len()).flat_map(|from| cfg.successors[from].iter().map(move |&to| (from, to)));
    let (from, to) = edges.find(|&(from, to)| to <= from && !cfg.dominates(to, from))?;
    let above = cfg.common_dominator(from, to);
    let is_below = |block: &usize| *block != above && cfg.dominates(above, *block);
    let onward = Reach::explore(vec![to], |block| cfg.successors[block].iter().copied().filter(is_below).collect());
    let cycle = BTreeSet::from_iter(onward.reaching(|block| block == to));
    let is_entry = |block: &&usize| cfg.predecessors[**block].iter().any(|from| !cycle.contains(from));
    Some(cycle.iter().filter(is_entry).map(|&block| cfg.blocks[block]).collect())
}

/// Leads all edges to the `entries` through one block, which is told where they meant to go.
fn add_header<'c>(entries: &[Block<'c>], b: &Builder<'c>) {
    let sources: indexmap::IndexSet<_> = entries.iter().flat_map(|entry| entry.predecessors()).collect();
    let header = b.block_after(entries[0]);
    let wanted = b.add_argument(header, Element::I32.scalar());
    let onward = |&target: &Block<'c>| Edge {
        target,
        arguments: target.arguments().iter().map(|it| b.add_argument(header, it.shape())).collect(),
    };
    let edges = entries.iter().map(onward).collect();
    for from in sources {
        b.change_terminator(from, |terminator| {
            for edge in terminator.edges_mut() {
                let Some(number) = entries.iter().position(|&entry| entry == edge.target) else { continue };
                let for_entry = |&entry: &Block<'c>| match entry == edge.target {
                    true => edge.arguments.clone(),
                    false => entry.arguments().iter().map(|argument| b.undef(argument.shape())).collect(),
                };
                let arguments =
                    [b.int(wanted.shape(), number as i64)].into_iter().chain(entries.iter().flat_map(for_entry));
                *edge = Edge { target: header, arguments: arguments.collect() };
            }
        });
    }
    b.at_end(header).op(Terminator::Switch(wanted, (0..entries.len() as u32 - 1).collect(), edges));
}

/// Afterwards the edges from `block` to one target are all alike, and a branch has several targets.
fn separate_edges<'c>(block: Block<'c>, b: &Builder<'c>) {
    let edges = block.edges();
    if FxHashSet::from_iter(block.successors()).len() == edges.len() {
        return;
    }
    b.change_terminator(block, |terminator| {
        if edges.iter().all(|edge| *edge == edges[0]) {
            return *terminator = Terminator::Jump(edges[0].clone());
        }
        let mut firsts = FxHashMap::default();
        for edge in terminator.edges_mut() {
            if *firsts.entry(edge.target).or_insert_with(|| edge.arguments.clone()) != edge.arguments {
                let target = b.block_after(block);
                b.at_end(target).op(Terminator::Jump(std::mem::replace(edge, Edge { target, arguments: vec![] })));
            }
        }
    });
}

/// Adds preheaders, latches and exits.
fn funnel_loops<'c>(cfg: &Cfg<'c>, b: &Builder<'c>) {
    for (number, sources) in cfg.predecessors.iter().enumerate() {
        let (own, mut target) = (cfg.loops(number), cfg.blocks[number]);
        let is_header = cfg.is_header(number);
        let (back, forward): (Vec<_>, Vec<_>) = sources.iter().partition(|&&from| is_header && from >= number);
        for (sources, is_entry) in [(back, false), (forward, is_header)] {
            let mut by_loop = BTreeMap::<Option<usize>, Vec<Block>>::new();
            for &from in &sources {
                let left = cfg.loops(from).beyond(own).last();
                by_loop.entry(left).or_default().push(cfg.blocks[from]);
            }
            let is_plain = |from: usize| cfg.loops(from).beyond(own).next().is_none();
            let is_single =
                matches!(sources[..], [from] if is_plain(from) && (!is_entry || cfg.successors[from].len() == 1));
            if is_header && !is_single {
                target = funnel(&Vec::from_iter(by_loop.values().flatten().copied()), cfg.blocks[number], b);
            }
            for (_, exiting) in by_loop.iter().filter(|(left, _)| left.is_some() && (is_header || by_loop.len() > 1)) {
                funnel(exiting, target, b);
            }
        }
    }
}

/// A new block between the `sources` and `target`.
fn funnel<'c>(sources: &[Block<'c>], target: Block<'c>, b: &Builder<'c>) -> Block<'c> {
    let block = b.block_after(sources[0]);
    // Without arguments, what a loop does not change is not passed anew in each round.
    if let [from] = sources[..] {
        b.change_terminator(from, |terminator| {
            let edge = terminator.edges_mut().iter_mut().find(|edge| edge.target == target).expect("a way there");
            let onward = std::mem::replace(edge, Edge { target: block, arguments: vec![] });
            b.at_end(block).op(Terminator::Jump(onward));
        });
        return block;
    }
    for from in sources.chunk_by(PartialEq::eq).map(|same| same[0]) {
        b.change_terminator(from, |terminator| {
            terminator.edges_mut().iter_mut().filter(|edge| edge.target == target).for_each(|edge| edge.target = block);
        });
    }
    let arguments = target.arguments().iter().map(|argument| b.add_argument(block, argument.shape())).collect();
    b.at_end(block).op(Terminator::Jump(Edge { target, arguments }));
    block
}

/// Lanes may leave a loop in different rounds, so each takes its values along.
fn close_loops<'c>(function: Function<'c>, b: &Builder<'c>) {
    let (cfg, mut variables) = (Cfg::of(function), Variables::default());
    let mut exits = vec![vec![]; cfg.blocks.len()];
    for (from, to) in (0..cfg.blocks.len()).flat_map(|from| cfg.successors[from].iter().map(move |&to| (from, to))) {
        cfg.loops(from).beyond(cfg.loops(to)).for_each(|header| exits[header].push(to));
    }
    for (number, block) in cfg.blocks.iter().enumerate() {
        let Some(header) = cfg.loops(number).innermost() else { continue };
        let is_outside =
            |usage: &Use<'c>| cfg.number(usage.user.block()).is_some_and(|at| !cfg.loops(at).contains(header));
        for value in block.values() {
            let later: Vec<_> = value.uses().into_iter().filter(is_outside).collect();
            if !later.is_empty() {
                let variable = variables.carry(value, &later, b);
                let after = cfg.loops(number).outwards().flat_map(|header| &exits[header]);
                after.for_each(|&exit| variables.pass_into(variable, cfg.blocks[exit]));
            }
        }
    }
    variables.finish(function, b);
}
