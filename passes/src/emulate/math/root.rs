//! The cube root and the reciprocal square root: Newton's method, from the hardware's estimate.

use genx_dialects::{AluOp, Element::F32};

use crate::emulate::expr::Expr;

/// Three times this makes any exponent positive.
const THIRDS_BIAS: i32 = 400;

impl Expr<'_, '_> {
    pub fn cbrt(self) -> Self {
        let (fraction, exponent) = self.abs().decompose();
        let thirds = (exponent + 3 * THIRDS_BIAS) / 3 - THIRDS_BIAS;
        let cube = fraction * self.power_of_two(exponent - thirds * 3);
        let estimate = (cube.convert(F32).unary(AluOp::NativeLog2) * (1.0 / 3.0)).unary(AluOp::NativeExp2);
        let root = (0..self.width() / 32).fold(estimate.convert(self.element()), |root, _| {
            let square = root.double_double() * root.double_double();
            let residual = (-root).fma(square.high, cube).plus_scaled_rest(square.low, -root);
            residual.fma((square.high * 3.0).reciprocal_estimate(), root)
        });
        self.abs().is_positive_finite().select((root * self.power_of_two(thirds)).times_sign_of(self), self)
    }

    pub fn rsqrt(self) -> Self {
        let (square, exponent) = self.decompose_square();
        let estimate = square.rsqrt_estimate();
        let root = square.double_double() * estimate.double_double();
        let residual = (-root.high).fma(estimate, 1.0).plus_scaled_rest(root.low, -estimate);
        let ordinary = residual.fma(estimate * 0.5, estimate) * self.power_of_two(-exponent);
        let at_zero = self.constant(f64::INFINITY).times_sign_of(self);
        let special = self.constant(f64::NAN).unless(self.gt(0.0), 0.0).unless(self.eq(0.0), at_zero);
        self.is_positive_finite().select(ordinary, special)
    }
}
