//! Exact integer quotients and remainders, from multiplications.

use genx_dialects::{
    AluOp::{Sdiv, Smulh, Srem, Udiv, Urem},
    Element::{F32, I1, I32},
};
use genx_visa::Mark;

use super::expr::Expr;
use crate::{marks::marked, prelude::*};

/// The result of a division whose divisor is the same constant in all lanes.
pub fn by_constant<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Option<Expr<'b, 'c>> {
    let (kind, [dividend, constant]) = (alu.kind, Expr::ends(b, &alu.inputs));
    let divisor = constant.value.splat_bits().filter(|&bits| bits != 0 && constant.element() != I1)?;
    let quotient = match kind {
        Urem if divisor.is_power_of_two() => return Some(dividend & (divisor - 1)),
        Udiv | Urem => dividend.unsigned_quotient_by(divisor),
        _ => dividend.signed_quotient_by(constant.element().signed(divisor)),
    };
    Some(if matches!(kind, Sdiv | Udiv) { quotient } else { dividend - quotient * constant })
}

pub fn by_variable<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let [x, y] = Expr::ends(b, &alu.inputs);
    let of_magnitudes = |kind| x.abs().binary(kind, y.uniformly(Expr::abs));
    match (alu.kind, x.element()) {
        (Sdiv | Udiv, I1) => x,
        (_, I1) => x.constant(0),
        (Sdiv, _) => of_magnitudes(Udiv).negated_by((x ^ y).sign_fill()),
        (Srem, _) => of_magnitudes(Urem).negated_by(x.sign_fill()),
        (Udiv, _) => x.unsigned_division(y).0,
        _ => x.unsigned_division(y).1,
    }
}

/// A reciprocal in fixed point: `n / divisor` is `n * multiplier >> (width + shift)`.
#[derive(Debug, PartialEq, Eq)]
struct Reciprocal {
    multiplier: u128,
    shift: u32,
}

impl Reciprocal {
    /// The shortest that serves all dividends up to `2^dividend_bits`, for a divisor that is no power of two. Its
    /// multiplier has at most `dividend_bits + 1` bits.
    fn of(divisor: u64, width: u32, dividend_bits: u32) -> Self {
        let divisor = u128::from(divisor);
        let with_shift = |shift: u32| {
            let below_scale = u128::MAX >> (128 - width - shift);
            let excess = divisor - 1 - below_scale % divisor;
            // Times any dividend, the multiplier's excess must stay below the scale.
            (excess << dividend_bits <= below_scale).then(|| Self { multiplier: below_scale / divisor + 1, shift })
        };
        (0..=width).find_map(with_shift).expect("a shift by the divisor's length is enough")
    }
}

/// Keeps a reciprocal below the true one, in spite of two roundings and a `native_inv` that is off by 2 ulps.
const UNDERESTIMATE: f64 = 1.0 - 1.0 / (1 << 21) as f64;

impl Expr<'_, '_> {
    fn unsigned_quotient_by(self, divisor: u64) -> Self {
        if divisor.is_power_of_two() {
            return self >> divisor.ilog2();
        }
        let Reciprocal { multiplier, shift } = Reciprocal::of(divisor, self.width(), self.width());
        let high = self.umulh(multiplier as u64);
        if multiplier >> self.width() == 0 {
            return high >> shift;
        }
        // The multiplier's top bit adds the dividend, and halving first keeps that sum in range.
        (((self - high) >> 1) + high) >> (shift - 1)
    }

    fn signed_quotient_by(self, divisor: i64) -> Self {
        let (magnitude, width) = (divisor.unsigned_abs(), self.width());
        let quotient = if magnitude.is_power_of_two() {
            let rounding = if magnitude == 2 { self >> (width - 1) } else { self.sign_fill() & (magnitude - 1) };
            (self + rounding).ashr(magnitude.ilog2())
        } else {
            let Reciprocal { multiplier, shift } = Reciprocal::of(magnitude, width, width - 1);
            let high = self.binary(Smulh, multiplier as u64);
            let looks_negative = multiplier >> (width - 1) != 0;
            (if looks_negative { high + self } else { high }).ashr(shift) - self.sign_fill()
        };
        if divisor < 0 { -quotient } else { quotient }
    }

    /// The quotient and the remainder.
    fn unsigned_division(self, divisor: Self) -> (Self, Self) {
        let element = self.element();
        if self.width() < 32 {
            // The half keeps the product further from an integer than all errors can move it.
            let reciprocal = divisor.uniformly(Self::float_reciprocal);
            let quotient = ((self.cast(CastOp::Uitofp, F32) + 0.5) * reciprocal).cast(CastOp::Fptoui, element);
            return (quotient, self - quotient * divisor);
        }
        if self.width() == 64 && self.halves().is_zero_extended() && divisor.halves().is_zero_extended() {
            let narrow = |kind| self.halves().low.binary(kind, divisor.halves().low).resize(element);
            return (narrow(Udiv), narrow(Urem));
        }
        // The estimate is at most 2 too small.
        let estimate = self.umulh(divisor.uniformly(Self::fixed_reciprocal));
        (0..2).fold((estimate, self - estimate * divisor), |(quotient, remainder), _| {
            (quotient - remainder.uge(divisor).fill(element), remainder.umin(remainder - divisor))
        })
    }

    fn float_reciprocal(self) -> Self {
        let float = self.cast(CastOp::Uitofp, F32);
        marked(self.b, [Mark::Divisor], || float.unary(AluOp::NativeInv))
    }

    /// Less than `2^width / self`, by less than 2. Each Newton step doubles the 20 good bits of the float.
    fn fixed_reciprocal(self) -> Self {
        let scale = UNDERESTIMATE * f64::from(self.width()).exp2();
        let first = (self.float_reciprocal() * scale).cast(CastOp::Fptoui, self.element());
        (0..self.width() / I32.bits()).fold(first, |reciprocal, _| reciprocal + reciprocal.umulh(-self * reciprocal))
    }
}

#[cfg(test)]
mod tests {
    use super::Reciprocal;

    #[test]
    fn reciprocals_divide_every_byte() {
        for divisor in (3..=255_u64).filter(|divisor| !divisor.is_power_of_two()) {
            for dividend_bits in [7, 8] {
                let Reciprocal { multiplier, shift } = Reciprocal::of(divisor, 8, dividend_bits);
                assert!(multiplier < 2 << dividend_bits);
                for dividend in 0..=1 << dividend_bits {
                    assert_eq!((dividend * multiplier) >> (8 + shift), dividend / u128::from(divisor));
                }
            }
        }
    }
}
