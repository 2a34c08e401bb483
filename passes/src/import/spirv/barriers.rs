//! Barriers and fences.

use genx_dialects::Scope;
use genx_visa::{Mark, Reach};

use crate::import::common::subgroups::{has_work_items, require_stated_size};
use crate::{import::core::prelude::*, marks::marked};

pub const ROWS: &[Row] = &[
    ("__spirv_ControlBarrier", Effect(control_barrier)),
    ("__spirv_MemoryBarrier", Effect(|s| fence(s, scope(s, 0)?, s.constant(1).unwrap_or(-1)))),
    ("opencl.{barrier,work_group_barrier}", Effect(|s| opencl_fence(s, 1).map(|()| _ = s.b.op(genx::Barrier {})))),
    ("opencl.sub_group_barrier", Effect(subgroup_barrier)),
    ("opencl.{mem_fence,read_mem_fence,write_mem_fence,atomic_work_item_fence}", Effect(|s| opencl_fence(s, 2))),
];

/// SPIR-V's scopes, from the widest on. A subgroup is one thread.
const SCOPES: [Option<Scope>; 5] = [Some(Scope::System), Some(Scope::Gpu), Some(Scope::Group), None, None];
/// The bits of SPIR-V's semantics for each memory. OpenCL's flags are the same, without the low byte.
const MEMORIES: [(i64, Reach); 2] = [(0x100, Reach::Shared), (0x200, Reach::Global)];

/// The scope in operand number `index`. One that is no constant may be the widest.
pub fn scope<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Option<Scope>> {
    if s.operand(index)?.literal().is_some() { s.choice(index, "scope", 0, &SCOPES) } else { Ok(SCOPES[0]) }
}

pub fn fence<'c>(s: &Site<'_, 'c>, scope: Option<Scope>, semantics: i64) -> Result<'c> {
    let unnamed =
        MEMORIES.into_iter().filter(|(bit, _)| semantics & bit == 0).map(|(_, memory)| Mark::Excludes(memory));
    marked(s.b, unnamed, || scope.map(|scope| s.b.op(genx::Fence { scope })));
    Ok(())
}

fn control_barrier<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    fence(s, scope(s, 1)?, s.constant(2).unwrap_or(-1))?;
    match s.choice(0, "execution scope", 2, &SCOPES[2..])? {
        Some(_) => _ = s.b.op(genx::Barrier {}),
        None => subgroup_barrier(s)?,
    }
    Ok(())
}

/// The lanes of a thread run in step, so only the check for races needs to know.
fn subgroup_barrier<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    if has_work_items(s) {
        marked(s.b, [Mark::LanesMeet], || s.b.op(genx::Sync { kind: genx::SyncOp::SchedulingFence, inputs: vec![] }));
    }
    require_stated_size(s)
}

/// The flags come first. Without a scope at operand number `index`, it is the group.
fn opencl_fence<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c> {
    const WORK_GROUP: i64 = 1;
    let is_for_group = s.op.operand_count() <= index || s.constant(index).is_ok_and(|scope| scope == WORK_GROUP);
    fence(
        s,
        Some(if is_for_group { Scope::Group } else { Scope::System }),
        s.constant(0).map_or(-1, |flags| flags << 8),
    )
}
