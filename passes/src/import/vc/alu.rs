//! The intrinsics that stand for one arithmetic instruction, whose result may be wider or narrower than its inputs.

use genx_dialects::AluOp::*;

use crate::import::{
    common::{
        arithmetic::{alu, extension},
        integers::overflowing_sum,
    },
    core::prelude::*,
};

pub const ROWS: &[Row] = &[
    ("llvm.genx.inv", One(|s| alu(s, NativeInv))),
    ("llvm.genx.sqrt", One(|s| alu(s, NativeSqrt))),
    ("llvm.genx.rsqrt", One(|s| alu(s, NativeRsqrt))),
    ("llvm.genx.exp", One(|s| alu(s, NativeExp2))),
    ("llvm.genx.log", One(|s| alu(s, NativeLog2))),
    ("llvm.genx.sin", One(|s| alu(s, NativeSin))),
    ("llvm.genx.cos", One(|s| alu(s, NativeCos))),
    ("llvm.genx.sat", One(|s| alu(s, Fsat))),
    ("llvm.genx.pow", One(native_power)),
    ("llvm.genx.frc", One(|s| Ok(s.b.fsub(s.operand(0)?, alu(s, Floor)?)))),
    ("llvm.genx.{s,u,f}{min,max} llvm.genx.{s,u}mulh", One(same_name)),
    ("llvm.genx.{s,u}{s,u}trunc.sat", One(|s| saturate(s, s.operand(0)?))),
    ("llvm.genx.{s,u}{s,u}add.sat", One(saturating_sum)),
    ("llvm.genx.{s,u}{s,u}avg", One(|s| to_result(s, average(s)?))),
    ("llvm.genx.{s,u}{s,u}avg.sat", One(|s| saturate(s, average(s)?))),
    ("llvm.genx.{s,u}{s,u}add3.sat", One(|s| saturate(s, sum(s, &widened::<3>(s)?)))),
    ("llvm.genx.add3", One(sum_of_three)),
    ("llvm.genx.addc", Many(|s| with_carry(s, false))),
    ("llvm.genx.subb", Many(|s| with_carry(s, true))),
    ("llvm.genx.rol", One(|s| Ok(s.b.alu(Rotl, &s.operands::<2>()?)))),
    ("llvm.genx.ror", One(|s| s.operands().map(|[x, count]| s.b.alu(Rotl, &[x, s.b.neg(count)])))),
    ("llvm.genx.cbit", One(|s| Ok(s.b.resize(CastOp::Zext, alu(s, Ctpop)?, s.result()?.element)))),
    ("llvm.genx.fbl", One(|s| Ok(find_bit(s, Cttz, s.operand(0)?)))),
    ("llvm.genx.ufbh", One(|s| Ok(find_bit(s, Ctlz, s.operand(0)?)))),
    ("llvm.genx.sfbh", One(|s| s.operand(0).map(|x| find_bit(s, Ctlz, s.b.xor(x, s.b.alu_by(Ashr, x, 31)))))),
    ("llvm.genx.{s,u}bfe", One(extract_field)),
    ("llvm.genx.any", One(|s| Ok(s.b.vote(VoteOp::Any, s.operand(0)?)))),
    ("llvm.genx.all", One(|s| Ok(s.b.vote(VoteOp::All, s.operand(0)?)))),
    ("llvm.genx.bfi", One(insert_field)),
    ("llvm.genx.bfn", One(boolean_function)),
    ("llvm.genx.add3c", Many(sum_with_carry)),
    ("llvm.vc.internal.add.uus.sat", One(mixed_saturating_sum)),
    ("llvm.vc.internal.invm", Many(|s| s.operands().map(|[x, y]| first_guess(s, x, y)))),
    ("llvm.vc.internal.rsqrtm", Many(inverse_root_guess)),
];

/// Whether letter number `index` of the intrinsic's own name is `s`. Of two, the first is for the result.
pub fn is_signed(s: &Site, index: usize) -> bool {
    s.name.as_bytes()["llvm.genx.".len() + index] == b's'
}

/// The instruction takes the magnitude of the base, and has none of the special cases of C's `pow`.
pub fn native_power<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, s.operands()?);
    Ok(b.alu(NativeExp2, &[b.fmul(b.alu(NativeLog2, &[b.fabs(x)]), y)]))
}

fn same_name<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (value, to) = (alu(s, AluOp::from_keyword(s.suffix()).expect("a row names an op"))?, s.result()?.element);
    let converts = to.is_float() && to != value.shape().element;
    Ok(if converts { s.b.cast(CastOp::Fconvert, value, to) } else { s.b.resize(extension(is_signed(s, 0)), value, to) })
}

pub fn to_result<'c>(s: &Site<'_, 'c>, value: Value<'c>) -> Result<'c, Value<'c>> {
    Ok(s.b.resize(extension(is_signed(s, 1)), value, s.result()?.element))
}

/// Clamps an exact `value`, which has the operands' signedness, to the result's range.
pub fn saturate<'c>(s: &Site<'_, 'c>, value: Value<'c>) -> Result<'c, Value<'c>> {
    let to = s.result()?.element;
    let value = if value.shape().element.bits() < to.bits() { to_result(s, value)? } else { value };
    let clamp = match (is_signed(s, 1), is_signed(s, 0)) {
        (true, true) => CastOp::ClampSs,
        (true, false) => CastOp::ClampSu,
        (false, true) => CastOp::ClampUs,
        (false, false) => CastOp::ClampUu,
    };
    Ok(s.b.cast(clamp, value, to))
}

