//! Integers of 2 or 4 bits, between a byte each and several to a byte, the first in the lowest bits.

use crate::{access::data::repeat_lanes, prelude::*};

/// Each lane is computed alike, so that a later rearrangement of the fields can be made on their words.
pub fn unpack<'c>(b: &Builder<'c>, bytes: Value<'c>, bits: u32) -> Value<'c> {
    let unit = if bytes.shape().lanes.is_multiple_of(2) { Element::I16 } else { Element::I8 };
    let words = b.resize(CastOp::Zext, repeat_lanes(b, b.bitcast(bytes, unit), unit.bits() / bits), Element::I16);
    let shifts = b.constant(Literal::from_fn(words.shape(), |lane| (lane * bits % unit.bits()).into()));
    b.cast(CastOp::Trunc, b.alu_by(AluOp::And, b.lshr(words, shifts), (1 << bits) - 1), Element::I8)
}

pub fn pack<'c>(b: &Builder<'c>, fields: Value<'c>, bits: u32) -> Value<'c> {
    let (per_byte, lanes) = (8 / bits, fields.shape().lanes * bits / 8);
    let placed = |at: u32| {
        let words = b.cast(CastOp::Zext, b.read(fields, Region::strided(at, lanes, per_byte), lanes), Element::I16);
        b.alu_by(AluOp::Shl, words, (at * bits).into())
    };
    b.cast(CastOp::Trunc, (0..per_byte).map(placed).reduce(|x, y| b.or(x, y)).expect("a field"), Element::I8)
}
