//! The memrefs that a kernel takes.

use genx_dialects::{Parameter, ParameterRole, ir::MemRef};

use super::{
    descriptor::{self, Descriptor, element_of},
    storage::{allocate, whole},
};
use crate::{
    Memrefs,
    import::{
        common::launch::KernelSignature,
        core::{argument_attribute, pointer_access},
        types::{Lanes, memref_space},
    },
    prelude::*,
};

/// The parts of argument number `index`, which the host passes unless it is an attribution.
pub fn receive_memref<'c>(
    signature: &mut KernelSignature<'_, 'c>,
    index: usize,
    memref: &MemRef<'c>,
) -> Checked<Vec<Value<'c>>> {
    let (b, function) = (signature.s.b, signature.s.op);
    if function.attribute("function_type").and_then(Type::input_count).is_some_and(|inputs| index >= inputs) {
        return whole(b, memref, allocate(b, memref, format!("attribution {index}"), None)?);
    }
    let (space, Lanes { shape: element, bits }, access) =
        (memref_space(memref)?, element_of(memref)?, pointer_access(function, index));
    let attribute = |name| argument_attribute(function, index, name);
    let align = attribute("llvm.align").and_then(Attr::get).unwrap_or(1).max(element.element.bytes());
    let is_bare = match signature.s.translator.conventions.memrefs {
        Memrefs::Auto => memref.has_identity_layout && memref.sizes.iter().all(Option::is_some),
        Memrefs::Bare => true,
        Memrefs::Descriptor => false,
    };
    let add = |signature: &mut KernelSignature<'_, 'c>, role, align| {
        signature.add(Element::I64.scalar(), Parameter { role, space, align, access })
    };
    let fields = |signature: &mut KernelSignature<'_, 'c>, role, known: &[Option<i64>]| {
        let mut field = |known: &Option<i64>| {
            let passed = (!is_bare).then(|| add(signature, role, 1)).transpose()?;
            let field = known.map(|number| descriptor::index(b, number)).or(passed);
            Ok(field.ok_or("a memref that is passed as a bare pointer needs static sizes, strides and offset")?)
        };
        known.iter().map(&mut field).collect::<Checked<Vec<_>>>()
    };
    fields(signature, ParameterRole::MemrefAllocated, &[Some(0)])?;
    let base = add(signature, if is_bare { ParameterRole::Pointer } else { ParameterRole::MemrefAligned }, align)?;
    let offset = fields(signature, ParameterRole::MemrefOffset, &[memref.offset])?[0];
    let sizes = fields(signature, ParameterRole::MemrefSize, &memref.sizes)?;
    let strides = fields(signature, ParameterRole::MemrefStride, &memref.strides)?;
    let mut descriptor = Descriptor { base, start: base, sizes, strides, element, bits, space };
    descriptor.start = descriptor.advance(b, base, offset);
    if let Some(owned) = attribute("genx.owned") {
        let owned = owned.get().ok_or("`genx.owned` must be a `#genx.owned<bytes = ...>`")?;
        descriptor.start = b.value(genx::Own { address: descriptor.start, owned }, space.address().scalar());
    }
    Ok(descriptor.into_parts())
}
