//! Computes both sides of `&&`, `||` and `if` where they are cheap. Lanes would mostly need both, and a mask for each.

use super::combine;
use crate::prelude::*;

/// The most ops that run ahead of their branch, and the most values that then have to be selected.
const MAX_OPS: usize = 4;
const MAX_SELECTED: usize = 4;

pub const PASS: Pass = Pass {
    name: "genx-join-conditions",
    summary: "Turn the short circuits in a work-item's conditions into logic",
    options: &[],
    run: |context| combine::after_each_sweep(context, sweep),
};

/// What one sweep joins, the next can take in as a whole.
fn sweep<'c>(function: Function<'c>, b: &Builder<'c>) -> bool {
    let mut absorbed = FxHashSet::default();
    for block in function.0.blocks().into_iter().filter(|_| function.describes_work_item()) {
        while !absorbed.contains(&block)
            && let Some(next) = (0..2).find_map(|side| absorb(block, side, b))
        {
            absorbed.extend(next);
        }
    }
    !absorbed.is_empty()
}

fn is_cheap(op: Op) -> bool {
    use AluOp::*;
    let is_simple = match op.view() {
        View::Alu(alu) => matches!(alu.kind, Add | Sub | And | Or | Xor | Shl | Lshr | Ashr),
        view => matches!(view, View::Icmp(_) | View::Fcmp(_) | View::Select(_)),
    };
    is_simple && op.result().shape().lanes == 1
}

/// The ops of `side`, if only `block` leads there, and they are few and cheap.
fn cheap_ops<'c>(side: Block<'c>, block: Block<'c>) -> Option<Vec<Op<'c>>> {
    (side != block && side.arguments().is_empty() && side.predecessors() == [block]).then_some(())?;
    let mut ops =
        Vec::from_iter(std::iter::successors(side.terminator().previous(), |op| op.previous()).take(MAX_OPS + 1));
    ops.reverse();
    Some(ops).filter(|ops| ops.len() <= MAX_OPS && ops.iter().all(|&op| is_cheap(op)))
}

/// Takes in the block on one `side` of the branch that ends `block`, if that may go on to where the other side leads.
/// Returns the blocks that are now empty and unreached.
fn absorb<'c>(block: Block<'c>, side: usize, b: &Builder<'c>) -> Option<Vec<Block<'c>>> {
    let Terminator::Branch(condition, edges) = block.terminator().get()? else { return None };
    let (next, other) = (edges[side].target, edges[1 - side].target);
    let mut ops = cheap_ops(next, block)?;
    // The other side may first do a little of its own.
    let detour = cheap_ops(other, block).zip(other.terminator().get()).filter(|_| !next.successors().contains(&other));
    let (short, other) = match detour {
        Some((own, Terminator::Jump(edge))) => (edge, Some((other, own))),
        _ => (edges[1 - side].clone(), None),
    };
    ops.extend(other.iter().flat_map(|(_, own)| own));
    let mut end = next.terminator().get::<Terminator>().filter(|end| matches!(end.edges().len(), 1 | 2))?;
    let shared = end.edges().iter().position(|edge| edge.target == short.target)?;
    let differing = end.edges()[shared].arguments.iter().zip(&short.arguments).filter(|(own, other)| own != other);
    let selected: u32 = differing.map(|(own, _)| own.shape().lanes).sum();
    (selected as usize <= MAX_SELECTED && !matches!(end, Terminator::Switch(..))).then_some(())?;

    ops.into_iter().for_each(|op| b.move_before(op, block.terminator()));
    let is_entered = if side == 0 { condition } else { b.before(block.terminator()).not(condition) };
    b.before(block.terminator());
    for (own, &other) in end.edges_mut()[shared].arguments.iter_mut().zip(&short.arguments) {
        *own = choose(is_entered, *own, other, b);
    }
    if let Terminator::Branch(second, _) = &mut end {
        *second = choose(is_entered, *second, b.int(second.shape(), (shared == 0).into()), b);
    }
    b.rebuild(block.terminator(), end);
    let emptied = Vec::from_iter([next].into_iter().chain(other.map(|(other, _)| other)));
    emptied
        .iter()
        .for_each(|&target| _ = b.rebuild(target.terminator(), Terminator::Jump(Edge { target, arguments: vec![] })));
    Some(emptied)
}

fn choose<'c>(condition: Value<'c>, on_true: Value<'c>, on_false: Value<'c>, b: &Builder<'c>) -> Value<'c> {
    match on_false.splat_bits().filter(|_| on_false.shape() == condition.shape()) {
        _ if on_true == on_false => on_true,
        Some(0) => b.and(condition, on_true),
        Some(_) => b.or(b.not(condition), on_true),
        None => b.select(condition, on_true, on_false),
    }
}
