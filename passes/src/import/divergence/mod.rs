//! SIMD control flow: branches that each lane takes on its own.
//!
//! Such a branch is first translated as a plain one on `genx.any`, and marked. When the function is whole, [`linear`]
//! replaces the marked branches with predicates and with branches that the whole thread takes.

mod intrinsics;
mod linear;
mod masking;
mod structured;

use genx_dialects::{
    Shape, Terminator, VoteOp, genx,
    ir::{Block, Op, Result, Value},
};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::intrinsics::ROWS;
use self::masking::Scope;
use super::{kernel::Kernel, rules};
use crate::{analysis::cfg::Cfg, planning::spans::BlockOrder};

/// What the translation has noted about a function.
#[derive(Default)]
pub struct Marks<'c> {
    /// For each condition of a divergent branch, the stores that it masks.
    branches: FxHashMap<Value<'c>, Scope>,
    /// For each op that can be masked, the branches that do so.
    accesses: FxHashMap<Op<'c>, Option<Scope>>,
    /// Constants that stand for the lanes that are on.
    active_lanes: FxHashSet<Op<'c>>,
    last_noted: Option<Op<'c>>,
    is_unmasked: bool,
}

impl<'c> Marks<'c> {
    /// The lanes that take the first edge out of `block`, if they go their own ways there.
    fn branch(&self, block: Block<'c>) -> Option<(Value<'c>, Scope)> {
        let Terminator::Branch(condition, _) = block.terminator().get()? else { return None };
        Some((condition.defined_by::<genx::Vote>()?.input, *self.branches.get(&condition)?))
    }
}

impl<'c> Kernel<'_, 'c> {
    /// The condition of a branch that the `lanes` take.
    fn diverge(&self, lanes: Value<'c>, scope: Scope) -> Value<'c> {
        let condition = self.b.vote(VoteOp::Any, lanes);
        if lanes.shape().lanes > 1 {
            self.divergence.borrow_mut().branches.insert(condition, scope);
        }
        condition
    }

    /// The lanes that are on here: all of them, unless a branch that is as wide as `mask` turns out to be around.
    pub fn active_lanes(&self, mask: Shape) -> Value<'c> {
        let (active, mut marks) = (self.b.int(mask, 1), self.divergence.borrow_mut());
        if !marks.is_unmasked {
            marks.active_lanes.extend(active.definition());
        }
        active
    }
}

/// Whether `op` starts a divergent branch.
pub fn starts_at(op: Op) -> bool {
    match op.name() {
        "genx.simd_if" | "genx.simd_loop" => true,
        "llvm.call_intrinsic" => rules::name_of(op) == "llvm.genx.simdcf.any",
        _ => false,
    }
}

/// Removes the divergent branches of a function that has just ended in the current block.
pub fn linearize<'c>(kernel: &Kernel<'_, 'c>) -> Result<'c> {
    let marks = kernel.divergence.take();
    if marks.branches.is_empty() {
        return Ok(());
    }
    let (cfg, exit) = (Cfg::of(kernel.function), kernel.block());
    let order = cfg.layout(|number| cfg.blocks[number] == exit);
    let blocks: Vec<_> = order.iter().map(|&number| cfg.blocks[number]).collect();
    let divergent = (0..blocks.len()).filter(|&place| marks.branch(blocks[place]).is_some());
    for span in BlockOrder::new(cfg.successors_in(&order)).spans_around(divergent) {
        linear::rewrite(kernel, &marks, &blocks[span])?;
    }
    kernel.enter(exit);
    Ok(())
}
