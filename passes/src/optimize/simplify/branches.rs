//! Branches and block arguments. Upstream's own patterns merge blocks and fold constant branches.

use crate::{
    idioms::{edges_into, is_entered_by_branches, negation_of},
    prelude::*,
};

pub fn on_negation<'c>(op: Op<'c>, branch: Terminator<'c>, b: &Builder<'c>) -> Option<()> {
    let Terminator::Branch(condition, [taken, otherwise]) = branch else { return None };
    b.rebuild(op, Terminator::Branch(negation_of(condition)?, [otherwise, taken]));
    Some(())
}

pub fn on_constant<'c>(op: Op<'c>, switch: Terminator<'c>, b: &Builder<'c>) -> Option<()> {
    let Terminator::Switch(flag, cases, mut edges) = switch else { return None };
    let bits = flag.splat_bits()?;
    let taken = cases.iter().position(|&case| u64::from(case) == bits).unwrap_or(cases.len());
    b.rebuild(op, Terminator::Jump(edges.swap_remove(taken)));
    Some(())
}

/// Replaces each argument of a successor that gets the same value along every edge, or the same ones as another.
pub fn bypass_arguments<'c>(op: Op<'c>, _: Terminator, b: &Builder<'c>) -> bool {
    op.successors().into_iter().any(|target| bypass_arguments_of(target, b))
}

/// Sends each block that only jumps straight to the end of its chain of such blocks, which nested `if`s leave.
/// Upstream's patterns walk the whole chain to move an edge one block along it, which takes cubic time.
pub fn shorten_chains<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let cfg = Cfg::of(function);
    for (number, &block) in cfg.blocks.iter().enumerate().rev() {
        if let Some(edge) = only_jump(block)
            && cfg.number(edge.target) > Some(number)
            && let Some(mut onward) = only_jump(edge.target)
        {
            let parameters = edge.target.arguments();
            for value in &mut onward.arguments {
                if let Some(position) = parameters.iter().position(|parameter| parameter == value) {
                    *value = edge.arguments[position];
                }
            }
            b.change_terminator(block, |terminator| *terminator = Terminator::Jump(onward));
        }
    }
    Ok(())
}

/// The edge of a block that does nothing but jump, and whose arguments no other block uses.
fn only_jump(block: Block<'_>) -> Option<Edge<'_>> {
    let jump = block.terminator();
    let Terminator::Jump(edge) = jump.get()? else { return None };
    let is_shared = || block.arguments().into_iter().any(|argument| argument.has_use(|usage| usage.user != jump));
    (jump.previous().is_none() && !is_shared()).then_some(edge)
}

fn bypass_arguments_of<'c>(block: Block<'c>, b: &Builder<'c>) -> bool {
    let arguments = block.arguments();
    if arguments.is_empty() || !is_entered_by_branches(block) {
        return false;
    }
    let edges = edges_into(block);
    let only_value = |(position, &argument): (usize, &Value<'c>)| {
        let mut incoming = edges.iter().map(|edge| edge.arguments[position]).filter(|&value| value != argument);
        let first = incoming.next().filter(|first| argument.is_used() && first.block() != block)?;
        incoming.all(|value| value == first).then_some((argument, first))
    };
    let mut bypasses: Vec<_> = arguments.iter().enumerate().filter_map(only_value).collect();
    if bypasses.is_empty() && arguments.len() > 1 {
        let mut firsts = FxHashMap::default();
        for (position, &argument) in arguments.iter().enumerate().filter(|(_, argument)| argument.is_used()) {
            let incoming = Vec::from_iter(edges.iter().map(|edge| edge.arguments[position]));
            let first = *firsts.entry(incoming).or_insert(argument);
            bypasses.extend((first != argument && !edges.is_empty()).then_some((argument, first)));
        }
    }
    bypasses.iter().for_each(|&(argument, value)| b.replace_uses(argument, value));
    !bypasses.is_empty()
}
