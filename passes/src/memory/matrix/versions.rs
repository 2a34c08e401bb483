//! Writes a part of a function twice, behind a branch that takes one version.

use std::iter::successors;

use indexmap::{IndexMap, IndexSet};

use crate::{
    idioms::{replay, split_block},
    prelude::*,
};

pub enum Guarded<'c> {
    /// The header is first, and each block follows those that dominate it. One edge from `entry` leads in.
    Loop { entry: Block<'c>, body: Vec<Block<'c>> },
    /// The ops after the condition's, up to this one in the same block.
    Stretch { last: Op<'c> },
}

/// Leaves `region` for when `condition` holds, and runs a copy otherwise. Gives the copy of each op.
pub fn branch<'c>(region: &Guarded<'c>, condition: Value<'c>, b: &Builder<'c>) -> FxHashMap<Op<'c>, Op<'c>> {
    let next = |op: Op<'c>| op.next().expect("a terminator follows");
    let (fork, blocks, arguments) = match *region {
        Guarded::Loop { entry, ref body } => {
            let (fork, mut arguments) = (b.append_block(entry.parent()), vec![]);
            b.move_block_after(fork, entry);
            b.change_terminator(entry, |terminator| {
                let edge = terminator.edges_mut().iter_mut().find(|edge| edge.target == body[0]).expect("the way in");
                arguments = std::mem::replace(edge, Edge { target: fork, arguments: vec![] }).arguments;
            });
            (fork, body.clone(), arguments)
        }
        Guarded::Stretch { last } => {
            let (fork, rest) = (last.block(), split_block(next(last), b));
            b.at_end(fork).op(Terminator::Jump(Edge { target: rest, arguments: vec![] }));
            (fork, vec![split_block(next(condition.definition().expect("a test")), b)], vec![])
        }
    };
    let inside: FxHashSet<_> = blocks.iter().copied().collect();
    sink_views(&blocks, &inside, b);
    let twins = Twins::of(&blocks, b);
    let [original, copy] =
        [blocks[0], twins.blocks[&blocks[0]]].map(|target| Edge { target, arguments: arguments.clone() });
    // This makes no instruction, but keeps its block, so what is hoisted from the copy's loops stays behind the branch.
    let detour = b.append_block(fork.parent());
    b.at_end(detour)
        .locate(condition.location())
        .op(genx::Sync { kind: genx::SyncOp::SchedulingFence, inputs: vec![] });
    b.op(Terminator::Jump(copy));
    b.at_end(fork).op(Terminator::Branch(condition, [original, Edge { target: detour, arguments: vec![] }]));
    twins.join(&blocks, &inside, b);
    twins.ops
}

fn uses_outside<'c>(value: Value<'c>, inside: &FxHashSet<Block<'c>>) -> Vec<Use<'c>> {
    value.uses().into_iter().filter(|usage| !inside.contains(&usage.user.block())).collect()
}

/// Repeats what costs no instruction where it is used outside, because as a block's argument it would cost a move.
fn sink_views<'c>(blocks: &[Block<'c>], inside: &FxHashSet<Block<'c>>, b: &Builder<'c>) {
    let is_view = |op: &Op| matches!(op.view(), View::Read(genx::Read { index: None, .. }) | View::Bitcast(_));
    for op in blocks.iter().flat_map(|block| block.ops()).filter(is_view).rev() {
        for usage in uses_outside(op.result(), inside) {
            b.set_operand(usage, b.before(usage.user).copy(op).result());
        }
    }
}

/// The copy of each thing in a region.
struct Twins<'c> {
    blocks: FxHashMap<Block<'c>, Block<'c>>,
    ops: FxHashMap<Op<'c>, Op<'c>>,
    values: FxHashMap<Value<'c>, Value<'c>>,
}

impl<'c> Twins<'c> {
    fn of(originals: &[Block<'c>], b: &Builder<'c>) -> Self {
        let blocks: FxHashMap<_, _> = originals.iter().map(|&block| (block, b.append_block(block.parent()))).collect();
        let (mut ops, mut values) = (FxHashMap::default(), FxHashMap::default());
        for block in originals {
            let twin = blocks[block];
            values.extend(block.arguments().into_iter().map(|it| (it, b.add_argument(twin, it.shape()))));
            replay(block.ops(), &mut values, b.at_end(twin));
            b.change_terminator(twin, |terminator| {
                for edge in terminator.edges_mut() {
                    edge.target = *blocks.get(&edge.target).unwrap_or(&edge.target);
                }
            });
            ops.extend(block.ops().into_iter().zip(successors(twin.first_op(), |op| op.next())));
        }
        Self { blocks, ops, values }
    }

    /// Brings each value that is used outside there from both versions, as an argument of the blocks on the way.
    fn join(&self, originals: &[Block<'c>], inside: &FxHashSet<Block<'c>>, b: &Builder<'c>) {
        let copies: FxHashSet<_> = self.blocks.values().copied().collect();
        let mut received: IndexMap<Block<'c>, IndexMap<Value<'c>, Value<'c>>> = IndexMap::new();
        // A sole exit dominates all such uses, so the way can end there.
        let exits = originals.iter().flat_map(|block| block.successors()).filter(|to| !inside.contains(to));
        let exits: IndexSet<_> = exits.collect();
        let receiver = |usage: &Use<'c>| if exits.len() == 1 { exits[0] } else { usage.user.block() };
        let results = |block: &Block<'c>| block.ops().into_iter().flat_map(Op::results);
        for value in originals.iter().flat_map(|block| block.arguments().into_iter().chain(results(block))) {
            let uses = uses_outside(value, inside);
            let mut pending: Vec<_> = uses.iter().map(receiver).collect();
            while let Some(block) = pending.pop() {
                received.entry(block).or_default().entry(value).or_insert_with(|| {
                    let is_outside = |from: &_| !inside.contains(from) && !copies.contains(from);
                    pending.extend(block.predecessors().into_iter().filter(is_outside));
                    b.add_argument(block, value.shape())
                });
            }
            uses.into_iter().for_each(|usage| b.set_operand(usage, received[&receiver(&usage)][&value]));
        }
        for from in received.keys().flat_map(|block| block.predecessors()).collect::<IndexSet<_>>() {
            let passed = |value: &Value<'c>| match received.get(&from) {
                Some(arguments) => arguments[value],
                None if copies.contains(&from) => self.values[value],
                None => *value,
            };
            b.change_terminator(from, |terminator| {
                for edge in terminator.edges_mut() {
                    edge.arguments.extend(received.get(&edge.target).into_iter().flat_map(IndexMap::keys).map(passed));
                }
            });
        }
    }
}
