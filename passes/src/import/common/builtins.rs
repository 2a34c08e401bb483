//! SPIR-V's builtins for a thread's place in the launch. A work-item is a thread, and so is a subgroup.

use genx_dialects::{Axis, Coordinate};

use super::lanes::extract;
use crate::import::core::{name_of, prelude::*};

const VARIABLE_PREFIX: &str = "__spirv_BuiltIn";

/// A function would give its result for each axis, and a variable has a lane for each.
pub fn builtin<'c>(s: &Site<'_, 'c>, name: &str, element: Element) -> Result<'c, Value<'c>> {
    let name = name.trim_start_matches("__spirv_").trim_start_matches("BuiltIn").split('_').next().unwrap_or_default();
    let b = s.b;
    s.require(element.is_integer(), "the result must be an integer")?;
    if name.contains("Subgroup") {
        require_subgroups_of_one(s)?;
    }
    let (each, number) = (|coordinate| coordinates(b, coordinate, element), |number| b.int(element.scalar(), number));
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
        "LocalInvocationIndex" | "SubgroupId" => b.resize(CastOp::Zext, index_in_group(b), element),
        "NumSubgroups" | "NumEnqueuedSubgroups" => b.resize(CastOp::Zext, group_size(b), element),
        "SubgroupLocalInvocationId" | "SubDeviceIDINTEL" => number(0),
        "SubgroupSize" | "SubgroupMaxSize" => number(1),
        "GlobalHWThreadIDINTEL" => b.resize(CastOp::Zext, b.value(genx::HardwareId {}, Element::I32.scalar()), element),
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

/// A kernel that asks for larger subgroups runs all the same, as long as it cannot tell.
pub fn require_subgroups_of_one<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let size = s.frame.unit.source.attribute::<u32>("intel_reqd_sub_group_size").unwrap_or(1);
    s.support(size == 1, format_args!("the kernel needs subgroups of {size} work-items, and a subgroup has one"))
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
    s.require(
        result.element.is_integer() && result.bytes() <= 32 && all.shape().bytes() >= result.element.bytes(),
        "the load does not fit the builtin variable",
    )?;
    // clang loads a vector of three as one of four.
    let all = b.bitcast(all, result.element);
    let padded =
        b.insert(b.int(all.shape().with_lanes(all.shape().lanes.max(result.lanes).next_power_of_two()), 0), all, 0);
    let position = b.alu_by(AluOp::Udiv, s.operand(0)?, result.bytes().next_power_of_two().into());
    extract(s, padded, position, result.lanes).map(Some)
}
