//! Comparisons.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::Sign::{self, Signed, Unsigned};
use super::{Lane, float};
use crate::types::Element;

pub struct Relation {
    pub name: &'static str,
    /// How integers are read; none for floats.
    sign: Option<Sign>,
    holds_for: &'static [Ordering],
    holds_for_nan: bool,
}

const fn integer(name: &'static str, sign: Sign, holds_for: &'static [Ordering]) -> Relation {
    Relation { name, sign: Some(sign), holds_for, holds_for_nan: false }
}

const fn ordered(name: &'static str, holds_for: &'static [Ordering]) -> Relation {
    Relation { name, sign: None, holds_for, holds_for_nan: false }
}

const fn unordered(name: &'static str, holds_for: &'static [Ordering]) -> Relation {
    Relation { name, sign: None, holds_for, holds_for_nan: true }
}

pub static INTEGER_RELATIONS: &[Relation] = &[
    integer("eq", Unsigned, &[Equal]),
    integer("ne", Unsigned, &[Less, Greater]),
    integer("slt", Signed, &[Less]),
    integer("sle", Signed, &[Less, Equal]),
    integer("sgt", Signed, &[Greater]),
    integer("sge", Signed, &[Greater, Equal]),
    integer("ult", Unsigned, &[Less]),
    integer("ule", Unsigned, &[Less, Equal]),
    integer("ugt", Unsigned, &[Greater]),
    integer("uge", Unsigned, &[Greater, Equal]),
];

pub static FLOAT_RELATIONS: &[Relation] = &[
    ordered("oeq", &[Equal]),
    ordered("one", &[Less, Greater]),
    ordered("olt", &[Less]),
    ordered("ole", &[Less, Equal]),
    ordered("ogt", &[Greater]),
    ordered("oge", &[Greater, Equal]),
    ordered("ord", &[Less, Equal, Greater]),
    unordered("ueq", &[Equal]),
    unordered("une", &[Less, Greater]),
    unordered("ult", &[Less]),
    unordered("ule", &[Less, Equal]),
    unordered("ugt", &[Greater]),
    unordered("uge", &[Greater, Equal]),
    unordered("uno", &[]),
];

impl Relation {
    pub fn of_integers(name: &str) -> &'static Self {
        INTEGER_RELATIONS.iter().find(|relation| relation.name == name).expect("the table has every relation")
    }

    pub fn apply(&self, element: Element, a: Lane, b: Lane) -> Lane {
        let order = match self.sign {
            Some(sign) => {
                a.bits().zip(b.bits()).map(|(a, b)| sign.read(element, a).partial_cmp(&sign.read(element, b)))
            }
            None => float::number(element, a).zip(float::number(element, b)).map(|(a, b)| a.partial_cmp(&b)),
        };
        let holds = order.map(|order| order.map_or(self.holds_for_nan, |order| self.holds_for.contains(&order)));
        holds.map_or(Lane::Unspecified, |holds| Lane::Bits(holds.into()))
    }
}
