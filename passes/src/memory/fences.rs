//! A fence becomes a message to each memory unit.

use std::cell::LazyCell;

use genx_dialects::{
    Access, FenceFlush, FenceUnit, Function, Message, Scope, Space, genx,
    ir::{Builder, Op, Result},
    lsc,
};
use genx_visa::{Mark, Reach};

use super::surfaces;
use crate::{Target, access::per_lane::is_legacy, marks::marked, planning::features};

/// Its bit in `genx.flush_caches`.
const READ_WRITE_CACHE: u32 = 1 << 3;

pub fn run<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let uses_slm = !function.is_kernel() || function.ops().into_iter().any(may_use_slm);
    let has_lsc = !features::needs_legacy(target.device);
    // Messages to a surface stay legacy on devices that have LSC as well, and need a fence of their kind.
    let legacy = LazyCell::new(|| legacy_spaces(function));
    for op in function.ops() {
        if let Some(genx::FlushCaches { caches }) = op.get().filter(|_| has_lsc) {
            if caches & READ_WRITE_CACHE != 0 {
                b.before(op).op(lsc::Fence { unit: FenceUnit::Ugm, flush: FenceFlush::FlushL3, scope: Scope::Gpu });
            }
            b.erase(op);
            continue;
        }
        let Some(genx::Fence { scope }) = op.get() else { continue };
        let slm = lsc::Fence { unit: FenceUnit::Slm, flush: FenceFlush::None, scope: Scope::Group };
        let units = [
            (
                Space::Global,
                lsc::Fence { unit: FenceUnit::Ugm, flush: flush_for(scope), scope },
                true,
                legacy.iter().any(|&space| space != Space::Slm),
            ),
            (Space::Slm, slm, uses_slm, legacy.contains(&Space::Slm)),
        ];
        b.before(op);
        for (space, fence, is_used, has_legacy) in units {
            if is_used && has_lsc {
                b.op(fence);
            }
            if has_legacy || (is_used && !has_lsc) {
                // It has no scope of its own.
                let is_narrower = scope == Scope::Group;
                marked(b, is_narrower.then_some(Mark::Excludes(Reach::OtherGroups)), || {
                    b.op(lsc::LegacyFence { space })
                });
            }
        }
        b.erase(op);
    }
    Ok(())
}

/// A group shares its L1. Threads further away see only what has left it, and are seen only past it.
pub fn flush_for(scope: Scope) -> FenceFlush {
    if scope == Scope::Group { FenceFlush::None } else { FenceFlush::Evict }
}

fn may_use_slm(op: Op) -> bool {
    matches!(op.name(), "genx.call" | "genx.asm") || space(op) == Some(Space::Slm) || surfaces::may_reach_slm(op)
}

/// The spaces of the legacy messages that a thread may send while it runs `function`, or before.
fn legacy_spaces(function: Function) -> Vec<Space> {
    let is_alone = function.is_kernel() && function.ops().into_iter().all(|op| op.name() != "genx.call");
    let functions = if is_alone { vec![function] } else { Function::all_in(function.0.block().parent()) };
    let messages = functions.into_iter().flat_map(Function::ops).filter(|op| op.get::<lsc::LegacyFence>().is_none());
    messages.filter(|&op| is_legacy(op)).filter_map(space).collect()
}

fn space(op: Op) -> Option<Space> {
    let of_message = || Some(op.attribute::<Message>("message")?.space);
    let of_access = || Some(op.attribute::<Access>("access")?.space);
    op.attribute("space").or_else(of_message).or_else(of_access)
}
