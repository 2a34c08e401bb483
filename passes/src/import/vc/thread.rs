//! A thread's place in the launch, its barrier, and the print buffer.

use genx_dialects::{Axis, Coordinate, GlobalKind};

use crate::import::{
    common::launch::coordinate,
    core::{function_text, prelude::*},
    llvm::strings::format,
    types::MAX_LANES,
};

pub const ROWS: &[Row] = &[
    ("llvm.genx.local.{id,id16}", One(|s| every_axis(s, Coordinate::LocalId))),
    ("llvm.genx.local.size", One(|s| every_axis(s, Coordinate::LocalSize))),
    ("llvm.genx.group.count", One(|s| every_axis(s, Coordinate::GroupCount))),
    ("llvm.genx.group.id.x", One(|s| coordinate(s, Coordinate::GroupId, Axis::X))),
    ("llvm.genx.group.id.y", One(|s| coordinate(s, Coordinate::GroupId, Axis::Y))),
    ("llvm.genx.group.id.z", One(|s| coordinate(s, Coordinate::GroupId, Axis::Z))),
    ("llvm.genx.lane.id", One(simt_lane)),
    ("llvm.genx.barrier", Many(|s| Ok(s.b.op(genx::Barrier {}).results()))),
    ("llvm.genx.slm.init", Effect(reserve_slm)),
    ("llvm.{genx,vc.internal}.print.buffer", One(|s| Ok(s.b.value(genx::PrintBuffer {}, Element::I64.scalar())))),
    ("llvm.{genx,vc.internal}.print.format.index", One(format_index)),
];

fn every_axis<'c>(s: &Site<'_, 'c>, which: Coordinate) -> Result<'c, Value<'c>> {
    let axes = Axis::ALL.iter().take(s.result()?.lanes as usize);
    Ok(s.b.concat(&axes.map(|&axis| coordinate(s, which, axis)).collect::<Result<Vec<_>>>()?))
}

/// The function says how many lanes it is for, unless a front end has inlined it.
pub fn simt_lane<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let given = ["VCSIMTCall", "CMGenxSIMT"].into_iter().find_map(|key| function_text(s.op.block().parent(), key));
    let lanes = given.and_then(|text| text.parse().ok()).filter(|&lanes| lanes <= MAX_LANES).unwrap_or(0);
    Ok(s.b.value(genx::SimtLane { lanes }, Element::I32.scalar()))
}

/// Keeps the first bytes of SLM for the addresses that the kernel makes up itself.
fn reserve_slm<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let bytes = i32::try_from(s.constant(0)?).ok().and_then(|bytes| bytes.try_into().ok());
    s.b.reserve(s.frame.unit.function, Function::SLM_BYTES, bytes.ok_or_else(|| s.error("the size is out of range"))?);
    Ok(())
}

fn format_index<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let format = format(s)?;
    let (_, number) = s.translator.symbols().string(GlobalKind::NumberedString, &format);
    Ok(s.b.int(Element::I32.scalar(), number as i64))
}
