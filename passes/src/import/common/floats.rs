//! Library functions, and floating-point ops that take several `genx` ops.

use genx_dialects::{MathFunction, Rounding};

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
    ("llvm.{fpext,fptrunc}", One(truncate_or_extend)),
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

pub const NORMAL_CLASSES: i64 = 1 << 3 | 1 << 8;

pub fn math<'c>(b: &Builder<'c>, function: MathFunction, inputs: &[Value<'c>], fastmath: FastMath) -> Value<'c> {
    b.value(genx::Math { function, inputs: inputs.to_vec(), fastmath }, inputs[0].shape())
}

fn library<'c>(s: &Site<'_, 'c>, function: MathFunction) -> Result<'c, Value<'c>> {
    Ok(math(s.b, function, &s.values_of(&s.op.operands()), s.fastmath()))
}

/// The numbers are those of `arith`'s rounding modes.
pub fn truncate_or_extend<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    const ROUNDINGS: [Rounding; 4] = [Rounding::Nearest, Rounding::Down, Rounding::Up, Rounding::Zero];
    let (b, x, to) = (s.b, s.operand(0)?, s.result()?.element);
    if let Some(&rounding) = ROUNDINGS.get(s.number("roundingmode").unwrap_or(0) as usize) {
        return Ok(change_format(b, x, to, rounding));
    }
    // To nearest, with ties away from zero.
    let (nearest, exact) = (b.cast(CastOp::Fconvert, x, to), b.fabs(x));
    let error = |rounded| b.fsub(b.fabs(b.cast(CastOp::Fconvert, rounded, x.shape().element)), exact);
    let outward = neighbour(b, nearest, 1);
    Ok(b.select(b.fcmp(FloatRelation::Oeq, b.fneg(error(nearest)), error(outward)), outward, nearest))
}

pub fn change_format<'c>(b: &Builder<'c>, x: Value<'c>, to: Element, rounding: Rounding) -> Value<'c> {
    let nearest = b.convert(x, to);
    if rounding == Rounding::Nearest {
        return nearest;
    }
    let is = |relation| b.fcmp(relation, b.fabs(b.convert(nearest, x.shape().element)), b.fabs(x));
    step_to(b, rounding, nearest, is(FloatRelation::Olt), is(FloatRelation::Ogt))
}

/// The float that is so many steps further from zero.
fn neighbour<'c>(b: &Builder<'c>, x: Value<'c>, steps: i64) -> Value<'c> {
    let element = x.shape().element;
    b.bitcast(b.alu_by(AluOp::Add, b.bitcast(x, element.as_integer()), steps), element)
}

/// From the nearest float to the one that a directed `rounding` gives. The masks say where it is smaller in magnitude than
/// the exact number, and where it is larger.
pub fn step_to<'c>(
    b: &Builder<'c>,
    rounding: Rounding,
    nearest: Value<'c>,
    is_short: Value<'c>,
    is_long: Value<'c>,
) -> Value<'c> {
    let [outward, inward] =
        [(is_short, 1), (is_long, -1)].map(|(mask, steps)| b.select(mask, neighbour(b, nearest, steps), nearest));
    let is_negative = b.icmp_to(IntRelation::Slt, b.bitcast(nearest, nearest.shape().element.as_integer()), 0);
    match rounding {
        Rounding::Down => b.select(is_negative, outward, inward),
        Rounding::Up => b.select(is_negative, inward, outward),
        _ => inward,
    }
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
pub fn is_in_classes<'c>(s: &Site<'_, 'c>, classes: i64) -> Result<'c, Value<'c>> {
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
