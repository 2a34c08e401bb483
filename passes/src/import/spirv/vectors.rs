//! OpenCL's loads and stores of vectors, and its shuffles.

use genx_dialects::Rounding;

use super::conversions::ROUNDINGS;
use crate::import::{common::floats::change_format, core::prelude::*, llvm::pointee};

pub const ROWS: &[Row] = &[
    ("__spirv_ocl_{vloadn,vload_half,vload_halfn,vloada_halfn}", One(load)),
    ("__spirv_ocl_vstoren __spirv_ocl_{vstore_half,vstore_halfn,vstorea_halfn}{,_r}", Effect(store)),
    ("__spirv_ocl_shuffle", One(|s| shuffle(s, s.operand(0)?, 1))),
    ("__spirv_ocl_shuffle2", One(|s| shuffle(s, s.b.concat(&s.operands::<2>()?), 2))),
    ("__spirv_ocl_prefetch", Effect(|_| Ok(()))),
];

/// What is in memory for a value of this shape, and where. Operand number `first` counts such values from the next one on.
fn place<'c>(s: &Site<'_, 'c>, shape: Shape, first: usize) -> Result<'c, (Shape, Access, Value<'c>)> {
    let (b, index, start) = (s.b, s.operand(first)?, pointee(s, first + 1)?);
    let has_halves = s.name.contains("_half");
    let fits = index.shape().element.is_integer() && index.shape().lanes == 1 && start.address.shape().lanes == 1;
    s.require(
        fits && (shape.element.is_float() || !has_halves),
        "expected an index, a pointer, and floats for halves",
    )?;
    let stored = if has_halves { shape.with_element(Element::F16) } else { shape };
    let stride = if s.name.contains("a_half") { stored.bytes().next_power_of_two() } else { stored.bytes() };
    let offset = b.alu_by(AluOp::Mul, b.resize(CastOp::Zext, index, start.space.address()), stride.into());
    Ok((
        stored,
        Access { space: start.space, align: stored.element.bytes(), is_volatile: false },
        b.add(start.address, offset),
    ))
}

fn load<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (stored, access, address) = place(s, s.result()?, 0)?;
    Ok(s.b.convert(s.b.value(genx::Load { access, address, mask: None, passthru: None }, stored), s.result()?.element))
}

fn store<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let value = s.operand(0)?;
    let (stored, access, address) = place(s, value.shape(), 1)?;
    let rounding = if s.name.ends_with("_r") { s.choice(3, "rounding", 0, &ROUNDINGS)?.1 } else { Rounding::Nearest };
    s.b.op(genx::Store { access, address, value: change_format(s.b, value, stored.element, rounding), mask: None });
    Ok(())
}

/// Only the low bits of each pick count.
fn shuffle<'c>(s: &Site<'_, 'c>, source: Value<'c>, index: usize) -> Result<'c, Value<'c>> {
    let (b, picks, Shape { element, lanes }) = (s.b, s.operand(index)?, source.shape());
    s.require(
        picks.shape().element.is_integer() && lanes.is_power_of_two() && lanes <= 32 && element != Element::I1,
        "expected 2 to 16 lanes, and integers to pick them",
    )?;
    let inside = b.alu_by(AluOp::And, b.resize(CastOp::Zext, picks, Element::I16), (lanes - 1).into());
    let index = Some(b.alu_by(AluOp::Mul, inside, element.bytes().into()));
    Ok(b.value(genx::Read { source, region: Region::run(0, 1), index }, element.vector(picks.shape().lanes)))
}
