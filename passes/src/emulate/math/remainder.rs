//! C's `fmod`, exactly and without a loop.
//!
//! With integer significands, the remainder is `x * 2^d mod y`. Squaring finds `2^d mod y` in one step per bit of `d`.

use crate::emulate::{expr::Expr, format::Format};

/// Arithmetic modulo an integer of full precision. Residues are floats, of either sign, up to about half the modulus.
#[derive(Clone, Copy)]
struct Modulus<'b, 'c> {
    value: Expr<'b, 'c>,
    reciprocal: Expr<'b, 'c>,
}

impl<'b, 'c> Modulus<'b, 'c> {
    /// For a small multiple of the modulus.
    fn reduce(self, x: Expr<'b, 'c>) -> Expr<'b, 'c> {
        (-x.rounded_product(self.reciprocal)).fma(self.value, x)
    }

    /// An integer below the modulus in magnitude that is congruent to a product that is not negative.
    fn multiply(self, x: Expr<'b, 'c>, y: Expr<'b, 'c>) -> Expr<'b, 'c> {
        let (product, shifter) = (x.double_double() * y.double_double(), x.format().integer_limit());
        // The quotient is within 3/4 of the true one, so what it leaves is small enough to be exact.
        let quotient = product.high.fma(self.reciprocal, shifter) - shifter;
        self.reduce((-quotient).fma(self.value, product.high)).plus_rest(product.low)
    }

    fn power_of_two(self, exponent: Expr<'b, 'c>) -> Expr<'b, 'c> {
        let Format { precision, bias, .. } = self.value.format();
        // The exponent's leading bits give a power that is a residue as it is.
        let steps = ((2 * bias + precision) / (precision - 2)).ilog2() + 1;
        (0..steps).rev().fold(self.value.power_of_two(exponent >> steps), |power, bit| {
            let square = self.multiply(power, power);
            self.reduce(square.unless((exponent & (1 << bit)).ne(0), square + square))
        })
    }
}

impl Expr<'_, '_> {
    pub fn remainder(self, divisor: Self) -> Self {
        let (x, y, unit) = (self.abs(), divisor.abs(), self.format().integer_limit());
        let ((x_fraction, x_exponent), (y_fraction, y_exponent)) = (x.decompose(), y.decompose());
        let value = y_fraction * unit;
        let modulus = Modulus { value, reciprocal: value.reciprocal() };
        let (start, power) = (modulus.reduce(x_fraction * unit), modulus.power_of_two(x_exponent - y_exponent));
        let residue = modulus.multiply(start.abs(), power.abs()).times_sign_of(start * power);
        let magnitude = (residue.unless(residue.lt(0.0), residue + value).abs() * (1.0 / unit)).scale(y_exponent);
        let is_defined = x.lt(f64::INFINITY) & y.gt(0.0);
        is_defined.select(magnitude.times_sign_of(self).unless(x.lt(y), self), f64::NAN)
    }
}
