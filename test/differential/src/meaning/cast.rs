//! Conversions.

use super::{Lane, float};
use crate::types::Element;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub fn read(self, element: Element, bits: u64) -> i128 {
        match self {
            Self::Signed => element.signed(bits),
            Self::Unsigned => bits.into(),
        }
    }

    pub fn clamp(self, element: Element, number: i128) -> i128 {
        let count = 1 << element.bits();
        match self {
            Self::Signed => number.clamp(-count / 2, count / 2 - 1),
            Self::Unsigned => number.clamp(0, count - 1),
        }
    }

    fn letter(self) -> char {
        match self {
            Self::Signed => 's',
            Self::Unsigned => 'u',
        }
    }
}

#[derive(Clone, Copy)]
pub enum Cast {
    Extend(Sign),
    Truncate,
    Clamp(Sign, Sign),
    Convert,
    ToFloat(Sign),
    ToInteger(Sign),
}

impl Cast {
    pub fn name(self) -> String {
        match self {
            Self::Extend(Sign::Signed) => "sext".into(),
            Self::Extend(Sign::Unsigned) => "zext".into(),
            Self::Truncate => "trunc".into(),
            Self::Clamp(from, to) => format!("clamp_{}{}", from.letter(), to.letter()),
            Self::Convert => "fconvert".into(),
            Self::ToFloat(sign) => format!("{}itofp", sign.letter()),
            Self::ToInteger(sign) => format!("fpto{}i", sign.letter()),
        }
    }

    pub fn apply(self, from: Element, to: Element, lane: Lane) -> Lane {
        let integer = |sign: Sign| lane.bits().map(|bits| sign.read(from, bits));
        let wrapped = |number| Lane::Bits(to.wrap(number));
        let result = match self {
            Self::Extend(sign) => integer(sign).map(wrapped),
            Self::Truncate => integer(Sign::Unsigned).map(wrapped),
            Self::Clamp(sign, range) => integer(sign).map(|number| wrapped(range.clamp(to, number))),
            Self::Convert => float::number(from, lane).map(|number| float::nearest(to, number)),
            Self::ToFloat(sign) => integer(sign).map(|number| float::nearest_to_integer(to, number)),
            Self::ToInteger(range) => float::number(from, lane).map(|number| wrapped(range.clamp(to, number as i128))),
        };
        result.unwrap_or(Lane::Unspecified)
    }
}