/// The operands at twice their width, where their sum or product is exact.
pub fn widened<'c, const N: usize>(s: &Site<'_, 'c>) -> Result<'c, [Value<'c>; N]> {
    let operands = s.operands()?;
    let narrow = operands[0].shape().element;
    let wide =
        Element::integer(2 * narrow.bits()).ok_or_else(|| s.unsupported(format_args!("{narrow} is not supported")))?;
    Ok(operands.map(|operand| s.b.cast(extension(is_signed(s, 1)), operand, wide)))
}

fn sum<'c>(s: &Site<'_, 'c>, terms: &[Value<'c>]) -> Value<'c> {
    terms[1..].iter().fold(terms[0], |sum, &term| s.b.add(sum, term))
}

fn sum_of_three<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let to = s.result()?.element;
    Ok(sum(s, &s.operands::<3>()?.map(|term| s.b.resize(CastOp::Sext, term, to))))
}

fn saturating_sum<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (from, to) = (s.operand(0)?.shape().element, s.result()?.element);
    // A sum that saturates in the operands' own range is still exact wherever the result's range lies within it.
    let is_within = match (is_signed(s, 1), is_signed(s, 0)) {
        (true, false) => to.bits() < from.bits(),
        _ => to.bits() <= from.bits(),
    };
    if is_within {
        saturate(s, alu(s, if is_signed(s, 1) { SaddSat } else { UaddSat })?)
    } else if from == to {
        // Signed operands, whose sum fits the unsigned result unless it is negative.
        let is_negative = s.b.icmp_to(IntRelation::Slt, alu(s, SaddSat)?, 0);
        Ok(s.b.select(is_negative, s.b.int(s.result()?, 0), alu(s, Add)?))
    } else {
        saturate(s, sum(s, &widened::<2>(s)?))
    }
}

/// `(x + y + 1) >> 1`, without overflow.
fn average<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, s.operands()?);
    Ok(b.sub(b.or(x, y), b.alu_by(if is_signed(s, 1) { Ashr } else { Lshr }, b.xor(x, y), 1)))
}

/// The carry is set where the sum of the unsigned inputs does not fit.
fn sum_with_carry<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, [x, y, z]) = (s.b, s.operands()?);
    let (first, to) = (b.add(x, y), s.result_parts()?.first().map_or(Element::I1, |carry| carry.shape.element));
    let sum = b.add(first, z);
    let carry = b.or(b.icmp(IntRelation::Ult, first, x), b.icmp(IntRelation::Ult, sum, z));
    Ok(vec![b.resize(CastOp::Zext, carry, to), sum])
}

/// An unsigned number plus a signed one.
fn mixed_saturating_sum<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, s.operands()?);
    Ok(b.alu(UsubSat, &[b.alu(UaddSat, &[x, b.alu_by(Smax, y, 0)]), b.neg(b.alu_by(Smin, y, 0))]))
}

/// A first guess at a quotient or an inverse root, and where it needs no refining. Ours is correctly rounded.
fn first_guess<'c>(s: &Site<'_, 'c>, dividend: Value<'c>, divisor: Value<'c>) -> Vec<Value<'c>> {
    let (b, guess) = (s.b, s.b.alu(Fdiv, &[dividend, divisor]));
    let compare = |relation, bound| b.fcmp(relation, b.fabs(guess), b.float(guess.shape(), bound));
    vec![guess, b.or(compare(FloatRelation::Oeq, 0.0), compare(FloatRelation::Uge, f64::INFINITY))]
}

fn inverse_root_guess<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let x = s.operand(0)?;
    s.require(x.shape().element.is_float(), "the argument must be a float")?;
    Ok(first_guess(s, s.b.float(x.shape(), 1.0), s.b.alu(Sqrt, &[x])))
}

fn with_carry<'c>(s: &Site<'_, 'c>, subtracts: bool) -> Result<'c, Vec<Value<'c>>> {
    let [result, carry] = overflowing_sum(s, false, subtracts)?;
    Ok(vec![s.b.cast(CastOp::Zext, carry, result.shape().element), result])
}

/// All ones if no bit is set.
fn find_bit<'c>(s: &Site<'_, 'c>, count: AluOp, x: Value<'c>) -> Value<'c> {
    s.b.select(s.b.icmp_to(IntRelation::Eq, x, 0), s.b.int(x.shape(), -1), s.b.alu(count, &[x]))
}

/// As many low bits as the width operand says, and the offset operand.
fn field<'c>(s: &Site<'_, 'c>) -> Result<'c, (Value<'c>, Value<'c>)> {
    let (b, [width, offset]) = (s.b, s.operands()?.map(|count| s.b.alu_by(And, count, 31)));
    s.support(width.shape().element == Element::I32, "only i32 is supported")?;
    Ok((b.not(b.shl(b.int(width.shape(), -1), width)), offset))
}

fn extract_field<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, (ones, offset), source) = (s.b, field(s)?, s.operand(2)?);
    if !is_signed(s, 0) {
        return Ok(b.and(b.lshr(source, offset), ones));
    }
    let sign = b.xor(ones, b.alu_by(Lshr, ones, 1));
    Ok(b.sub(b.xor(b.and(b.ashr(source, offset), ones), sign), sign))
}

fn insert_field<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, (ones, offset)) = (s.b, field(s)?);
    Ok(b.or(b.shl(b.and(s.operand(2)?, ones), offset), b.and(s.operand(3)?, b.not(b.shl(ones, offset)))))
}

fn boolean_function<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let ([x, y, z], table) = (s.operands()?, s.constant(3)? as u8);
    Ok(s.b.value(genx::Bfn { table: table.into(), x, y, z }, x.shape()))
}
