//! SPIR-V's builtins for a work-item's place in the launch.

use genx_dialects::{Axis, Coordinate};

use super::{
    lanes::extract,
    subgroups::{as_ballot, lanes_below, require_stated_size, subgroup_count, subgroup_id},
};
use crate::{
    import::core::{name_of, prelude::*},
    subgroup::{lane_count, own_lane},
};

const VARIABLE_PREFIX: &str = "__spirv_BuiltIn";

/// A function would give its result for each axis, and a variable has a lane for each.
pub fn builtin<'c>(s: &Site<'_, 'c>, name: &str, element: Element) -> Result<'c, Value<'c>> {
    let name = name.trim_start_matches("__spirv_").trim_start_matches("BuiltIn").split('_').next().unwrap_or_default();
    let b = s.b;
    s.require(element.is_integer(), "the result must be an integer")?;
    if name.contains("Subgroup") {
        require_stated_size(s)?;
    }
    let (each, resized) = (|coordinate| coordinates(b, coordinate, element), |it| b.resize(CastOp::Zext, it, element));
    // The bounds count from the own lane.
    let lanes_between = |first: Option<i64>, end: Option<i64>| {
        let at = |distance| b.alu_by(AluOp::Add, own_lane(b), distance);
        let below = lanes_below(b, end.map_or_else(|| lane_count(b), at));
        as_ballot(b, first.map_or(below, |first| b.xor(below, lanes_below(b, at(first)))))
    };
    let in_threads = |groups| [0, 1, 2].map(|axis| b.mul(each(groups)[axis], each(Coordinate::LocalSize)[axis]));
    let global_id =
        || [0, 1, 2].map(|axis| b.add(in_threads(Coordinate::GroupId)[axis], each(Coordinate::LocalId)[axis]));
    Ok(match name {
        "LocalInvocationId" => b.concat(&each(Coordinate::LocalId)),
        "WorkgroupId" => b.concat(&each(Coordinate::GroupId)),
        "WorkgroupSize" | "EnqueuedWorkgroupSize" => b.concat(&each(Coordinate::LocalSize)),
        "NumWorkgroups" => b.concat(&each(Coordinate::GroupCount)),
        "GlobalSize" => b.concat(&in_threads(Coordinate::GroupCount)),
        "GlobalInvocationId" => b.concat(&global_id()),
        "GlobalOffset" => b.int(element.vector(3), 0),
        "GlobalLinearId" => linear(b, global_id(), in_threads(Coordinate::GroupCount)),
        "LocalInvocationIndex" => resized(index_in_group(b)),
        "SubgroupId" => resized(subgroup_id(b)),
        "NumSubgroups" | "NumEnqueuedSubgroups" => resized(subgroup_count(b)),
        "SubgroupLocalInvocationId" => resized(own_lane(b)),
        "SubgroupMaxSize" => resized(lane_count(b)),
        "SubgroupSize" => {
            let from_here = b.sub(group_size(b), b.mul(subgroup_id(b), lane_count(b)));
            resized(b.alu(AluOp::Umin, &[from_here, lane_count(b)]))
        }
        "SubgroupLtMask" => lanes_between(None, Some(0)),
        "SubgroupLeMask" => lanes_between(None, Some(1)),
        "SubgroupEqMask" => lanes_between(Some(0), Some(1)),
        "SubgroupGeMask" => lanes_between(Some(0), None),
        "SubgroupGtMask" => lanes_between(Some(1), None),
        "SubDeviceIDINTEL" => b.int(element.scalar(), 0),
        "GlobalHWThreadIDINTEL" => resized(b.value(genx::HardwareId {}, Element::I32.scalar())),
        _ => return Err(s.unsupported(format_args!("the builtin `{name}` is not supported"))),
    })
}

pub fn coordinates<'c>(b: &Builder<'c>, coordinate: Coordinate, element: Element) -> [Value<'c>; 3] {
    let along =
        |axis| b.resize(CastOp::Zext, b.value(genx::Launch { coordinate, axis }, Element::I32.scalar()), element);
    [Axis::X, Axis::Y, Axis::Z].map(along)
}

pub fn linear<'c>(b: &Builder<'c>, [x, y, z]: [Value<'c>; 3], [width, height, _]: [Value<'c>; 3]) -> Value<'c> {
    b.add(x, b.mul(width, b.add(y, b.mul(height, z))))
}

pub fn index_in_group<'c>(b: &Builder<'c>) -> Value<'c> {
    let [id, size] = [Coordinate::LocalId, Coordinate::LocalSize].map(|it| coordinates(b, it, Element::I32));
    linear(b, id, size)
}

pub fn group_size<'c>(b: &Builder<'c>) -> Value<'c> {
    let [x, y, z] = coordinates(b, Coordinate::LocalSize, Element::I32);
    b.mul(b.mul(x, y), z)
}

/// Such a variable has no memory. Its address is 0, so that a pointer into it is an offset.
pub fn is_builtin_variable(global: Op) -> bool {
    name_of(global).starts_with(VARIABLE_PREFIX) && global.attribute::<Attr>("value").is_none()
}

/// The result of a load, if it is from a builtin variable.
pub fn load_builtin_variable<'c>(s: &Site<'_, 'c>) -> Result<'c, Option<Value<'c>>> {
    let mut pointer = s.source(0)?.definition();
    while let Some(step) =
        pointer.filter(|op| matches!(op.name(), "llvm.getelementptr" | "llvm.addrspacecast" | "llvm.bitcast"))
    {
        pointer = step.operand(0).definition();
    }
    let global = pointer.filter(|op| op.name() == "llvm.mlir.addressof").and_then(|op| s.translator.source.symbol(op));
    let Some(global) = global.filter(|&global| is_builtin_variable(global)) else { return Ok(None) };
    let (b, result, ty) = (s.b, s.result()?, global.attribute::<Type>("global_type"));
    let all = builtin(s, &name_of(global), s.check(Lanes::of(ty.expect("a global has a type")))?.shape.element)?;
    let are_numbers = [result, all.shape()].iter().all(|shape| shape.element.is_integer() && !shape.is_mask());
    s.require(
        are_numbers && result.bytes() <= 32 && all.shape().bytes() >= result.element.bytes(),
        "the load does not fit the builtin variable",
    )?;
    // clang loads a vector of three as one of four.
    let bytes = all.shape().bytes().max(result.bytes()).next_power_of_two();
    let room = all.shape().with_lanes(bytes / all.shape().element.bytes());
    let padded = b.bitcast(b.insert(b.int(room, 0), all, 0), result.element);
    let position = b.alu_by(AluOp::Udiv, s.operand(0)?, result.bytes().next_power_of_two().into());
    extract(s, padded, position, result.lanes).map(Some)
}
