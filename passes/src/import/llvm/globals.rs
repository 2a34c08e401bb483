//! Where each global lives: in the binary's data, in shared local memory, or in every thread.

use genx_dialects::{
    Access, Space, genx,
    ir::{Attr, Op, Result, Type, TypeKind, Value},
};
use rustc_hash::FxHashSet;

use super::{
    initializer::Image,
    memory::{leaves, store_leaves},
    pointers::type_attribute,
};
use crate::import::{
    arithmetic::constants,
    composite,
    program::{Program, name_of},
    site::Site,
    types::{Checked, Lanes, MAX_LANES, llvm_space, parts},
};

/// The address of `global`.
pub fn address<'c>(s: &Site<'_, 'c>, global: Op<'c>) -> Result<'c, Value<'c>> {
    s.kernel.global(global, || place(s, global))
}

fn place<'c>(s: &Site<'_, 'c>, global: Op<'c>) -> Result<'c, Value<'c>> {
    let (name, ty, program) = (name_of(global), type_attribute(s, global, "global_type")?, s.kernel.program);
    let refuse = |fault: &str| s.b.location().error(format_args!("the global `{name}` {fault}"));
    let ((bytes, align), initializer) = (s.check(extent(global, program))?, global.children());
    // Intel's compiler declares these to hold the bindless surface and sampler.
    if name.starts_with("llvm.vc.predef.var.") {
        return s.check(s.kernel.allocate(None, bytes, align));
    }
    if global.attribute::<Attr>("value").is_none() && initializer.is_empty() {
        return Err(refuse("is not defined in this module"));
    }
    let is_undef = matches!(initializer[..], [op, _] if matches!(op.name(), "llvm.mlir.undef" | "llvm.mlir.poison"));
    match s.check(space(global))? {
        Space::Slm if is_undef => return s.check(s.kernel.allocate(Some(name), bytes, align)),
        Space::Slm => return Err(refuse("is in shared local memory, so its initializer must be `undef`")),
        _ if load_with_module(global, program).map_err(|fault| refuse(&fault))? => {
            return Ok(program.globals.address(global, s.b));
        }
        Space::Private => {}
        _ if is_constant(global) => {}
        _ => return Err(refuse("must start with numbers and the addresses of globals in global or constant memory")),
    }
    let address = s.check(s.kernel.allocate(None, bytes, align))?;
    let access = Access { space: Space::Private, align: align as u32, is_volatile: false };
    if let Some(value) = composite::bind(s.kernel, global, ty, is_undef).map_err(|fault| refuse(&fault))? {
        s.b.op(genx::Store { access, address, value, mask: None });
    } else if !is_undef {
        initialize(s, global, ty, access, address)?;
    }
    Ok(address)
}

fn space(global: Op) -> Checked<Space> {
    llvm_space(global.attribute("addr_space").unwrap_or(0))
}

fn is_constant(global: Op) -> bool {
    global.attribute::<()>("constant").is_some()
}

/// Its size and alignment.
fn extent<'c>(global: Op<'c>, program: &Program<'c>) -> Checked<(u64, u64)> {
    let layout = program.layout(global.attribute("global_type").ok_or("it has no type")?)?;
    Ok((layout.stride, global.attribute::<i64>("alignment").map_or(layout.align, |align| align as u64)))
}

/// Defines `global` and all that it points to as data of the binary, if all of them can be.
pub fn load_with_module<'c>(global: Op<'c>, program: &Program<'c>) -> Checked<bool> {
    let (mut pending, mut seen, mut images) = (vec![global], FxHashSet::default(), vec![]);
    while let Some(next) = pending.pop() {
        if next.name() != "llvm.mlir.global" {
            return Ok(false);
        }
        if program.globals.is_defined(next) || !seen.insert(next) {
            continue;
        }
        let is_shared = match space(next)? {
            Space::Private => is_constant(next),
            space => space != Space::Slm,
        };
        if !is_shared {
            return Ok(false);
        }
        let extent = extent(next, program)?;
        if extent.0 > genx_visa::Global::MAX_BYTES.into() {
            return Err(format!("needs {} bytes, and the limit is {}", extent.0, genx_visa::Global::MAX_BYTES));
        }
        let Some(image) = Image::of(next, program)? else { return Ok(false) };
        pending.extend(image.pointers.values());
        images.push((next, extent, image));
    }
    for (source, (bytes, align), image) in images {
        program.globals.define(source, bytes, align, image.data, image.pointers)?;
    }
    Ok(true)
}

/// Fills a thread's own copy.
fn initialize<'c>(s: &Site<'_, 'c>, global: Op<'c>, ty: Type<'c>, access: Access, address: Value<'c>) -> Result<'c> {
    let value = global.attribute::<Attr>("value");
    if let Some(table) = value.and_then(|_| as_vector(ty)) {
        let value = s.check(constants(s.b, value, &[table]))?[0];
        s.b.op(genx::Store { access, address, value, mask: None });
        return Ok(());
    }
    let values = if value.is_some() {
        s.check(parts(ty).and_then(|parts| constants(s.b, value, &parts)))?
    } else {
        s.kernel.check_nesting(s.op, global)?;
        s.kernel.inline(global, vec![])?
    };
    store_leaves(s, access, address, &leaves(s, ty)?, &values)
}

/// The vector that has the same bytes as an array of plain numbers.
fn as_vector(ty: Type) -> Option<Lanes> {
    let TypeKind::Array(length, element) = ty.kind() else { return Some(ty.element()?.scalar().into()) };
    let shape = as_vector(element)?.shape;
    let lanes = u32::try_from(length).ok()?.checked_mul(shape.lanes)?;
    (1..=MAX_LANES).contains(&lanes).then(|| shape.with_lanes(lanes).into())
}
