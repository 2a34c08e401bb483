//! How an integer would differ between the lanes of a subgroup.

use std::array::from_fn;

use genx_dialects::IntRelation;

const LANES: usize = 16;

/// Lane `l` has `k * period + offsets[l]`, where `k` is unknown but the same in all lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spread {
    period: i128,
    offsets: [i128; LANES],
}

impl Spread {
    /// Any number, the same in all lanes.
    pub const UNIFORM: Self = Self { period: 1, offsets: [0; LANES] };

    pub fn constant(number: i64) -> Self {
        Self { period: 0, offsets: [number.into(); LANES] }
    }

    pub fn lane_id() -> Self {
        Self { period: LANES as i128, offsets: from_fn(|lane| lane as i128) }
    }

    /// `None` if the numbers have grown beyond 64 bits.
    fn new(period: i128, offset: impl FnMut(usize) -> i128) -> Option<Self> {
        let offsets: [i128; LANES] = from_fn(offset);
        let whole = offsets[0].checked_div_euclid(period).map_or(0, |count| count * period);
        let spread = Self { period: period.abs(), offsets: offsets.map(|offset| offset - whole) };
        spread.offsets.iter().chain([&period]).all(|&number| i64::try_from(number).is_ok()).then_some(spread)
    }

    pub fn is_uniform(self) -> bool {
        self.offsets == [self.offsets[0]; LANES]
    }

    pub fn as_constant(self) -> Option<i128> {
        (self.period == 0 && self.is_uniform()).then_some(self.offsets[0])
    }

    /// One that covers both, if their lanes are equally far apart.
    pub fn merge(self, other: Self) -> Option<Self> {
        let apart = self.sub(other).filter(|apart| apart.is_uniform())?;
        Self::new(gcd(apart.period, apart.offsets[0]), |lane| self.offsets[lane])
    }

    pub fn add(self, other: Self) -> Option<Self> {
        Self::new(gcd(self.period, other.period), |lane| self.offsets[lane] + other.offsets[lane])
    }

    pub fn sub(self, other: Self) -> Option<Self> {
        self.add(other.mul(Self::constant(-1))?)
    }

    pub fn mul(self, other: Self) -> Option<Self> {
        let scaled = |x: Self, y: Self| (x.period == 0 || y.is_uniform()).then(|| x.period * y.offsets[0]);
        let period = gcd(self.period * other.period, gcd(scaled(self, other)?, scaled(other, self)?));
        Self::new(period, |lane| self.offsets[lane] * other.offsets[lane])
    }

    /// The quotient, rounded down, and the remainder.
    pub fn divide(self, divisor: Self) -> Option<[Self; 2]> {
        if let Some(divisor) = divisor.as_constant().filter(|&divisor| divisor > 0 && self.period % divisor == 0) {
            let quotient = Self::new(self.period / divisor, |lane| self.offsets[lane].div_euclid(divisor))?;
            return Some([quotient, Self::new(0, |lane| self.offsets[lane].rem_euclid(divisor))?]);
        }
        let block = gcd(self.period, gcd(divisor.period, divisor.offsets[0]));
        let remainder = Self::new(block, |lane| self.offsets[lane])?;
        (divisor.is_uniform() && self.stays_within(block)).then_some([Self::UNIFORM, remainder])
    }

    pub fn bitwise(self, other: Self, op: fn(i128, i128) -> i128) -> Option<Self> {
        // The low bits are known. Above them, each input must be the same in all lanes.
        let known = |spread: Self| 1 << spread.period.trailing_zeros().min(62);
        let block = known(self).min(known(other));
        let low = Self::new(block, |lane| op(self.offsets[lane], other.offsets[lane]) & (block - 1))?;
        // Zeros that decide the result alone, as in `x & -16`.
        let zeros = |spread: Self| known(spread).min(1 << spread.offsets[0].trailing_zeros().min(62));
        if self.is_uniform() && other.is_uniform() && op(0, -1) == 0 && zeros(self).max(zeros(other)) > block {
            return Self::new(zeros(self).max(zeros(other)), |_| 0);
        }
        (self.stays_within(block) && other.stays_within(block)).then_some(low)
    }

    /// Whether all lanes agree on the comparison.
    pub fn compares_alike(self, relation: IntRelation, other: Self) -> bool {
        use IntRelation::*;
        let has_one_sign = |spread: Option<Self>| spread.is_some_and(|spread| spread.stays_within(spread.period));
        let is_below = || has_one_sign(self.sub(other));
        let is_above = || has_one_sign(other.sub(self));
        match relation {
            Eq | Ne => is_below() && is_above(),
            Slt | Sge => is_below(),
            Sgt | Sle => is_above(),
            Ult | Uge => is_below() && has_one_sign(Some(self)) && has_one_sign(Some(other)),
            Ugt | Ule => is_above() && has_one_sign(Some(self)) && has_one_sign(Some(other)),
        }
    }

    /// Whether no multiple of `block`, which divides the period, parts the lanes into those below it and the rest.
    fn stays_within(self, block: i128) -> bool {
        let side = |offset: i128| offset.checked_div_euclid(block).unwrap_or((offset < 0).into());
        self.offsets.iter().all(|&offset| side(offset) == side(self.offsets[0]))
    }
}

fn gcd(x: i128, y: i128) -> i128 {
    if y == 0 { x.abs() } else { gcd(y, x % y) }
}
