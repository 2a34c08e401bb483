//! A thread's place in the launch, and how threads meet, in both inputs.

use genx_dialects::{
    Axis, CastOp, Coordinate, Element, Scope, genx,
    ir::{Result, Value},
};

use crate::import::{
    mlir::ids::as_launched,
    rules::{Row, Rule::*},
    site::Site,
};

pub const ROWS: &[Row] = &[
    ("llvm.genx.local.{id,id16}", One(|s| every_axis(s, Coordinate::LocalId))),
    ("llvm.genx.local.size", One(|s| every_axis(s, Coordinate::LocalSize))),
    ("llvm.genx.group.count", One(|s| every_axis(s, Coordinate::GroupCount))),
    ("llvm.genx.group.id.{x,y,z} gpu.{block,cluster}_id", One(|s| one_axis(s, Coordinate::GroupId))),
    ("gpu.thread_id", One(|s| one_axis(s, Coordinate::LocalId))),
    ("gpu.block_dim", One(|s| one_axis(s, Coordinate::LocalSize))),
    ("gpu.{grid,cluster}_dim", One(|s| one_axis(s, Coordinate::GroupCount))),
    ("gpu.global_id", One(global_id)),
    ("llvm.genx.barrier", Effect(|s| barrier(s, false))),
    ("gpu.barrier", Effect(|s| barrier(s, true))),
    ("llvm.genx.slm.init", Effect(reserve_slm)),
];

pub fn coordinate<'c>(s: &Site<'_, 'c>, coordinate: Coordinate, axis: Axis) -> Result<'c, Value<'c>> {
    let value = s.b.value(genx::Launch { coordinate, axis }, Element::I32.scalar());
    Ok(s.b.resize(CastOp::Zext, value, s.result()?.element))
}

fn every_axis<'c>(s: &Site<'_, 'c>, which: Coordinate) -> Result<'c, Value<'c>> {
    let axes = Axis::ALL.iter().take(s.result()?.lanes as usize);
    Ok(s.b.concat(&axes.map(|&axis| coordinate(s, which, axis)).collect::<Result<Vec<_>>>()?))
}

fn one_axis<'c>(s: &Site<'_, 'c>, which: Coordinate) -> Result<'c, Value<'c>> {
    let axis = Axis::from_keyword(s.suffix()).or_else(|| Axis::from_keyword(&s.keyword("dimension")));
    let axis = axis.ok_or_else(|| s.error("unknown dimension"))?;
    Ok(as_launched(s, which, axis, coordinate(s, which, axis)?))
}

fn global_id<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let first = s.b.mul(one_axis(s, Coordinate::GroupId)?, one_axis(s, Coordinate::LocalSize)?);
    Ok(s.b.add(first, one_axis(s, Coordinate::LocalId)?))
}

fn barrier<'c>(s: &Site<'_, 'c>, orders_memory: bool) -> Result<'c> {
    if orders_memory {
        s.b.op(genx::Fence { scope: Scope::Group });
    }
    s.b.op(genx::Barrier {});
    Ok(())
}

fn reserve_slm<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let bytes = i32::try_from(s.constant(0)?).ok().and_then(|bytes| bytes.try_into().ok());
    s.kernel.reserve_slm(bytes.ok_or_else(|| s.error("the size is out of range"))?);
    Ok(())
}
