//! Which fences have no access to global memory to wait for.

use genx_visa::{Mark, Reach};

use crate::{marks::marks_of, prelude::*};

/// The fences that only plain accesses to shared local memory separate from the last fence, or from the kernel's start.
pub fn after_only_slm(function: Function<'_>) -> FxHashSet<Op<'_>> {
    let cfg = Cfg::of(function);
    let last_step = |block: &Block| block.ops().into_iter().rev().find_map(leaves_work);
    let ends = Vec::from_iter(cfg.blocks.iter().map(last_step));
    let mut pending = Vec::from_iter((!function.is_kernel()).then_some(0));
    pending.extend((0..ends.len()).filter(|&block| ends[block] == Some(true)).flat_map(|block| &cfg.successors[block]));
    let mut starts_with_work = vec![false; ends.len()];
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut starts_with_work[block], true) && ends[block].is_none() {
            pending.extend(&cfg.successors[block]);
        }
    }
    let mut idle = FxHashSet::default();
    for (block, mut has_work) in cfg.blocks.iter().zip(starts_with_work) {
        for op in block.ops() {
            idle.extend(op.get::<genx::Fence>().filter(|_| !has_work).map(|_| op));
            has_work = leaves_work(op).unwrap_or(has_work);
        }
    }
    idle
}

/// Whether a fence on global memory is needed after `op`, or `None` if that is as it was before.
fn leaves_work(op: Op) -> Option<bool> {
    let has = |mark| marks_of(op.location()).contains(&mark);
    // What is volatile may be a flag, after which a thread reads global memory.
    let is_plain_slm = || {
        op.attribute::<Message>("message").is_some_and(|message| message.space == Space::Slm) && !has(Mark::Volatile)
    };
    match op.name() {
        "genx.fence" => (!has(Mark::Excludes(Reach::Global))).then_some(false),
        "genx.barrier" | "genx.barrier_signal" | "genx.barrier_wait" | "genx.named_signal" | "genx.named_wait" => None,
        "lsc.load" | "lsc.store" | "lsc.load_block" | "lsc.store_block" if is_plain_slm() => None,
        _ if op.is_pure() || !op.successors().is_empty() => None,
        _ => Some(true),
    }
}
