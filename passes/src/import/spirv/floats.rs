//! Functions of floats, lane by lane.

use std::f64::consts::{FRAC_1_PI, LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

use genx_dialects::{AluOp::*, MathFunction};

use super::{floats, last_word};
use crate::import::{
    common::{
        arithmetic::alu,
        floats::{math, power_of_ten},
    },
    core::prelude::*,
    llvm::{pointee, scale, split_exponent, split_integer},
    vc::native_power,
};

pub const ROWS: &[Row] = &[
    (
        "__spirv_ocl_{exp,exp2,expm1,log,log2,log10,log1p,sin,cos,tan,asin,acos,atan,sinh,cosh,tanh,asinh,acosh,atanh} \
         __spirv_ocl_{erf,erfc,cbrt,rsqrt,round,pow,atan2,copysign} __spirv_ocl_{native,half}_{tan,rsqrt}",
        One(|s| library(s, last_word(s))),
    ),
    (
        "__spirv_ocl_{asin,acos,atan,atan2}pi",
        One(|s| Ok(times(s, library(s, last_word(s).trim_end_matches("pi"))?, FRAC_1_PI))),
    ),
    ("__spirv_ocl_sinpi", One(|s| floats(s).map(|[x]| of_half_turns(s, x, false)))),
    ("__spirv_ocl_cospi", One(|s| floats(s).map(|[x]| of_half_turns(s, x, true)))),
    (
        "__spirv_ocl_tanpi",
        One(|s| floats(s).map(|[x]| s.b.alu(Fdiv, &[false, true].map(|it| of_half_turns(s, x, it))))),
    ),
    ("__spirv_ocl_fmod", One(|s| library(s, "rem"))),
    ("__spirv_ocl_remainder __spirv_FRem", One(nearest_remainder)),
    ("__spirv_FMod", One(modulo)),
    ("__spirv_ocl_powr", One(real_power)),
    ("__spirv_ocl_pown", One(integer_power)),
    ("__spirv_ocl_exp10", One(power_of_ten)),
    ("__spirv_ocl_{native,half}_powr", One(native_power)),
    (
        "__spirv_ocl_{fma,sqrt,fabs,floor,ceil}",
        One(|s| alu(s, AluOp::from_keyword(last_word(s)).expect("the names above are ops"))),
    ),
    ("__spirv_ocl_fmin{,_common}", One(|s| Ok(s.b.alu_with(Fmin, &floats::<2>(s)?, s.fastmath())))),
    ("__spirv_ocl_fmax{,_common}", One(|s| Ok(s.b.alu_with(Fmax, &floats::<2>(s)?, s.fastmath())))),
    (
        "__spirv_ocl_fclamp",
        One(|s| floats(s).map(|[x, least, most]| s.b.alu(Fmin, &[s.b.alu(Fmax, &[x, least]), most]))),
    ),
    ("__spirv_ocl_maxmag", One(|s| by_magnitude(s, FloatRelation::Ogt, Fmax))),
    ("__spirv_ocl_minmag", One(|s| by_magnitude(s, FloatRelation::Olt, Fmin))),
    ("__spirv_ocl_mad", One(|s| alu(s, Fma))),
    ("__spirv_ocl_trunc", One(|s| alu(s, Ftrunc))),
    ("__spirv_ocl_{rint,roundne}", One(|s| alu(s, Roundeven))),
    ("__spirv_ocl_degrees", One(|s| floats(s).map(|[x]| times(s, x, 180.0 / PI)))),
    ("__spirv_ocl_radians", One(|s| floats(s).map(|[x]| times(s, x, PI / 180.0)))),
    ("__spirv_ocl_mix", One(|s| floats(s).map(|[x, y, share]| s.b.fma(s.b.fsub(y, x), share, x)))),
    (
        "__spirv_ocl_step",
        One(|s| floats(s).map(|[edge, x]| choose(s, s.b.fcmp(FloatRelation::Olt, x, edge), 0.0, number(s, x, 1.0)))),
    ),
    (
        "__spirv_ocl_fdim",
        One(|s| floats(s).map(|[x, y]| choose(s, s.b.fcmp(FloatRelation::Ole, x, y), 0.0, s.b.fsub(x, y)))),
    ),
    ("__spirv_ocl_smoothstep", One(smooth_step)),
    ("__spirv_ocl_sign", One(sign)),
    ("__spirv_ocl_nextafter", One(next_toward)),
    ("__spirv_ocl_nan", One(|s| s.result().map(|result| s.b.float(result, f64::NAN)))),
    ("__spirv_ocl_ldexp", One(|s| floats::<1>(s).and_then(|_| scale(s)))),
    ("__spirv_ocl_frexp", One(|s| floats(s).and_then(|[x]| store_second(s, split_exponent(s.b, x))))),
    ("__spirv_ocl_modf", One(|s| floats(s).and_then(|[x]| store_second(s, split_integer(s.b, x))))),
    (
        "__spirv_ocl_sincos",
        One(|s| {
            floats(s).and_then(|[x]| {
                store_second(s, [MathFunction::Sin, MathFunction::Cos].map(|it| math(s.b, it, &[x], s.fastmath())))
            })
        }),
    ),
    ("__spirv_ocl_fract", One(fraction)),
    ("__spirv_ocl_{native,half}_sin", One(|s| alu(s, NativeSin))),
    ("__spirv_ocl_{native,half}_cos", One(|s| alu(s, NativeCos))),
    ("__spirv_ocl_{native,half}_sqrt", One(|s| alu(s, NativeSqrt))),
    ("__spirv_ocl_{native,half}_recip", One(|s| alu(s, NativeInv))),
    ("__spirv_ocl_{native,half}_divide", One(|s| floats(s).map(|[x, y]| s.b.fmul(x, s.b.alu(NativeInv, &[y]))))),
    ("__spirv_ocl_{native,half}_exp2", One(|s| alu(s, NativeExp2))),
    ("__spirv_ocl_{native,half}_exp", One(|s| floats(s).map(|[x]| s.b.alu(NativeExp2, &[times(s, x, LOG2_E)])))),
    ("__spirv_ocl_{native,half}_exp10", One(|s| floats(s).map(|[x]| s.b.alu(NativeExp2, &[times(s, x, LOG2_10)])))),
    ("__spirv_ocl_{native,half}_log2", One(|s| alu(s, NativeLog2))),
    ("__spirv_ocl_{native,half}_log", One(|s| floats(s).map(|[x]| times(s, s.b.alu(NativeLog2, &[x]), LN_2)))),
    ("__spirv_ocl_{native,half}_log10", One(|s| floats(s).map(|[x]| times(s, s.b.alu(NativeLog2, &[x]), LOG10_2)))),
];

fn number<'c>(s: &Site<'_, 'c>, like: Value<'c>, value: f64) -> Value<'c> {
    s.b.float(like.shape(), value)
}

