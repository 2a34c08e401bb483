//! The error function and its complement.

use super::{exponential::Power, tables};
use crate::emulate::expr::Expr;

impl Expr<'_, '_> {
    pub fn erf(self) -> Self {
        let near_zero = self.fma((self * self).polynomial(&tables::ERF), self);
        // From 1 on, the tail is so small a part of the result that it needs no extra digits.
        let x = self.abs().min(self.format().negligible_limit().sqrt());
        let factor = ((x - 4.0) * (x + 4.0).reciprocal()).polynomial(&tables::ERFC);
        let decay = (-x * x).bounded_exp() * x.fma(2.0, 1.0).reciprocal();
        self.abs().ge(1.0).select((-decay.fma(factor, decay) + 1.0).times_sign_of(self), near_zero)
    }

    pub fn erfc(self) -> Self {
        let tail = self.abs().gaussian_tail();
        tail.unless(self.lt(0.0), -tail + 2.0).or_nan(self)
    }

    /// `erfc` of a float without a sign: `e^(-x^2) / (1 + 2 * x)`, times a smooth factor between 1 and 1.3.
    fn gaussian_tail(self) -> Self {
        let x = self.min(self.format().exp_limit().sqrt()).double_double();
        let factor = (x.plus(-4.0) / x.plus(4.0)).high.polynomial(&tables::ERFC).double_double().plus_larger(1.0);
        let gaussian = Power::of(-(x * x));
        (gaussian.fraction() * factor / (x.high * 2.0).double_double().plus(1.0)).high.scale(gaussian.exponent)
    }
}
