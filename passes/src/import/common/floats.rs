//! Library functions, and floating-point ops that take several `genx` ops.

use genx_dialects::MathFunction;

use super::integers::power;
use crate::import::core::prelude::*;

pub const ROWS: &[Row] = &[
    (
        "{llvm.intr,math}.{exp,exp2,log,log2,log10,sin,cos,tan,asin,acos,atan,atan2,sinh,cosh,tanh,round,copysign} \
         llvm.intr.{pow,minimum,maximum} math.{expm1,log1p,asinh,acosh,atanh,erf,erfc,cbrt,rsqrt}",
        One(|s| library(s, MathFunction::from_keyword(s.suffix()).expect("the names above are keywords"))),
    ),
    ("math.powf", One(|s| library(s, MathFunction::Pow))),
    ("llvm.frem arith.remf", One(|s| library(s, MathFunction::Rem))),
    ("arith.minimumf", One(|s| library(s, MathFunction::Minimum))),
    ("arith.maximumf", One(|s| library(s, MathFunction::Maximum))),
    ("{llvm.intr,math}.sincos", Many(|s| Ok(vec![library(s, MathFunction::Sin)?, library(s, MathFunction::Cos)?]))),
    ("llvm.{fpext,fptrunc} arith.{extf,truncf}", One(change_format)),
    ("llvm.intr.exp10", One(power_of_ten)),
    ("llvm.intr.powi math.fpowi", One(integer_power)),
    ("llvm.intr.{lround,llround}", One(|s| to_integer(s, library(s, MathFunction::Round)?))),
    ("llvm.intr.{lrint,llrint}", One(|s| to_integer(s, s.b.alu(AluOp::Roundeven, &[s.operand(0)?])))),
    ("math.clampf", One(clamp)),
    ("math.isnan", One(|s| s.operand(0).map(|x| s.b.fcmp(FloatRelation::Une, x, x)))),
    ("math.isinf", One(|s| compare_with_infinity(s, FloatRelation::Oeq))),
    ("math.isfinite", One(|s| compare_with_infinity(s, FloatRelation::Olt))),
    ("math.isnormal", One(|s| is_in_classes(s, NORMAL_CLASSES))),
    ("llvm.intr.is.fpclass", One(|s| is_in_classes(s, s.number("bit").map_or_else(|| s.constant(1), Ok)?))),
];

/// The bits of the fraction, and the bias of the exponent.
pub fn format_of(float: Element) -> (i64, i64) {
    let one = float.float_bits(1.0);
    (one.trailing_zeros().into(), (one >> one.trailing_zeros()) as i64)
}

const NORMAL_CLASSES: i64 = 1 << 3 | 1 << 8;

pub fn math<'c>(b: &Builder<'c>, function: MathFunction, inputs: &[Value<'c>], fastmath: FastMath) -> Value<'c> {
    b.value(genx::Math { function, inputs: inputs.to_vec(), fastmath }, inputs[0].shape())
}

fn library<'c>(s: &Site<'_, 'c>, function: MathFunction) -> Result<'c, Value<'c>> {
    Ok(math(s.b, function, &s.values_of(&s.op.operands()), s.fastmath()))
}

/// Rounds to nearest even, and steps to the neighbour where the op's mode asks for that one.
fn change_format<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    use FloatRelation::{Oeq, Ogt, Olt};
    const DOWNWARD: i64 = 1;
    const UPWARD: i64 = 2;
    const TOWARD_ZERO: i64 = 3;
    let (b, x, to) = (s.b, s.operand(0)?, s.result()?.element);
    let nearest = b.cast(CastOp::Fconvert, x, to);
    let Some(mode) = s.number("roundingmode").filter(|&mode| mode != 0) else { return Ok(nearest) };
    let magnitude = |rounded| b.fabs(b.cast(CastOp::Fconvert, rounded, x.shape().element));
    let [larger, smaller] =
        [1, -1].map(|step| b.bitcast(b.alu_by(AluOp::Add, b.bitcast(nearest, to.as_integer()), step), to));
    let (exact, rounded) = (b.fabs(x), magnitude(nearest));
    let outward = b.select(b.fcmp(Olt, rounded, exact), larger, nearest);
    let inward = b.select(b.fcmp(Ogt, rounded, exact), smaller, nearest);
    let is_negative = b.fcmp(Olt, x, b.float(x.shape(), 0.0));
    Ok(match mode {
        DOWNWARD => b.select(is_negative, outward, inward),
        UPWARD => b.select(is_negative, inward, outward),
        TOWARD_ZERO => inward,
        // To nearest, with ties away from zero.
        _ => b.select(b.fcmp(Oeq, b.fsub(exact, rounded), b.fsub(magnitude(outward), exact)), outward, nearest),
    })
}

pub fn power_of_ten<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    Ok(math(s.b, MathFunction::Pow, &[s.b.float(s.result()?, 10.0), s.operand(0)?], s.fastmath()))
}

fn integer_power<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, base, fastmath) = (s.b, s.operand(0)?, s.fastmath());
    let one = b.float(base.shape(), 1.0);
    let (power, is_inverse) = power(s, base, one, |x, y| b.alu_with(AluOp::Fmul, &[x, y], fastmath))?;
    Ok(b.select(is_inverse, b.alu_with(AluOp::Fdiv, &[one, power], fastmath), power))
}

fn to_integer<'c>(s: &Site<'_, 'c>, rounded: Value<'c>) -> Result<'c, Value<'c>> {
    Ok(s.b.cast(CastOp::Fptosi, rounded, s.result()?.element))
}

fn clamp<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let [value, least, most] = s.operands()?;
    let capped = math(s.b, MathFunction::Minimum, &[value, most], s.fastmath());
    Ok(math(s.b, MathFunction::Maximum, &[capped, least], s.fastmath()))
}

fn compare_with_infinity<'c>(s: &Site<'_, 'c>, relation: FloatRelation) -> Result<'c, Value<'c>> {
    let x = s.operand(0)?;
    Ok(s.b.fcmp(relation, s.b.fabs(x), s.b.float(x.shape(), f64::INFINITY)))
}

/// `classes` has the bits of `llvm.is.fpclass`. Each class is a range of bit patterns.
fn is_in_classes<'c>(s: &Site<'_, 'c>, classes: i64) -> Result<'c, Value<'c>> {
    let (b, x) = (s.b, s.operand(0)?);
    let element = x.shape().element;
    let (sign, infinity) = (element.sign_bit(), element.float_bits(f64::INFINITY));
    let least_normal = 1 << infinity.trailing_zeros();
    let least_quiet = infinity + least_normal / 2;
    let bits = b.bitcast(x, element.as_integer());
    let magnitude = b.alu_by(AluOp::And, bits, !sign as i64);

    let nans = [(magnitude, infinity + 1, least_quiet - 1), (magnitude, least_quiet, sign - 1)];
    let positive = [(0, 0), (1, least_normal - 1), (least_normal, infinity - 1), (infinity, infinity)];
    let negative = positive.into_iter().rev().map(|(first, last)| (sign | first, sign | last));
    let ranges = nans.into_iter().chain(negative.chain(positive).map(|(first, last)| (bits, first, last)));
    let tests = ranges.enumerate().filter(|(class, _)| classes >> class & 1 == 1).map(|(_, (value, first, last))| {
        b.icmp_to(IntRelation::Ule, b.alu_by(AluOp::Sub, value, first as i64), (last - first) as i64)
    });
    Ok(tests.reduce(|either, or| b.or(either, or)).unwrap_or_else(|| b.int(x.shape().mask(), 0)))
}
