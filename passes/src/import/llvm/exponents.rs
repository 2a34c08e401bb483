//! The intrinsics that look at the parts of a float.

use genx_dialects::{AluOp::*, MathFunction};

use crate::import::{
    common::floats::{format_of, math},
    core::prelude::*,
};

pub const ROWS: &[Row] = &[
    // The reader of LLVM IR gives it the second name.
    ("llvm.intr.{ldexp,vector.ldexp}", One(scale)),
    ("llvm.intr.frexp", Many(digits_and_exponent)),
    ("llvm.intr.modf", Many(|s| Ok(split_integer(s.b, s.operand(0)?).into()))),
    ("llvm.intr.canonicalize", One(canonicalize)),
    ("llvm.intr.minimumnum", One(|s| extreme_number(s, MathFunction::Minimum))),
    ("llvm.intr.maximumnum", One(|s| extreme_number(s, MathFunction::Maximum))),
];

/// As at least an `f32`.
fn widened<'c>(b: &Builder<'c>, x: Value<'c>) -> Value<'c> {
    if x.shape().element == Element::F64 { x } else { b.convert(x, Element::F32) }
}

/// Multiplies in three steps. Only the last can reach the denormals, unless the result is zero, so it rounds once.
pub fn scale<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, x, exponent) = (s.b, widened(s.b, s.operand(0)?), s.extended(1, true)?);
    let (element, (fraction, bias)) = (x.shape().element, format_of(x.shape().element));
    let clamp = |n, least, most| b.alu_by(Smin, b.alu_by(Smax, n, least), most);
    let times = |x, n| {
        let field = b.resize(CastOp::Zext, b.alu_by(Add, n, bias), element.as_integer());
        b.fmul(x, b.bitcast(b.alu_by(Shl, field, fraction), element))
    };
    let exponent = match exponent.shape().element {
        Element::I64 => b.cast(CastOp::ClampSs, exponent, Element::I32),
        _ => b.resize(CastOp::Sext, exponent, Element::I32),
    };
    let step = |(x, n), _| {
        let whole =
            |relation, bound, taken, rest| b.select(b.icmp_to(relation, n, bound), b.int(n.shape(), taken), rest);
        let down = whole(IntRelation::Slt, 1 - bias, fraction + 2 - bias, b.int(n.shape(), 0));
        let taken = whole(IntRelation::Sgt, bias, bias, down);
        (times(x, taken), b.sub(n, taken))
    };
    let (x, rest) = (0..2).fold((x, b.splat(exponent, x.shape().lanes)), step);
    Ok(b.convert(times(x, clamp(rest, 1 - bias, bias)), s.result()?.element))
}

fn digits_and_exponent<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let ([digits, exponent], lanes) = (split_exponent(s.b, s.operand(0)?), s.result_parts()?[1]);
    Ok(vec![digits, lanes.wrap(s.b, s.b.resize(CastOp::Sext, exponent, lanes.shape.element))])
}

/// C's `frexp`, with the exponent as an `i32`.
pub fn split_exponent<'c>(b: &Builder<'c>, given: Value<'c>) -> [Value<'c>; 2] {
    let x = widened(b, given);
    let (element, (fraction, bias)) = (x.shape().element, format_of(x.shape().element));
    let compare = |relation, bound| b.fcmp(relation, b.fabs(x), b.float(x.shape(), bound));
    let power = |exponent: i64| (exponent as f64).exp2();
    let is_denormal = compare(FloatRelation::Olt, power(1 - bias));
    let normal = b.select(is_denormal, b.fmul(x, b.float(x.shape(), power(fraction))), x);
    let (bits, field_mask) = (b.bitcast(normal, element.as_integer()), (2 * bias + 1) << fraction);
    let field = b.resize(CastOp::Zext, b.alu_by(Lshr, b.alu_by(And, bits, field_mask), fraction), Element::I32);
    let number = |value| b.int(field.shape(), value);
    let exponent = b.sub(field, b.select(is_denormal, number(bias - 1 + fraction), number(bias - 1)));
    let digits = b.bitcast(b.alu_by(Or, b.alu_by(And, bits, !field_mask), (bias - 1) << fraction), element);
    let is_plain = b.and(compare(FloatRelation::Ogt, 0.0), compare(FloatRelation::Olt, f64::INFINITY));
    [b.convert(b.select(is_plain, digits, x), given.shape().element), b.select(is_plain, exponent, number(0))]
}

/// C's `modf`.
pub fn split_integer<'c>(b: &Builder<'c>, x: Value<'c>) -> [Value<'c>; 2] {
    let whole = b.alu(Ftrunc, &[x]);
    let rest = b.select(b.fcmp(FloatRelation::Oeq, x, whole), b.float(x.shape(), 0.0), b.fsub(x, whole));
    [math(b, MathFunction::Copysign, &[rest, x], FastMath::empty()), whole]
}

/// Denormals are kept, so only a signalling NaN changes.
fn canonicalize<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, x) = (s.b, s.operand(0)?);
    Ok(b.select(b.fcmp(FloatRelation::Oeq, x, x), x, b.float(x.shape(), f64::NAN)))
}

/// A number wins over a NaN, and -0 is less than +0.
fn extreme_number<'c>(s: &Site<'_, 'c>, function: MathFunction) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, s.operands()?);
    let either = |first, second| b.select(b.fcmp(FloatRelation::Oeq, first, first), first, second);
    Ok(math(b, function, &[either(x, y), either(y, x)], s.fastmath()))
}
