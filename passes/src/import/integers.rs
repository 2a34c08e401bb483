//! Integer ops that take several `genx` ops.

use genx_dialects::{
    AluOp::*,
    CastOp, Element, IntRelation, Region, VoteOp,
    ir::{Result, Value},
};

use super::{
    rules::{Row, Rule::*},
    site::Site,
};

pub const ROWS: &[Row] = &[
    ("arith.ceildivui index.ceildivu", One(|s| rounded_quotient(s, false, 1))),
    ("arith.ceildivsi index.ceildivs", One(|s| rounded_quotient(s, true, 1))),
    ("arith.floordivsi index.floordivs", One(|s| rounded_quotient(s, true, -1))),
    ("arith.mulsi_extended", Many(|s| Ok(full_product(s, true)?.to_vec()))),
    ("arith.mului_extended", Many(|s| Ok(full_product(s, false)?.to_vec()))),
    ("llvm.intr.uadd.with.overflow arith.addui_extended", Many(|s| Ok(overflowing_sum(s, false, false)?.to_vec()))),
    ("llvm.intr.usub.with.overflow", Many(|s| Ok(overflowing_sum(s, false, true)?.to_vec()))),
    ("llvm.intr.sadd.with.overflow", Many(|s| Ok(overflowing_sum(s, true, false)?.to_vec()))),
    ("llvm.intr.ssub.with.overflow", Many(|s| Ok(overflowing_sum(s, true, true)?.to_vec()))),
    ("llvm.intr.smul.with.overflow", Many(|s| overflowing_product(s, true))),
    ("llvm.intr.umul.with.overflow", Many(|s| overflowing_product(s, false))),
    ("llvm.intr.fshl", One(|s| funnel_shift(s, true))),
    ("llvm.intr.fshr", One(|s| funnel_shift(s, false))),
    ("llvm.intr.sshl.sat", One(|s| saturating_shift(s, true))),
    ("llvm.intr.ushl.sat", One(|s| saturating_shift(s, false))),
    ("llvm.intr.scmp", One(|s| three_way(s, IntRelation::Slt))),
    ("llvm.intr.ucmp", One(|s| three_way(s, IntRelation::Ult))),
    ("llvm.intr.bswap", One(swap_bytes)),
    ("math.ipowi", One(integer_power)),
];

/// The quotient, rounded up for a `direction` of 1 and down for -1.
fn rounded_quotient<'c>(s: &Site<'_, 'c>, is_signed: bool, direction: i64) -> Result<'c, Value<'c>> {
    let (b, x, y) = (s.b, s.extended(0, is_signed)?, s.extended(1, is_signed)?);
    let quotient = b.alu(if is_signed { Sdiv } else { Udiv }, &[x, y]);
    let mut falls_short = b.icmp(IntRelation::Ne, b.mul(quotient, y), x);
    if is_signed {
        let side = if direction > 0 { IntRelation::Sge } else { IntRelation::Slt };
        falls_short = b.and(falls_short, b.icmp_to(side, b.xor(x, y), 0));
    }
    Ok(s.result_lanes()?.wrap(b, b.select(falls_short, b.alu_by(Add, quotient, direction), quotient)))
}

/// The low and the high half.
fn full_product<'c>(s: &Site<'_, 'c>, is_signed: bool) -> Result<'c, [Value<'c>; 2]> {
    let (b, lanes, x, y) = (s.b, s.operand_lanes(0)?, s.carried(0)?, s.extended(1, is_signed)?);
    let high = b.alu(if is_signed { Smulh } else { Umulh }, &[lanes.shift(b, Shl, x), y]);
    Ok([b.mul(x, y), high].map(|half| lanes.wrap(b, half)))
}

fn overflowing_product<'c>(s: &Site<'_, 'c>, is_signed: bool) -> Result<'c, Vec<Value<'c>>> {
    let (b, lanes, [low, high]) = (s.b, s.operand_lanes(0)?, full_product(s, is_signed)?);
    let sign = || lanes.wrap(b, b.alu_by(Ashr, lanes.signed(b, low), i64::from(lanes.bits) - 1));
    Ok(vec![low, b.icmp(IntRelation::Ne, high, if is_signed { sign() } else { b.int(lanes.shape, 0) })])
}

/// The sum or difference, and whether it wrapped.
pub fn overflowing_sum<'c>(s: &Site<'_, 'c>, is_signed: bool, subtracts: bool) -> Result<'c, [Value<'c>; 2]> {
    let (b, lanes, x, y) = (s.b, s.operand_lanes(0)?, s.extended(0, is_signed)?, s.extended(1, is_signed)?);
    let result = lanes.wrap(b, if subtracts { b.sub(x, y) } else { b.add(x, y) });
    let wrapped = if is_signed {
        let went_down = b.icmp(IntRelation::Slt, lanes.signed(b, result), x);
        b.xor(went_down, b.icmp_to(if subtracts { IntRelation::Sgt } else { IntRelation::Slt }, y, 0))
    } else if subtracts {
        b.icmp(IntRelation::Ult, x, y)
    } else {
        b.icmp(IntRelation::Ult, result, x)
    };
    Ok([result, wrapped])
}

