//! Logarithms, the inverse hyperbolic functions and `pow`.

use std::f64::consts;

use genx_dialects::{AluOp, CastOp};

use super::{
    double_double::DoubleDouble,
    exponential::Power,
    tables::{self, Constant},
};
use crate::emulate::{expr::Expr, format::two_to};

/// `exponent * ln 2 + 2 * atanh(s)`, where `|s|` is below 0.172.
#[derive(Clone, Copy)]
struct Logarithm<'b, 'c> {
    exponent: Expr<'b, 'c>,
    s: DoubleDouble<'b, 'c>,
}

impl<'b, 'c> Logarithm<'b, 'c> {
    /// For a positive finite `x`.
    fn of(x: DoubleDouble<'b, 'c>) -> Self {
        let (fraction, exponent) = x.high.decompose();
        let is_large = fraction.gt(consts::SQRT_2);
        let exponent = exponent - is_large.fill(exponent.element());
        let near_one = DoubleDouble {
            high: fraction.unless(is_large, fraction * 0.5),
            low: x.low.map(|low| low.scale(-exponent)),
        };
        let above_one = near_one.high - 1.0;
        let above_one = near_one.low.map_or(above_one.double_double(), |low| above_one.plus_smaller(low));
        Self { exponent, s: above_one / near_one.plus_larger(1.0) }
    }

    /// Good for a few more bits than the format has.
    fn value(self) -> DoubleDouble<'b, 'c> {
        let (s, square) = (self.s.high, self.s.high * self.s.high);
        self.with_tail((s * square * square.fma(square.polynomial(&tables::LOG), tables::TWO_THIRDS.0)).double_double())
    }

    /// Good for as many more bits as an exponent has, since `pow` loses those.
    fn precise_value(self) -> DoubleDouble<'b, 'c> {
        let square = self.s * self.s;
        let higher_terms = (square.high * square.high.polynomial(&tables::LOG)).double_double();
        self.with_tail(
            self.s * square * square.high.double_double_constant(tables::TWO_THIRDS).plus_smaller(higher_terms),
        )
    }

    /// The logarithm, given `2 * atanh(s) - 2 * s`.
    fn with_tail(self, tail: DoubleDouble<'b, 'c>) -> DoubleDouble<'b, 'c> {
        let twos = self.exponent.cast(CastOp::Sitofp, tail.high.element()).double_double().times(tables::LN_2);
        twos.plus_smaller(self.s.map(|part| part + part).plus_smaller(tail))
    }
}

impl Expr<'_, '_> {
    /// The natural logarithm, times `factor` for another base.
    pub fn log(self, factor: Option<Constant>) -> Self {
        let natural = Logarithm::of(self.double_double()).value();
        factor.map_or(natural, |factor| natural.times(factor)).high.as_logarithm_of(self)
    }

    /// This logarithm of `x`, with the results for an `x` that is not positive and finite.
    fn as_logarithm_of(self, x: Self) -> Self {
        x.is_positive_finite().select(self, x.unless(x.lt(0.0), f64::NAN).unless(x.eq(0.0), f64::NEG_INFINITY))
    }

    pub fn log1p(self) -> Self {
        let sum = self.double_double().plus(1.0);
        let is_tiny = self.abs().lt(two_to(-self.format().precision));
        Logarithm::of(sum).value().high.as_logarithm_of(sum.high).unless(is_tiny, self)
    }

    pub fn asinh(self) -> Self {
        self.abs().log_with_root(1.0).oddly(self)
    }

    pub fn acosh(self) -> Self {
        self.ge(1.0).select(self.log_with_root(-1.0), f64::NAN)
    }

    /// `ln(x + sqrt(x^2 + offset))`, which for a huge `x` is `ln(2 * x)`.
    fn log_with_root(self, offset: f64) -> Self {
        let (x, is_huge) = (self.double_double(), self.gt(two_to(30)));
        let mut logarithm = Logarithm::of((x + (x * x).plus(offset).sqrt()).unless(is_huge, x));
        logarithm.exponent = logarithm.exponent - is_huge.fill(logarithm.exponent.element());
        logarithm.value().high.unless(self.eq(f64::INFINITY), self)
    }

    pub fn atanh(self) -> Self {
        let x = self.abs().double_double();
        let inside = Logarithm::of(x.plus_larger(1.0) / (-x).plus_larger(1.0)).value().high * 0.5;
        inside.unless(x.high.eq(1.0), f64::INFINITY).unless(x.high.gt(1.0), f64::NAN).oddly(self)
    }

    /// `self^y`, for a positive finite base and an exponent that is not huge.
    pub fn positive_power(self, y: Self) -> Self {
        let product = Logarithm::of(self.double_double()).precise_value() * y.double_double();
        let clamped = product.high.clamp_magnitude(self.format().exp_limit());
        Power::of(product.unless(clamped.ne(product.high), clamped.double_double())).rounded()
    }

    /// C's `pow`, around a function like [`Self::positive_power`].
    pub fn pow_with(self, y: Self, positive_power: fn(Self, Self) -> Self) -> Self {
        let base = self.abs();
        // Every base but 1 overflows or vanishes long before this.
        let ordinary = positive_power(base, y.clamp_magnitude(two_to(self.format().precision + 12)));
        let extreme = base.constant(f64::INFINITY).unless(base.eq(0.0) ^ y.lt(0.0), 0.0);
        let magnitude = base.is_positive_finite().select(ordinary, extreme);

        let has_fraction = |number: Self| number.unary(AluOp::Roundeven).ne(number);
        let is_odd = has_fraction(y * 0.5) & !has_fraction(y);
        let signed = magnitude.unless(is_odd, magnitude.times_sign_of(self));
        let is_complex = (-self).is_positive_finite() & has_fraction(y);
        signed.unless(is_complex | self.is_nan() | y.is_nan(), f64::NAN).unless(self.eq(1.0) | y.eq(0.0), 1.0)
    }
}
