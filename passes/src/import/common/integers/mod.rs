//! Integer ops that take several `genx` ops.

mod floats;
mod integer;
mod wide;

use genx_dialects::AluOp::*;

use crate::import::core::prelude::*;

pub use self::integer::Integer;

pub const ROWS: &[Row] = &[
    ("arith.ceildivui index.ceildivu", One(|s| rounded_quotient(s, false, 1))),
    ("arith.ceildivsi index.ceildivs", One(|s| rounded_quotient(s, true, 1))),
    ("arith.floordivsi index.floordivs", One(|s| rounded_quotient(s, true, -1))),
    ("arith.mulsi_extended", Many(|s| Ok(full_product(s, true)?.map(|half| half.value()).to_vec()))),
    ("arith.mului_extended", Many(|s| Ok(full_product(s, false)?.map(|half| half.value()).to_vec()))),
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
    ("{llvm,arith}.sitofp", One(|s| floats::to_float(s, true))),
    ("{llvm,arith}.uitofp", One(|s| floats::to_float(s, false))),
    ("{llvm,arith}.fptosi", One(|s| floats::from_float(s, true, false))),
    ("{llvm,arith}.fptoui", One(|s| floats::from_float(s, false, false))),
    ("llvm.{intr,genx}.fptosi.sat", One(|s| floats::from_float(s, true, true))),
    ("llvm.{intr,genx}.fptoui.sat", One(|s| floats::from_float(s, false, true))),
    ("math.ipowi", One(integer_power)),
];

/// The quotient, rounded up for a `direction` of 1 and down for -1.
fn rounded_quotient<'c>(s: &Site<'_, 'c>, is_signed: bool, direction: i64) -> Result<'c, Value<'c>> {
    let [x, y] = Integer::pair(s)?;
    let quotient = x.binary(if is_signed { Sdiv } else { Udiv }, &y);
    let mut falls_short = quotient.binary(Mul, &y).compare(IntRelation::Ne, &x);
    if is_signed {
        let side = if direction > 0 { IntRelation::Sge } else { IntRelation::Slt };
        falls_short = s.b.and(falls_short, x.binary(Xor, &y).compare_to(side, 0));
    }
    Ok(quotient.unless(falls_short, &quotient.by(Add, direction)).value())
}

/// The low and the high half.
fn full_product<'a, 'c>(s: &Site<'a, 'c>, is_signed: bool) -> Result<'c, [Integer<'a, 'c>; 2]> {
    let (b, [x, y]) = (s.b, Integer::pair(s)?);
    let lanes = x.lanes();
    if lanes.limbs() > 1 {
        let product = x.resize(2 * lanes.bits, is_signed).binary(Mul, &y.resize(2 * lanes.bits, is_signed));
        return Ok([0, x.bits()].map(|first| product.by(Lshr, first).resize(lanes.bits, false)));
    }
    let factors = [lanes.shift(b, Shl, x.value()), y.extended(is_signed)[0]];
    Ok([x.binary(Mul, &y), x.wrapped([b.alu(if is_signed { Smulh } else { Umulh }, &factors)])])
}

fn overflowing_product<'c>(s: &Site<'_, 'c>, is_signed: bool) -> Result<'c, Vec<Value<'c>>> {
    let [low, high] = full_product(s, is_signed)?;
    let extension = if is_signed { low.by(Ashr, low.bits() - 1) } else { low.constant(0) };
    Ok(vec![low.value(), high.compare(IntRelation::Ne, &extension)])
}

/// The sum or difference of the operands, and whether it wrapped.
pub fn overflowing_sum<'c>(s: &Site<'_, 'c>, is_signed: bool, subtracts: bool) -> Result<'c, [Value<'c>; 2]> {
    let [x, y] = Integer::pair(s)?;
    let (result, wrapped) = sum_with_overflow(&x, &y, is_signed, subtracts);
    Ok([result.value(), wrapped])
}

