//! Branches and block arguments. Upstream's own patterns merge blocks and fold constant branches.

use genx_dialects::{
    Terminator,
    ir::{Block, Builder, Op, Value},
};

use crate::patterns::negation_of;

pub fn simplify<'c>(op: Op<'c>, b: &Builder<'c>) -> bool {
    match op.get() {
        Some(Terminator::Branch(condition, [taken, otherwise])) if let Some(positive) = negation_of(condition) => {
            b.op(Terminator::Branch(positive, [otherwise, taken]));
            b.erase(op);
            true
        }
        Some(Terminator::Switch(flag, cases, mut edges)) if let Some(bits) = flag.splat_bits() => {
            let taken = cases.iter().position(|&case| u64::from(case) == bits).unwrap_or(cases.len());
            b.rebuild(op, Terminator::Jump(edges.swap_remove(taken)));
            true
        }
        Some(_) => op.successors().into_iter().any(|target| bypass_arguments(target, b)),
        None => false,
    }
}

/// Replaces each argument that gets the same value along every edge.
fn bypass_arguments<'c>(block: Block<'c>, b: &Builder<'c>) -> bool {
    let arguments = block.arguments();
    let predecessors = if arguments.is_empty() { vec![] } else { block.predecessors() };
    if !predecessors.iter().all(|predecessor| predecessor.terminator().get::<Terminator>().is_some()) {
        return false;
    }
    let edges: Vec<_> = predecessors.into_iter().flat_map(Block::edges).filter(|edge| edge.target == block).collect();
    let only_value = |(position, &argument): (usize, &Value<'c>)| {
        let mut incoming = edges.iter().map(|edge| edge.arguments[position]).filter(|&value| value != argument);
        let first = incoming.next().filter(|first| argument.is_used() && first.block() != block)?;
        incoming.all(|value| value == first).then_some((argument, first))
    };
    let bypasses: Vec<_> = arguments.iter().enumerate().filter_map(only_value).collect();
    bypasses.iter().for_each(|&(argument, value)| b.replace_uses(argument, value));
    !bypasses.is_empty()
}
