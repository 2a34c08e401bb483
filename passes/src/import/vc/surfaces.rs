//! The legacy messages to a surface: a buffer, SLM, or global memory by 32-bit addresses.

use genx_dialects::DataSize;

use super::{
    requests::{self, LOAD, fetch, quad},
    svm::legacy_update,
};
use crate::{
    access::{
        address::advance,
        data::{from_payload, to_payload},
        per_lane::{MessageAction, MessageForm, PerLane},
        request::Request,
    },
    import::{core::prelude::*, llvm::pointee},
};

/// A name with this ending takes a pointer to the predefined variable that holds a bindless surface.
const BINDLESS: &str = ".predef.surface";

pub const ROWS: &[Row] = &[
    ("llvm.genx.predefined.surface", One(predefined)),
    ("llvm.genx.write.predef.surface", Effect(set_bindless)),
    ("llvm.genx.oword.ld{,.predef.surface}", One(|s| load_owords(s, OWORD))),
    ("llvm.genx.oword.ld.unaligned{,.predef.surface}", One(|s| load_owords(s, 1))),
    ("llvm.genx.oword.st{,.predef.surface}", Effect(store_owords)),
    ("llvm.genx.gather{,4}.scaled", One(|s| gather(s, 1, Some(0), Some(s.operand(6)?)))),
    ("llvm.genx.gather{,4}.scaled2", One(|s| gather(s, 0, None, None))),
    ("llvm.genx.gather{,4}.masked.scaled2{,.predef.surface}", One(|s| gather(s, 0, Some(5), None))),
    ("llvm.genx.scatter{,4}.scaled{,.predef.surface}", Effect(scatter)),
    (
        "llvm.genx.dword.atomic.{add,sub,inc,dec,min,max,imin,imax,and,or,xor,xchg,cmpxchg,fadd,fsub,fmin,fmax,fcmpwr}",
        One(|s| atomic(s, offsets(s, 2)?, 3, true)),
    ),
    (
        "llvm.genx.dword.atomic2.{add,sub,inc,dec,min,max,imin,imax,and,or,xor,xchg,cmpxchg}{,.predef.surface} \
         llvm.genx.dword.atomic2.{fadd,fsub,fmin,fmax,fcmpwr}{,.predef.surface}",
        One(|s| atomic(s, offsets(s, 2)?, 3, false)),
    ),
    (
        "llvm.genx.untyped.atomic.{add,sub,inc,dec,min,max,imin,imax,and,or,xor,xchg,cmpxchg}",
        One(|s| atomic(s, s.b.alu_by(AluOp::Shl, summed_offsets(s, 2)?, 2), 4, true)),
    ),
];

const OWORD: u32 = 16;
const LARGEST_BLOCK: u32 = 8 * OWORD;

/// `T0` is SLM, and `T1` to `T3` are those indices of the binding table.
fn predefined<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let index = s.choice(0, "the predefined surface", 0, &[genx_visa::Space::SHARED_INDEX, 1, 2, 3])?;
    Ok(s.b.int(Element::I32.scalar(), index.into()))
}

/// The predefined variable that operand number `index` points to is a private one, until promotion makes it a value.
fn variable<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, (Access, Value<'c>)> {
    let place = pointee(s, index)?;
    s.require(place.address.shape().lanes == 1, "expected one pointer")?;
    Ok((Access { space: place.space, align: 4, is_volatile: false }, place.address))
}

fn set_bindless<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let (access, address) = variable(s, 0)?;
    s.b.op(genx::Store { access, address, value: dword(s, 1)?, mask: None });
    Ok(())
}

/// The surface in operand number `index`, which may point to the predefined variable with a bindless one.
pub fn surface<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, (Space, Value<'c>)> {
    if !matches!(s.source(index)?.ty().kind(), TypeKind::Pointer(_)) {
        return Ok((Space::Surface, dword(s, index)?));
    }
    let (access, address) = variable(s, index)?;
    Ok((Space::Bindless, s.b.value(genx::Load { access, address, mask: None, passthru: None }, Element::I32.scalar())))
}

pub fn dword<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Value<'c>> {
    let value = offsets(s, index)?;
    s.require(value.shape().lanes == 1, format_args!("argument {index} must be one i32"))?;
    Ok(value)
}

fn offsets<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Value<'c>> {
    let value = s.operand(index)?;
    s.require(value.shape().element == Element::I32, format_args!("argument {index} must be of i32"))?;
    Ok(value)
}

/// The offset in operand number `index`, added to each of those in the next.
fn summed_offsets<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Value<'c>> {
    let each = offsets(s, index + 1)?;
    Ok(s.b.add(each, s.b.splat(dword(s, index)?, each.shape().lanes)))
}

fn request<'c>(action: MessageAction, message: Message, surface: Value<'c>, address: Value<'c>) -> Request<'c> {
    let form = MessageForm { action, message, is_legacy: true };
    let fields = PerLane { form, address, mask: None, data: vec![], cache: None, surface: Some(surface) };
    Request { fields, is_block: false }
}