fn times<'c>(s: &Site<'_, 'c>, x: Value<'c>, factor: f64) -> Value<'c> {
    s.b.fmul(x, number(s, x, factor))
}

fn choose<'c>(s: &Site<'_, 'c>, condition: Value<'c>, value: f64, otherwise: Value<'c>) -> Value<'c> {
    s.b.select(condition, number(s, otherwise, value), otherwise)
}

fn with_sign_of<'c>(s: &Site<'_, 'c>, magnitude: Value<'c>, sign: Value<'c>) -> Value<'c> {
    math(s.b, MathFunction::Copysign, &[magnitude, sign], FastMath::empty())
}

fn library<'c>(s: &Site<'_, 'c>, function: &str) -> Result<'c, Value<'c>> {
    let inputs = (0..s.op.operand_count().max(1)).map(|index| s.operand(index)).collect::<Result<Vec<_>>>()?;
    let mut fastmath = s.fastmath();
    if s.name.contains("native_") || s.name.contains("half_") {
        fastmath |= FastMath::AFN;
    }
    Ok(math(s.b, MathFunction::from_keyword(function).expect("the rows name keywords"), &inputs, fastmath))
}

/// The sine or the cosine of `x` times pi. Both become a sine of at most a quarter turn, with no rounding on the way.
fn of_half_turns<'c>(s: &Site<'_, 'c>, x: Value<'c>, is_cosine: bool) -> Value<'c> {
    let b = s.b;
    let turned = b.fsub(x, times(s, b.alu(Roundeven, &[times(s, x, 0.5)]), 2.0));
    let (size, sine) = (b.fabs(turned), |angle| math(b, MathFunction::Sin, &[times(s, angle, PI)], s.fastmath()));
    if is_cosine {
        return sine(b.fsub(number(s, x, 0.5), size));
    }
    let magnitude = sine(b.alu(Fmin, &[size, b.fsub(number(s, x, 1.0), size)]));
    with_sign_of(s, magnitude, b.select(b.fcmp(FloatRelation::Oeq, magnitude, number(s, x, 0.0)), x, turned))
}

/// IEEE's remainder, whose quotient is rounded to nearest even. What is left of two divisors says which way.
fn nearest_remainder<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, floats(s)?);
    let divisor = b.fabs(y);
    let rest = math(b, MathFunction::Rem, &[b.fabs(x), b.fadd(divisor, divisor)], FastMath::empty());
    let less = |rest, relation| b.select(b.fcmp(relation, b.fadd(rest, rest), divisor), b.fsub(rest, divisor), rest);
    let rest = b.select(
        b.fcmp(FloatRelation::Ogt, b.fadd(rest, rest), divisor),
        less(b.fsub(rest, divisor), FloatRelation::Oge),
        rest,
    );
    Ok(b.fmul(rest, with_sign_of(s, number(s, x, 1.0), x)))
}

