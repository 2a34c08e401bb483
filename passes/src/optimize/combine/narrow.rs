//! Arithmetic on small numbers is done in a narrower type: twice the lanes fit a register, and a product is one instruction.

use super::integer::Binary;
use crate::{
    analysis::bounds::word_extension,
    idioms::{extension_input, inputs_of},
    prelude::*,
};

/// Fewer lanes take one register either way.
const MIN_LANES: u32 = 16;

/// The result of `op` as an extension of the same op on words.
pub fn in_words<'c>(op: Op<'c>, Binary(kind, x, y): Binary<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    use AluOp::*;
    let (result, shape) = (op.result(), x.shape());
    if shape.element != Element::I32 || shape.lanes < MIN_LANES || !is_extended(x) {
        return None;
    }
    let is_short_count = || y.splat_bits().is_some_and(|count| count < 16);
    let has_same_low_bits = match kind {
        Shl => is_short_count(),
        Lshr => is_short_count() && word_extension(x) == Some(CastOp::Zext),
        _ => is_extended(y) || y.splat_bits().is_some(),
    };
    let is_cheaper = || kind == Mul || !is_spread(x) && !result.has_use(|usage| !takes_words(usage));
    let extension = (has_same_low_bits && is_cheaper()).then(|| word_extension(result))??;
    let words = [x, y].map(|input| b.cast(CastOp::Trunc, input, Element::I16));
    Some(b.cast(extension, b.alu(kind, &words), Element::I32))
}

fn is_extended(value: Value) -> bool {
    extension_input(value).is_some_and(|input| !input.shape().is_mask())
}

/// Whether what is extended has a dword for each lane already. Packing it would cost what words save.
fn is_spread(value: Value) -> bool {
    extension_input(value).and_then(Value::definition).is_some_and(|op| match (op.view(), op.result().shape()) {
        (View::Read(read), shape) => {
            read.region.uniform_stride(shape.lanes).is_some_and(|it| it * shape.element.bytes() >= 4)
        }
        (view, _) => matches!(view, View::Gather(_)),
    })
}

/// Whether the user can read words in place of their extension, which otherwise costs a move.
fn takes_words(usage: Use) -> bool {
    use AluOp::*;
    match usage.user.view() {
        View::Alu(alu) => matches!(alu.kind, Add | Sub | Mul | And | Or | Xor | Lshr | Smin | Smax),
        View::Cast(_) | View::Icmp(_) => true,
        _ => false,
    }
}

/// A minimum and a maximum that keep a number within a narrower type are the conversion that saturates.
pub fn clamp<'c>(op: Op<'c>, genx::Cast { input, .. }: genx::Cast<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    use AluOp::*;
    let (from, to) = (input.shape().element, op.result().shape().element);
    let limited = |kind, value| {
        let [x, limit] = inputs_of(kind, value)?;
        Some((x, from.signed(limit.splat_bits()?)))
    };
    let both = |outer, inner| {
        limited(outer, input).and_then(|(x, first)| limited(inner, x).map(|(x, second)| (x, first, second)))
    };
    let (x, greatest, least) = both(Smin, Smax)
        .or_else(|| both(Umin, Smax).filter(|&(.., least)| least == 0))
        .or_else(|| both(Smax, Smin).map(|(x, least, greatest)| (x, greatest, least)))?;
    let half = (to.bits() >= 8 && from.bits() <= 32).then(|| 1 << (to.bits() - 1))?;
    match (least, greatest + 1) {
        (0, end) if end == 2 * half => Some(b.cast(CastOp::ClampSu, x, to)),
        limits => (limits == (-half, half)).then(|| b.cast(CastOp::ClampSs, x, to)),
    }
}
