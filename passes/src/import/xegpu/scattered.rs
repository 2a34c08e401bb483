//! Accesses with an offset for each lane, each to a chunk of consecutive elements. A descriptor is their addresses.

use genx_dialects::ir::TensorDesc;

use super::{cache_hints, memory};
use crate::{
    access::data::repeat_lanes,
    import::{
        common::atomics::Pointee,
        core::prelude::*,
        mlir::{descriptor::Descriptor, update_of_kind},
        types::descriptors::{address_count, element_of, space_of},
    },
};

pub const ROWS: &[Row] = &[
    ("xegpu.create_tdesc", Many(create)),
    ("xegpu.update_offset", Many(update_offset)),
    ("xegpu.load", One(load)),
    ("xegpu.store", Effect(store)),
    ("xegpu.prefetch", Effect(prefetch)),
    ("xegpu.atomic_rmw", One(atomic)),
];

const CACHE_LINE_BYTES: u32 = 64;

fn descriptor<'c>(s: &Site<'_, 'c>, value: Value<'c>) -> Result<'c, (TensorDesc<'c>, Element)> {
    let ty =
        value.ty().tensor_desc().filter(|ty| ty.is_scattered).ok_or_else(|| s.error("needs a scattered descriptor"))?;
    let element = s.check(element_of(&ty.sizes, ty.element))?;
    Ok((ty, element))
}

/// Where the chunks start: in the descriptor that is operand number `operand`, or at the offsets that follow it.
fn chunks<'c>(s: &Site<'_, 'c>, operand: usize, element: Element, space: Space) -> Result<'c, Pointee<'c>> {
    let source = s.source(operand)?;
    if source.ty().tensor_desc().is_some() {
        return Ok(Pointee { space: space_of(&descriptor(s, source)?.0), address: s.parts_of(source)[0] });
    }
    let (memory, offsets) = (memory(s, operand, element, space)?, s.operand(operand + 1)?);
    s.require(offsets.shape().element == Element::I64, "needs offsets")?;
    s.require(
        memory.strides.iter().all(|stride| stride.splat_bits().is_none_or(|bits| bits == 1)),
        "the stride must be 1",
    )?;
    Ok(Pointee { space: memory.space, address: memory.advance(s.b, memory.start, offsets) })
}

fn create<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (ty, element) = descriptor(s, s.op.result())?;
    let address = chunks(s, 0, element, space_of(&ty))?.address;
    let agree = address.shape() == space_of(&ty).address().vector(address_count(&ty));
    s.require(agree, "the source and the offsets do not fit the descriptor").map(|()| vec![address])
}

fn update_offset<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, source, offsets) = (s.b, s.source(0)?, s.operand(1)?);
    let (address, element) = (s.parts_of(source)[0], descriptor(s, source)?.1);
    s.require(offsets.shape().lanes == address.shape().lanes, "needs an offset for each lane")?;
    let offsets = b.resize(CastOp::Sext, offsets, address.shape().element);
    Ok(vec![b.add(address, b.alu_by(AluOp::Mul, offsets, element.bytes().into()))])
}

/// For each of the `starts`, `count` addresses that are `step` bytes apart.
fn spread<'c>(b: &Builder<'c>, starts: Value<'c>, count: u32, step: u32) -> Value<'c> {
    let starts = repeat_lanes(b, starts, count);
    b.add(starts, b.constant(Literal::from_fn(starts.shape(), |lane| (lane % count * step).into())))
}

/// The address of each lane of `data`, and the mask that is operand number `mask` for each.
fn elements<'c>(
    s: &Site<'_, 'c>,
    operand: usize,
    mask: usize,
    data: Value<'c>,
) -> Result<'c, (Pointee<'c>, Value<'c>)> {
    let (shape, mask) = (s.check(Lanes::of(data.ty()))?, s.operand(mask)?);
    s.support(shape.spare_bits() == 0 && !shape.shape.is_mask(), "the elements must be whole bytes")?;
    let (b, shape) = (s.b, shape.shape);
    let Pointee { space, address } = chunks(s, operand, shape.element, Space::Global)?;
    let share = |value: Value| {
        Some(value.shape().lanes).filter(|&lanes| shape.lanes.is_multiple_of(lanes)).map(|lanes| shape.lanes / lanes)
    };
    let (chunk, masked) = share(address).zip(share(mask)).ok_or_else(|| s.error("the sizes do not agree"))?;
    Ok((Pointee { space, address: spread(b, address, chunk, shape.element.bytes()) }, repeat_lanes(b, mask, masked)))
}

fn load<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let ((Pointee { space, address }, mask), shape) =
        (elements(s, 0, s.op.operand_count() - 1, s.op.result())?, s.result()?);
    let access = Access { space, align: shape.element.bytes(), is_volatile: false };
    Ok(s.b.value(genx::Gather { access, address, mask: Some(mask), passthru: Some(s.b.int(shape, 0)) }, shape))
}

fn store<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let ((Pointee { space, address }, mask), value) =
        (elements(s, 1, s.op.operand_count() - 1, s.source(0)?)?, s.operand(0)?);
    let access = Access { space, align: value.shape().element.bytes(), is_volatile: false };
    s.b.op(genx::Scatter { access, address, value, mask: Some(mask) });
    Ok(())
}

fn atomic<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (place, mask) = elements(s, 0, 1, s.source(2)?)?;
    update_of_kind(s, place, s.operand(2)?, Some(mask))
}

fn prefetch<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let source = s.source(0)?;
    let (element, chunk) = match source.ty().kind() {
        TypeKind::MemRef(_) => (Descriptor::of(s, 0)?.element.element, 1),
        // The offsets from an address count in this many bytes.
        TypeKind::Integer(_) => {
            let bits = s.op.attribute::<u32>("offset_align_byte").and_then(|bytes| bytes.checked_mul(8));
            (bits.and_then(Element::integer).ok_or_else(|| s.error("`offset_align_byte` must be 1, 2, 4 or 8"))?, 1)
        }
        _ => descriptor(s, source).map(|(ty, element)| (element, ty.chunk_size as u32))?,
    };
    let Pointee { space, address } = chunks(s, 0, element, Space::Global)?;
    prefetch_lines(s, space, address, chunk * element.bytes());
    Ok(())
}

/// Prefetches `bytes` from each of the `starts`, if they are in memory that has a cache.
pub fn prefetch_lines<'c>(s: &Site<'_, 'c>, space: Space, starts: Value<'c>, bytes: u32) {
    if space == Space::Global {
        let [l1, l3] = cache_hints(s);
        s.b.op(genx::Prefetch {
            l1,
            l3,
            address: spread(s.b, starts, bytes.div_ceil(CACHE_LINE_BYTES), CACHE_LINE_BYTES),
        });
    }
}
