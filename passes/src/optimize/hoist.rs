//! Moves invariant work out of loops. Upstream's pass knows only structured loops, and nothing of registers.

use crate::prelude::*;

/// What is hoisted stays live through the loop, so each loop gets only this part of the register file for it.
const SHARE_OF_REGISTERS: u32 = 6;

pub const PASS: Pass = Pass {
    name: "genx-hoist",
    summary: "Move invariant work out of loops, within a budget of registers",
    options: Target::OPTIONS,
    run: |context| pass::each_function_for_target(context, hoist),
};

fn hoist<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    add_preheaders(&Cfg::of(function), b);
    let cfg = Cfg::of(function);
    let mut bodies = vec![vec![]; cfg.blocks.len()];
    for (number, &block) in cfg.blocks.iter().enumerate() {
        if let Some(header) = cfg.loops(number).innermost() {
            bodies[header].push(block);
        }
    }
    // Inner loops come later, and what leaves one may then leave the loop around it.
    for (header, body) in bodies.iter().enumerate().rev() {
        let exit = cfg.blocks[cfg.immediate_dominator(header)].terminator();
        let is_outside = |block| cfg.number(block).is_some_and(|number| !cfg.loops(number).contains(header));
        let mut budget = target.registers * target.device.grf_bytes / SHARE_OF_REGISTERS;
        for op in body.iter().flat_map(|block| block.ops()) {
            if op.operands().iter().all(|operand| is_outside(operand.block()))
                && let Some(left) = bytes_kept_live(op).and_then(|bytes| budget.checked_sub(bytes))
            {
                b.move_before(op, exit);
                budget = left;
            }
        }
    }
    Ok(())
}

/// The registers that hoisting `op` ties up, or `None` if it must or should stay.
fn bytes_kept_live(op: Op) -> Option<u32> {
    // Flag registers are few, and an index may be valid only where the op stands.
    let shape = op.optional_result()?.ty().shape().filter(|shape| op.is_pure() && !shape.is_mask())?;
    match op.view() {
        View::Read(read) => read.index.is_none().then_some(0),
        // The next write would have to copy all of it in each round.
        View::Write(write) if write.base.is_undef() && write.part.splat_bits().is_some() => None,
        View::Write(write) => write.index.is_none().then_some(shape.bytes()),
        View::Constant(_) | View::Undef(_) | View::Bitcast(_) => Some(0),
        // Its regions may use values of the loop.
        View::Other => None,
        _ => Some(shape.bytes()),
    }
}

/// Puts a block before each loop that is entered from the middle of another, so that nothing is hoisted into that one.
pub fn add_preheaders<'c>(cfg: &Cfg<'c>, b: &Builder<'c>) {
    for (header, &block) in cfg.blocks.iter().enumerate() {
        let from = cfg.immediate_dominator(header);
        let leaves_a_loop = cfg.is_header(header) && cfg.loops(from).beyond(cfg.loops(header)).next().is_some();
        if leaves_a_loop && cfg.blocks[from].terminator().get::<Terminator>().is_some() {
            split_edges(cfg.blocks[from], block, b);
        }
    }
}

/// A block that only jumps to `header`, on the one edge that leads there from `from`.
pub fn preheader<'c>(from: Block<'c>, header: Block<'c>, b: &Builder<'c>) -> Block<'c> {
    if from.successors().len() == 1 {
        return from;
    }
    let between = b.block_after(from);
    b.change_terminator(from, |terminator| {
        let edge = terminator.edges_mut().iter_mut().find(|edge| edge.target == header).expect("the way in");
        let arguments = edge.arguments.iter().map(|value| b.add_argument(between, value.shape())).collect();
        edge.target = between;
        b.at_end(between).op(Terminator::Jump(Edge { target: header, arguments }));
    });
    between
}

fn split_edges<'c>(from: Block<'c>, to: Block<'c>, b: &Builder<'c>) {
    b.change_terminator(from, |terminator| {
        for edge in terminator.edges_mut().iter_mut().filter(|edge| edge.target == to) {
            let between = b.append_block(from.parent());
            let onward = std::mem::replace(edge, Edge { target: between, arguments: vec![] });
            b.at_end(between).op(Terminator::Jump(onward));
        }
    });
}
