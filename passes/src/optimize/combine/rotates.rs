//! C has no rotation, so sources write two shifts.

use super::integer::Binary;
use crate::{
    idioms::{inputs_of, uniform_source},
    prelude::*,
};

pub fn of_shifts<'c>(_: Op, Binary(kind, x, y): Binary<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let shifts = |left, right| inputs_of(AluOp::Shl, left).zip(inputs_of(AluOp::Lshr, right));
    let ([value, left], [same, right]) = shifts(x, y).or_else(|| shifts(y, x))?;
    let width = u64::from(x.shape().element.bits());
    let fill_the_width = match (left.splat_bits(), right.splat_bits()) {
        (Some(left), Some(right)) => (1..width).contains(&left) && right == width - left,
        // Both may be zero, and then only `or` gives the value back.
        _ => kind == AluOp::Or && (is_negation(left, right, width) || is_negation(right, left, width)),
    };
    (value == same && fill_the_width).then(|| b.alu(AluOp::Rotl, &[value, left]))
}

/// Whether `count` and `other` add up to a multiple of `width`.
fn is_negation<'c>(count: Value<'c>, other: Value<'c>, width: u64) -> bool {
    inputs_of(AluOp::Sub, low_bits(count, width)).is_some_and(|[whole, part]| {
        whole.splat_bits().is_some_and(|bits| bits % width == 0) && low_bits(part, width) == low_bits(other, width)
    })
}

/// The earliest value that is the same as `count`, modulo `width`.
fn low_bits<'c>(count: Value<'c>, width: u64) -> Value<'c> {
    const MAX_STEPS: usize = 4;
    let earlier = |&count: &Value<'c>| match count.definition()?.view() {
        View::Alu(genx::Alu { kind: AluOp::And, inputs, .. }) => {
            (inputs[1].splat_bits()? == width - 1).then_some(inputs[0])
        }
        View::Cast(genx::Cast { kind: CastOp::Zext | CastOp::Sext | CastOp::Trunc, input }) => {
            Some(input).filter(|input| !input.shape().is_mask())
        }
        _ => Some(uniform_source(count)?.0).filter(|source| source.shape().lanes == 1),
    };
    std::iter::successors(Some(count), earlier).take(MAX_STEPS).last().unwrap_or(count)
}
