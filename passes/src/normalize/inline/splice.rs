//! Putting a copy of a function's body in the place of a call.

use std::iter::successors;

use crate::{
    normalize::{FRAME, traps::is_exit},
    prelude::*,
};

/// Replaces `call`, which becomes number `frame`, and gives the calls in the copy.
///
/// The callee's entry goes on in the caller's block, and the caller goes on in the callee's exit if it has just one.
pub fn splice<'c>(call: Op<'c>, callee: Function<'c>, frame: u32, b: &Builder<'c>) -> Vec<Op<'c>> {
    let (cfg, here) = (Cfg::of(callee), call.block());
    let mut values: FxHashMap<_, _> = callee.entry().arguments().into_iter().zip(call.operands()).collect();
    let (mut blocks, mut last) = (FxHashMap::from_iter([(callee.entry(), here)]), here);
    b.locate(call.location());
    for block in callee.0.blocks().into_iter().skip(1).filter(|&block| cfg.number(block).is_some()) {
        last = b.block_after(last);
        blocks.insert(block, last);
        values.extend(block.arguments().into_iter().map(|old| (old, b.add_argument(last, old.shape()))));
    }

    let (mut calls, mut exits) = (vec![], vec![]);
    for &block in &cfg.blocks {
        _ = if blocks[&block] == here { b.before(call) } else { b.at_end(blocks[&block]) };
        for op in block.ops().into_iter().filter(|op| op.next().is_some()) {
            let copy = copy(op, frame, &mut values, b.locate(op.location()));
            calls.extend(copy.get::<genx::Call>().map(|_| copy));
        }
        let is_exit = is_exit(block);
        let terminator = copy_terminator(block, is_exit, &blocks, &values, b.locate(block.terminator().location()));
        exits.extend(is_exit.then_some(terminator));
    }

    let exit = if let [only] = exits[..] { only } else { join(call, &exits, last, b) };
    if exit.block() != here {
        let rest: Vec<_> = successors(call.next(), |op| op.next()).collect();
        rest.into_iter().for_each(|op| b.move_before(op, exit));
    }
    call.results().into_iter().zip(exit.operands()).for_each(|(result, value)| b.replace_uses(result, value));
    b.erase_all(&[exit, call]);
    calls
}

type Values<'c> = FxHashMap<Value<'c>, Value<'c>>;

fn copy<'c>(op: Op<'c>, frame: u32, values: &mut Values<'c>, b: &Builder<'c>) -> Op<'c> {
    let user = b.copy(op);
    op.operands().iter().enumerate().for_each(|(index, old)| b.set_operand(Use { user, index }, values[old]));
    values.extend(op.results().into_iter().zip(user.results()));
    if op.attribute::<u32>(FRAME).is_some() {
        b.set_attribute(user, FRAME, frame);
        op.get::<genx::Slm>()
            .into_iter()
            .for_each(|slm| b.set_attribute(user, "name", format!("{} in call {frame}", slm.name)));
    }
    user
}

fn copy_terminator<'c>(
    block: Block<'c>,
    is_exit: bool,
    blocks: &FxHashMap<Block<'c>, Block<'c>>,
    values: &Values<'c>,
    b: &Builder<'c>,
) -> Op<'c> {
    let mut terminator: Terminator = block.terminator().get().expect("an imported block");
    let translate = |list: &mut [Value<'c>]| list.iter_mut().for_each(|value| *value = values[value]);
    match &mut terminator {
        Terminator::Return(results) if is_exit => translate(results),
        // After a trap, it is the caller that returns.
        Terminator::Return(results) => {
            let [_, shapes] = Function(b.block().parent()).signature();
            *results = shapes.into_iter().map(|shape| b.undef(shape)).collect();
        }
        Terminator::Branch(choice, _) | Terminator::Switch(choice, ..) => *choice = values[choice],
        Terminator::Jump(_) => {}
    }
    for Edge { target, arguments } in terminator.edges_mut() {
        *target = blocks[target];
        translate(arguments);
    }
    b.op(terminator)
}

/// Has the `exits`, if there are any, lead to one return in a block after `last`.
fn join<'c>(call: Op<'c>, exits: &[Op<'c>], last: Block<'c>, b: &Builder<'c>) -> Op<'c> {
    let target = b.block_after(last);
    exits.iter().for_each(|&exit| _ = b.rebuild(exit, Terminator::Jump(Edge { target, arguments: exit.operands() })));
    b.at_end(target)
        .op(Terminator::Return(call.results().iter().map(|result| b.add_argument(target, result.shape())).collect()))
}
