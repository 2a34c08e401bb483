//! Streams for synchronous GPU ops.
//!
//! `gpu-to-llvm` lowers these ops only in their `async` form. Upstream's `gpu-async-region` makes that, but also for
//! `gpu.alloc host_shared`, which then cannot be lowered, and it lets the host read shared memory before a launch ends.

use genx_dialects::ir::{Builder, Op, OpState, Result, Type, TypeKind, Value};

/// Each op, and the number of its results without a token.
const OPS: &[(&str, usize)] = &[("gpu.alloc", 1), ("gpu.dealloc", 0), ("gpu.memcpy", 0), ("gpu.memset", 0)];

pub fn assign<'c>(parent: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    for op in parent.children() {
        match OPS.iter().find(|&&row| row == (op.name(), op.results().len())) {
            Some(&(name, _)) if op.attribute::<()>("hostShared").is_none() => {
                check(op)?;
                on_own_stream(op, name, b.before(op));
            }
            _ => assign(op, b)?,
        }
    }
    Ok(())
}

/// For these, `gpu-to-llvm` would fail at another op, or copy to the wrong place.
fn check(op: Op<'_>) -> Result<'_> {
    let is_memset = op.name() == "gpu.memset";
    let types = op.operands().into_iter().chain(op.results()).map(Value::ty);
    for ty in types.filter(|_| op.name() != "gpu.dealloc") {
        let TypeKind::MemRef(memref) = ty.kind() else { continue };
        let has_settable_element = matches!(memref.element.kind(), TypeKind::Integer(16 | 32))
            || matches!(memref.element.kind(), TypeKind::Float(float) if float.bits() < 64);
        if !memref.has_identity_layout || (is_memset && !has_settable_element) {
            let elements = if is_memset { " and elements of 16 or 32 bits" } else { "" };
            let needs = format!("memrefs with the identity layout{elements}");
            return Err(op.unsupported(format_args!("gpu-to-llvm lowers `{}` only for {needs}, not {ty}", op.name())));
        }
    }
    Ok(())
}

fn on_own_stream<'c>(op: Op<'c>, name: &'static str, b: &Builder<'c>) {
    let token = b.ir().parse_type("!gpu.async.token").expect("the op has loaded its dialect");
    let wait = |tokens: Vec<Value<'c>>, results: &[Type<'c>]| {
        b.create(OpState::new(b.ir(), "gpu.wait").operands(tokens), results)
    };
    let (dependencies, operands) = op.operands().into_iter().partition(|operand| operand.ty() == token);
    let state = OpState::new(b.ir(), name).operand(wait(dependencies, &[token]).result());
    let state = match name {
        "gpu.alloc" => state.operands(op.operand_group(1)).operands(op.operand_group(2)).with_segments(),
        _ => state.operands(operands),
    };
    let types: Vec<_> = op.results().into_iter().map(Value::ty).chain([token]).collect();
    let mut results = b.create(state, &types).results();
    wait(results.split_off(types.len() - 1), &[]);
    op.results().into_iter().zip(results).for_each(|(old, new)| b.replace_uses(old, new));
    b.erase(op);
}