/// The remainder with the sign of the divisor.
fn modulo<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, floats(s)?);
    let rest = math(b, MathFunction::Rem, &[x, y], s.fastmath());
    let has_other_sign = b.fcmp(FloatRelation::One, rest, with_sign_of(s, rest, y));
    Ok(b.select(has_other_sign, b.fadd(rest, y), with_sign_of(s, rest, y)))
}

/// `exp(y * log(x))`, which unlike `pow` is a NaN wherever that product is.
fn real_power<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    use FloatRelation::*;
    let (b, [x, y]) = (s.b, floats(s)?);
    let is = |relation, value, bound| b.fcmp(relation, value, number(s, x, bound));
    let zero_times_infinity = b.and(is(Oeq, y, 0.0), b.or(is(Oeq, x, 0.0), is(Oeq, x, f64::INFINITY)));
    let infinity_times_zero = b.and(is(Ueq, b.fabs(y), f64::INFINITY), is(Oeq, x, 1.0));
    let is_nan = b.or(is(Ult, x, 0.0), b.or(zero_times_infinity, infinity_times_zero));
    Ok(choose(s, is_nan, f64::NAN, math(b, MathFunction::Pow, &[b.fabs(x), y], s.fastmath())))
}

/// A float may not hold the exponent, so its lowest bit decides the sign by itself.
fn integer_power<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x], n) = (s.b, floats(s)?, s.operand(1)?);
    s.require(n.shape() == x.shape().with_element(Element::I32), "the exponent must be an i32 for each lane")?;
    let wide = if x.shape().element == Element::F64 { x } else { b.convert(x, Element::F32) };
    let exponent = b.cast(CastOp::Sitofp, n, wide.shape().element);
    let magnitude = b.convert(math(b, MathFunction::Pow, &[b.fabs(wide), exponent], s.fastmath()), x.shape().element);
    Ok(b.select(b.icmp_to(IntRelation::Eq, b.alu_by(And, n, 1), 0), magnitude, with_sign_of(s, magnitude, x)))
}

fn by_magnitude<'c>(s: &Site<'_, 'c>, wins: FloatRelation, tie: AluOp) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, floats(s)?);
    let prefer = |first, second, otherwise| b.select(b.fcmp(wins, b.fabs(first), b.fabs(second)), first, otherwise);
    Ok(prefer(x, y, prefer(y, x, b.alu(tie, &[x, y]))))
}

fn smooth_step<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [start, end, x]) = (s.b, floats(s)?);
    let share = b.alu(Fsat, &[b.alu_with(Fdiv, &[b.fsub(x, start), b.fsub(end, start)], s.fastmath())]);
    Ok(b.fmul(b.fmul(share, share), b.fma(share, number(s, x, -2.0), number(s, x, 3.0))))
}

fn sign<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x]) = (s.b, floats(s)?);
    let signed = b.select(b.fcmp(FloatRelation::Oeq, x, number(s, x, 0.0)), x, with_sign_of(s, number(s, x, 1.0), x));
    Ok(choose(s, b.fcmp(FloatRelation::Uno, x, x), 0.0, signed))
}

fn next_toward<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    use FloatRelation::*;
    let (b, [x, y]) = (s.b, floats(s)?);
    let (element, zero) = (x.shape().element, number(s, x, 0.0));
    let moved = |from, step| b.bitcast(b.alu_by(Add, b.bitcast(from, element.as_integer()), step), element);
    let is_inward = b.xor(b.fcmp(Olt, x, y), b.fcmp(Ogt, x, zero));
    let next = b.select(
        b.fcmp(Oeq, x, zero),
        with_sign_of(s, moved(zero, 1), y),
        b.select(is_inward, moved(x, -1), moved(x, 1)),
    );
    Ok(choose(s, b.fcmp(Uno, x, y), f64::NAN, b.select(b.fcmp(Oeq, x, y), y, next)))
}

/// It stays below 1, and is 0 for an infinity.
fn fraction<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x]) = (s.b, floats(s)?);
    let (whole, element) = (b.alu(Floor, &[x]), x.shape().element);
    let (rest, below_one) = (b.fsub(x, whole), b.int(x.shape(), element.float_bits(1.0) as i64 - 1));
    let rest = b.select(b.fcmp(FloatRelation::Ogt, rest, below_one), below_one, rest);
    // Only zeros and infinities keep their signs.
    let is_own_double = b.fcmp(FloatRelation::Oeq, x, b.fadd(x, x));
    store_second(s, [b.select(is_own_double, with_sign_of(s, number(s, x, 0.0), x), rest), whole])
}

/// The first is the result, and the second goes where the last argument points.
fn store_second<'c>(s: &Site<'_, 'c>, [result, value]: [Value<'c>; 2]) -> Result<'c, Value<'c>> {
    let place = pointee(s, 1)?;
    s.require(place.address.shape().lanes == 1, "the last argument must be one pointer")?;
    let access = Access { space: place.space, align: value.shape().element.bytes(), is_volatile: false };
    s.b.op(genx::Store { access, address: place.address, value, mask: None });
    Ok(result)
}
