//! Where memrefs come from, and the views of them.

use std::iter::repeat;

use genx_dialects::{
    AluOp, CastOp, Element, IntRelation, Parameter, ParameterRole, Space, genx,
    ir::{Attr, MemRef, Op, Result, Type, Value},
};

use super::{
    accesses::Transfer,
    descriptor::{Descriptor, element_of, filled, index, memref_type, mixed},
};
use crate::import::{
    arithmetic::limbs_in,
    assumptions,
    kernel::Kernel,
    program::{argument_attribute, name_of, pointer_access},
    rules::{Row, Rule::*},
    site::Site,
    types::{Checked, memref_space},
};
use crate::{Memrefs, memory::bounds};

pub const ROWS: &[Row] = &[
    ("memref.alloca", Many(alloca)),
    ("memref.alloc", Many(|s| in_workgroup_memory(s, s.result_type()?).and_then(|()| alloca(s)))),
    ("memref.dealloc", Effect(|s| in_workgroup_memory(s, s.source(0)?.ty()))),
    ("memref.copy", Effect(super::copy::copy)),
    ("memref.get_global", Many(global)),
    ("memref.dim", One(dimension)),
    ("memref.rank", One(|s| Ok(index(s.b, Descriptor::of(s, 0)?.sizes.len() as i64)))),
    ("memref.cast", Many(|s| Ok(Descriptor::of(s, 0)?.into_parts()))),
    ("memref.memory_space_cast", Many(change_space)),
    ("memref.assume_alignment", Many(assume_alignment)),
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
    ("memref.prefetch", Effect(|_| Ok(()))),
];

/// Arrays that we place start on a register, so that vectors move in blocks.
const ALLOCATION_ALIGN: u32 = 64;

/// The parts of argument number `index` of a kernel, which the host passes unless it is an attribution.
pub fn receive_memref<'c>(
    kernel: &Kernel<'_, 'c>,
    function: Op<'c>,
    index: usize,
    memref: &MemRef<'c>,
) -> Checked<Vec<Value<'c>>> {
    let inputs = function.attribute("function_type").and_then(Type::input_count).unwrap_or(usize::MAX);
    if index >= inputs {
        let base = allocate(kernel, memref, format!("attribution {index}"), None)?;
        return whole(kernel, memref, base);
    }
    let (b, space, element) = (kernel.b, memref_space(memref)?, element_of(memref)?);
    let attribute = |name| argument_attribute(function, index, name);
    let align = attribute("llvm.align").and_then(Attr::get).unwrap_or(1).max(element.element.bytes());
    let parameter = |role, align| {
        kernel.add_parameter(
            Element::I64.scalar(),
            Parameter { role, space, align, access: pointer_access(function, index) },
        )
    };
    let is_bare = match kernel.program.conventions.memrefs {
        Memrefs::Auto => memref.has_identity_layout && memref.sizes.iter().all(Option::is_some),
        Memrefs::Bare => true,
        Memrefs::Descriptor => false,
    };
    let field = |role, known: Option<i64>| {
        let passed = (!is_bare).then(|| parameter(role, 1)).transpose()?;
        let field = known.map(|number| super::descriptor::index(b, number)).or(passed);
        field.ok_or("a memref that is passed as a bare pointer needs static sizes, strides and offset".to_owned())
    };
    let fields = |role, known: &[_]| known.iter().map(|&known| field(role, known)).collect::<Checked<_>>();
    field(ParameterRole::MemrefAllocated, Some(0))?;
    let base = parameter(if is_bare { ParameterRole::Pointer } else { ParameterRole::MemrefAligned }, align)?;
    let offset = field(ParameterRole::MemrefOffset, memref.offset)?;
    let sizes = fields(ParameterRole::MemrefSize, &memref.sizes)?;
    let strides = fields(ParameterRole::MemrefStride, &memref.strides)?;
    let mut descriptor = Descriptor { base, start: base, sizes, strides, element, space };
    descriptor.start = descriptor.advance(b, base, offset);
    if let Some(owned) = attribute("genx.owned") {
        let owned = owned.get().ok_or("`genx.owned` must be a `#genx.owned<bytes = ...>`")?;
        descriptor.start = b.value(genx::Own { address: descriptor.start, owned }, space.address().scalar());
    }
    Ok(descriptor.into_parts())
}

fn element_count(memref: &MemRef) -> Checked<u64> {
    let count = memref.sizes.iter().try_fold(1_u64, |count, size| Some(count.saturating_mul((*size)? as u64)));
    count.filter(|_| memref.has_identity_layout).ok_or("needs static sizes and the identity layout".into())
}

/// The address of new private memory, or of the SLM called `name`.
fn allocate<'c>(kernel: &Kernel<'_, 'c>, memref: &MemRef, name: String, align: Option<u32>) -> Checked<Value<'c>> {
    let bytes = element_count(memref)?.saturating_mul(element_of(memref)?.bytes().next_power_of_two().into());
    let natural = 1 << bytes.clamp(8, ALLOCATION_ALIGN.into()).ilog2();
    let slm_name = (memref_space(memref)? == Space::Slm).then_some(name);
    kernel.allocate(slm_name, bytes, align.unwrap_or(1).max(natural).into())
}

fn whole<'c>(kernel: &Kernel<'_, 'c>, memref: &MemRef<'c>, base: Value<'c>) -> Checked<Vec<Value<'c>>> {
    Ok(Descriptor::dense(kernel.b, memref, base, filled(kernel.b, memref.sizes.clone(), vec![]))?.into_parts())
}

