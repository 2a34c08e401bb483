//! Arithmetic on integers of which some bits are unknown. A bit of a result is known only if no unknown bit can change it.

use std::ops::{Add, Mul, Neg, Not};

use genx_visa::Modifier;

use crate::alu::Values;
use crate::core::lanes::extend;

/// 64 bits that wrap.
#[derive(Clone, Copy)]
pub(crate) struct Partial {
    /// The bits that are known to be 1.
    pub ones: u64,
    pub unknown: u64,
}

const SIGN: u64 = 1 << 63;

impl Partial {
    pub const UNKNOWN: Self = Self { ones: 0, unknown: u64::MAX };

    pub fn known(ones: u64) -> Self {
        Self { ones, unknown: 0 }
    }

    /// The low `width` bits of `bits`, extended.
    pub fn new(bits: u64, unknown: u64, width: u32, is_signed: bool) -> Self {
        let [bits, unknown] = [bits, unknown].map(|bits| extend(bits.into(), width, is_signed) as u64);
        Self { ones: bits & !unknown, unknown }
    }

    /// A lane of an integer source, after its modifier.
    pub fn of(values: &Values, lane: usize, unknown: u64) -> Self {
        let is_signed = values.ty.is_signed();
        let value = Self::new(values.bits[lane], unknown, 8 * values.ty.bytes(), is_signed);
        let magnitude = || match is_signed {
            true if value.unknown & SIGN != 0 => Self::UNKNOWN,
            true if value.ones & SIGN != 0 => -value,
            _ => value,
        };
        match values.modifier {
            None => value,
            Some(Modifier::Neg) => -value,
            Some(Modifier::Abs) => magnitude(),
            Some(Modifier::NegAbs) => -magnitude(),
            Some(Modifier::Not) => !value,
        }
    }

    /// The bits that can be 1.
    pub fn possible(self) -> u64 {
        self.ones | self.unknown
    }

    /// The least and the greatest value that it can have.
    pub fn range(self, is_signed: bool) -> [i128; 2] {
        if !is_signed {
            return [self.ones, self.possible()].map(i128::from);
        }
        let sign = self.unknown & SIGN;
        [self.ones | sign, self.possible() & !sign].map(|bits| bits.cast_signed().into())
    }

    /// The unknown bits of a value that may be either.
    pub fn either(self, other: Self) -> u64 {
        self.unknown | other.unknown | (self.ones ^ other.ones)
    }

    pub fn surely_differs(self, other: Self) -> bool {
        (self.ones ^ other.ones) & !(self.unknown | other.unknown) != 0
    }
}

/// The unknown bits of a function whose result is bit `a + 2 * b + 4 * c` of `table`.
pub(crate) fn boolean(table: u8, sources: [Partial; 3]) -> u64 {
    let can_be = |result: u8| {
        let reach = |row: u8| {
            let fits = |index: usize| if row >> index & 1 != 0 { sources[index] } else { !sources[index] }.possible();
            fits(0) & fits(1) & fits(2)
        };
        (0..8).filter(|row| table >> row & 1 == result).fold(0, |bits, row| bits | reach(row))
    };
    can_be(0) & can_be(1)
}

impl Not for Partial {
    type Output = Self;

    fn not(self) -> Self {
        Self { ones: !self.possible(), ..self }
    }
}

impl Neg for Partial {
    type Output = Self;

    fn neg(self) -> Self {
        !self + Self::known(1)
    }
}

impl Add for Partial {
    type Output = Self;

    /// A carry is known where the least and the greatest sum agree on it.
    fn add(self, other: Self) -> Self {
        let (least, greatest) = (self.ones.wrapping_add(other.ones), self.possible().wrapping_add(other.possible()));
        let unknown = self.unknown | other.unknown | (least ^ greatest);
        Self { ones: least & !unknown, unknown }
    }
}

impl Mul for Partial {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let term = |bit: u32| match self.unknown >> bit & 1 {
            0 => Self { ones: other.ones << bit, unknown: other.unknown << bit },
            _ => Self { ones: 0, unknown: other.possible() << bit },
        };
        (0..u64::BITS).filter(|bit| self.possible() >> bit & 1 != 0).map(term).fold(Self::known(0), Add::add)
    }
}
