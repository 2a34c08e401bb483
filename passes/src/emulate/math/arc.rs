//! The inverse trigonometric functions, each as the angle of a point.

use std::f64::consts::SQRT_2;

use super::{double_double::DoubleDouble, tables};
use crate::emulate::{expr::Expr, format::two_to};

/// The angle of a point with no negative coordinate. The larger one is between `2^-100` and `2^100`.
fn angle<'b, 'c>(y: DoubleDouble<'b, 'c>, x: DoubleDouble<'b, 'c>) -> DoubleDouble<'b, 'c> {
    let is_steep = y.high.gt(x.high);
    let (rise, run) = (y.unless(is_steep, x), x.unless(is_steep, y));
    // Beyond an eighth of pi, the angle is measured from the diagonal.
    let is_diagonal = rise.high.gt(run.high * (SQRT_2 - 1.0));
    let slope = rise.unless(is_diagonal, (-run).plus_smaller(rise)) / run.unless(is_diagonal, run.plus_smaller(rise));
    let square = slope.high * slope.high;
    let tail = slope.high * square * square.polynomial(&tables::ATAN);
    // The derivative, `1 / (1 + square)`, need only be roughly right.
    let small = slope.high.plus_smaller(tail.plus_scaled_rest(slope.low, -square + 1.0));

    let right_angle = square.double_double_constant(tables::HALF_PI);
    let flat = small.unless(is_diagonal, right_angle.map(|part| part * 0.5).plus_smaller(small));
    flat.unless(is_steep, right_angle.plus_smaller(-flat))
}

impl<'b, 'c> DoubleDouble<'b, 'c> {
    /// This angle, rounded, and mirrored in the y axis in the lanes of `mask`.
    fn mirrored_if(self, mask: Expr<'b, 'c>) -> Expr<'b, 'c> {
        let pi = self.high.double_double_constant(tables::HALF_PI).map(|part| part + part);
        self.high.unless(mask, pi.plus_smaller(-self).high)
    }

    /// The other coordinate of a point on the unit circle.
    fn across_circle(self) -> Self {
        (-(self * self)).plus_larger(1.0).sqrt()
    }
}

impl Expr<'_, '_> {
    pub fn asin(self) -> Self {
        let y = self.abs().double_double();
        y.high.le(1.0).select(angle(y, y.across_circle()).high, f64::NAN).oddly(self)
    }

    pub fn acos(self) -> Self {
        let x = self.abs().double_double();
        x.high.le(1.0).select(angle(x.across_circle(), x).mirrored_if(self.lt(0.0)), f64::NAN)
    }

    pub fn atan(self) -> Self {
        angle(self.abs().min(two_to(100)).double_double(), self.constant(1.0).double_double()).high.oddly(self)
    }

    pub fn atan2(self, x: Self) -> Self {
        let larger = self.abs().max(x.abs());
        // This far above 1, the smaller coordinate is normal whenever the slope is not zero.
        let exponent = -larger.decompose().1 + (self.format().precision + 1);
        let scaled = |coordinate: Self, at_origin: f64| {
            let at_infinity = larger.constant(0.0).unless(coordinate.eq(f64::INFINITY), 1.0);
            coordinate
                .scale(exponent)
                .unless(larger.eq(f64::INFINITY), at_infinity)
                .unless(larger.eq(0.0), at_origin)
                .double_double()
        };
        let magnitude = angle(scaled(self.abs(), 0.0), scaled(x.abs(), 1.0)).mirrored_if(x.has_sign());
        magnitude.times_sign_of(self).or_nan(self).or_nan(x)
    }
}
