//! Once calls are inlined and branches linearized, the return that follows a trap ends the thread by itself.

use crate::prelude::*;

pub const PASS: Pass = Pass {
    name: "genx-lower-traps",
    summary: "Leave of each trap only the return that ends the thread",
    options: &[],
    run: |context| pass::each_function(context, lower),
};

fn lower<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    for (op, trap) in function.0.blocks().into_iter().filter_map(trap_in) {
        if !trap.unreachable && !function.is_kernel() {
            return Err(op.unsupported("a function that is not inlined cannot end the thread"));
        }
        b.erase(op);
    }
    Ok(())
}

/// The trap that a block ends in.
pub fn trap_in(block: Block<'_>) -> Option<(Op<'_>, genx::Trap)> {
    let Terminator::Return(_) = block.terminator().get()? else { return None };
    // The values to return may stand between.
    std::iter::successors(Some(block.terminator()), |op| op.previous()).find_map(|op| Some((op, op.get()?)))
}

/// Whether `block` returns to its function's caller.
pub fn is_exit(block: Block) -> bool {
    block.successors().is_empty() && trap_in(block).is_none()
}
