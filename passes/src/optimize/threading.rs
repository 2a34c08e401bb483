//! Jump threading: an edge that decides the branch of its target gets a copy of that block, in which the branch folds.
//!
//! Clang leaves such blocks for `&&` and `||`, and a switch at the end of each scope that a `break` or a `return` leaves.

use genx_dialects::fold::evaluate;

use super::combine;
use crate::{idioms::replay, prelude::*, variables::Variables};

/// The most ops in a block that is copied.
const MAX_OPS: usize = 4;

pub const PASS: Pass = Pass {
    name: "genx-thread-jumps",
    summary: "Lead an edge past a branch that it decides",
    options: &[],
    run: |context| combine::after_each_sweep(context, sweep),
};

fn sweep<'c>(function: Function<'c>, b: &Builder<'c>) -> bool {
    let (cfg, mut variables, mut has_changed) = (Cfg::of(function), Variables::default(), false);
    if !cfg.is_plain(function) {
        return false;
    }
    for (number, &block) in cfg.blocks.iter().enumerate() {
        // Past a header, there would be a second way into its loop.
        if cfg.predecessors[number].iter().all(|&from| from < number) && is_only_a_choice(block) {
            has_changed |= copy_for_edges(block, &mut variables, b);
        }
    }
    has_changed.then(|| variables.finish(function, b)).is_some()
}

fn is_only_a_choice(block: Block) -> bool {
    let mut before = std::iter::successors(block.terminator().previous(), |op| op.previous()).enumerate();
    let is_simple = |op: Op| matches!(op.view(), View::Icmp(_) | View::Cast(_) | View::Alu(_));
    block.successors().len() > 1 && before.all(|(count, op)| count + 1 < MAX_OPS && is_simple(op))
}

/// Returns whether any edge got a copy. The block keeps one, so that all blocks can still be reached.
fn copy_for_edges<'c>(block: Block<'c>, variables: &mut Variables<'c>, b: &Builder<'c>) -> bool {
    let sources = indexmap::IndexSet::<_>::from_iter(block.predecessors());
    let is_decided_by = |from: &Block<'c>| {
        let edges = Vec::from_iter(from.edges().into_iter().filter(|edge| edge.target == block));
        matches!(&edges[..], [edge] if decides(edge))
    };
    let deciding = Vec::from_iter(sources.iter().copied().filter(is_decided_by).take(sources.len().saturating_sub(1)));
    if deciding.is_empty() {
        return false;
    }
    let carry = |value: Value<'c>| {
        let later = Vec::from_iter(value.uses().into_iter().filter(|usage| usage.user.block() != block));
        (!later.is_empty()).then(|| (value, variables.carry(value, &later, b)))
    };
    let carried = Vec::from_iter(block.values().into_iter().filter_map(carry));
    for from in deciding {
        let (copy, mut values) = (b.block_after(from), FxHashMap::default());
        b.change_terminator(from, |terminator| {
            for edge in terminator.edges_mut().iter_mut().filter(|edge| edge.target == block) {
                let old = std::mem::replace(edge, Edge { target: copy, arguments: vec![] });
                values.extend(block.arguments().into_iter().zip(old.arguments));
            }
        });
        replay(block.ops(), &mut values, b.at_end(copy));
        carried.iter().for_each(|(value, variable)| variables.set(*variable, copy, values[value]));
    }
    true
}

fn decides(edge: &Edge) -> bool {
    let given = edge.target.arguments().into_iter().zip(&edge.arguments);
    let mut known: FxHashMap<_, _> = given.filter_map(|(argument, value)| Some((argument, value.literal()?))).collect();
    for op in edge.target.ops().into_iter().filter(|op| op.successors().is_empty()) {
        let literal = evaluate(op, &|value| known.get(&value).cloned().or_else(|| value.literal()));
        known.extend(literal.map(|literal| (op.result(), literal)));
    }
    known.contains_key(&edge.target.terminator().operand(0))
}
