//! The gpu dialect's subgroups, clusters and dynamic workgroup memory. A subgroup is a hardware thread.

use genx_dialects::{
    AluOp, Axis, Coordinate, Parameter, ParameterRole, Space,
    ir::{Result, Value},
};

use super::descriptor::index;
use crate::import::{
    intrinsics::thread::coordinate,
    rules::{Row, Rule::*},
    site::Site,
    xegpu::{LANE_LEVEL, lane_ids::FIRST_LANE},
};

pub const ROWS: &[Row] = &[
    ("gpu.subgroup_id", One(subgroup_id)),
    ("gpu.num_subgroups", One(subgroup_count)),
    ("gpu.subgroup_size", One(|s| Ok(index(s.b, lanes_per_thread(s).into())))),
    ("gpu.lane_id", One(|s| s.require(lanes_per_thread(s) == 1, LANE_LEVEL).map(|()| index(s.b, 0)))),
    // Each group is a cluster of its own.
    ("gpu.cluster_block_id", One(|s| Ok(index(s.b, 0)))),
    ("gpu.cluster_dim_blocks", One(|s| Ok(index(s.b, 1)))),
    ("gpu.dynamic_shared_memory", Many(dynamic_memory)),
];

fn lanes_per_thread(s: &Site) -> u32 {
    s.kernel.program.conventions.op_level.lanes_per_thread()
}

/// A thread's id or the group's size along `axis`, in what launches count. The id is that of the thread's first lane.
pub fn as_launched<'c>(s: &Site<'_, 'c>, which: Coordinate, axis: Axis, threads: Value<'c>) -> Value<'c> {
    let is_in_lanes = s.name.starts_with("gpu.") && matches!(which, Coordinate::LocalId | Coordinate::LocalSize);
    match lanes_per_thread(s) {
        lanes @ 2.. if is_in_lanes && axis == Axis::X => {
            let in_lanes = s.b.alu_by(AluOp::Mul, threads, lanes.into());
            if let Some(id) = in_lanes.definition().filter(|_| which == Coordinate::LocalId) {
                s.b.set_attribute(id, FIRST_LANE, ());
            }
            in_lanes
        }
        _ => threads,
    }
}

fn subgroup_id<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    [Axis::Y, Axis::X].into_iter().try_fold(coordinate(s, Coordinate::LocalId, Axis::Z)?, |outer, axis| {
        let first = s.b.mul(outer, coordinate(s, Coordinate::LocalSize, axis)?);
        Ok(s.b.add(first, coordinate(s, Coordinate::LocalId, axis)?))
    })
}

fn subgroup_count<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let size = |axis| coordinate(s, Coordinate::LocalSize, axis);
    Ok(s.b.mul(s.b.mul(size(Axis::X)?, size(Axis::Y)?), size(Axis::Z)?))
}

/// The host chooses the size, so the memory is one more argument. As upstream has it, the memref's own size is 0.
fn dynamic_memory<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    s.require(s.kernel.is_entry_point, "is not supported in a function that is not inlined")?;
    let parameter = Parameter { role: ParameterRole::Pointer, space: Space::Slm, align: 8, ..Parameter::VALUE };
    let receive = || s.check(s.kernel.add_parameter(Space::Slm.address().scalar(), parameter));
    // It has no symbol of its own, so a kernel, which is never a global, stands for it.
    let base = s.kernel.global(s.kernel.program.kernels[0], receive)?;
    Ok(vec![base, base, index(s.b, 0), index(s.b, 1)])
}
