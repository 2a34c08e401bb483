//! Atomic updates.

use super::{FloatOp, IntegerOp, Lane, float};
use crate::types::Element;

pub struct AtomicUpdate {
    pub name: &'static str,
    pub inputs: usize,
    pub on_floats: bool,
    /// Whether many such updates leave the same value in any order.
    pub commutes: bool,
}

const fn commuting(name: &'static str, inputs: usize) -> AtomicUpdate {
    AtomicUpdate { name, inputs, on_floats: false, commutes: true }
}

const fn ordered(name: &'static str, inputs: usize) -> AtomicUpdate {
    AtomicUpdate { name, inputs, on_floats: false, commutes: false }
}

const fn floating(name: &'static str, inputs: usize) -> AtomicUpdate {
    AtomicUpdate { name, inputs, on_floats: true, commutes: false }
}

pub static ATOMIC_UPDATES: &[AtomicUpdate] = &[
    ordered("load", 0),
    ordered("exchange", 1),
    ordered("compare_exchange", 2),
    commuting("inc", 0),
    commuting("dec", 0),
    commuting("add", 1),
    commuting("sub", 1),
    commuting("smin", 1),
    commuting("smax", 1),
    commuting("umin", 1),
    commuting("umax", 1),
    commuting("and", 1),
    commuting("or", 1),
    commuting("xor", 1),
    floating("fadd", 1),
    floating("fsub", 1),
    floating("fmin", 1),
    floating("fmax", 1),
    floating("fcompare_exchange", 2),
];

impl AtomicUpdate {
    /// What an element that held `old` holds afterwards.
    pub fn apply(&self, element: Element, old: Lane, inputs: &[Lane]) -> Lane {
        let exchange_if = |equal: Option<bool>| match equal {
            Some(true) => inputs[1],
            Some(false) => old,
            None => Lane::Unspecified,
        };
        match self.name {
            "load" => old,
            "exchange" => inputs[0],
            "compare_exchange" => exchange_if(old.bits().zip(inputs[0].bits()).map(|(a, b)| a == b)),
            "fcompare_exchange" => {
                exchange_if(float::number(element, old).zip(float::number(element, inputs[0])).map(|(a, b)| a == b))
            }
            "inc" => IntegerOp::named("add").apply(element, &[old, Lane::Bits(1)]),
            "dec" => IntegerOp::named("sub").apply(element, &[old, Lane::Bits(1)]),
            name if self.on_floats => FloatOp::named(name).apply(element, &[old, inputs[0]]),
            name => IntegerOp::named(name).apply(element, &[old, inputs[0]]),
        }
    }
}
