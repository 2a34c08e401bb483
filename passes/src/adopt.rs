//! The greedy driver runs upstream's branch patterns, which make two `arith` ops. These become ours.

use genx_dialects::{
    Region, genx,
    ir::{Builder, Op, Value},
};

/// The replacement for `op`, if it is one of the two.
pub fn adopt<'c>(op: Op<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let shape = op.optional_result()?.ty().shape()?;
    match op.name() {
        "arith.constant" => Some(b.constant(op.attribute("value")?)),
        "arith.select" if op.operand(0).ty().shape()?.lanes == 1 => {
            Some(select_bits(b.splat(op.operand(0), shape.lanes), op.operand(1), op.operand(2), b))
        }
        _ => None,
    }
}

/// A select that every device has.
fn select_bits<'c>(condition: Value<'c>, on_true: Value<'c>, on_false: Value<'c>, b: &Builder<'c>) -> Value<'c> {
    let shape = on_true.shape();
    if shape.is_mask() {
        return b.or(b.and(condition, on_true), b.and(b.not(condition), on_false));
    }
    let region = Region::run(0, shape.lanes);
    b.value(genx::Write { base: on_false, part: on_true, region, index: None, mask: Some(condition) }, shape)
}
