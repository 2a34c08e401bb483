//! The intrinsics that combine neighbouring lanes. Few devices still have their instructions, so all get plain ops.

use super::alu::is_signed;
use crate::import::{common::arithmetic::extension, core::prelude::*};

pub const ROWS: &[Row] = &[
    ("llvm.genx.dp2", One(|s| dot_product(s, 2, false))),
    ("llvm.genx.dp3", One(|s| dot_product(s, 3, false))),
    ("llvm.genx.dp4", One(|s| dot_product(s, 4, false))),
    ("llvm.genx.dph", One(|s| dot_product(s, 3, true))),
    ("llvm.genx.line", One(|s| linear(s, &[floats(s, 1, 1)?]))),
    ("llvm.genx.pln", One(plane)),
    ("llvm.genx.lrp", One(interpolate)),
    ("llvm.genx.{s,u}sad2", One(|s| Ok(s.b.resize(extension(false), differences(s, is_signed(s, 0))?, Element::I16)))),
    ("llvm.genx.{s,u}{s,u}sad2add", One(|s| Ok(s.b.resize(extension(false), accumulated(s)?, Element::I16)))),
    ("llvm.genx.{s,u}{s,u}sad2add.sat", One(saturated)),
];

/// An operand of floats in whole groups of `group` lanes.
fn floats<'c>(s: &Site<'_, 'c>, index: usize, group: u32) -> Result<'c, Value<'c>> {
    let value = s.operand(index)?;
    let fits = value.shape().element == Element::F32 && value.shape().lanes.is_multiple_of(group);
    s.require(fits, format_args!("argument {index} must be floats, in groups of {group}"))?;
    Ok(value)
}

/// Each lane of a group of four gets the group's product. A homogeneous one takes the fourth lane of `x` as 1.
fn dot_product<'c>(s: &Site<'_, 'c>, terms: u32, is_homogeneous: bool) -> Result<'c, Value<'c>> {
    let (b, groups, [x, y]) = (s.b, floats(s, 0, 4)?.shape().lanes / 4, s.operands()?);
    let lane = |value, index| b.read(value, Region::strided(index, groups, 4), groups);
    let sum = (1..terms).fold(b.fmul(lane(x, 0), lane(y, 0)), |sum, index| b.fma(lane(x, index), lane(y, index), sum));
    let sum = if is_homogeneous { b.fadd(sum, lane(y, 3)) } else { sum };
    Ok(b.read(sum, Region { offset: 0, vstride: 1, width: 4, stride: 0 }, 4 * groups))
}

/// The first lanes of operand 0 weigh the `variables`, and its fourth is added.
fn linear<'c>(s: &Site<'_, 'c>, variables: &[Value<'c>]) -> Result<'c, Value<'c>> {
    let (b, weights, lanes) = (s.b, floats(s, 0, 4)?, variables[0].shape().lanes);
    let weight = |index| b.splat(b.slice(weights, index, 1), lanes);
    Ok((0..).zip(variables).fold(weight(3), |sum, (index, &variable)| b.fma(weight(index), variable, sum)))
}

/// Operand 1 has eight lanes of one variable, then eight of the other, and so on.
fn plane<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let both = floats(s, 1, 16)?;
    linear(
        s,
        &[0, 8]
            .map(|offset| s.b.read(both, Region { offset, vstride: 16, width: 8, stride: 1 }, both.shape().lanes / 2)),
    )
}

fn interpolate<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, one, [t, x, y]) = (s.b, s.b.float(floats(s, 0, 1)?.shape(), 1.0), s.operands()?);
    Ok(b.fma(x, t, b.fmul(y, b.fsub(one, t))))
}

/// In each even lane, as an `i32`, the absolute differences of that lane and the next. Odd lanes are unspecified.
fn differences<'c>(s: &Site<'_, 'c>, signed: bool) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, s.operands()?);
    let lanes = x.shape().lanes;
    s.require(x.shape().element == Element::I8 && lanes.is_multiple_of(2), "the arguments must be pairs of bytes")?;
    let [x, y] = [x, y].map(|bytes| b.cast(extension(signed), bytes, Element::I32));
    let each = b.alu(AluOp::Abs, &[b.sub(x, y)]);
    let [even, odd] = [0, 1].map(|offset| b.read(each, Region { offset, vstride: 2, width: 2, stride: 0 }, lanes));
    Ok(b.add(even, odd))
}

/// The first letter of the name is for the result and the addend, and the second for the bytes.
fn accumulated<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (sum, addend) = (differences(s, is_signed(s, 1))?, s.operand(2)?);
    s.require(addend.shape() == sum.shape().with_element(Element::I16), "argument 2 must have an i16 for each byte")?;
    Ok(s.b.add(sum, s.b.cast(extension(is_signed(s, 0)), addend, Element::I32)))
}

fn saturated<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    Ok(s.b.cast(if is_signed(s, 0) { CastOp::ClampSs } else { CastOp::ClampSu }, accumulated(s)?, Element::I16))
}
