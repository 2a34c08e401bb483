//! Values as memory and messages hold them.

use crate::prelude::*;

/// The integer of `bytes` bytes: 1, 2, 4 or 8.
pub fn integer(bytes: u32) -> Element {
    Element::integer(8 * bytes).expect("the size of an element")
}

/// The type of an element in memory, where an `i1` is a byte.
pub fn stored_element(element: Element) -> Element {
    if element == Element::I1 { Element::I8 } else { element }
}

pub fn to_stored<'c>(b: &Builder<'c>, value: Value<'c>) -> Value<'c> {
    b.resize(CastOp::Zext, value, stored_element(value.shape().element))
}

/// The inverse of [`to_stored`], from lanes of any type.
pub fn from_stored<'c>(b: &Builder<'c>, value: Value<'c>, element: Element) -> Value<'c> {
    b.resize(CastOp::Zext, b.bitcast(value, stored_element(element)), element)
}

/// `element` if all these byte counts are whole numbers of it, or else the widest integer for which they are.
pub fn grain(element: Element, bytes: impl IntoIterator<Item = u32>) -> Element {
    let size = 1 << bytes.into_iter().fold(element.bytes(), |all, bytes| all | bytes).trailing_zeros();
    if size == element.bytes() { element } else { integer(size) }
}

/// The type in which a message with an address per lane carries `element`.
pub fn payload_element(element: Element) -> Element {
    if element.bytes() < 4 { Element::I32 } else { element }
}

pub fn to_payload<'c>(b: &Builder<'c>, value: Value<'c>) -> Value<'c> {
    match value.shape().element {
        narrow if narrow.bytes() < 4 => b.cast(CastOp::Zext, b.bitcast(value, narrow.as_integer()), Element::I32),
        _ => value,
    }
}

/// The inverse of [`to_payload`], as a region, which its user can read in place.
pub fn from_payload<'c>(b: &Builder<'c>, payload: Value<'c>, element: Element) -> Value<'c> {
    let shape = payload.shape();
    let region = Region::strided(0, shape.lanes, shape.element.bytes() / element.bytes());
    b.read(b.bitcast(payload, element), region, shape.lanes)
}

/// Each lane of `value`, `times` times in a row.
pub fn repeat_lanes<'c>(b: &Builder<'c>, value: Value<'c>, times: u32) -> Value<'c> {
    b.read(value, Region { offset: 0, vstride: 1, width: times, stride: 0 }, value.shape().lanes * times)
}
