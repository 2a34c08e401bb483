//! Correctly rounded quotients and square roots of `f32` and `f64`.
//!
//! Both work on fractions near 1, where nothing overflows. They refine the hardware's estimate to within an ulp, and
//! then let an exact residual decide the last bit.

use super::{
    expr::Expr,
    format::{Format, two_to},
};

impl Expr<'_, '_> {
    pub fn ieee_divide(self, divisor: Self) -> Self {
        let (x, y) = (self.abs(), divisor.abs());
        let ((top, top_exponent), (bottom, bottom_exponent)) = (x.decompose(), y.decompose());
        let is_less = top.lt(bottom);
        let exponent = top_exponent - bottom_exponent + is_less.fill(top_exponent.element());
        let ordinary = self.pack(top.unless(is_less, top + top).quotient_digits(bottom), exponent);
        let special = x.constant(f64::NAN).unless(x.gt(y), f64::INFINITY).unless(x.lt(y), 0.0);
        let magnitude = (x.is_positive_finite() & y.is_positive_finite()).select(ordinary, special);
        magnitude.times_sign_of(self).times_sign_of(divisor)
    }

    /// A quotient in `[1, 2)` as an integer: its significand, the next bit, and a bit that says whether more follow.
    fn quotient_digits(self, divisor: Self) -> Self {
        let ulp = two_to(1 - self.format().precision);
        let residual = |quotient: Self| (-quotient).fma(divisor, self);
        let reciprocal = divisor.reciprocal_estimate();
        let first = self * reciprocal;
        let near = residual(first).fma(reciprocal, first);
        let below = near.unless(residual(near).lt(0.0), near - ulp);
        let (rest, significand) = (residual(below), below.significand());
        // No quotient is exactly halfway between two floats of full precision.
        let tail = significand.constant(0).unless(rest.gt(0.0), 1).unless(rest.gt(divisor * (ulp / 2.0)), 3);
        (significand << 2) | tail
    }

    /// Rounds the result of [`Self::quotient_digits`], times `2^exponent`, to this float's format.
    fn pack(self, digits: Self, exponent: Self) -> Self {
        let Format { precision, bias, .. } = self.format();
        let integer = digits.element();
        // The hidden bit adds the missing one to this field.
        let field = exponent + (bias - 1);
        let dropped = ((-field).max(0).min(precision + 1) + 2).resize(integer);
        let below_half = ((digits.constant(1) << dropped) >> 1) - 1;
        let rounded = (digits + below_half + ((digits >> dropped) & 1)) >> dropped;
        let bits = rounded + (field.max(0).resize(integer) << (precision - 1));
        bits.bitcast(self.element()).unless(exponent.gt(bias), f64::INFINITY)
    }

    /// A positive finite float as a fraction in `[1, 4)` and half of its exponent.
    pub fn decompose_square(self) -> (Self, Self) {
        let (fraction, exponent) = self.decompose();
        (fraction.unless((exponent & 1).ne(0), fraction + fraction), exponent.ashr(1))
    }

    pub fn ieee_sqrt(self) -> Self {
        let ulp = two_to(1 - self.format().precision);
        let (square, exponent) = self.decompose_square();
        let reciprocal = square.rsqrt_estimate();
        let first = square * reciprocal;
        let near = (-first).fma(first, square).fma(reciprocal * 0.5, first);
        // The root is above the midpoint of two neighbours exactly when the square is above their product.
        let is_above = |neighbour: Self| (-near).fma(neighbour, square).gt(0.0);
        let (up, down) = (near + ulp, near - ulp);
        let root = is_above(up).select(up, is_above(down).select(near, down));
        self.is_positive_finite().select(root * self.power_of_two(exponent), self.unless(self.lt(0.0), f64::NAN))
    }
}
