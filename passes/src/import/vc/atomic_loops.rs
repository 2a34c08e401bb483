//! The LSC atomics that devices lack, and that Intel's compiler emulates. As `genx.atomic` they can become loops.

use genx_dialects::DataSize;

use super::requests::{merge, seen};
use crate::{
    access::{per_lane::PerLane, request::Request},
    import::core::prelude::*,
};

pub fn may_need_one(update: AtomicOp, fields: &PerLane) -> bool {
    let (Message { space, data, .. }, adds_floats) =
        (fields.form.message, matches!(update, AtomicOp::Fadd | AtomicOp::Fsub));
    match (space, data) {
        (Space::Slm, _) => adds_floats || data == DataSize::D64,
        (Space::Global, DataSize::D16u32) => adds_floats,
        // Some devices add doubles, and `genx.atomic` would lose the cache policy.
        (Space::Global, DataSize::D64) => update.is_float() && !(adds_floats && fields.cache.is_some()),
        _ => false,
    }
}

/// Has `old` in the lanes that are turned off.
pub fn portable<'c>(
    s: &Site<'_, 'c>,
    update: AtomicOp,
    request: &Request<'c>,
    old: Value<'c>,
) -> Result<'c, Value<'c>> {
    let (b, result, PerLane { form, address, mask, data, .. }) = (s.b, s.result()?, &request.fields);
    let Message { space, scale, offset, data: size, .. } = form.message;
    let whole = seen(s, request, result)?.element;
    s.require(
        data.iter().chain([&old]).all(|value| value.shape() == result),
        "the data must have the type of the result",
    )?;
    let element = match (update.is_float(), size) {
        (true, DataSize::D16u32) => Element::F16,
        (true, DataSize::D32) => Element::F32,
        (true, _) => Element::F64,
        (false, _) => Element::I64,
    };
    let narrow =
        |&input| b.bitcast(b.resize(CastOp::Zext, b.bitcast(input, whole.as_integer()), element.as_integer()), element);
    let address = b.alu_by(AluOp::Add, b.alu_by(AluOp::Mul, *address, scale.into()), offset.into());
    let atomic = genx::Atomic { update, space, address, inputs: data.iter().map(narrow).collect(), mask: *mask };
    let found = b.bitcast(b.value(atomic, address.shape().with_element(element)), element.as_integer());
    let found = b.bitcast(b.resize(CastOp::Zext, found, whole.as_integer()), whole);
    Ok(b.bitcast(merge(s, *mask, found, b.bitcast(old, whole)), result.element))
}
