//! The levels above and below a subgroup: upstream deals out a workgroup's work, and a lane's is refused.

use genx_dialects::ir::{Op, Running};

use crate::{
    Conventions, OpLevel,
    import::{
        program::Program,
        rules::{Row, Rule::*},
    },
};

pub const LANE_LEVEL: &str = "lane-level code is not supported; a kernel must describe a whole subgroup, with vectors";

pub const ROWS: &[Row] = &[(
    "gpu.{shuffle,rotate,all_reduce,subgroup_reduce,subgroup_broadcast,warp_execute_on_lane_0}",
    Many(|s| Err(s.error(LANE_LEVEL))),
)];

pub fn distribute(running: &mut Running) -> Option<()> {
    let conventions = Conventions::of(running)?;
    let has_layouts = running.edit(|module, _| match Program::of(module, conventions).kernels.first() {
        Some(kernel) if conventions.op_level == OpLevel::Lane => Err(kernel.error(LANE_LEVEL)),
        // A layout can be in any attribute or type, at any depth.
        _ => Ok(has_xegpu(module) && module.to_string().contains("sg_layout")),
    })?;
    if has_layouts { running.upstream("xegpu-wg-to-sg-distribute") } else { Some(()) }
}

fn has_xegpu(op: Op) -> bool {
    op.name().starts_with("xegpu.") || op.children().into_iter().any(has_xegpu)
}
