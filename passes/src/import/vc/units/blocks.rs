//! Blocks of an image. In a message, each row is padded to a power of two bytes.

use genx_visa::block_pitch;

use super::{Results, call::Call};
use crate::import::core::prelude::*;

/// The width is in bytes, and the data has whole padded rows.
pub fn media<'c>(s: &Site<'_, 'c>, opcode: &str, names: &str) -> Results<'c> {
    let mut call = Call::new(s, opcode, names)?;
    let (shape, pitch) = (data_shape(&mut call)?, block_pitch(call.field("width").min(64)));
    call.set("height", shape.bytes().div_ceil(pitch));
    call.check_fields()?;
    s.require(shape.bytes().is_multiple_of(pitch), format_args!("{shape} is not whole rows of {pitch} bytes"))?;
    call.send()
}

/// The width is in elements, or in bytes for a prefetch. The data has its rows either packed or padded.
pub fn typed<'c>(s: &Site<'_, 'c>, opcode: &str, names: &str) -> Results<'c> {
    let mut call = Call::new(s, opcode, names)?;
    if s.name.contains("prefetch") {
        return call.send();
    }
    let (given, width, height) = (data_shape(&mut call)?, call.field("width"), call.field("height"));
    call.set("width", width.saturating_mul(given.element.bytes()));
    call.check_fields()?;
    let pitch = block_pitch(call.field("width")) / given.element.bytes();
    let padded = given.with_lanes(pitch * height);
    let is_packed = given.lanes == width * height;
    s.require(
        is_packed || given.lanes >= padded.lanes,
        format_args!("{given} does not fit a block of {width}x{height}"),
    )?;

    let rows = Region { offset: 0, vstride: pitch, width, stride: 1 };
    if let Some(data) = call.data() {
        *data = if is_packed { s.b.write(s.b.undef(padded), *data, rows) } else { s.b.slice(*data, 0, padded.lanes) };
        return call.send();
    }
    let unpad =
        |block| if is_packed { s.b.read(block, rows, given.lanes) } else { s.b.insert(s.b.undef(given), block, 0) };
    Ok(call.send_for(Some(padded))?.map(unpad).into_iter().collect())
}

fn data_shape<'c>(call: &mut Call<'_, 'c>) -> Result<'c, Shape> {
    let s = call.s;
    let shape = call.data().map_or_else(|| s.result(), |data| Ok(data.shape()))?;
    s.require(!shape.is_mask(), "a block cannot hold a predicate").map(|()| shape)
}