fn sum_with_overflow<'a, 'c>(
    x: &Integer<'a, 'c>,
    y: &Integer<'a, 'c>,
    is_signed: bool,
    subtracts: bool,
) -> (Integer<'a, 'c>, Value<'c>) {
    let result = x.binary(if subtracts { Sub } else { Add }, y);
    let wrapped = if is_signed {
        let should_go_down = y.compare_to(if subtracts { IntRelation::Sgt } else { IntRelation::Slt }, 0);
        x.b.xor(result.compare(IntRelation::Slt, x), should_go_down)
    } else if subtracts {
        x.compare(IntRelation::Ult, y)
    } else {
        result.compare(IntRelation::Ult, x)
    };
    (result, wrapped)
}

fn funnel_shift<'c>(s: &Site<'_, 'c>, leftward: bool) -> Result<'c, Value<'c>> {
    let ([high, low], count) = (Integer::pair(s)?, Integer::operand(s, 2)?);
    let (lanes, last_bit) = (high.lanes(), high.bits() - 1);
    if last_bit == 0 {
        return Ok(if leftward { high } else { low }.value());
    }
    if high.limbs == low.limbs && lanes == lanes.shape.into() {
        return Ok(high.binary(Rotl, &if leftward { count } else { count.negated() }).value());
    }
    // The far side moves in two steps, since one shift by the whole width is unspecified.
    let (near, far) = if lanes.bits.is_power_of_two() {
        let near = count.by(And, last_bit);
        (near.clone(), near.by(Xor, last_bit))
    } else {
        let near = count.by(Urem, high.bits());
        (near.clone(), near.constant(last_bit).binary(Sub, &near))
    };
    let (upper, lower) = if leftward {
        (high.binary(Shl, &near), low.by(Lshr, 1).binary(Lshr, &far))
    } else {
        (high.by(Shl, 1).binary(Shl, &far), low.binary(Lshr, &near))
    };
    Ok(upper.binary(Or, &lower).value())
}

fn saturating_shift<'c>(s: &Site<'_, 'c>, is_signed: bool) -> Result<'c, Value<'c>> {
    let [x, count] = Integer::pair(s)?;
    let shifted = x.binary(Shl, &count);
    let is_exact = shifted.binary(if is_signed { Ashr } else { Lshr }, &count).compare(IntRelation::Eq, &x);
    Ok(if is_signed { x.signed_limit() } else { x.constant(-1) }.unless(is_exact, &shifted).value())
}

fn three_way<'c>(s: &Site<'_, 'c>, less: IntRelation) -> Result<'c, Value<'c>> {
    let ([x, y], bits) = (Integer::pair(s)?, s.result_of_any_width()?.bits);
    let count = |holds: Value<'c>| Integer::plain(s.b, holds).resize(bits, false);
    Ok(count(y.compare(less, &x)).binary(Sub, &count(x.compare(less, &y))).value())
}

fn swap_bytes<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let swap = |limb: Value<'c>| {
        let (b, Shape { element, lanes }) = (s.b, limb.shape());
        let (bytes, size) = (b.bitcast(limb, Element::I8), element.bytes());
        let column = |byte| b.read(bytes, Region::strided(byte, lanes, size), lanes);
        b.bitcast(b.interleave(&(0..size).rev().map(column).collect::<Vec<_>>()), element)
    };
    Ok(Integer::operand(s, 0)?.reversed(swap).value())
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
    let [power, ..] = s.b.repeat([one, base, magnitude], |[power, square, rest]| {
        let power = b.select(b.icmp_to(IntRelation::Ne, b.alu_by(And, rest, 1), 0), multiply(power, square), power);
        let rest = b.alu_by(Lshr, rest, 1);
        ([power, multiply(square, square), rest], b.vote(VoteOp::Any, b.icmp_to(IntRelation::Ne, rest, 0)))
    });
    Ok((power, is_negative))
}
