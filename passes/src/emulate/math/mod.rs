//! The functions of `genx.math`, without branches. One implementation serves `f32` and `f64`; 16-bit floats go by `f32`.
//!
//! The hardware's approximations only start a refinement, so the error bounds in `docs/reference/arithmetic.md` do not depend on
//! their last bits. Special inputs run through the ordinary formula, and `unless` then replaces its result.

mod arc;
mod double_double;
mod erf;
mod exponential;
mod logarithm;
mod remainder;
mod root;
mod tables;
mod trigonometric;

use genx_dialects::{
    Element::{BF16, F16, F32},
    MathFunction::{self, *},
};

use self::tables::Polynomial;
use super::{approximate, expr::Expr, format::two_to};
use crate::prelude::*;

pub fn expand<'b, 'c>(_: Op, math: genx::Math<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    evaluate(math.function, Expr::ends(b, &math.inputs), math.fastmath)
}

fn evaluate<'b, 'c>(function: MathFunction, [x, y]: [Expr<'b, 'c>; 2], fastmath: FastMath) -> Expr<'b, 'c> {
    let is_fast = fastmath.contains(FastMath::AFN);
    match (function, x.element()) {
        (Copysign, _) => x.apply(function, y),
        (Exp2 | Log2 | Rsqrt | Sin | Cos, F16) if is_fast => x.apply_fast(function, y),
        (_, F16 | BF16) => evaluate(function, [x.convert(F32), y.convert(F32)], fastmath).convert(x.element()),
        (_, F32) if is_fast => x.apply_fast(function, y),
        _ => x.apply(function, y),
    }
}

impl Expr<'_, '_> {
    fn apply_fast(self, function: MathFunction, y: Self) -> Self {
        match function {
            Pow => self.pow_with(y, approximate::power),
            _ => approximate::math(function, self).unwrap_or_else(|| self.apply(function, y)),
        }
    }

    /// `y` is ignored by functions of one input.
    fn apply(self, function: MathFunction, y: Self) -> Self {
        let x = self;
        match function {
            Exp => x.exp(),
            Exp2 => x.exp2(),
            Expm1 => x.expm1(),
            Sinh => x.sinh(),
            Cosh => x.cosh(),
            Tanh => x.tanh(),
            Log => x.log(None),
            Log2 => x.log(Some(tables::LOG2_E)),
            Log10 => x.log(Some(tables::LOG10_E)),
            Log1p => x.log1p(),
            Asinh => x.asinh(),
            Acosh => x.acosh(),
            Atanh => x.atanh(),
            Pow => x.pow_with(y, Self::positive_power),
            Sin => x.sin(),
            Cos => x.cos(),
            Tan => x.tan(),
            Asin => x.asin(),
            Acos => x.acos(),
            Atan => x.atan(),
            Atan2 => x.atan2(y),
            Erf => x.erf(),
            Erfc => x.erfc(),
            Cbrt => x.cbrt(),
            Rsqrt => x.rsqrt(),
            Rem => x.remainder(y),
            Round => x.round_away(),
            Copysign => x.abs().times_sign_of(y),
            Minimum => x.min(y).strictly(x, y, AluOp::Or),
            Maximum => x.max(y).strictly(x, y, AluOp::And),
        }
    }

    fn round_away(self) -> Self {
        let whole = self.abs().unary(AluOp::Ftrunc);
        whole.unless((self.abs() - whole).ge(0.5), whole + 1.0).times_sign_of(self)
    }

    /// Mends this `fmin` or `fmax` of `x` and `y`: a NaN wins, and `signs` combines the signs of two zeros.
    fn strictly(self, x: Self, y: Self, signs: AluOp) -> Self {
        let tie = x.with_top_bits(x.top_bits().binary(signs, y.top_bits()));
        self.unless(x.eq(y), tie).or_nan(x).or_nan(y)
    }

    /// This result, but NaN where `input` is.
    fn or_nan(self, input: Self) -> Self {
        self.unless(input.is_nan(), input)
    }

    /// The result at `x` of an odd function whose slope at zero is 1, given this one at `|x|`.
    fn oddly(self, x: Self) -> Self {
        // Below this, the series' next term is lost in rounding.
        let tiny = two_to(-(x.format().precision + 1) / 2);
        x.abs().ge(tiny).select(self.times_sign_of(x), x)
    }

    /// Horner's rule.
    fn polynomial(self, polynomial: &Polynomial) -> Self {
        let coefficients = if self.element() == F32 { polynomial.single } else { polynomial.double };
        let terms = coefficients.iter().rev().map(|&coefficient| self.constant(coefficient));
        terms.reduce(|sum, coefficient| sum.fma(self, coefficient)).expect("a polynomial has terms")
    }
}