/// The messages that move `data`, each with its first lane and its shape. The surface is operand number `index`, and
/// the next is the address, in units of `scale` bytes.
fn blocks<'c>(
    s: &Site<'_, 'c>,
    action: MessageAction,
    index: usize,
    scale: u32,
    data: Shape,
) -> Result<'c, Vec<(Request<'c>, u32, Shape)>> {
    s.require(!data.is_mask() && data.bytes().is_multiple_of(OWORD), format_args!("{data} is not whole owords"))?;
    let ((space, surface), address, size) = (surface(s, index)?, dword(s, index + 1)?, data.element.bytes());
    let (mut blocks, mut start) = (vec![], 0);
    while start < data.bytes() {
        let bytes = LARGEST_BLOCK.min(1 << (data.bytes() - start).ilog2());
        let message = Message { vector: bytes / 4, scale, ..Message::new(space, DataSize::D32) };
        let block =
            Request { is_block: true, ..request(action, message, surface, advance(s.b, address, start / scale)) };
        blocks.push((block, start / size, data.with_lanes(bytes / size)));
        start += bytes;
    }
    Ok(blocks)
}

fn load_owords<'c>(s: &Site<'_, 'c>, scale: u32) -> Result<'c, Value<'c>> {
    let parts =
        blocks(s, LOAD, 1, scale, s.result()?)?.into_iter().map(|(block, _, shape)| fetch(s, block, None, shape));
    Ok(s.b.concat(&parts.collect::<Result<Vec<_>>>()?))
}

fn store_owords<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let value = s.operand(2)?;
    let mut parts = blocks(s, MessageAction::Store, 0, OWORD, value.shape())?.into_iter();
    parts.try_for_each(|(block, start, shape)| requests::store(s, block, s.b.slice(value, start, shape.lanes)))
}

/// From operand number `first` on: the size or the channels, a scale that the hardware lacks, the surface and the offsets.
fn scaled<'c>(s: &Site<'_, 'c>, action: MessageAction, first: usize, mask: Option<usize>) -> Result<'c, Request<'c>> {
    use DataSize::*;
    let ((space, surface), address) = (surface(s, first + 2)?, summed_offsets(s, first + 3)?);
    let message = if s.name.contains("4.") {
        quad(s, Message::new(space, D32), first)?
    } else {
        Message::new(space, s.choice(first, "the log2 byte count", 0, &[D8u32, D16u32, D32])?)
    };
    let mut request = request(action, message, surface, address);
    request.fields.mask = mask.map(|index| s.mask(index, address.shape().lanes)).transpose()?.flatten();
    Ok(request)
}

/// What a message moves of `data`, in which lanes may be narrower than dwords, and unused channels may follow.
fn moved<'c>(s: &Site<'_, 'c>, request: &Request<'c>, data: Value<'c>) -> Value<'c> {
    let lanes = request.fields.address.shape().lanes * request.fields.form.message.vector;
    match data.shape() {
        shape if shape.element.bytes() == 4 && shape.lanes > lanes => s.b.slice(data, 0, lanes),
        shape if shape.lanes == lanes && !shape.is_mask() => to_payload(s.b, data),
        _ => data,
    }
}

/// As [`fetch`], for a result that is like the data of [`moved`].
fn fetch_moved<'c>(s: &Site<'_, 'c>, mut request: Request<'c>, old: Option<Value<'c>>) -> Result<'c, Value<'c>> {
    let (result, old) = (s.result()?, old.filter(|old| !old.is_undef()));
    let base = old.unwrap_or_else(|| s.b.undef(result));
    s.require(base.shape() == result, "the old value must have the type of the result")?;
    let payload = moved(s, &request, base);
    request.fields.data = request.fields.data.iter().map(|&input| moved(s, &request, input)).collect();
    let found = fetch(s, request, old.map(|_| payload), payload.shape())?;
    Ok(match payload.shape().element == result.element {
        true => s.b.insert(base, found, 0),
        false => from_payload(s.b, found, result.element),
    })
}

fn gather<'c>(s: &Site<'_, 'c>, first: usize, mask: Option<usize>, old: Option<Value<'c>>) -> Result<'c, Value<'c>> {
    fetch_moved(s, scaled(s, LOAD, first, mask)?, old)
}

fn scatter<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let request = scaled(s, MessageAction::Store, 1, Some(0))?;
    let value = moved(s, &request, s.operand(6)?);
    requests::store(s, request, value)
}

/// The inputs start at operand number `first`, and the old value, if there is one, follows them.
fn atomic<'c>(s: &Site<'_, 'c>, address: Value<'c>, first: usize, has_old: bool) -> Result<'c, Value<'c>> {
    let name = s.name.trim_end_matches(BINDLESS).rsplit('.').next().unwrap_or_default();
    let ((update, inputs), (space, surface)) = (legacy_update(s, name, first)?, surface(s, 1)?);
    let element = s.result()?.element;
    let size = DataSize::of_bytes(element.bytes()).filter(|_| element.bytes() > 1 && element != Element::BF16);
    let size = size.ok_or_else(|| s.error(format_args!("there is no such message for {element}")))?;
    let old = has_old.then(|| s.operand(first + inputs.len())).transpose()?;
    let mut request = request(MessageAction::Atomic(update), Message::new(space, size), surface, address);
    (request.fields.mask, request.fields.data) = (s.mask(0, address.shape().lanes)?, inputs);
    fetch_moved(s, request, old)
}
