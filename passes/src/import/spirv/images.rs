//! Reading and writing one pixel.

use crate::import::{core::prelude::*, vc::Call};

pub const ROWS: &[Row] = &[
    ("__spirv_ImageRead", One(read)),
    ("__spirv_ImageWrite", Effect(write)),
    (
        "__spirv_{SampledImage,ImageSampleExplicitLod}",
        Refused("a work-item can only read pixels by their coordinates, without a sampler"),
    ),
    (
        "__spirv_ImageQuery{Size,SizeLod,Format,Order}",
        Refused("a kernel is not told the size or the format of an image"),
    ),
];

const ALL_CHANNELS: u32 = 0xf;

/// The image is the first operand, and the coordinates are the second.
fn message<'a, 'c>(s: &'a Site<'a, 'c>, opcode: &str) -> Result<'c, Call<'a, 'c>> {
    let (mut call, place) = (Call::new(s, opcode, "surface")?, s.operand(1)?);
    s.support(
        s.source(1)?.ty().shape().is_some_and(|shape| shape.element == Element::I32),
        "the coordinates must be integers, without a sampler",
    )?;
    call.set("channels", ALL_CHANNELS);
    call.list = (0..place.shape().lanes.min(3)).map(|axis| s.b.slice(place, axis, 1)).collect();
    Ok(call)
}

/// In a message, each channel is a dword.
fn in_message(pixel: Shape) -> Shape {
    if pixel.element.is_float() { Element::F32 } else { Element::I32 }.vector(4)
}

fn read<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let result = s.result()?;
    let pixel = message(s, "gather4_typed")?.send_for(Some(in_message(result)))?.expect("a load has a result");
    Ok(s.b.convert(s.b.slice(pixel, 0, result.lanes.min(4)), result.element))
}

fn write<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let (b, mut call, pixel) = (s.b, message(s, "scatter4_typed")?, s.operand(2)?);
    let shape = in_message(pixel.shape());
    s.require(pixel.shape().lanes <= 4, "a pixel has at most four channels")?;
    call.set_input("data", b.insert(b.int(shape, 0), b.convert(pixel, shape.element), 0));
    call.send_for(None).map(drop)
}
