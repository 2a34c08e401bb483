//! Bit sequences between halves and floats of 8 or 4 bits, for where the device has no conversion.

use AluOp::*;

use crate::prelude::*;

/// Those of an `f32` that a `tf32` has.
pub const TF32_BITS: i64 = !0x1fff;

/// A float without infinities.
#[derive(Clone, Copy)]
pub struct FiniteFormat {
    exponent_bits: i64,
    fraction_bits: i64,
}

/// What is too large becomes its NaN, which has all bits set.
pub const E4M3: FiniteFormat = FiniteFormat { exponent_bits: 4, fraction_bits: 3 };
/// What is too large becomes its largest number, which has all bits set.
pub const E2M1: FiniteFormat = FiniteFormat { exponent_bits: 2, fraction_bits: 1 };

const HALF_FRACTION_BITS: i64 = 10;
const HALF_BIAS: i64 = 15;

impl FiniteFormat {
    fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// Bits with a half's layout but this bias, as the half of the same value. Denormals need no case of their own.
    fn rebias<'c>(self, b: &Builder<'c>, bits: Value<'c>) -> Value<'c> {
        let half = b.bitcast(bits, Element::F16);
        b.fmul(half, b.float(half.shape(), f64::from(1 << (HALF_BIAS - self.bias()))))
    }
}

pub fn e5m2_to_half<'c>(b: &Builder<'c>, x: Value<'c>) -> Value<'c> {
    b.bitcast(b.alu_by(Shl, b.cast(CastOp::Zext, x, Element::I16), 8), Element::F16)
}

/// The sign lands in the two highest bits. A carry into the lower one marks a NaN, and sets it; else it is cleared.
pub fn e4m3_to_half<'c>(b: &Builder<'c>, x: Value<'c>) -> Value<'c> {
    let shifted = b.alu_by(Shl, b.cast(CastOp::Sext, x, Element::I16), 7);
    E4M3.rebias(b, b.xor(shifted, b.alu_by(And, b.alu_by(Add, shifted, 1 << 7), 1 << 14)))
}

pub fn e2m1_to_half<'c>(b: &Builder<'c>, x: Value<'c>) -> Value<'c> {
    let spread = b.alu_by(Ashr, b.alu_by(Shl, b.cast(CastOp::Zext, x, Element::I16), 12), 3);
    E2M1.rebias(b, b.alu_by(And, spread, 0x8e00))
}

/// The bits of `x`, with so many of the lowest to be dropped: those above are rounded to even, and a NaN stays one.
pub fn round_bits<'c>(b: &Builder<'c>, x: Value<'c>, dropped: i64) -> Value<'c> {
    let element = x.shape().element;
    let (bits, quiet) = (b.bitcast(x, element.as_integer()), 1 << (element.float_bits(1.0).trailing_zeros() - 1));
    b.select(b.fcmp(FloatRelation::Une, x, x), b.alu_by(Or, bits, quiet), round_up(b, bits, dropped))
}

fn round_up<'c>(b: &Builder<'c>, bits: Value<'c>, dropped: i64) -> Value<'c> {
    b.alu_by(Add, b.add(bits, b.alu_by(And, b.alu_by(Lshr, bits, dropped), 1)), (1 << (dropped - 1)) - 1)
}

pub fn half_to_e5m2<'c>(b: &Builder<'c>, x: Value<'c>) -> Value<'c> {
    b.cast(CastOp::Trunc, b.alu_by(Lshr, round_bits(b, x, 8), 8), Element::I8)
}

pub fn from_half<'c>(b: &Builder<'c>, x: Value<'c>, to: FiniteFormat) -> Value<'c> {
    let (bits, magnitude_bits) = (b.bitcast(x, Element::I16), to.exponent_bits + to.fraction_bits);
    let (magnitude, dropped, excess) =
        (b.alu_by(And, bits, 0x7fff), HALF_FRACTION_BITS - to.fraction_bits, HALF_BIAS - to.bias());
    let normal = b.alu_by(Add, b.alu_by(Lshr, round_up(b, magnitude, dropped), dropped), -(excess << to.fraction_bits));
    // In the sum with this number, the last bit is worth the least denormal.
    let shifter = (excess + 1 + dropped) << HALF_FRACTION_BITS;
    let shifted = b.fadd(b.bitcast(magnitude, Element::F16), b.int(x.shape(), shifter));
    let denormal = b.alu_by(Add, b.bitcast(shifted, Element::I16), -shifter);
    let is_denormal = b.icmp_to(IntRelation::Ult, magnitude, (excess + 1) << HALF_FRACTION_BITS);
    let rounded = b.alu_by(Umin, b.select(is_denormal, denormal, normal), (1 << magnitude_bits) - 1);
    let sign = b.alu_by(And, b.alu_by(Lshr, bits, 15 - magnitude_bits), 1 << magnitude_bits);
    b.cast(CastOp::Trunc, b.or(rounded, sign), Element::I8)
}
