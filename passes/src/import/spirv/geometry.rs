//! Products and lengths of short vectors.

use genx_dialects::{AluOp::*, MathFunction};

use super::floats;
use crate::import::{
    common::{floats::math, lanes::pick},
    core::prelude::*,
};

pub const ROWS: &[Row] = &[
    ("__spirv_Dot", One(|s| vectors(s).map(|[x, y]| dot(s.b, &lanes(s.b, x), &lanes(s.b, y))))),
    ("__spirv_ocl_{,fast_}length", One(|s| vectors(s).map(|[x]| length(s, &lanes(s.b, x))))),
    ("__spirv_ocl_{,fast_}distance", One(|s| vectors(s).map(|[x, y]| length(s, &lanes(s.b, s.b.fsub(x, y)))))),
    ("__spirv_ocl_hypot", One(|s| floats::<2>(s).map(|sides| length(s, &sides)))),
    ("__spirv_ocl_{,fast_}normalize", One(normalize)),
    ("__spirv_ocl_cross", One(cross)),
];

fn vectors<'c, const N: usize>(s: &Site<'_, 'c>) -> Result<'c, [Value<'c>; N]> {
    let (values, Shape { element, lanes }) = (s.operands()?, s.operand(0)?.shape());
    s.require(element.is_float() && lanes <= 16, "the arguments must be up to 16 floats").map(|()| values)
}

fn lanes<'c>(b: &Builder<'c>, vector: Value<'c>) -> Vec<Value<'c>> {
    (0..vector.shape().lanes).map(|lane| b.slice(vector, lane, 1)).collect()
}

fn dot<'c>(b: &Builder<'c>, xs: &[Value<'c>], ys: &[Value<'c>]) -> Value<'c> {
    xs.iter().zip(ys).skip(1).fold(b.fmul(xs[0], ys[0]), |sum, (&x, &y)| b.fma(x, y, sum))
}

/// The sides are measured in the longest, so that their squares neither overflow nor vanish.
fn length<'c>(s: &Site<'_, 'c>, sides: &[Value<'c>]) -> Value<'c> {
    let (b, shape) = (s.b, sides[0].shape());
    let longest = sides.iter().fold(b.float(shape, 0.0), |longest, &side| b.alu(Fmax, &[longest, b.fabs(side)]));
    let is = |number| b.fcmp(FloatRelation::Oeq, longest, b.float(shape, number));
    let unit = b.select(is(0.0), b.float(shape, 1.0), longest);
    let shares = Vec::from_iter(sides.iter().map(|&side| b.alu_with(Fdiv, &[side, unit], s.fastmath())));
    b.select(is(f64::INFINITY), longest, b.fmul(unit, b.alu_with(Sqrt, &[dot(b, &shares, &shares)], s.fastmath())))
}

fn normalize<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x]) = (s.b, vectors(s)?);
    let shape = x.shape();
    // Beside an infinite lane, every finite one is 0.
    let is_infinite = b.fcmp(FloatRelation::Oeq, b.fabs(x), b.float(shape, f64::INFINITY));
    let direction = b.select(
        is_infinite,
        math(b, MathFunction::Copysign, &[b.float(shape, 1.0), x], s.fastmath()),
        b.fmul(x, b.float(shape, 0.0)),
    );
    let x = b.select(b.vote(VoteOp::Any, is_infinite), direction, x);
    let size = b.splat(length(s, &lanes(b, x)), shape.lanes);
    Ok(b.select(b.fcmp(FloatRelation::Oeq, size, b.float(shape, 0.0)), x, b.alu_with(Fdiv, &[x, size], s.fastmath())))
}

fn cross<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, vectors(s)?);
    s.require(matches!(x.shape().lanes, 3 | 4), "the arguments must have 3 or 4 lanes")?;
    let product = |first, second| b.fmul(pick(b, &[first], &[1, 2, 0]), pick(b, &[second], &[2, 0, 1]));
    Ok(b.insert(b.float(x.shape(), 0.0), b.fsub(product(x, y), product(y, x)), 0))
}
