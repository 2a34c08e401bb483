//! A fence becomes a message to each memory unit.

use genx_dialects::{
    Access, FenceFlush, FenceUnit, Function, Message, Scope, Space, genx,
    ir::{Builder, Op, Result},
    lsc,
};

use super::features;
use crate::Target;

/// Its bit in `genx.flush_caches`.
const READ_WRITE_CACHE: u32 = 1 << 3;

pub fn run<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let uses_slm = !function.is_kernel() || function.ops().into_iter().any(may_use_slm);
    for op in function.ops() {
        if let Some(genx::FlushCaches { caches }) = op.get().filter(|_| !features::needs_legacy(target.device)) {
            if caches & READ_WRITE_CACHE != 0 {
                b.before(op).op(lsc::Fence { unit: FenceUnit::Ugm, flush: FenceFlush::FlushL3, scope: Scope::Gpu });
            }
            b.erase(op);
            continue;
        }
        let Some(genx::Fence { scope }) = op.get() else { continue };
        // A group shares its L1. Threads further away see only what has left it, and are seen only past it.
        let flush = if scope == Scope::Group { FenceFlush::None } else { FenceFlush::Evict };
        let global = (Space::Global, lsc::Fence { unit: FenceUnit::Ugm, flush, scope });
        let slm = (Space::Slm, lsc::Fence { unit: FenceUnit::Slm, flush: FenceFlush::None, scope: Scope::Group });
        b.before(op);
        for (space, fence) in Some(global).into_iter().chain(uses_slm.then_some(slm)) {
            if features::needs_legacy(target.device) {
                b.op(lsc::LegacyFence { space })
            } else {
                b.op(fence)
            };
        }
        b.erase(op);
    }
    Ok(())
}

fn may_use_slm(op: Op) -> bool {
    op.name() == "genx.call" || space(op) == Some(Space::Slm)
}

fn space(op: Op) -> Option<Space> {
    let of_message = || Some(op.attribute::<Message>("message")?.space);
    let of_access = || Some(op.attribute::<Access>("access")?.space);
    op.attribute("space").or_else(of_message).or_else(of_access)
}
