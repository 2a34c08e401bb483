//! The gpu dialect: a thread's place in the launch, barriers and dynamic workgroup memory.

use genx_dialects::{Axis, Coordinate, Parameter, ParameterRole, Scope};

use super::descriptor::index;
use crate::{
    OpLevel,
    import::{
        common::{
            launch::coordinate,
            subgroups::{self, USUAL_LANES, has_work_items, require_work_items},
        },
        core::{is_kernel, is_module, prelude::*},
    },
    normalize::FIRST_LANE,
    subgroup::{lane_count, own_lane},
};

pub const ROWS: &[Row] = &[
    ("gpu.{block,cluster}_id", One(|s| as_launched(s, Coordinate::GroupId))),
    ("gpu.thread_id", One(|s| as_launched(s, Coordinate::LocalId))),
    ("gpu.block_dim", One(|s| as_launched(s, Coordinate::LocalSize))),
    ("gpu.{grid,cluster}_dim", One(|s| as_launched(s, Coordinate::GroupCount))),
    ("gpu.global_id", One(global_id)),
    ("gpu.subgroup_id", One(|s| of_subgroups(s, subgroups::subgroup_id, subgroup_id))),
    ("gpu.num_subgroups", One(|s| of_subgroups(s, subgroups::subgroup_count, subgroup_count))),
    ("gpu.subgroup_size", One(|s| of_subgroups(s, lane_count, |s| Ok(index(s.b, lanes_per_thread(s).into()))))),
    ("gpu.lane_id", One(|s| of_subgroups(s, own_lane, only_lane))),
    // Each group is a cluster of its own.
    ("gpu.cluster_block_id", One(|s| Ok(index(s.b, 0)))),
    ("gpu.cluster_dim_blocks", One(|s| Ok(index(s.b, 1)))),
    ("gpu.barrier", Effect(barrier)),
    ("gpu.dynamic_shared_memory", Many(dynamic_memory)),
];

/// Erases what surrounds the GPU modules, unless a kernel there may need it.
pub fn drop_host<'c>(module: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    let children = module.children();
    if !children.iter().any(|&op| is_kernel(op)) {
        b.erase_all(&Vec::from_iter(children.into_iter().filter(|&op| !is_module(op))));
    }
    Ok(())
}

fn lanes_per_thread(s: &Site) -> u32 {
    if has_work_items(s) { 1 } else { s.translator.conventions.op_level.lanes_per_thread() }
}

/// A coordinate along the op's dimension, in what launches count. A thread's id is that of its first lane.
fn as_launched<'c>(s: &Site<'_, 'c>, which: Coordinate) -> Result<'c, Value<'c>> {
    let axis = Axis::from_keyword(&s.keyword("dimension")).ok_or_else(|| s.error("unknown dimension"))?;
    let (threads, lanes) = (coordinate(s, which, axis)?, lanes_per_thread(s));
    if lanes == 1 || axis != Axis::X || !matches!(which, Coordinate::LocalId | Coordinate::LocalSize) {
        return Ok(threads);
    }
    let in_lanes = s.b.alu_by(AluOp::Mul, threads, lanes.into());
    if let Some(id) = in_lanes.definition().filter(|_| which == Coordinate::LocalId) {
        s.b.set_attribute(id, FIRST_LANE, ());
    }
    Ok(in_lanes)
}

fn global_id<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let first = s.b.mul(as_launched(s, Coordinate::GroupId)?, as_launched(s, Coordinate::LocalSize)?);
    Ok(s.b.add(first, as_launched(s, Coordinate::LocalId)?))
}

/// What is asked of a work-item's subgroup, or else of a thread.
fn of_subgroups<'c>(
    s: &Site<'_, 'c>,
    of_work_item: fn(&Builder<'c>) -> Value<'c>,
    of_thread: fn(&Site<'_, 'c>) -> Result<'c, Value<'c>>,
) -> Result<'c, Value<'c>> {
    if has_work_items(s) {
        require_work_items(s, USUAL_LANES)?;
    } else if s.translator.conventions.op_level != OpLevel::Lane {
        return of_thread(s);
    }
    Ok(s.b.cast(CastOp::Zext, of_work_item(s.b), Element::I64))
}

fn only_lane<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    (lanes_per_thread(s) > 1).then(|| require_work_items(s, USUAL_LANES)).transpose().map(|_| index(s.b, 0))
}

/// No group has more threads than a word counts, and words multiply in one instruction.
fn in_group<'c>(b: &Builder<'c>, coordinate: Coordinate, axis: Axis) -> Value<'c> {
    b.cast(CastOp::Trunc, b.value(genx::Launch { coordinate, axis }, Element::I32.scalar()), Element::I16)
}

fn subgroup_id<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, of) = (s.b, |coordinate, axis| in_group(s.b, coordinate, axis));
    let within = |outer, axis| b.add(b.mul(outer, of(Coordinate::LocalSize, axis)), of(Coordinate::LocalId, axis));
    Ok(b.cast(
        CastOp::Zext,
        [Axis::Y, Axis::X].into_iter().fold(of(Coordinate::LocalId, Axis::Z), within),
        Element::I64,
    ))
}

fn subgroup_count<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let size = |axis| in_group(s.b, Coordinate::LocalSize, axis);
    Ok(s.b.cast(CastOp::Zext, s.b.mul(s.b.mul(size(Axis::X), size(Axis::Y)), size(Axis::Z)), Element::I64))
}

fn barrier<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    s.b.op(genx::Fence { scope: Scope::Group });
    s.b.op(genx::Barrier {});
    Ok(())
}

/// The host chooses the size, so the memory is one more argument. As upstream has it, the memref's own size is 0.
fn dynamic_memory<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, shape) = (s.b, Space::Slm.address().scalar());
    // It has no symbol of its own, so the module stands for it.
    let base = s.translator.implicit(s.translator.source.module, shape, |frame| {
        let parameter = Parameter { role: ParameterRole::Pointer, space: Space::Slm, align: 8, ..Parameter::VALUE };
        b.set_parameters(frame.unit.function, &[parameter]);
        Ok(b.add_argument(b.block(), shape))
    })?;
    Ok(vec![base, base, index(b, 0), index(b, 1)])
}
