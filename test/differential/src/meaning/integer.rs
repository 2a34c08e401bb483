//! Integer arithmetic, done exactly and then cut to the element.

use super::{Lane, Sign};
use crate::types::Element;

pub struct IntegerOp {
    pub name: &'static str,
    pub operands: Operands,
    /// How often the generator picks it.
    pub weight: u32,
    exact: fn(Integer, Integer) -> Option<i128>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    One,
    Two,
    Divisor,
    ShiftCount,
}

/// One lane, read as signed and as unsigned.
#[derive(Clone, Copy)]
struct Integer {
    s: i128,
    u: i128,
    element: Element,
}

impl Integer {
    fn width(self) -> i128 {
        self.element.bits().into()
    }

    fn as_count(self) -> Option<i128> {
        (self.u < self.width()).then_some(self.u)
    }

    fn signed_quotient(self, divisor: Self) -> Option<i128> {
        self.s.checked_div(divisor.s).filter(|&quotient| Sign::Signed.clamp(self.element, quotient) == quotient)
    }

    /// Lowest first.
    fn bits(self) -> impl DoubleEndedIterator<Item = i128> {
        (0..self.width()).map(move |position| self.u >> position & 1)
    }
}

const fn op(
    name: &'static str,
    operands: Operands,
    weight: u32,
    exact: fn(Integer, Integer) -> Option<i128>,
) -> IntegerOp {
    IntegerOp { name, operands, weight, exact }
}

pub static INTEGER_OPS: &[IntegerOp] = {
    use Operands::*;
    use Sign::*;
    &[
        op("add", Two, 24, |a, b| Some(a.u + b.u)),
        op("sub", Two, 16, |a, b| Some(a.u - b.u)),
        op("mul", Two, 12, |a, b| Some(a.s * b.s)),
        op("smulh", Two, 2, |a, b| Some((a.s * b.s) >> a.width())),
        op("umulh", Two, 2, |a, b| Some(a.u.wrapping_mul(b.u) >> a.width())),
        op("sdiv", Divisor, 1, Integer::signed_quotient),
        op("udiv", Divisor, 1, |a, b| a.u.checked_div(b.u)),
        op("srem", Divisor, 1, |a, b| Some(a.s - a.signed_quotient(b)? * b.s)),
        op("urem", Divisor, 1, |a, b| a.u.checked_rem(b.u)),
        op("and", Two, 6, |a, b| Some(a.u & b.u)),
        op("or", Two, 6, |a, b| Some(a.u | b.u)),
        op("xor", Two, 8, |a, b| Some(a.u ^ b.u)),
        op("shl", ShiftCount, 6, |a, b| Some(a.u << b.as_count()?)),
        op("lshr", ShiftCount, 6, |a, b| Some(a.u >> b.as_count()?)),
        op("ashr", ShiftCount, 6, |a, b| Some(a.s >> b.as_count()?)),
        op("rotl", Two, 3, |a, b| Some(a.u << (b.u % a.width()) | a.u >> (a.width() - b.u % a.width()))),
        op("smin", Two, 3, |a, b| Some(a.s.min(b.s))),
        op("smax", Two, 3, |a, b| Some(a.s.max(b.s))),
        op("umin", Two, 3, |a, b| Some(a.u.min(b.u))),
        op("umax", Two, 3, |a, b| Some(a.u.max(b.u))),
        op("sadd_sat", Two, 3, |a, b| Some(Signed.clamp(a.element, a.s + b.s))),
        op("uadd_sat", Two, 3, |a, b| Some(Unsigned.clamp(a.element, a.u + b.u))),
        op("ssub_sat", Two, 3, |a, b| Some(Signed.clamp(a.element, a.s - b.s))),
        op("usub_sat", Two, 3, |a, b| Some(Unsigned.clamp(a.element, a.u - b.u))),
        op("abs", One, 3, |a, _| Some(a.s.abs())),
        op("ctpop", One, 2, |a, _| Some(a.bits().sum())),
        op("ctlz", One, 2, |a, _| Some(a.bits().rev().take_while(|&bit| bit == 0).count() as i128)),
        op("cttz", One, 2, |a, _| Some(a.bits().take_while(|&bit| bit == 0).count() as i128)),
        op("bitreverse", One, 2, |a, _| Some(a.bits().fold(0, |reversed, bit| reversed << 1 | bit))),
    ]
};

impl IntegerOp {
    pub fn named(name: &str) -> &'static Self {
        INTEGER_OPS.iter().find(|op| op.name == name).expect("the table has every integer op")
    }

    pub fn apply(&self, element: Element, inputs: &[Lane]) -> Lane {
        let integer = |bits: u64| Integer { s: element.signed(bits), u: bits.into(), element };
        match (inputs[0], inputs[inputs.len() - 1]) {
            (Lane::Bits(a), Lane::Bits(b)) => {
                (self.exact)(integer(a), integer(b)).map_or(Lane::Unspecified, |exact| Lane::Bits(element.wrap(exact)))
            }
            (Lane::Address { block, offset }, Lane::Bits(step))
            | (Lane::Bits(step), Lane::Address { block, offset })
                if self.name == "add" =>
            {
                Lane::Address { block, offset: offset.wrapping_add(element.signed(step) as i64) }
            }
            _ => Lane::Unspecified,
        }
    }
}
