//! The product and the quotient of C's complex numbers, with the infinities that Annex G of the standard asks for.

use genx_dialects::MathFunction;

use crate::import::{
    common::{atomics::Pointee, floats::math, lanes::pick},
    core::prelude::*,
    llvm::pointee,
};

pub const ROWS: &[Row] = &[("__mul{s,d}c3", Many(|s| call(s, product))), ("__div{s,d}c3", Many(|s| call(s, quotient)))];

/// Each number is a vector of its two parts.
type Operation = for<'c> fn(&Builder<'c>, Value<'c>, Value<'c>) -> Value<'c>;

/// By its target, clang returns a struct, a vector, or through a first argument.
fn call<'c>(s: &Site<'_, 'c>, operation: Operation) -> Result<'c, Vec<Value<'c>>> {
    let (b, first) = (s.b, usize::from(s.op.operand_count() > 4));
    let parts = (first..first + 4).map(|index| s.operand(index)).collect::<Result<Vec<_>>>()?;
    let part = parts[0].shape();
    let is_fit = part.lanes == 1 && part.element.is_float() && parts.iter().all(|other| other.shape() == part);
    s.require(is_fit, "its declaration is not that of C's runtime")?;
    let value = operation(b, b.concat(&parts[..2]), b.concat(&parts[2..]));
    if first == 1 {
        let Pointee { space, address } = pointee(s, 0)?;
        b.op(genx::Store {
            access: Access { space, align: part.bytes(), is_volatile: false },
            address,
            value,
            mask: None,
        });
        return Ok(vec![]);
    }
    Ok(if s.result_parts()?.len() == 2 { vec![b.slice(value, 0, 1), b.slice(value, 1, 1)] } else { vec![value] })
}

fn plain_product<'c>(b: &Builder<'c>, x: Value<'c>, y: Value<'c>) -> Value<'c> {
    let turned = pick(b, &[y, b.fneg(y)], &[3, 0]);
    b.fadd(b.fmul(pick(b, &[x], &[0, 0]), y), b.fmul(pick(b, &[x], &[1, 1]), turned))
}

fn conjugate<'c>(b: &Builder<'c>, x: Value<'c>) -> Value<'c> {
    pick(b, &[x, b.fneg(x)], &[0, 3])
}

fn magnitude_is<'c>(b: &Builder<'c>, x: Value<'c>, relation: FloatRelation, bound: f64) -> Value<'c> {
    b.fcmp(relation, b.fabs(x), b.float(x.shape(), bound))
}

fn is_infinite<'c>(b: &Builder<'c>, x: Value<'c>) -> Value<'c> {
    b.vote(VoteOp::Any, magnitude_is(b, x, FloatRelation::Oeq, f64::INFINITY))
}

fn with_signs<'c>(b: &Builder<'c>, magnitudes: Value<'c>, signs: Value<'c>) -> Value<'c> {
    math(b, MathFunction::Copysign, &[magnitudes, signs], FastMath::empty())
}

/// Where an infinite number points: 1 for a part that is infinite and 0 for another, with their signs.
fn direction<'c>(b: &Builder<'c>, x: Value<'c>) -> Value<'c> {
    let is_infinite = magnitude_is(b, x, FloatRelation::Oeq, f64::INFINITY);
    with_signs(b, b.select(is_infinite, b.float(x.shape(), 1.0), b.float(x.shape(), 0.0)), x)
}

fn times<'c>(b: &Builder<'c>, x: Value<'c>, factor: f64) -> Value<'c> {
    b.fmul(x, b.float(x.shape(), factor))
}

/// `plain`, unless both its parts are NaN and one of the other results applies.
fn recovered<'c>(b: &Builder<'c>, plain: Value<'c>, others: &[(Value<'c>, Value<'c>)]) -> Value<'c> {
    let is_lost = b.vote(VoteOp::All, b.fcmp(FloatRelation::Uno, plain, plain));
    others.iter().fold(plain, |result, &(applies, other)| b.select(b.and(is_lost, applies), other, result))
}

fn product<'c>(b: &Builder<'c>, x: Value<'c>, y: Value<'c>) -> Value<'c> {
    let [boxed_x, boxed_y] = [x, y].map(|z| {
        let without_nans = b.select(b.fcmp(FloatRelation::Uno, z, z), with_signs(b, b.float(z.shape(), 0.0), z), z);
        b.select(is_infinite(b, z), direction(b, z), without_nans)
    });
    let terms = b.fmul(pick(b, &[x], &[0, 0, 1, 1]), pick(b, &[y], &[0, 1, 0, 1]));
    let is_unbounded = is_infinite(b, b.concat(&[x, y, terms]));
    recovered(b, plain_product(b, x, y), &[(is_unbounded, times(b, plain_product(b, boxed_x, boxed_y), f64::INFINITY))])
}

fn quotient<'c>(b: &Builder<'c>, x: Value<'c>, y: Value<'c>) -> Value<'c> {
    let element = x.shape().element;
    let across = |kind, z| b.alu(kind, &[z, pick(b, &[z], &[1, 0])]);
    // The divisor is scaled by a normal power of two, so that its square neither overflows nor vanishes.
    let infinity = element.float_bits(f64::INFINITY) as i64;
    let unit = 1 << infinity.trailing_zeros();
    let exponent = b.alu_by(AluOp::And, b.bitcast(across(AluOp::Fmax, b.fabs(y)), element.as_integer()), infinity);
    let inverse = b.sub(b.int(exponent.shape(), infinity - unit), b.alu_by(AluOp::Umin, exponent, infinity - 2 * unit));
    let scale = b.bitcast(inverse, element);
    let scaled = b.fmul(y, scale);
    let squares = across(AluOp::Fadd, b.fmul(scaled, scaled));
    let plain = b.fmul(b.alu(AluOp::Fdiv, &[plain_product(b, x, conjugate(b, scaled)), squares]), scale);

    let all = |z, relation, bound| b.vote(VoteOp::All, magnitude_is(b, z, relation, bound));
    let is_finite = |z| all(z, FloatRelation::Olt, f64::INFINITY);
    let vanishing = times(b, plain_product(b, x, conjugate(b, direction(b, y))), 0.0);
    let unbounded = times(b, plain_product(b, direction(b, x), conjugate(b, y)), f64::INFINITY);
    let by_zero = b.fmul(x, with_signs(b, b.float(x.shape(), f64::INFINITY), pick(b, &[y], &[0, 0])));
    let others = [
        (b.and(is_finite(x), is_infinite(b, y)), vanishing),
        (b.and(is_infinite(b, x), is_finite(y)), unbounded),
        (all(y, FloatRelation::Oeq, 0.0), by_zero),
    ];
    recovered(b, plain, &others)
}
