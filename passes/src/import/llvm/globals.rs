//! Where each global lives: in the binary's data, in shared local memory, or in every thread.

use super::{
    composite,
    initializer::Image,
    memory::{leaves, store_leaves},
    pointers::type_attribute,
};
use crate::import::{
    common::builtins::is_builtin_variable,
    common::{arithmetic::constants, launch::allocate},
    core::{Translator, is_function, is_in_registers, name_of, prelude::*},
    types::{MAX_LANES, llvm_space, parts},
};
use crate::normalize::IN_REGISTERS;

pub const ROWS: &[Row] = &[("llvm.mlir.addressof", One(address_of))];

fn address_of<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    match s.symbol()? {
        function if is_function(function) => s.translator.function_address(s.op, function),
        global if is_builtin_variable(global) => {
            s.support(is_only_loaded(s.op.result()), "a builtin variable can only be loaded from")?;
            Ok(s.b.int(s.result()?, 0))
        }
        global if global.name() == "llvm.mlir.global" => address(s, global),
        alias => {
            let message = format!("cannot take the address of `{}`, which is an alias", name_of(alias));
            Err(s.b.location().error(Refusal::unsupported(message)))
        }
    }
}

fn is_only_loaded(pointer: Value) -> bool {
    !pointer.has_use(|Use { user, .. }| match user.name() {
        "llvm.getelementptr" | "llvm.addrspacecast" | "llvm.bitcast" => !is_only_loaded(user.result()),
        name => name != "llvm.load",
    })
}

pub fn address<'c>(s: &Site<'_, 'c>, global: Op<'c>) -> Result<'c, Value<'c>> {
    let (name, translator, location) = (name_of(global), s.translator, s.b.location());
    let refuse =
        |refusal: Refusal| location.error(Refusal { message: format!("the global `{name}` {refusal}"), ..refusal });
    let ((bytes, align), initializer) = (s.check(extent(global, translator))?, global.children());
    // Intel's compiler declares these to hold the bindless surface and sampler.
    let is_predefined = name.starts_with("llvm.vc.predef.var.");
    if global.attribute::<Attr>("value").is_none() && initializer.is_empty() && !is_predefined {
        return Err(refuse("is not defined in this module".into()));
    }
    let is_undef = is_predefined
        || matches!(initializer[..], [op, _] if matches!(op.name(), "llvm.mlir.undef" | "llvm.mlir.poison"));
    match s.check(space(global))? {
        _ if is_predefined || translator.symbols().is_implicit(global) => {}
        Space::Slm if is_undef => return s.check(allocate(s.b, Some(name), bytes, align)),
        Space::Slm => return Err(refuse("is in shared local memory, so its initializer must be `undef`".into())),
        _ if load_with_module(global, translator).map_err(refuse)? => {
            return Ok(translator.symbols().address(global, s.b));
        }
        Space::Private => {}
        _ if is_constant(global) => {}
        _ => {
            let message = "must start with numbers and the addresses of globals in global or constant memory";
            return Err(refuse(Refusal::unsupported(message)));
        }
    }
    translator.implicit(global, Space::Private.address().scalar(), |frame| {
        let (ty, address) = (type_attribute(s, global, "global_type")?, s.check(allocate(s.b, None, bytes, align))?);
        if is_in_registers(global) {
            s.b.set_attribute(address.definition().expect("an allocation"), IN_REGISTERS, ());
        }
        composite::bind(frame.unit.function, global, ty, s.b).map_err(refuse)?;
        let access = Access { space: Space::Private, align: align as u32, is_volatile: false };
        if is_undef { Ok(address) } else { initialize(s, frame, global, access, address).map(|()| address) }
    })
}

fn space(global: Op) -> Checked<Space> {
    llvm_space(global.attribute("addr_space").unwrap_or(0))
}

fn is_constant(global: Op) -> bool {
    global.attribute::<()>("constant").is_some()
}

/// Its size and alignment.
fn extent<'c>(global: Op<'c>, translator: &Translator<'_, 'c>) -> Checked<(u64, u64)> {
    let layout = translator.source.layout(global.attribute("global_type").ok_or("it has no type")?)?;
    Ok((layout.stride, global.attribute::<i64>("alignment").map_or(layout.align, |align| align as u64)))
}

/// Defines `global` and all that it points to as data of the binary, if all of them can be.
fn load_with_module<'c>(global: Op<'c>, translator: &Translator<'_, 'c>) -> Checked<bool> {
    let (mut pending, mut seen, mut images) = (vec![global], FxHashSet::default(), vec![]);
    while let Some(next) = pending.pop() {
        if next.name() != "llvm.mlir.global" {
            return Ok(false);
        }
        if translator.symbols().is_defined(next) || !seen.insert(next) {
            continue;
        }
        let is_shared = match space(next)? {
            Space::Private => is_constant(next),
            space => space != Space::Slm,
        };
        if !is_shared {
            return Ok(false);
        }
        let extent = extent(next, translator)?;
        if extent.0 > genx_visa::Global::MAX_BYTES.into() {
            return Err(Refusal::limit(format_args!(
                "needs {} bytes, and the limit is {}",
                extent.0,
                genx_visa::Global::MAX_BYTES
            )));
        }
        let Some(image) = Image::of(next, translator)? else { return Ok(false) };
        pending.extend(image.pointers.values());
        images.push((next, extent, image));
    }
    for (source, (bytes, align), image) in images {
        translator.symbols().define(source, bytes, align, image.data, image.pointers)?;
    }
    Ok(true)
}

/// Fills a thread's own copy.
fn initialize<'c>(
    s: &Site<'_, 'c>,
    frame: &mut Frame<'_, 'c>,
    global: Op<'c>,
    access: Access,
    address: Value<'c>,
) -> Result<'c> {
    let (ty, value) = (type_attribute(s, global, "global_type")?, global.attribute::<Attr>("value"));
    if let Some(table) = value.and_then(|_| as_vector(ty)) {
        let value = s.check(constants(s.b, value, &[table]))?[0];
        s.b.op(genx::Store { access, address, value, mask: None });
        return Ok(());
    }
    let values = if value.is_some() {
        s.check(parts(ty).and_then(|parts| constants(s.b, value, &parts)))?
    } else {
        frame.translate_body(global, vec![])?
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
