//! The greedy driver runs upstream's branch patterns, which make two `arith` ops. These become ours.

use genx_dialects::{
    Literal, Region, genx,
    ir::{Builder, Op, Root, Value},
    lowerings,
};

lowerings! {
    pub static PATTERNS() = {
        "adopt-constant": ArithConstant => constant,
        "adopt-select": ArithSelect => select,
    }
}

/// An `arith.constant` of a type that `genx` has.
struct ArithConstant(Literal);

impl Root<'_> for ArithConstant {
    const OPS: &'static [&'static str] = &["arith.constant"];

    fn read(op: Op) -> Option<Self> {
        op.result().ty().shape().and_then(|_| op.attribute("value")).map(Self)
    }
}

/// An `arith.select` on a scalar condition, of a type that `genx` has.
struct ArithSelect<'c>([Value<'c>; 3]);

impl<'c> Root<'c> for ArithSelect<'c> {
    const OPS: &'static [&'static str] = &["arith.select"];

    fn read(op: Op<'c>) -> Option<Self> {
        op.result().ty().shape().and(op.operand(0).ty().shape()).filter(|condition| condition.lanes == 1)?;
        op.operands().try_into().ok().map(Self)
    }
}

fn constant<'c>(_: Op, ArithConstant(literal): ArithConstant, b: &Builder<'c>) -> Value<'c> {
    b.constant(literal)
}

/// A select that every device has.
fn select<'c>(_: Op, ArithSelect([condition, on_true, on_false]): ArithSelect<'c>, b: &Builder<'c>) -> Value<'c> {
    let shape = on_true.shape();
    let condition = b.splat(condition, shape.lanes);
    if shape.is_mask() {
        return b.or(b.and(condition, on_true), b.and(b.not(condition), on_false));
    }
    let region = Region::run(0, shape.lanes);
    b.value(genx::Write { base: on_false, part: on_true, region, index: None, mask: Some(condition) }, shape)
}
