//! Products and shifts, whose exact results may need more bits than any type has.

use genx_dialects::AluOp::*;

use super::alu::{is_signed, saturate, to_result, widened};
use crate::import::{common::arithmetic::extension, core::prelude::*};

pub const ROWS: &[Row] = &[
    ("llvm.genx.{s,u}{s,u}mul", One(|s| product(s, s.result()?.element))),
    ("llvm.genx.{s,u}{s,u}mad", One(|s| Ok(s.b.add(product(s, s.result()?.element)?, s.operand(2)?)))),
    ("llvm.genx.{s,u}{s,u}mul.sat", One(saturating_product)),
    ("llvm.genx.{s,u}{s,u}mad.sat", One(saturating_multiply_add)),
    ("llvm.genx.{s,u}imad", Many(|s| wide_multiply_add(s).map(|[low, high]| vec![high, low]))),
    ("llvm.genx.{s,u}madw", One(in_two_registers)),
    ("llvm.genx.{s,u}{s,u}dp4a llvm.genx.{s,u}{s,u}dp4a.sat", One(dot_product)),
    ("llvm.genx.{s,u}{s,u}shl", One(|s| shift_inputs(s).and_then(|[x, count]| to_result(s, s.b.shl(x, count))))),
    ("llvm.genx.{s,u}{s,u}shl.sat", One(saturating_shift)),
];

/// Here each of the two letters in the name is for one factor.
fn product<'c>(s: &Site<'_, 'c>, to: Element) -> Result<'c, Value<'c>> {
    let factor = |index| Ok(s.b.resize(extension(is_signed(s, index)), s.operand(index)?, to));
    Ok(s.b.mul(factor(0)?, factor(1)?))
}

/// Whether signed inputs give an unsigned result that is as wide as `low`, and so needs its top bit.
fn uses_top_bit<'c>(s: &Site<'_, 'c>, low: Value<'c>) -> Result<'c, bool> {
    Ok(is_signed(s, 1) && !is_signed(s, 0) && s.result()?.element == low.shape().element)
}

/// Clamps a value with the sign of `sign` and the low bits `low`, which are all of it where `is_exact`.
fn saturate_wide<'c>(s: &Site<'_, 'c>, low: Value<'c>, is_exact: Value<'c>, sign: Value<'c>) -> Result<'c, Value<'c>> {
    let (b, result) = (s.b, s.result()?);
    let least = if is_signed(s, 0) { result.element.sign_bit() as i64 } else { 0 };
    let is_negative = if is_signed(s, 1) { b.icmp_to(IntRelation::Slt, sign, 0) } else { b.int(result.mask(), 0) };
    let limit = b.select(is_negative, b.int(result, least), b.int(result, !least));
    let within = if uses_top_bit(s, low)? { b.select(is_negative, limit, low) } else { saturate(s, low)? };
    Ok(b.select(is_exact, within, limit))
}

fn saturating_product<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, s.operands()?);
    if x.shape().element != Element::I64 {
        return saturate(s, b.alu(Mul, &widened::<2>(s)?));
    }
    let (low, high) = (b.mul(x, y), b.alu(if is_signed(s, 1) { Smulh } else { Umulh }, &[x, y]));
    let extension =
        if !is_signed(s, 1) || uses_top_bit(s, low)? { b.int(x.shape(), 0) } else { b.alu_by(Ashr, low, 63) };
    saturate_wide(s, low, b.icmp(IntRelation::Eq, high, extension), high)
}

/// The first letter is for the result and the first factor, and the second for the other factor and the addend.
fn saturating_multiply_add<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, addend, to) = (s.b, s.operand(2)?, s.result()?.element);
    let widest = s.operand(0)?.shape().element.bits().max(to.bits());
    s.support(widest <= 32, "i64 is not supported")?;
    let wide = if widest <= 16 { Element::I32 } else { Element::I64 };
    let sum = b.add(product(s, wide)?, b.cast(extension(is_signed(s, 1)), addend, wide));
    let clamp = match (is_signed(s, 0), is_signed(s, 1)) {
        (true, _) => CastOp::ClampSs,
        (false, true) => CastOp::ClampSu,
        (false, false) => CastOp::ClampUu,
    };
    Ok(b.cast(clamp, sum, to))
}

/// The low and the high half of `x * y + z`.
fn wide_multiply_add<'c>(s: &Site<'_, 'c>) -> Result<'c, [Value<'c>; 2]> {
    let (b, [x, y, z], signed) = (s.b, s.operands()?, is_signed(s, 0));
    let (element, low) = (x.shape().element, b.add(b.mul(x, y), z));
    let carry = b.cast(CastOp::Zext, b.icmp(IntRelation::Ult, low, z), element);
    let high = b.add(b.alu(if signed { Smulh } else { Umulh }, &[x, y]), carry);
    Ok([low, if signed { b.add(high, b.alu_by(Ashr, z, i64::from(element.bits()) - 1)) } else { high }])
}

/// The low halves start the result, and the high ones its second half.
fn in_two_registers<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, result, [low, high]) = (s.b, s.result()?, wide_multiply_add(s)?);
    s.require(2 * low.shape().lanes <= result.lanes, "the result needs at least twice the lanes of an argument")?;
    Ok(b.insert(b.insert(b.undef(result), low, 0), high, result.lanes / 2))
}

fn dot_product<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let [accumulator, a, b] = s.operands()?;
    s.support(a.shape().element == Element::I32, "only i32 is supported")?;
    let (signed_result, signed_inputs, saturate) = (is_signed(s, 0), is_signed(s, 1), s.suffix() == "sat");
    Ok(s.b.value(genx::Dp4a { accumulator, a, b, signed_inputs, signed_result, saturate }, a.shape()))
}

/// The hardware shifts dwords or qwords, by the count modulo their width.
fn shift_inputs<'c>(s: &Site<'_, 'c>) -> Result<'c, [Value<'c>; 2]> {
    let (b, operands) = (s.b, s.operands()?);
    let is_wide = [operands[0].shape(), s.result()?].iter().any(|shape| shape.element == Element::I64);
    let element = if is_wide { Element::I64 } else { Element::I32 };
    let [x, count] = operands.map(|operand| b.resize(extension(is_signed(s, 1)), operand, element));
    Ok([x, b.alu_by(And, count, i64::from(element.bits()) - 1)])
}

fn saturating_shift<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x, count]) = (s.b, shift_inputs(s)?);
    let shifted = b.shl(x, count);
    let back = if is_signed(s, 1) && !uses_top_bit(s, shifted)? { Ashr } else { Lshr };
    saturate_wide(s, shifted, b.icmp(IntRelation::Eq, b.alu(back, &[shifted, count]), x), x)
}
