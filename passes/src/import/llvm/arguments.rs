//! The attributes of LLVM functions and their arguments.

use genx_dialects::{CachePolicy, Owned, OwnedKind, Parameter, ParameterRole};

use super::{
    memory::{copy, unpack},
    pointers::pointee,
};
use crate::import::{
    common::{
        atomics::Pointee,
        launch::{KernelSignature, allocate},
    },
    core::{argument_attribute, function_text, pointer_access, prelude::*},
    types::llvm_space,
};

/// One of the string attributes that the LLVM IR reader keeps.
pub fn argument_text(function: Op, index: usize, key: &str) -> Option<String> {
    argument_attribute(function, index, "genx.attributes")?.entry(key)
}

pub fn reserved_slm(function: Op) -> Checked<u32> {
    let Some(text) = function_text(function, "VCSLMSize") else { return Ok(0) };
    let bytes = text.parse::<i32>().ok().and_then(|bytes| bytes.try_into().ok());
    Ok(bytes.ok_or_else(|| format!("\"VCSLMSize\" must be a number of bytes, not `{text}`"))?)
}

pub fn named_barriers(function: Op) -> Checked<u32> {
    let Some(text) = function_text(function, "VCNamedBarrierCount") else { return Ok(0) };
    Ok(text.parse().map_err(|_| format!("\"VCNamedBarrierCount\" must be a number, not `{text}`"))?)
}

pub fn receive_pointer<'c>(signature: &mut KernelSignature<'_, 'c>, index: usize, space: u32) -> Checked<Value<'c>> {
    let function = signature.s.op;
    // The host has no private memory to point to.
    let space = Some(llvm_space(space)?).filter(|&space| space != Space::Private).unwrap_or(Space::Global);
    let align = argument_attribute(function, index, "llvm.align").and_then(|align| align.get()).unwrap_or(1);
    if let Some(ty) = argument_attribute(function, index, "llvm.byval").and_then(|ty| ty.get()) {
        return receive_copy(signature, ty, space, align);
    }
    let shape = space.address().scalar();
    let access = pointer_access(function, index);
    let address = signature.add(shape, Parameter { role: ParameterRole::Pointer, space, align, access })?;
    let Some(text) = argument_text(function, index, "genx.owned") else { return Ok(address) };
    let owned = parse_owned(&text).ok_or_else(|| {
        format!("cannot read \"genx.owned\"=\"{text}\": expected `bytes=N`, and perhaps `kind`, `align`, `l1` and `l3`")
    })?;
    Ok(signature.s.b.value(genx::Own { address, owned }, shape))
}

/// The host passes the bytes of a struct or an array, laid out as in memory.
pub fn receive_aggregate<'c>(signature: &mut KernelSignature<'_, 'c>, ty: Type<'c>) -> Checked<Vec<Value<'c>>> {
    let bytes = receive_bytes(signature, ty)?;
    unpack(signature.s, ty, bytes).map_err(|_| Refusal::unsupported(format_args!("{ty} cannot be passed")))
}

fn receive_bytes<'c>(signature: &mut KernelSignature<'_, 'c>, ty: Type<'c>) -> Checked<Value<'c>> {
    const MAX_BYTES: u64 = 2048;
    match signature.s.translator.source.layout(ty)?.stride {
        bytes if bytes > MAX_BYTES => {
            Err(Refusal::limit(format_args!("an argument has at most {MAX_BYTES} bytes, not {bytes}")))
        }
        bytes => signature.add(Element::I8.vector(bytes.max(1) as u32), Parameter::VALUE),
    }
}

/// The host passes the bytes of a `byval` argument, and the kernel gets the address of its own copy.
fn receive_copy<'c>(
    signature: &mut KernelSignature<'_, 'c>,
    ty: Type<'c>,
    space: Space,
    align: u32,
) -> Checked<Value<'c>> {
    if space == Space::Slm {
        return Err(Refusal::unsupported("`byval` is not supported in shared local memory"));
    }
    let (layout, value) = (signature.s.translator.source.layout(ty)?, receive_bytes(signature, ty)?);
    let align = align.max(layout.align as u32);
    let address = allocate(signature.s.b, None, layout.stride, align.into())?;
    let access = Access { space: Space::Private, align, is_volatile: false };
    signature.s.b.op(genx::Store { access, address, value, mask: None });
    Ok(address)
}

/// Reads the fields of a `#genx.owned`, as in `kind=rt_hot_zone, bytes=64`.
fn parse_owned(text: &str) -> Option<Owned> {
    let (l1, l3) = (CachePolicy::Default, CachePolicy::Default);
    let mut owned = Owned { kind: OwnedKind::Other, bytes: 0, align: 16, l1, l3 };
    for field in text.split(',') {
        match field.split_once('=').map(|(key, value)| (key.trim(), value.trim()))? {
            ("kind", kind) => owned.kind = OwnedKind::from_keyword(kind)?,
            ("bytes", bytes) => owned.bytes = bytes.parse().ok()?,
            ("align", align) => owned.align = align.parse().ok()?,
            ("l1", policy) => owned.l1 = CachePolicy::from_keyword(policy)?,
            ("l3", policy) => owned.l3 = CachePolicy::from_keyword(policy)?,
            _ => return None,
        }
    }
    (owned.bytes > 0).then_some(owned)
}

/// The parts of a call's operand `index`, which is argument `number` of `callee`. With `byval`, the callee gets a
/// pointer to its own copy.
pub fn pass_argument<'c>(s: &Site<'_, 'c>, callee: Op<'c>, number: usize, index: usize) -> Result<'c, Vec<Value<'c>>> {
    let attribute = |name| argument_attribute(callee, number, name);
    let Some(ty) = attribute("llvm.byval").and_then(|ty| ty.get::<Type>()) else {
        return Ok(s.parts_of(s.source(index)?).to_vec());
    };
    let (layout, original) = (s.layout(ty)?, pointee(s, index)?);
    s.support(original.space != Space::Slm, "`byval` is not supported in shared local memory")?;
    let align = attribute("llvm.align").and_then(|align| align.get::<u32>());
    let address = s.check(allocate(s.b, None, layout.stride, layout.align.max(align.unwrap_or(1).into())))?;
    let align = align.unwrap_or(1);
    copy(s, (Pointee { space: Space::Private, address }, align), (original, align), layout.bytes)?;
    Ok(vec![address])
}
