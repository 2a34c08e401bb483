//! Functions of integers.

use genx_dialects::AluOp::*;

use super::integers;
use crate::import::{
    common::{
        arithmetic::{alu, extension},
        integers::overflowing_sum,
    },
    core::prelude::*,
};

pub const ROWS: &[Row] = &[
    ("__spirv_ocl_popcount", One(|s| alu(s, Ctpop))),
    ("__spirv_BitCount", One(|s| Ok(s.b.resize(CastOp::Zext, alu(s, Ctpop)?, s.result()?.element)))),
    ("__spirv_BitReverse", One(|s| alu(s, Bitreverse))),
    ("__spirv_ocl_clz", One(|s| alu(s, Ctlz))),
    ("__spirv_ocl_ctz", One(|s| alu(s, Cttz))),
    ("__spirv_ocl_rotate", One(|s| alu(s, Rotl))),
    ("__spirv_ocl_s_abs", One(|s| alu(s, Abs))),
    ("__spirv_ocl_u_abs", One(|s| s.operand(0))),
    ("__spirv_ocl_{s,u}_min", One(|s| Ok(s.b.alu(either(s, Smin, Umin), &integers::<2>(s)?)))),
    ("__spirv_ocl_{s,u}_max", One(|s| Ok(s.b.alu(either(s, Smax, Umax), &integers::<2>(s)?)))),
    ("__spirv_ocl_{s,u}_add_sat", One(|s| alu(s, either(s, SaddSat, UaddSat)))),
    ("__spirv_ocl_{s,u}_sub_sat", One(|s| alu(s, either(s, SsubSat, UsubSat)))),
    ("__spirv_ocl_{s,u}_mul_hi", One(|s| alu(s, either(s, Smulh, Umulh)))),
    (
        "__spirv_ocl_{s,u}_mad_hi",
        One(|s| integers(s).map(|[x, y, z]| s.b.add(s.b.alu(either(s, Smulh, Umulh), &[x, y]), z))),
    ),
    ("__spirv_ocl_{s,u}_mul24", One(|s| alu(s, Mul))),
    ("__spirv_ocl_{s,u}_mad24", One(|s| integers(s).map(|[x, y, z]| s.b.add(s.b.mul(x, y), z)))),
    ("__spirv_ocl_{s,u}_hadd", One(|s| integers(s).map(|[x, y]| s.b.add(s.b.and(x, y), half_difference(s, x, y))))),
    ("__spirv_ocl_{s,u}_rhadd", One(|s| integers(s).map(|[x, y]| s.b.sub(s.b.or(x, y), half_difference(s, x, y))))),
    ("__spirv_ocl_{s,u}_clamp", One(clamp)),
    ("__spirv_ocl_{s,u}_abs_diff", One(distance)),
    ("__spirv_ocl_{s,u}_mad_sat", One(saturating_product)),
    ("__spirv_ocl_{s,u}_upsample", One(join_halves)),
    ("__spirv_SMod", One(modulo)),
    ("__spirv_IAddCarry", Many(|s| with_carry(s, false))),
    ("__spirv_ISubBorrow", Many(|s| with_carry(s, true))),
    ("__spirv_SMulExtended", Many(|s| Ok(vec![alu(s, Mul)?, alu(s, Smulh)?]))),
    ("__spirv_UMulExtended", Many(|s| Ok(vec![alu(s, Mul)?, alu(s, Umulh)?]))),
];

fn either<T>(s: &Site, signed: T, unsigned: T) -> T {
    if s.name.starts_with("__spirv_ocl_s_") { signed } else { unsigned }
}

/// Half of the bits in which they differ.
fn half_difference<'c>(s: &Site<'_, 'c>, x: Value<'c>, y: Value<'c>) -> Value<'c> {
    s.b.alu_by(either(s, Ashr, Lshr), s.b.xor(x, y), 1)
}

fn clamp<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let [x, least, most] = integers(s)?;
    Ok(s.b.alu(either(s, Smin, Umin), &[s.b.alu(either(s, Smax, Umax), &[x, least]), most]))
}

fn distance<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let both = integers::<2>(s)?;
    Ok(s.b.sub(s.b.alu(either(s, Smax, Umax), &both), s.b.alu(either(s, Smin, Umin), &both)))
}

/// The exact sum has a high half and a low one. It fits if the former only extends the latter.
fn saturating_product<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x, y, z]) = (s.b, integers(s)?);
    let element = x.shape().element;
    let sign = |x| b.alu_by(Ashr, x, i64::from(element.bits()) - 1);
    let extension_of = |x| either(s, sign(x), b.int(z.shape(), 0));
    let low = b.add(b.mul(x, y), z);
    let carry = b.cast(CastOp::Zext, b.icmp(IntRelation::Ult, low, z), element);
    let high = b.add(b.add(b.alu(either(s, Smulh, Umulh), &[x, y]), extension_of(z)), carry);
    let bound = either(s, b.alu_by(Xor, sign(high), !element.sign_bit() as i64), b.int(z.shape(), -1));
    Ok(b.select(b.icmp(IntRelation::Eq, high, extension_of(low)), low, bound))
}

fn join_halves<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [high, low], to) = (s.b, s.operands()?, s.result()?.element);
    let half = low.shape().element;
    s.require(
        half.is_integer() && to.is_integer() && to.bits() == 2 * half.bits(),
        "the result must be twice as wide",
    )?;
    Ok(b.or(b.alu_by(Shl, b.cast(extension(false), high, to), half.bits().into()), b.cast(extension(false), low, to)))
}

/// The remainder with the sign of the divisor.
fn modulo<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, integers(s)?);
    let rest = b.alu(Srem, &[x, y]);
    let has_other_sign = b.and(b.icmp_to(IntRelation::Ne, rest, 0), b.icmp_to(IntRelation::Slt, b.xor(rest, y), 0));
    Ok(b.select(has_other_sign, b.add(rest, y), rest))
}

fn with_carry<'c>(s: &Site<'_, 'c>, subtracts: bool) -> Result<'c, Vec<Value<'c>>> {
    let [result, carry] = overflowing_sum(s, false, subtracts)?;
    Ok(vec![result, s.b.cast(CastOp::Zext, carry, result.shape().element)])
}
