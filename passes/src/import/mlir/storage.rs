//! The memrefs that a kernel allocates, and globals.

use std::iter::repeat;

use genx_dialects::ir::MemRef;

use super::descriptor::{Descriptor, element_of, filled, memref_type};
use crate::{
    import::{
        common::{arithmetic::limbs_in, launch},
        core::{name_of, prelude::*},
        types::{memref_space, unstored_bits},
    },
    normalize::FRAME,
};

pub const ROWS: &[Row] = &[
    ("memref.alloca", Many(alloca)),
    ("memref.alloc", Many(|s| in_workgroup_memory(s, s.result_type()?).and_then(|()| alloca(s)))),
    ("memref.dealloc", Effect(|s| in_workgroup_memory(s, s.source(0)?.ty()))),
    ("memref.get_global", Many(global)),
];

/// Arrays that we place start on a register, so that vectors move in blocks.
const ALLOCATION_ALIGN: u32 = 64;

pub fn byte_count(memref: &MemRef) -> Checked<u64> {
    let count = memref.sizes.iter().try_fold(1_u64, |count, size| Some(count.saturating_mul((*size)? as u64)));
    let count = count.filter(|_| memref.has_identity_layout);
    let count = count.ok_or_else(|| Refusal::unsupported("needs static sizes and the identity layout"))?;
    Ok(match element_of(memref)? {
        packed if packed.spare_bits() > 0 => count.div_ceil((8 / packed.bits).into()),
        element => count.saturating_mul(element.shape.bytes().next_power_of_two().into()),
    })
}

/// The address of new private memory, or of the SLM called `name`.
pub fn allocate<'c>(b: &Builder<'c>, memref: &MemRef, name: String, align: Option<u32>) -> Checked<Value<'c>> {
    let bytes = byte_count(memref)?;
    let natural = 1 << bytes.clamp(8, ALLOCATION_ALIGN.into()).ilog2();
    let slm_name = (memref_space(memref)? == Space::Slm).then_some(name);
    launch::allocate(b, slm_name, bytes, align.unwrap_or(1).max(natural).into())
}

pub fn whole<'c>(b: &Builder<'c>, memref: &MemRef<'c>, base: Value<'c>) -> Checked<Vec<Value<'c>>> {
    Ok(Descriptor::dense(b, memref, base, filled(b, memref.sizes.clone(), vec![]))?.into_parts())
}

fn alloca<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let memref = memref_type(s, s.result_type()?)?;
    let fault = "a loop still uses the memory of its last round here; allocate one array for each before the loop";
    s.support(!super::lifetimes::outlives_its_round(s.op), fault)?;
    // Blocks of SLM with one name are one block.
    let name = format!("alloca {} in {}", s.frame.unit.ops, s.frame.unit.function.name());
    let base = s.check(allocate(s.b, &memref, name, s.op.attribute("alignment")))?;
    base.definition()
        .filter(|op| op.get::<genx::Slm>().is_some())
        .into_iter()
        .for_each(|op| s.b.set_attribute(op, FRAME, 0_u32));
    s.check(whole(s.b, &memref, base))
}

/// There is no heap. What a kernel allocates in workgroup memory is one block for its group.
fn in_workgroup_memory<'c>(s: &Site<'_, 'c>, ty: Type<'c>) -> Result<'c> {
    let is_shared = memref_space(&memref_type(s, ty)?) == Ok(Space::Slm);
    s.support(is_shared, "a kernel can allocate only workgroup memory; use `memref.alloca`")
}

/// A global is a block of SLM, or data of the binary.
fn global<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let memref = memref_type(s, s.result_type()?)?;
    s.check(place_global(s, s.symbol()?, &memref).and_then(|base| whole(s.b, &memref, base)))
}

fn place_global<'c>(s: &Site<'_, 'c>, global: Op<'c>, memref: &MemRef<'c>) -> Checked<Value<'c>> {
    let (name, initial) = (name_of(global), global.attribute::<Attr>("initial_value"));
    let values = initial.filter(|value| value.get::<()>().is_none());
    match memref_space(memref)? {
        Space::Slm if values.is_none() => return allocate(s.b, memref, name, global.attribute("alignment")),
        Space::Slm => return Err(format!("`{name}` is in workgroup memory, so it must be uninitialized").into()),
        Space::Private if global.attribute::<()>("constant").is_none() => {
            return Err(format!("`{name}` is in private memory, so it must be a constant").into());
        }
        _ if initial.is_none() => return Err(format!("`{name}` is not defined in this module").into()),
        _ => {}
    }
    let mut globals = s.translator.symbols();
    if !globals.is_defined(global) {
        let (lanes @ Lanes { shape: element, .. }, bytes) = (element_of(memref)?, byte_count(memref)?);
        let (lane, stride) = (element.element.bytes() as usize, element.bytes().next_power_of_two() as usize);
        let mut numbers = values.map_or(Ok(vec![]), |values| limbs_in(values, 1))?;
        if lanes.spare_bits() > 0 {
            let (per_byte, is_splat) = (8 / lanes.bits as usize, numbers.len() == 1);
            let pack =
                |fields: &[u64]| fields.iter().rfold(0, |byte, field| byte << lanes.bits | field & lanes.used_bits(0));
            numbers = numbers.repeat(if is_splat { per_byte } else { 1 }).chunks(per_byte).map(pack).collect();
        }
        numbers.iter_mut().for_each(|bits| *bits <<= unstored_bits(memref.element));
        let filled = if numbers.iter().any(|&bits| bits != 0) { bytes } else { 0 };
        globals.reserve(filled)?;
        // A splat has one element.
        let data = numbers.chunks(element.lanes as usize).cycle().flat_map(|lanes| {
            lanes.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(lane)).chain(repeat(0)).take(stride)
        });
        let data = data.take(filled as usize).collect();
        let align = global.attribute::<i64>("alignment").unwrap_or(1) as u64;
        globals
            .define(global, bytes, align, data, [])
            .map_err(|it| Refusal { message: format!("`{name}` {it}"), ..it })?;
    }
    Ok(globals.address(global, s.b))
}
