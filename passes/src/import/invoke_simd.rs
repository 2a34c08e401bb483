//! SYCL's `invoke_simd`: the work-items of a subgroup call a function of vectors together, which is code for their thread.

use super::{
    common::subgroups::require_work_items,
    core::{is_function, prelude::*, result_types},
    llvm,
};
use crate::{
    import::types::parts,
    subgroup::{ONCE, exchange, first_active_lane, pool, share},
};

/// DPC++ declares one for each signature, with this in its name. The first argument is the function.
pub const BUILTIN: &str = "__builtin_invoke_simd";

pub fn call<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let casts = std::iter::successors(s.source(0)?.definition(), |op| op.operands().first()?.definition());
    let callee = casts
        .last()
        .and_then(|op| s.translator.source.symbol(op))
        .filter(|&it| is_function(it) && !it.blocks().is_empty());
    let callee = callee.ok_or_else(|| {
        s.unsupported("`invoke_simd` needs a function of this module: build with `-fno-sycl-device-code-split-esimd`")
    })?;
    require_work_items(s, 0)?;
    let (b, lanes, taken) = (s.b, s.frame.unit.function.lanes().unwrap_or(1), Function(callee).entry().arguments());
    let shapes = |types: &[Type<'c>]| {
        let each = types.iter().map(|&ty| s.check(parts(ty))).collect::<Result<Vec<_>>>()?;
        Ok(Vec::from_iter(each.concat().iter().map(|part| part.shape)))
    };
    let given = (1..s.op.operand_count()).map(|index| llvm::pass_argument(s, callee, index - 1, index));
    let (given, taken) =
        (given.collect::<Result<Vec<_>>>()?.concat(), shapes(&Vec::from_iter(taken.iter().map(|it| it.ty())))?);
    let (wanted, returned) = (s.result_parts()?, shapes(&result_types(callee))?);
    // A `bool` is a lane of any integer type.
    let fits = |own: Shape, whole: Shape| {
        own == whole
            || whole.lanes == own.lanes * lanes
                && (own.element == whole.element || own.is_mask() && whole.element.is_integer())
    };
    let own = given.iter().map(|value| value.shape()).chain(wanted.iter().map(|part| part.shape));
    let has_same_parts = (given.len(), wanted.len()) == (taken.len(), returned.len());
    let all_fit = has_same_parts && own.zip(taken.iter().chain(&returned)).all(|(own, &whole)| fits(own, whole));
    s.require(
        all_fit,
        format_args!("the function does not take and give the values of a subgroup of {lanes} work-items"),
    )?;

    let pass = |(own, whole): (Value<'c>, Shape)| match own.shape() == whole {
        true => exchange(b, own, first_active_lane(b)),
        false if own.shape().element == whole.element => pool(b, own, lanes),
        false => pool(b, b.cast(CastOp::Zext, own, whole.element), lanes),
    };
    let arguments = given.into_iter().zip(taken).map(pass).collect();
    let callee = Some(s.translator.request(s.op, callee, &s.frame.unit.setting).map(genx_dialects::Symbol)?);
    let call = b.op_with(genx::Call { callee, address: None, stack: None, arguments }, &returned);
    b.set_attribute(call, ONCE, ());
    let receive = |(whole, own): (Value<'c>, Lanes)| match whole.shape() == own.shape {
        true => whole,
        false if whole.shape().element == own.shape.element => share(b, whole, lanes),
        false => b.icmp_to(IntRelation::Ne, share(b, whole, lanes), 0),
    };
    Ok(call.results().into_iter().zip(wanted).map(receive).collect())
}