fn alloca<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let memref = memref_type(s, s.result_type()?)?;
    let fault = "a loop still uses the memory of its last round here; allocate one array for each before the loop";
    s.require(!super::lifetimes::outlives_its_round(s.op), fault)?;
    // Blocks of SLM with one name are one block, and each function counts its own ops.
    let name = format!("alloca {} in {}", s.kernel.translated_ops.get(), s.kernel.function.name());
    s.check(
        allocate(s.kernel, &memref, name, s.op.attribute("alignment")).and_then(|base| whole(s.kernel, &memref, base)),
    )
}

/// There is no heap. What a kernel allocates in workgroup memory is one block for its group.
fn in_workgroup_memory<'c>(s: &Site<'_, 'c>, ty: Type<'c>) -> Result<'c> {
    let is_shared = memref_space(&memref_type(s, ty)?) == Ok(Space::Slm);
    s.require(is_shared, "is supported only in workgroup memory; use `memref.alloca`")
}

/// A global is a block of SLM, or data of the binary.
fn global<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let global = s.kernel.program.symbol(s.op, "name").ok_or_else(|| s.error("the global is missing"))?;
    let memref = memref_type(s, s.result_type()?)?;
    let base = s.kernel.global(global, || s.check(place_global(s, global, &memref)))?;
    s.check(whole(s.kernel, &memref, base))
}

fn place_global<'c>(s: &Site<'_, 'c>, global: Op<'c>, memref: &MemRef<'c>) -> Checked<Value<'c>> {
    let (name, initial) = (name_of(global), global.attribute::<Attr>("initial_value"));
    let values = initial.filter(|value| value.get::<()>().is_none());
    match memref_space(memref)? {
        Space::Slm if values.is_none() => return allocate(s.kernel, memref, name, global.attribute("alignment")),
        Space::Slm => return Err(format!("`{name}` is in workgroup memory, so it must be uninitialized")),
        Space::Private if global.attribute::<()>("constant").is_none() => {
            return Err(format!("`{name}` is in private memory, so it must be a constant"));
        }
        _ if initial.is_none() => return Err(format!("`{name}` is not defined in this module")),
        _ => {}
    }
    let globals = &s.kernel.program.globals;
    if !globals.is_defined(global) {
        let element = element_of(memref)?;
        let (lane, stride) = (element.element.bytes() as usize, element.bytes().next_power_of_two() as usize);
        let bytes = element_count(memref)?.saturating_mul(stride as u64);
        let numbers = values.map_or(Ok(vec![]), |values| limbs_in(values, 1))?;
        let filled = if numbers.iter().any(|&bits| bits != 0) { bytes } else { 0 };
        globals.reserve(filled)?;
        // A splat has one element.
        let data = numbers.chunks(element.lanes as usize).cycle().flat_map(|lanes| {
            lanes.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(lane)).chain(repeat(0)).take(stride)
        });
        let data = data.take(filled as usize).collect();
        let align = global.attribute::<i64>("alignment").unwrap_or(1) as u64;
        globals.define(global, bytes, align, data, []).map_err(|fault| format!("`{name}` {fault}"))?;
    }
    Ok(globals.address(global, s.b))
}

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
    s.require(source.space.address() == to.address(), "cannot cast between workgroup memory and other memory")?;
    Ok(source.into_parts())
}

fn assume_alignment<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (mut memref, align) = (Descriptor::of(s, 0)?, s.op.attribute("alignment").unwrap_or(1));
    // With an offset, it isn't clear which address is meant. Those that we place must stay recognizable.
    let is_plain = memref.start == memref.base && memref.space == Space::Global;
    if !is_plain {
        assumptions::note(s.b, memref.start, align);
    } else if !s.kernel.assume_aligned(memref.base, align) {
        memref.start = assumptions::rely_on(s.b, memref.start, align);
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
    let strides = source.strides.iter().zip(steps).map(|(&stride, step)| s.b.mul(stride, step));
    // The result may lack some dimensions of size 1. Which of several it keeps makes no difference to any element.
    let mut wanted = memref_type(s, s.result_type()?)?.sizes.into_iter().peekable();
    let is_unit = s.numbers("static_sizes").into_iter().map(|size| size == 1);
    let is_kept = |&(_, is_unit): &(_, bool)| wanted.next_if(|&size| !is_unit || size == Some(1)).is_some();
    let (sizes, strides) = sizes.into_iter().zip(strides).zip(is_unit).filter(is_kept).map(|(kept, _)| kept).unzip();
    Ok(Descriptor { start: source.address(s.b, &offsets), sizes, strides, ..source }.into_parts())
}

fn reinterpret<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (source, [offsets, sizes, strides]) = (Descriptor::of(s, 0)?, window(s));
    Ok(Descriptor { start: source.advance(s.b, source.base, offsets[0]), sizes, strides, ..source }.into_parts())
}

/// The sizes that the result's type leaves open are in the second memref.
fn reshape<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (source, shape, memref) = (Descriptor::of(s, 0)?, Descriptor::of(s, 1)?, memref_type(s, s.result_type()?)?);
    let load = |at| Transfer::along(s, shape.clone(), vec![index(s.b, at)], vec![]).load(None, None);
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

/// The address of a view that carves an array of its own out of a block of SLM.
fn shared_array<'c>(s: &Site<'_, 'c>, source: &Descriptor<'c>, shift: Value<'c>, view: &MemRef) -> Option<Value<'c>> {
    let is_passed = s.kernel.is_entry_point && s.kernel.function.entry().arguments().contains(&source.start);
    let is_block = source.space == Space::Slm && (is_passed || source.start.defined_by::<genx::Slm>().is_some());
    let bytes = element_count(view).ok()?.checked_mul(element_of(view).ok()?.bytes().next_power_of_two().into())?;
    is_block.then(|| bounds::view(s.b, source.start, shift.splat_bits()?, bytes))?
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
