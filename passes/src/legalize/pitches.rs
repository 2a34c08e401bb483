//! An op on qwords or floats reads narrower lanes only where they lie as far apart as its own. The finalizer would move
//! them there; instead, the op that makes them writes them so.

use genx_dialects::{AluOp::*, CastOp::*};

use crate::prelude::*;

pub const PASS: Pass = Pass {
    name: "genx-space-lanes",
    summary: "Write lanes that are to be widened as far apart as their conversion needs them",
    options: Target::OPTIONS,
    run: |context| if Target::of(context)?.device.add3 { pass::walk(context, PATTERNS) } else { Some(()) },
};

optimizations! {
    static PATTERNS() = {
        "space-before-widening": genx::Cast[Zext, Sext, Sitofp, Uitofp] => space,
    }
}

fn space<'c>(op: Op<'c>, genx::Cast { input, .. }: genx::Cast<'c>, b: &Builder<'c>) -> Option<()> {
    let (shape, to) = (input.shape(), op.result().shape().element);
    let is_aligned = matches!((shape.element, to), (Element::I32, Element::I64) | (Element::I16, Element::F32));
    let maker =
        input.defined_by::<genx::Alu>().filter(|_| is_aligned && shape.lanes > 1 && input.sole_use().is_some())?;
    // The last of three sources would have to lie like the result.
    let absorbs = |input: &Value| {
        input.sole_use().and(input.defined_by::<genx::Alu>()).is_some_and(|it| matches!(it.kind, Add | Sub | Mul | Shl))
    };
    let has_two_sources = match maker.kind {
        Add | Sub => !maker.inputs.iter().any(absorbs),
        kind => matches!(kind, And | Or | Xor | Shl | Lshr | Ashr | Smin | Smax | Umin | Umax),
    };
    has_two_sources.then(|| b.set_operand(Use { user: op, index: 0 }, spaced(input, b.after_value(input))))
}

/// The same lanes, in every other element of a longer vector.
pub fn spaced<'c>(value: Value<'c>, b: &Builder<'c>) -> Value<'c> {
    let (shape, region) = (value.shape(), Region::strided(0, value.shape().lanes, 2));
    b.read(b.write(b.undef(shape.with_lanes(2 * shape.lanes)), value, region), region, shape.lanes)
}
