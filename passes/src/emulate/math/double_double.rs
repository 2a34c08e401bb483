//! Numbers held as the sum of two floats, for nearly twice the digits.

use std::ops;

use super::tables::Constant;
use crate::emulate::{expr::Expr, format::two_to};

#[derive(Clone, Copy)]
pub struct DoubleDouble<'b, 'c> {
    /// The number, rounded.
    pub high: Expr<'b, 'c>,
    /// The rest; `None` if it is known to be zero.
    pub low: Option<Expr<'b, 'c>>,
}

impl<'b, 'c> Expr<'b, 'c> {
    pub fn double_double(self) -> DoubleDouble<'b, 'c> {
        DoubleDouble { high: self, low: None }
    }

    /// `number` in the shape of this value.
    pub fn double_double_constant(self, (nearest, rest): Constant) -> DoubleDouble<'b, 'c> {
        let high = self.element().float_value(self.element().float_bits(nearest));
        DoubleDouble { high: self.constant(high), low: Some(self.constant(nearest - high + rest)) }
    }

    /// The exact sum with a float whose exponent is no larger.
    pub fn plus_smaller(self, other: Self) -> DoubleDouble<'b, 'c> {
        let high = self + other;
        DoubleDouble { high, low: Some(other - (high - self)) }
    }

    /// `self + rest`, where `rest` may be absent.
    pub fn plus_rest(self, rest: Option<Self>) -> Self {
        rest.map_or(self, |rest| self + rest)
    }

    /// `self + rest * factor`, where `rest` may be absent.
    pub fn plus_scaled_rest(self, rest: Option<Self>, factor: Self) -> Self {
        rest.map_or(self, |rest| rest.fma(factor, self))
    }
}

impl<'b, 'c> DoubleDouble<'b, 'c> {
    pub fn rest(self) -> Expr<'b, 'c> {
        self.low.unwrap_or_else(|| self.high.constant(0.0))
    }

    /// Applies to both parts a change that is exact, such as scaling by a power of two.
    pub fn map(self, change: impl Fn(Expr<'b, 'c>) -> Expr<'b, 'c>) -> Self {
        Self { high: change(self.high), low: self.low.map(change) }
    }

    pub fn unless(self, mask: Expr<'b, 'c>, exception: Self) -> Self {
        Self {
            high: self.high.unless(mask, exception.high),
            low: self.low.or(exception.low).map(|_| self.rest().unless(mask, exception.rest())),
        }
    }

    /// A cheaper sum, for a number whose exponent is no larger, or one that cancels against this one exactly.
    pub fn plus_smaller(self, other: Self) -> Self {
        self.high.plus_smaller(other.high).absorb(self.low, other.low)
    }

    /// The sum with an exact `constant` whose exponent is at least this number's.
    pub fn plus_larger(self, constant: f64) -> Self {
        self.high.constant(constant).double_double().plus_smaller(self)
    }

    pub fn plus(self, constant: f64) -> Self {
        self + self.high.constant(constant).double_double()
    }

    pub fn times(self, constant: Constant) -> Self {
        self * self.high.double_double_constant(constant)
    }

    /// Adds two small rests.
    fn absorb(self, first: Option<Expr<'b, 'c>>, second: Option<Expr<'b, 'c>>) -> Self {
        let rest = first.into_iter().chain(second).reduce(|x, y| x + y);
        rest.map_or(self, |rest| self.high.plus_smaller(rest.plus_rest(self.low)))
    }

    /// For zero, or a number in the range of normal `f32`.
    pub fn sqrt(self) -> Self {
        let reciprocal = self.high.max(two_to(-100)).rsqrt_estimate();
        let root = self.high * reciprocal;
        root.plus_smaller((-root).fma(root, self.high).plus_rest(self.low) * (reciprocal * 0.5))
    }
}

impl ops::Neg for DoubleDouble<'_, '_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(|part| -part)
    }
}

impl ops::Add for DoubleDouble<'_, '_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let high = self.high + other.high;
        let from_other = high - self.high;
        let error = (self.high - (high - from_other)) + (other.high - from_other);
        Self { high, low: Some(error) }.absorb(self.low, other.low)
    }
}

impl ops::Mul for DoubleDouble<'_, '_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let high = self.high * other.high;
        let error = self.high.fma(other.high, -high);
        if self.low.or(other.low).is_none() {
            return Self { high, low: Some(error) };
        }
        high.plus_smaller(error.plus_scaled_rest(self.low, other.high).plus_scaled_rest(other.low, self.high))
    }
}

/// For a divisor whose reciprocal is a normal `f32`.
impl ops::Div for DoubleDouble<'_, '_> {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let reciprocal = other.high.reciprocal_estimate();
        let quotient = self.high * reciprocal;
        let residual =
            (-quotient).fma(other.high, self.high).plus_rest(self.low).plus_scaled_rest(other.low, -quotient);
        quotient.plus_smaller(residual * reciprocal)
    }
}
