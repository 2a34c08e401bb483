//! A fence becomes a message to each memory unit.

use std::cell::OnceCell;

use genx_dialects::{FenceFlush, FenceUnit, Scope};
use genx_visa::{Mark, Reach};

use super::{surfaces, unfenced};
use crate::{
    access::per_lane::is_legacy,
    marks::{marked, marks_of},
    planning::features,
    prelude::*,
};

/// Its bit in `genx.flush_caches`.
const READ_WRITE_CACHE: u32 = 1 << 3;

pub const PASS: Pass = Pass {
    name: "genx-lower-fences",
    summary: "Turn fences into a message for each memory unit in use",
    options: Target::OPTIONS,
    run,
};

lowerings! {
    static PATTERNS(&InUse<'c>) = {
        "fence-each-unit": genx::Fence => fence,
        "flush-by-fence": genx::FlushCaches => flush,
    }
}

/// The memory units that a function may have used.
struct InUse<'c> {
    function: Function<'c>,
    lsc: bool,
    slm: bool,
    after_only_slm: FxHashSet<Op<'c>>,
    /// Messages to a surface stay legacy on devices that have LSC as well, and need a fence of their kind.
    legacy: OnceCell<Vec<Space>>,
}

fn run(context: &mut PassContext) -> Option<()> {
    let lsc = !features::needs_legacy(Target::of(context)?.device);
    pass::require_imported(context)?;
    pass::each_function_with(context, PATTERNS, |function, b, set| {
        let slm = !function.is_kernel() || function.ops().into_iter().any(may_use_slm);
        let after_only_slm = if slm { unfenced::after_only_slm(function) } else { FxHashSet::default() };
        let in_use = InUse { function, lsc, slm, after_only_slm, legacy: OnceCell::new() };
        set.walk(function.0, b, |rule, op| rule(op, b, &in_use))
    })
}

fn fence<'c>(op: Op<'c>, genx::Fence { scope }: genx::Fence, b: &Builder<'c>, in_use: &InUse<'c>) {
    let legacy = in_use.legacy.get_or_init(|| legacy_spaces(in_use.function));
    let global = lsc::Fence { unit: FenceUnit::Ugm, flush: flush_for(scope), scope };
    let slm = lsc::Fence { unit: FenceUnit::Slm, flush: FenceFlush::None, scope: Scope::Group };
    // Beyond the group, a fence also empties the cache.
    let is_only_local =
        in_use.function.lanes().is_some() && marks_of(op.location()).contains(&Mark::Excludes(Reach::Global));
    let is_global = scope != Scope::Group || !(is_only_local || in_use.after_only_slm.contains(&op));
    let units = [
        (Space::Global, global, is_global, is_global && legacy.iter().any(|&space| space != Space::Slm)),
        (Space::Slm, slm, in_use.slm, legacy.contains(&Space::Slm)),
    ];
    for (space, fence, is_used, has_legacy) in units {
        if is_used && in_use.lsc {
            b.op(fence);
        }
        if has_legacy || (is_used && !in_use.lsc) {
            // It has no scope of its own.
            let narrower = (scope == Scope::Group).then_some(Mark::Excludes(Reach::OtherGroups));
            marked(b, narrower, || b.op(lsc::LegacyFence { space }));
        }
    }
    b.erase(op);
}

/// Without LSC, the op is an instruction as it is.
fn flush<'c>(op: Op<'c>, flush: genx::FlushCaches, b: &Builder<'c>, in_use: &InUse) -> Option<()> {
    in_use.lsc.then(|| {
        if flush.caches & READ_WRITE_CACHE != 0 {
            b.op(lsc::Fence { unit: FenceUnit::Ugm, flush: FenceFlush::FlushL3, scope: Scope::Gpu });
        }
        b.erase(op);
    })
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
