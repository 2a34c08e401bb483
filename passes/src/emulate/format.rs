//! The parts of a float: sign, exponent and fraction. Exponents are dwords, also those of doubles.

use genx_dialects::Element::{F32, F64, I32};

use super::{
    expr::{Expr, ExprInput},
    halves::Halves,
};
use crate::prelude::*;

/// The layout of `f32` or `f64`.
#[derive(Clone, Copy)]
pub struct Format {
    /// The significant bits, with the hidden one.
    pub precision: i32,
    /// What the exponent field holds for 1.0. It is also the largest exponent.
    pub bias: i32,
    /// The place of the exponent field in the highest dword.
    exponent_shift: u32,
}

impl Format {
    pub fn of(element: Element) -> Self {
        match element {
            F32 => Self { precision: 24, bias: 127, exponent_shift: 23 },
            F64 => Self { precision: 53, bias: 1023, exponent_shift: 20 },
            _ => unreachable!("{element} is widened before it is taken apart"),
        }
    }

    /// The least number whose ulp is 1.
    pub fn integer_limit(self) -> f64 {
        two_to(self.precision - 1)
    }
}

pub fn two_to(exponent: i32) -> f64 {
    f64::from(exponent).exp2()
}

impl Expr<'_, '_> {
    pub fn format(self) -> Format {
        Format::of(self.element())
    }

    /// The bits that hold the sign and the exponent: a double's high dword, and all of a narrower float.
    pub fn top_bits(self) -> Self {
        if self.element() == F64 { self.halves().high } else { self.bits() }
    }

    pub fn with_top_bits(self, top: Self) -> Self {
        let bits = if self.element() == F64 { Halves { high: top, ..self.halves() }.join() } else { top };
        bits.bitcast(self.element())
    }

    pub fn is_nan(self) -> Self {
        self.ne(self)
    }

    /// Whether a float is above zero and below infinity.
    pub fn is_positive_finite(self) -> Self {
        self.gt(0.0) & self.lt(f64::INFINITY)
    }

    /// Whether the sign bit is set, as it is in -0.
    pub fn has_sign(self) -> Self {
        self.top_bits().lt(0)
    }

    /// This float, negated where the sign bit of `other` is set.
    pub fn times_sign_of(self, other: Self) -> Self {
        let sign = other.top_bits();
        self.with_top_bits(self.top_bits() ^ (sign & sign.element().sign_bit()))
    }

    /// The exponent field of a float without a sign.
    pub fn exponent_field(self) -> Self {
        self.top_bits() >> self.format().exponent_shift
    }

    /// The digits of a normal float, with the hidden one, as an integer.
    pub fn significand(self) -> Self {
        let hidden = 1_u64 << (self.format().precision - 1);
        (self.bits() & (hidden - 1)) | hidden
    }

    /// A positive finite float as a fraction in `[1, 2)` and an exponent. Any other gives some such fraction.
    pub fn decompose(self) -> (Self, Self) {
        let Format { precision, bias, exponent_shift } = self.format();
        let is_denormal = self.lt(two_to(1 - bias));
        let normal = self.unless(is_denormal, self * two_to(precision));
        let field = normal.exponent_field();
        let fraction = (normal.top_bits() & ((1 << exponent_shift) - 1)) | (bias << exponent_shift);
        (normal.with_top_bits(fraction), field - is_denormal.select(field.constant(bias + precision), bias))
    }

    /// `2^exponent` in the format of this float, for the exponent of a normal number.
    pub fn power_of_two(self, exponent: Self) -> Self {
        let Format { bias, exponent_shift, .. } = self.format();
        self.constant(0.0).with_top_bits((exponent + bias) << exponent_shift)
    }

    /// `self * 2^exponent`, for up to twice the exponents of normal numbers.
    pub fn scale(self, exponent: Self) -> Self {
        let half = exponent.ashr(1);
        self * self.power_of_two(half) * self.power_of_two(exponent - half)
    }

    /// The integer nearest to `self * factor`, as a float, for a product below a quarter of `2^precision`.
    pub fn rounded_product(self, factor: impl ExprInput<Self>) -> Self {
        let shifter = 1.5 * self.format().integer_limit();
        self.fma(factor, shifter) - shifter
    }

    pub fn to_exponent(self) -> Self {
        self.cast(CastOp::Fptosi, I32)
    }

    /// `1 / self` to all but about 10 bits, for a value whose reciprocal is a normal `f32`.
    pub fn reciprocal_estimate(self) -> Self {
        let estimate = self.in_single(AluOp::NativeInv);
        if self.element() == F64 { self.refine_reciprocal(estimate) } else { estimate }
    }

    /// As [`Self::reciprocal_estimate`], but to little more than half an ulp.
    pub fn reciprocal(self) -> Self {
        self.refine_reciprocal(self.reciprocal_estimate())
    }

    /// Doubles the good bits of `estimate`.
    fn refine_reciprocal(self, estimate: Self) -> Self {
        (-self).fma(estimate, 1.0).fma(estimate, estimate)
    }

    /// `1 / sqrt(self)` to all but about 10 bits, for a value in the range of normal `f32`.
    pub fn rsqrt_estimate(self) -> Self {
        let estimate = self.in_single(AluOp::NativeRsqrt);
        if self.element() == F64 {
            (-(self * estimate)).fma(estimate, 1.0).fma(estimate * 0.5, estimate)
        } else {
            estimate
        }
    }

    /// An op of one input, done in `f32`.
    pub fn in_single(self, kind: AluOp) -> Self {
        self.convert(F32).unary(kind).convert(self.element())
    }

    /// Turns this `f32`, the one nearest to a value that is `residual` away, into the odd one of the two around that
    /// value. Rounding that to 16 bits is the same as rounding the value itself.
    pub fn round_to_odd(self, residual: Self) -> Self {
        let outward = residual.unless(self.has_sign(), -residual);
        let overshoots = outward.lt(0.0);
        let truncated = self.bits() + overshoots.fill(I32);
        truncated.unless(overshoots | outward.gt(0.0), truncated | 1).bitcast(F32)
    }
}
