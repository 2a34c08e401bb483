//! Exponentials and the hyperbolic functions.

use std::f64::consts;

use super::{double_double::DoubleDouble, tables};
use crate::emulate::{expr::Expr, format::Format};

/// `(1 + excess) * 2^exponent`, where the excess is below a half.
#[derive(Clone, Copy)]
pub struct Power<'b, 'c> {
    excess: DoubleDouble<'b, 'c>,
    pub exponent: Expr<'b, 'c>,
}

impl<'b, 'c> Power<'b, 'c> {
    /// `e^x`, for an `x` within [`Format::exp_limit`].
    pub fn of(x: DoubleDouble<'b, 'c>) -> Self {
        let twos = x.high.rounded_product(consts::LOG2_E);
        let ln_2 = x.high.double_double_constant(tables::LN_2);
        // The leading bits cancel, so this is exact.
        let reduced = (-twos).fma(ln_2.high, x.high);
        let r = reduced.plus_smaller((-twos).fma(ln_2.rest(), x.rest()));
        let curve = r.high * r.high * r.high.polynomial(&tables::EXP);
        Self { excess: r.high.plus_smaller(curve.plus_scaled_rest(r.low, r.high + 1.0)), exponent: twos.to_exponent() }
    }

    pub fn fraction(self) -> DoubleDouble<'b, 'c> {
        self.excess.plus_larger(1.0)
    }

    pub fn rounded(self) -> Expr<'b, 'c> {
        self.fraction().high.scale(self.exponent)
    }

    /// `2^(-times * exponent)`, or some power of two that is as negligible beside 1.
    fn inverse_scale(self, times: i32) -> Expr<'b, 'c> {
        let like = self.excess.high;
        like.power_of_two((self.exponent * -times).max(-2 * like.format().precision))
    }
}

impl Format {
    /// Beyond this, `2^x` is infinite or zero.
    fn exp2_limit(self) -> f64 {
        f64::from(self.bias + self.precision + 2)
    }

    /// Beyond this, `e^x` is infinite or zero.
    pub fn exp_limit(self) -> f64 {
        self.exp2_limit() * consts::LN_2
    }

    /// Beyond this, `e^-x` is lost beside 1.
    pub fn negligible_limit(self) -> f64 {
        f64::from(self.precision + 4) * consts::LN_2
    }
}

impl Expr<'_, '_> {
    /// A NaN becomes a number.
    pub fn clamp_magnitude(self, limit: f64) -> Self {
        self.min(limit).max(-limit)
    }

    pub fn exp(self) -> Self {
        self.clamp_magnitude(self.format().exp_limit()).bounded_exp().or_nan(self)
    }

    /// For a value within [`Format::exp_limit`]. This is [`Power::of`] without the extra digits, at half the cost.
    pub fn bounded_exp(self) -> Self {
        let (twos, ln_2) = (self.rounded_product(consts::LOG2_E), self.double_double_constant(tables::LN_2));
        (-twos).fma(ln_2.rest(), (-twos).fma(ln_2.high, self)).reduced_exp(twos)
    }

    /// `e^self * 2^twos`, for a magnitude up to half of `ln 2`.
    fn reduced_exp(self, twos: Self) -> Self {
        ((self * self).fma(self.polynomial(&tables::EXP), self) + 1.0).scale(twos.to_exponent())
    }

    pub fn exp2(self) -> Self {
        let x = self.clamp_magnitude(self.format().exp2_limit());
        let (twos, ln_2) = (x.rounded_product(1.0), self.double_double_constant(tables::LN_2));
        let fraction = x - twos;
        fraction.fma(ln_2.high, fraction * ln_2.rest()).reduced_exp(twos).or_nan(self)
    }

    pub fn expm1(self) -> Self {
        let format = self.format();
        let power = Power::of(self.min(format.exp_limit()).max(-format.negligible_limit()).double_double());
        let scaled = (-power.inverse_scale(1)).double_double().plus(1.0) + power.excess;
        scaled.high.scale(power.exponent).unless(self.eq(0.0), self).or_nan(self)
    }

    pub fn sinh(self) -> Self {
        self.mean_of_exponentials(-1.0).oddly(self)
    }

    pub fn cosh(self) -> Self {
        self.mean_of_exponentials(1.0).or_nan(self)
    }

    /// `(e^|x| + sign * e^-|x|) / 2`.
    fn mean_of_exponentials(self, sign: f64) -> Self {
        let power = Power::of(self.abs().min(self.format().exp_limit()).double_double());
        let rising = power.fraction();
        let falling = (power.inverse_scale(2) * sign).double_double() / rising;
        rising.plus_smaller(falling).high.scale(power.exponent - 1)
    }

    pub fn tanh(self) -> Self {
        let power = Power::of((self.abs() * 2.0).min(self.format().negligible_limit()).double_double());
        let (fraction, one) = (power.fraction(), power.inverse_scale(1).double_double());
        (fraction.plus_smaller(-one) / fraction.plus_smaller(one)).high.oddly(self)
    }
}
