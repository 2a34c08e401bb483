//! Tests of floats, and choices by the results.

use super::spread;
use crate::import::{
    common::floats::{NORMAL_CLASSES, is_in_classes},
    core::prelude::*,
};

pub const ROWS: &[Row] = &[
    ("__spirv_Ordered", One(|s| compare(s, FloatRelation::Ord))),
    ("__spirv_Unordered", One(|s| compare(s, FloatRelation::Uno))),
    ("__spirv_FOrdEqual", One(|s| compare(s, FloatRelation::Oeq))),
    ("__spirv_{FOrdNotEqual,LessOrGreater}", One(|s| compare(s, FloatRelation::One))),
    ("__spirv_FUnordNotEqual", One(|s| compare(s, FloatRelation::Une))),
    ("__spirv_FOrdLessThan", One(|s| compare(s, FloatRelation::Olt))),
    ("__spirv_FOrdLessThanEqual", One(|s| compare(s, FloatRelation::Ole))),
    ("__spirv_FOrdGreaterThan", One(|s| compare(s, FloatRelation::Ogt))),
    ("__spirv_FOrdGreaterThanEqual", One(|s| compare(s, FloatRelation::Oge))),
    ("__spirv_IsNan", One(|s| float(s).and_then(|x| truth(s, s.b.fcmp(FloatRelation::Une, x, x))))),
    ("__spirv_IsInf", One(|s| against_infinity(s, FloatRelation::Oeq))),
    ("__spirv_IsFinite", One(|s| against_infinity(s, FloatRelation::Olt))),
    ("__spirv_IsNormal", One(|s| float(s).and_then(|_| truth(s, is_in_classes(s, NORMAL_CLASSES)?)))),
    ("__spirv_SignBitSet", One(|s| truth(s, top_bits(s.b, float(s)?)))),
    ("__spirv_Any", One(|s| truth(s, s.b.vote(VoteOp::Any, top_bits(s.b, s.operand(0)?))))),
    ("__spirv_All", One(|s| truth(s, s.b.vote(VoteOp::All, top_bits(s.b, s.operand(0)?))))),
    ("__spirv_ocl_select", One(select)),
    ("__spirv_ocl_bitselect", One(select_bits)),
];

fn float<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    s.operand(0).and_then(|x| s.require(x.shape().element.is_float(), "the argument must be a float").map(|()| x))
}

/// As in OpenCL, a lane of a vector is all ones.
fn truth<'c>(s: &Site<'_, 'c>, mask: Value<'c>) -> Result<'c, Value<'c>> {
    let result = s.result()?;
    s.require(result.element.is_integer(), "the result must be an integer")?;
    Ok(s.b.resize(if result.lanes == 1 { CastOp::Zext } else { CastOp::Sext }, mask, result.element))
}

fn compare<'c>(s: &Site<'_, 'c>, relation: FloatRelation) -> Result<'c, Value<'c>> {
    let [x, y] = float(s).and_then(|_| s.operands())?;
    truth(s, s.b.fcmp(relation, x, y))
}

fn against_infinity<'c>(s: &Site<'_, 'c>, relation: FloatRelation) -> Result<'c, Value<'c>> {
    let x = float(s)?;
    truth(s, s.b.fcmp(relation, s.b.fabs(x), s.b.float(x.shape(), f64::INFINITY)))
}

fn top_bits<'c>(b: &Builder<'c>, x: Value<'c>) -> Value<'c> {
    if x.shape().is_mask() { x } else { b.icmp_to(IntRelation::Slt, b.bitcast(x, x.shape().element.as_integer()), 0) }
}

/// A scalar chooses if it is not 0, and a lane of a vector by its top bit.
fn select<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let ([on_false, on_true], choice) = (spread(s)?, s.operand(2)?);
    let Shape { element, lanes } = choice.shape();
    s.require(element.is_integer() && lanes == on_true.shape().lanes, "the choice must be an integer for each lane")?;
    let condition = if lanes == 1 { s.b.icmp_to(IntRelation::Ne, choice, 0) } else { top_bits(s.b, choice) };
    Ok(s.b.select(condition, on_true, on_false))
}

fn select_bits<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, element) = (s.b, s.result()?.element);
    let [on_false, on_true, choice] = spread(s)?.map(|value| b.bitcast(value, element.as_integer()));
    Ok(b.bitcast(b.or(b.and(on_true, choice), b.and(on_false, b.not(choice))), element))
}
