//! How values pass through structured control flow, and where the subgroups may go different ways.

use std::{iter::successors, ops::Range};

use super::memories::{self, Memories};
use crate::{idioms::parameter_for, import::core::is_function, prelude::*};

fn is_for(op: Op) -> bool {
    matches!(op.name(), "scf.for" | "affine.for")
}

pub fn is_loop(op: Op) -> bool {
    is_for(op) || matches!(op.name(), "scf.while" | "scf.parallel" | "scf.forall" | "affine.parallel")
}

/// The argument or the result that an operand only passes its value to.
pub fn target(usage @ Use { user, index }: Use<'_>) -> Option<Value<'_>> {
    let parent = user.block().parent();
    let last_of = |values: Vec<_>| values.get((index + values.len()).checked_sub(user.operand_count())?).copied();
    let carried = |op| Op::blocks(op)[0].arguments().split_off(1);
    match user.name() {
        "cf.br" | "cf.cond_br" | "cf.switch" => parameter_for(usage),
        "scf.while" => last_of(user.blocks()[0].arguments()),
        "scf.condition" => last_of(parent.blocks()[1].arguments()),
        _ if is_for(user) => last_of(carried(user)),
        "scf.yield" | "affine.yield" => match parent.name() {
            "scf.while" => last_of(parent.blocks()[0].arguments()),
            "scf.if" | "affine.if" | "scf.index_switch" | "scf.execute_region" => last_of(parent.results()),
            _ => is_for(parent).then(|| last_of(carried(parent)))?,
        },
        _ => None,
    }
}

/// The argument that a loop's result is the last value of; any other value as it is.
pub fn carrier(value: Value<'_>) -> Value<'_> {
    let Some(op) = value.definition().filter(|&op| is_for(op) || op.name() == "scf.while") else { return value };
    let mut pairs =
        op.results().into_iter().rev().zip(op.blocks()[usize::from(!is_for(op))].arguments().into_iter().rev());
    pairs.find(|pair| pair.0 == value).map_or(value, |pair| pair.1)
}

/// The values that are passed to `value`, if it is only a [`target`].
pub fn sources(value: Value<'_>) -> Vec<Value<'_>> {
    let value = carrier(value);
    let owner = value.definition().unwrap_or_else(|| value.block().parent());
    let ends = if is_function(owner) { value.block().predecessors() } else { owner.blocks() };
    let users = ends.into_iter().map(Block::terminator).chain([owner]);
    users.flat_map(uses_of).filter(|&usage| target(usage) == Some(value)).map(used).collect()
}

pub fn uses_of(user: Op<'_>) -> impl Iterator<Item = Use<'_>> {
    (0..user.operand_count()).map(move |index| Use { user, index })
}

pub fn used(Use { user, index }: Use<'_>) -> Value<'_> {
    user.operand(index)
}

/// The ops around `block` within its function, innermost first.
pub fn around(block: Block<'_>) -> impl Iterator<Item = Op<'_>> {
    successors(Some(block.parent()), |op| Some(op.block().parent())).take_while(|&op| !is_function(op))
}

/// The subgroups that run `block`, if an `sg_id_range` says so.
pub fn stated_crew(block: Block) -> Option<Range<i64>> {
    around(block).find_map(|op| op.attribute("sg_id_range").and_then(Attr::subgroup_range))
}

/// The `seeds`, and all that is computed from them or under their control.
pub fn reached_from<'c>(seeds: impl IntoIterator<Item = Value<'c>>) -> FxHashSet<Value<'c>> {
    let (mut pending, mut reached) = (Vec::from_iter(seeds), FxHashSet::default());
    while let Some(value) = pending.pop() {
        if !reached.insert(value) {
            continue;
        }
        let everything =
            |op: Op<'c>| [op.results(), op.blocks().into_iter().flat_map(Block::arguments).collect()].concat();
        for usage @ Use { user, .. } in value.uses() {
            match target(usage) {
                Some(to) => {
                    pending.push(to);
                    pending.extend(to.block().parent().results().into_iter().filter(|&it| carrier(it) == to));
                }
                None if user == user.block().terminator() && !is_function(user.block().parent()) => {
                    pending.extend(everything(user.block().parent()));
                }
                None => pending.extend(everything(user)),
            }
        }
    }
    reached
}

/// What depends on which subgroup runs it.
pub struct Divergence<'c> {
    varying: FxHashSet<Value<'c>>,
    /// Whether a branch between blocks is taken by only some.
    has_branch: bool,
}

impl<'c> Divergence<'c> {
    pub fn of(ops: &[Op<'c>]) -> Self {
        let varies = |op: &&Op| {
            matches!(op.name(), "gpu.subgroup_id" | "gpu.thread_id" | "gpu.global_id" | "func.call")
                || op.name().contains("atomic")
                || memories::source(**op).is_some_and(|memory| Memories::of(memory).is_private())
        };
        let varying = reached_from(ops.iter().filter(varies).flat_map(|op| op.results()));
        let has_branch = ops.iter().any(|op| op.successors().len() > 1 && varying.contains(&op.operand(0)));
        Self { varying, has_branch }
    }

    pub fn varies(&self, value: Value<'c>) -> bool {
        self.varying.contains(&value)
    }

    /// Whether all subgroups get to `block` together, so that they can meet there.
    pub fn is_common(&self, block: Block<'c>) -> bool {
        let decides = |usage: Use<'c>| target(usage).is_none() && self.varies(used(usage));
        let divides = |op: Op<'c>| {
            let condition = (op.name() == "scf.while").then(|| op.blocks()[0].terminator());
            op.attribute::<Attr>("sg_id_range").is_some() || uses_of(condition.unwrap_or(op)).any(decides)
        };
        let mut blocks = [block].into_iter().chain(around(block).map(Op::block));
        !(around(block).any(divides) || self.has_branch && blocks.any(|block| !block.predecessors().is_empty()))
    }
}