fn funnel_shift<'c>(s: &Site<'_, 'c>, leftward: bool) -> Result<'c, Value<'c>> {
    let (b, [high, low, count]) = (s.b, s.operands()?);
    let last_bit = i64::from(count.shape().element.bits()) - 1;
    if last_bit == 0 {
        return Ok(if leftward { high } else { low });
    }
    if high == low {
        return Ok(b.alu(Rotl, &[high, if leftward { count } else { b.neg(count) }]));
    }
    // The far side moves in two steps, since one shift by the whole width is unspecified.
    let near = b.alu_by(And, count, last_bit);
    let far = b.alu_by(Xor, near, last_bit);
    Ok(if leftward {
        b.or(b.shl(high, near), b.lshr(b.alu_by(Lshr, low, 1), far))
    } else {
        b.or(b.shl(b.alu_by(Shl, high, 1), far), b.lshr(low, near))
    })
}

fn saturating_shift<'c>(s: &Site<'_, 'c>, is_signed: bool) -> Result<'c, Value<'c>> {
    let (b, [x, count]) = (s.b, s.operands()?);
    let (shifted, element) = (b.shl(x, count), x.shape().element);
    let is_exact = b.icmp(IntRelation::Eq, b.alu(if is_signed { Ashr } else { Lshr }, &[shifted, count]), x);
    let signed_limit = || b.alu_by(Xor, b.alu_by(Ashr, x, i64::from(element.bits()) - 1), !element.sign_bit() as i64);
    Ok(b.select(is_exact, shifted, if is_signed { signed_limit() } else { b.int(x.shape(), -1) }))
}

fn three_way<'c>(s: &Site<'_, 'c>, less: IntRelation) -> Result<'c, Value<'c>> {
    let (b, [x, y], to) = (s.b, s.operands()?, s.result_lanes()?);
    let count = |lhs, rhs| b.cast(CastOp::Zext, b.icmp(less, lhs, rhs), to.shape.element);
    Ok(to.wrap(b, b.sub(count(y, x), count(x, y))))
}

fn swap_bytes<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, lanes) = (s.b, s.operand_lanes(0)?);
    let (bytes, size, count) = (b.bitcast(s.carried(0)?, Element::I8), lanes.shape.element.bytes(), lanes.shape.lanes);
    let column = |byte| b.read(bytes, Region::strided(byte, count, size), count);
    let swapped = b.interleave(&(0..size).rev().map(column).collect::<Vec<_>>());
    Ok(lanes.shift(b, Lshr, b.bitcast(swapped, lanes.shape.element)))
}

fn integer_power<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, base) = (s.b, s.extended(0, true)?);
    let (power, is_inverse) = power(s, base, b.int(base.shape(), 1), |x, y| b.mul(x, y))?;
    let vanishes = b.and(is_inverse, b.icmp_to(IntRelation::Ne, b.alu(Abs, &[base]), 1));
    Ok(s.result_lanes()?.wrap(b, b.select(vanishes, b.int(base.shape(), 0), power)))
}

/// `base` to the magnitude of operand 1, by squaring, and whether that operand is negative.
pub fn power<'c>(
    s: &Site<'_, 'c>,
    base: Value<'c>,
    one: Value<'c>,
    multiply: impl Fn(Value<'c>, Value<'c>) -> Value<'c>,
) -> Result<'c, (Value<'c>, Value<'c>)> {
    let (b, exponent) = (s.b, s.extended(1, true)?);
    let is_negative = b.icmp_to(IntRelation::Slt, exponent, 0);
    if let Some(bits) = exponent.splat_bits() {
        let magnitude = exponent.shape().element.signed(bits).unsigned_abs();
        let squares = std::iter::successors(Some(base), |&square| Some(multiply(square, square)));
        let squares = (0..u64::BITS - magnitude.leading_zeros()).zip(squares);
        let factors = squares.filter(|(bit, _)| magnitude >> bit & 1 == 1).map(|(_, square)| square);
        return Ok((factors.reduce(&multiply).unwrap_or(one), is_negative));
    }
    let element = if exponent.shape().is_mask() { Element::I8 } else { exponent.shape().element };
    let magnitude = b.alu(Abs, &[b.resize(CastOp::Sext, exponent, element)]);
    let [power, ..] = s.kernel.repeat([one, base, magnitude], |[power, square, rest]| {
        let power = b.select(b.icmp_to(IntRelation::Ne, b.alu_by(And, rest, 1), 0), multiply(power, square), power);
        let rest = b.alu_by(Lshr, rest, 1);
        ([power, multiply(square, square), rest], b.vote(VoteOp::Any, b.icmp_to(IntRelation::Ne, rest, 0)))
    });
    Ok((power, is_negative))
}
