//! The views of a memref, and what it tells of itself.

use genx_dialects::{CachePolicy, ir::MemRef};

use super::{
    accesses::{VectorAccess, indexed},
    descriptor::{Descriptor, filled, index, memref_type, mixed},
    linear::kept_dimensions,
    storage::byte_count,
};
use crate::{
    import::{common::masks::per_lane, core::prelude::*, types::memref_space},
    normalize::assumptions,
};

pub const ROWS: &[Row] = &[
    ("memref.copy", Effect(|s| per_lane(s, super::copy::copy))),
    ("memref.dim", One(dimension)),
    ("memref.rank", One(|s| Ok(index(s.b, Descriptor::of(s, 0)?.sizes.len() as i64)))),
    ("memref.cast", Many(|s| Ok(Descriptor::of(s, 0)?.into_parts()))),
    ("memref.memory_space_cast", Many(change_space)),
    ("memref.assume_alignment", Control(assume_alignment)),
    ("memref.subview", Many(subview)),
    ("memref.reinterpret_cast", Many(reinterpret)),
    ("memref.reshape", Many(reshape)),
    (
        "memref.distinct_objects",
        Many(|s| Ok(s.op.operands().iter().flat_map(|&memref| s.parts_of(memref)).copied().collect())),
    ),
    ("memref.view", Many(view)),
    ("memref.transpose", Many(transpose)),
    ("memref.expand_shape", Many(expand)),
    ("memref.collapse_shape", Many(collapse)),
    ("memref.extract_strided_metadata", Many(metadata)),
    ("memref.extract_aligned_pointer_as_index", One(|s| Ok(as_index(s, Descriptor::of(s, 0)?.base)))),
    ("memref.prefetch", Effect(prefetch)),
];

fn dimension<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, sizes, which) = (s.b, Descriptor::of(s, 0)?.sizes, s.operand(1)?);
    if let Some(&size) = which.splat_bits().and_then(|which| sizes.get(which as usize)) {
        return Ok(size);
    }
    let choose = |other, (number, size)| b.select(b.icmp_to(IntRelation::Eq, which, number), size, other);
    Ok((0..).zip(sizes).fold(index(b, 0), choose))
}

fn change_space<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (source, to) = (Descriptor::of(s, 0)?, s.check(memref_space(&memref_type(s, s.result_type()?)?))?);
    s.support(source.space.address() == to.address(), "cannot cast between workgroup memory and other memory")?;
    Ok(source.into_parts())
}

fn assume_alignment<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, mut memref, align) = (frame.b, Descriptor::of(&frame.site(op), 0)?, op.attribute("alignment").unwrap_or(1));
    // What every launch gets to holds for a kernel's parameter itself.
    let entry = Some(frame.unit.function.entry()).filter(|&entry| entry == b.block() && !frame.has_calls);
    let number = entry.and_then(|entry| entry.arguments().into_iter().position(|argument| argument == memref.base));
    match number.and_then(|number| frame.unit.parameters.get_mut(number)) {
        _ if memref.start != memref.base && memref.is_packed() => {}
        // With an offset, it isn't clear which address is meant. Those that we place must stay recognizable.
        _ if memref.start != memref.base || memref.space != Space::Global => assumptions::note(b, memref.start, align),
        Some(parameter) => parameter.align = parameter.align.max(align),
        None => memref.start = assumptions::rely_on(b, memref.start, align),
    }
    Ok(memref.into_parts())
}

/// The offsets, sizes and strides of a view.
fn window<'c>(s: &Site<'_, 'c>) -> [Vec<Value<'c>>; 3] {
    [(1, "static_offsets"), (2, "static_sizes"), (3, "static_strides")]
        .map(|(group, name)| mixed(s, name, &s.op.operand_group(group)))
}

fn subview<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (source, [offsets, sizes, steps]) = (Descriptor::of(s, 0)?, window(s));
    let kept = |at: usize| (sizes[at], s.b.mul(source.strides[at], steps[at]));
    let (sizes, strides) = kept_dimensions(s.op).into_iter().map(kept).unzip();
    Ok(Descriptor { start: source.address(s.b, &offsets), sizes, strides, ..source }.into_parts())
}

fn reinterpret<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (source, [offsets, sizes, strides]) = (Descriptor::of(s, 0)?, window(s));
    Ok(Descriptor { start: source.advance(s.b, source.base, offsets[0]), sizes, strides, ..source }.into_parts())
}

