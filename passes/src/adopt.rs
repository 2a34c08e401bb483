//! The greedy driver runs upstream's branch patterns, which make two `arith` ops. These become ours.

use crate::prelude::*;

lowerings! {
    pub static PATTERNS() = {
        "adopt-constant": Op["arith.constant"] => constant,
        "adopt-select": Op["arith.select"] => select,
    }
}

fn constant<'c>(op: Op<'c>, _: Op, b: &Builder<'c>) -> Option<Value<'c>> {
    op.result().ty().shape().and_then(|_| Some(b.constant(op.attribute("value")?)))
}

/// A select that every device has.
fn select<'c>(op: Op<'c>, _: Op, b: &Builder<'c>) -> Option<Value<'c>> {
    let [condition, on_true, on_false] = op.operands().try_into().ok()?;
    let shape = on_true.ty().shape().filter(|_| condition.ty().shape().is_some_and(|shape| shape.lanes == 1))?;
    let condition = b.splat(condition, shape.lanes);
    if shape.is_mask() {
        return Some(b.or(b.and(condition, on_true), b.and(b.not(condition), on_false)));
    }
    let region = Region::run(0, shape.lanes);
    Some(b.value(genx::Write { base: on_false, part: on_true, region, index: None, mask: Some(condition) }, shape))
}
