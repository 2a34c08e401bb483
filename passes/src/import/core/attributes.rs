//! What a source function says of itself and of its arguments.

use genx_dialects::{FloatMode, SurfaceAccess};

use crate::{
    import::types::{GENERIC_SPACE, lane_type},
    normalize::NO_INLINE,
    prelude::*,
};

/// The value of a string attribute of an LLVM function or global; empty if it has only a name.
pub fn function_text(function: Op, key: &str) -> Option<String> {
    let list = if function.name() == "llvm.mlir.global" { "target_specific_attrs" } else { "passthrough" };
    function.attribute::<Vec<Attr>>(list)?.into_iter().find_map(|entry| {
        let words: Vec<String> = entry.get().or_else(|| Some(vec![entry.get()?]))?;
        (words.first()? == key).then(|| words.get(1).cloned().unwrap_or_default())
    })
}

/// An attribute of argument number `index` of a function, or of a call.
pub fn argument_attribute<'c>(op: Op<'c>, index: usize, name: &str) -> Option<Attr<'c>> {
    op.attribute::<Vec<Attr>>("arg_attrs")?.get(index)?.entry(name)
}

/// Nothing writes what a kernel reads through an argument that is both `noalias` and `readonly`.
pub fn pointer_access(function: Op, index: usize) -> SurfaceAccess {
    let has = |name| argument_attribute(function, index, name).is_some();
    if has("llvm.noalias") && has("llvm.readonly") { SurfaceAccess::ReadOnly } else { SurfaceAccess::ReadWrite }
}

pub fn result_types(function: Op<'_>) -> Vec<Type<'_>> {
    let Some(ty) = function.attribute::<Type>("function_type") else { return vec![] };
    let llvm = || Vec::from_iter(ty.llvm_result().filter(|result| result.to_string() != "!llvm.void"));
    ty.signature().map_or_else(llvm, |[_, results]| results)
}

pub fn is_marked_for_stack_calls(function: Op) -> bool {
    let has = |key| function_text(function, key).is_some();
    Function(function).is_stack_function() || has("VCStackCall") || has("CMStackCall")
}

/// Whether this is a global that ESIMD or CM asks to keep in registers.
pub fn is_in_registers(global: Op) -> bool {
    global.name() == "llvm.mlir.global"
        && ["VCVolatile", "genx_volatile"].iter().any(|key| function_text(global, key).is_some())
}

/// `noinline` is not heeded if a pointer that may be to private memory or to SLM crosses the call.
pub fn asks_to_stay(function: Op) -> bool {
    fn is_local(ty: Type) -> bool {
        match lane_type(ty).kind() {
            TypeKind::Pointer(space) => matches!(space, 0 | GENERIC_SPACE),
            TypeKind::Struct(fields) => fields.into_iter().any(is_local),
            TypeKind::Array(_, element) => is_local(element),
            _ => false,
        }
    }
    let arguments = || function.blocks().into_iter().take(1).flat_map(|entry| entry.arguments()).map(Value::ty);
    function.attribute::<()>(NO_INLINE).is_some() && !arguments().chain(result_types(function)).any(is_local)
}

/// The mode that a source function asks for.
pub fn float_mode(function: Op<'_>) -> Result<'_, Option<FloatMode>> {
    if let Some(attribute) = function.attribute::<Attr>(Function::FLOAT_MODE) {
        let ill_typed = || function.error("`genx.float_mode` must be a `#genx.float_mode`");
        return attribute.get().map(Some).ok_or_else(ill_typed);
    }
    let read = |text: String| {
        let unreadable = |_| function.error(format_args!("the float control must be a number, not `{text}`"));
        text.parse().map(FloatMode::from_control_bits).map_err(unreadable)
    };
    ["VCFloatControl", "CMFloatControl"].into_iter().find_map(|key| function_text(function, key)).map(read).transpose()
}

pub fn numbers(op: Op, name: &str) -> Vec<i64> {
    op.attribute(name).and_then(Attr::numbers).unwrap_or_default().into_iter().map(|bits| bits as i64).collect()
}