/// The sizes that the result's type leaves open are in the second memref.
fn reshape<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (source, shape, memref) = (Descriptor::of(s, 0)?, Descriptor::of(s, 1)?, memref_type(s, s.result_type()?)?);
    let load = |at| VectorAccess::along(s, shape.clone(), vec![index(s.b, at)], vec![]).load(None, None);
    let open = (0..).zip(&memref.sizes).filter(|(_, size)| size.is_none());
    let sizes = filled(s.b, memref.sizes.clone(), open.map(|(at, _)| as_index(s, load(at))).collect());
    Ok(s.check(Descriptor::dense(s.b, &memref, source.start, sizes))?.into_parts())
}

fn view<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (source, shift, memref) = (Descriptor::of(s, 0)?, s.operand(1)?, memref_type(s, s.result_type()?)?);
    let base = shared_array(s, &source, shift, &memref).unwrap_or_else(|| source.address(s.b, &[shift]));
    let sizes = filled(s.b, memref.sizes.clone(), s.values_of(&s.op.operands()[2..]));
    Ok(s.check(Descriptor::dense(s.b, &memref, base, sizes))?.into_parts())
}

/// The address of a view that carves an array of its own out of SLM.
fn shared_array<'c>(s: &Site<'_, 'c>, source: &Descriptor<'c>, shift: Value<'c>, view: &MemRef) -> Option<Value<'c>> {
    let bytes = byte_count(view).ok()?;
    (source.space == Space::Slm).then(|| assumptions::view(s.b, source.start, shift.splat_bits()?, bytes))?
}

fn transpose<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (source, order) = (Descriptor::of(s, 0)?, s.op.attribute("permutation").and_then(Attr::picked_dimensions));
    let (sizes, strides) =
        order.into_iter().flatten().flatten().map(|at| (source.sizes[at], source.strides[at])).unzip();
    Ok(Descriptor { sizes, strides, ..source }.into_parts())
}

/// For each dimension of the memref of lower rank, the dimensions of the other that it stands for.
fn groups(s: &Site) -> Vec<Vec<usize>> {
    let groups: Vec<Vec<u32>> = s.op.attribute("reassociation").unwrap_or_default();
    groups.into_iter().map(|group| group.into_iter().map(|dimension| dimension as usize).collect()).collect()
}

fn expand<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (source, sizes) = (Descriptor::of(s, 0)?, mixed(s, "static_output_shape", &s.op.operands()[1..]));
    let mut strides = vec![index(s.b, 1); sizes.len()];
    for (group, mut stride) in groups(s).into_iter().zip(source.strides.clone()) {
        for dimension in group.into_iter().rev() {
            strides[dimension] = stride;
            stride = s.b.mul(stride, sizes[dimension]);
        }
    }
    Ok(Descriptor { sizes, strides, ..source }.into_parts())
}

fn collapse<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, source) = (s.b, Descriptor::of(s, 0)?);
    // The stride is that of the innermost dimension with more than one element.
    let merge = |(size, stride), inner: usize| {
        let is_unit = b.icmp_to(IntRelation::Eq, source.sizes[inner], 1);
        (b.mul(size, source.sizes[inner]), b.select(is_unit, stride, source.strides[inner]))
    };
    let (sizes, strides) =
        groups(s).into_iter().map(|group| group.into_iter().fold((index(b, 1), index(b, 1)), merge)).unzip();
    Ok(Descriptor { sizes, strides, ..source }.into_parts())
}

fn as_index<'c>(s: &Site<'_, 'c>, address: Value<'c>) -> Value<'c> {
    s.b.resize(CastOp::Zext, address, Element::I64)
}

/// The buffer as a memref of rank 0, the offset, the sizes and the strides.
fn metadata<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let source = Descriptor::of(s, 0)?;
    let bytes = s.b.sub(as_index(s, source.start), as_index(s, source.base));
    let offset = s.b.alu_by(AluOp::Ashr, bytes, source.element_bytes().ilog2().into());
    Ok([vec![source.base, source.base, offset], source.sizes, source.strides].concat())
}

fn prefetch<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let ((memref, indices), [l1, l3]) = (indexed(s, 0)?, [CachePolicy::Default; 2]);
    if memref.space == Space::Global && !memref.is_packed() && s.number("isDataCache") == Some(1) {
        s.b.op(genx::Prefetch { l1, l3, address: memref.address(s.b, &indices) });
    }
    Ok(())
}
