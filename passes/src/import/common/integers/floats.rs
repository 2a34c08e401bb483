//! Between floats and integers of any width.

use genx_dialects::AluOp::*;

use super::Integer;
use crate::import::{common::floats::format_of, core::prelude::*};

pub fn to_float<'c>(s: &Site<'_, 'c>, is_signed: bool) -> Result<'c, Value<'c>> {
    let (b, x, float) = (s.b, Integer::operand(s, 0)?, s.result()?.element);
    if matches!(x.bits(), 2 | 4) && x.lanes().count() > 1 {
        // Fields are unpacked in words.
        let (words, half) = (b.cast(CastOp::Zext, x.limbs[0], Element::I16), i64::from(is_signed) << (x.bits() - 1));
        if float == Element::F16 && s.frame.unit.function.float_mode().is_none() {
            // From 1024 on, halves count up as their bits do.
            let raised = b.bitcast(b.alu_by(Xor, words, float.float_bits(1024.0) as i64 | half), float);
            return Ok(b.fsub(raised, b.float(raised.shape(), 1024.0 + half as f64)));
        }
        return Ok(b.cast(CastOp::Sitofp, b.alu_by(Add, b.alu_by(Xor, words, half), -half), float));
    }
    if let [only] = x.extended(is_signed)[..] {
        return Ok(b.cast(if is_signed { CastOp::Sitofp } else { CastOp::Uitofp }, only, float));
    }
    let magnitude = if is_signed { x.unary(Abs) } else { x.clone() };
    let excess = b.alu(UsubSat, &[b.int(x.limbs[0].shape(), x.bits() - 64), magnitude.unary(Ctlz).limbs[0]]);
    let count = Integer::plain(s.b, excess).resize(x.lanes().bits, false);
    // The leading 64 bits round as the whole does, if the last of them tells whether any were dropped.
    let is_inexact = b.icmp(IntRelation::Ult, magnitude.unary(Cttz).limbs[0], excess);
    let leading = b.or(magnitude.binary(Lshr, &count).limbs[0], b.cast(CastOp::Zext, is_inexact, Element::I64));
    let (fraction, bias) = format_of(float);
    let scale = b.alu_by(Shl, b.alu_by(Add, b.alu_by(Umin, excess, bias), bias), fraction);
    let scale = b.bitcast(b.resize(CastOp::Zext, scale, float.as_integer()), float);
    let rounded = b.fmul(b.cast(CastOp::Uitofp, leading, float), scale);
    Ok(if is_signed { b.select(x.is_negative(), b.fneg(rounded), rounded) } else { rounded })
}

/// A float that is out of range gives the nearest integer if the op `saturates`, and else any.
pub fn from_float<'c>(s: &Site<'_, 'c>, is_signed: bool, saturates: bool) -> Result<'c, Value<'c>> {
    let (b, x, to) = (s.b, s.operand(0)?, s.result_of_any_width()?);
    s.require(x.shape().element.is_float(), "the argument must be a float")?;
    if to.limbs() > 1 {
        return Ok(wide_from_float(s, x, to, is_signed).value());
    }
    let carried = b.cast(if is_signed { CastOp::Fptosi } else { CastOp::Fptoui }, x, to.shape.element);
    let least = -1 << (to.bits - 1);
    let clamped = match is_signed {
        _ if !saturates || to.spare_bits() == 0 => carried,
        true => b.alu_by(Smax, b.alu_by(Smin, carried, !least), least),
        false => b.alu_by(Umin, carried, !(least << 1)),
    };
    Ok(to.wrap(b, clamped))
}

fn wide_from_float<'a, 'c>(s: &Site<'a, 'c>, x: Value<'c>, to: Lanes, is_signed: bool) -> Integer<'a, 'c> {
    let (b, float) = (s.b, x.shape().element);
    let (fraction, bias) = format_of(float);
    let widen = |value: Value<'c>| Integer::plain(s.b, value).resize(to.bits, false);
    let bits = b.resize(CastOp::Zext, b.bitcast(x, float.as_integer()), Element::I64);
    let exponent = b.alu_by(Sub, b.alu_by(And, b.alu_by(Lshr, bits, fraction), 2 * bias + 1), bias);
    let digits = b.alu_by(Or, b.alu_by(And, bits, !(-1 << fraction)), 1 << fraction);
    let left = b.alu_by(Sub, exponent, fraction);
    let whole = b.lshr(digits, b.alu_by(Smin, b.alu_by(Smax, b.neg(left), 0), 63));
    let magnitude = widen(whole).binary(Shl, &widen(b.alu_by(Smax, left, 0)));

    let zero = magnitude.constant(0);
    let is_too_large = b.icmp_to(IntRelation::Sge, exponent, (zero.bits() - i64::from(is_signed)).min(bias + 1));
    let is_negative = b.fcmp(FloatRelation::Olt, x, b.float(x.shape(), 0.0));
    let integer = if is_signed {
        let limit = zero.unless(is_negative, &zero.constant(-1)).signed_limit();
        magnitude.unless(is_negative, &magnitude.negated()).unless(is_too_large, &limit)
    } else {
        magnitude.unless(is_too_large, &zero.constant(-1)).unless(is_negative, &zero)
    };
    integer.unless(b.fcmp(FloatRelation::Uno, x, x), &zero)
}
