//! Arithmetic on small numbers is done in a narrower type: twice the lanes fit a register, and a product is one instruction.

use super::integer::Binary;
use crate::{
    analysis::bounds::{bounds, word_extension},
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

/// A byte or a word of each dword is a region, which its user reads in place.
pub fn field<'c>(op: Op<'c>, Binary(kind, x, y): Binary<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    use AluOp::*;
    let shape =
        Some(x.shape()).filter(|shape| shape.element == Element::I32 && shape.lanes >= MIN_LANES && !is_extended(x))?;
    let shifted = || inputs_of(Lshr, x).and_then(|[whole, count]| Some((whole, count.splat_bits()?)));
    let (element, (whole, start)) = match (kind, y.splat_bits()?) {
        (And, 0xff) => (Element::I8, shifted().unwrap_or((x, 0))),
        (And, 0xffff) => (Element::I16, shifted().unwrap_or((x, 0))),
        (Lshr, 24) => (Element::I8, (x, 24)),
        _ => return None,
    };
    let start = u32::try_from(start).ok().filter(|&start| start < 32 && start.is_multiple_of(element.bits()))?;
    let is_scaled = |usage: Use| usage.index == 0 && usage.user.get::<genx::Alu>().is_some_and(|it| it.kind == Shl);
    (whole != x || op.result().sole_use().is_some_and(is_scaled)).then(|| {
        let region = Region::strided(start / element.bits(), shape.lanes, 4 / element.bytes());
        b.cast(CastOp::Zext, b.read(b.bitcast(whole, element), region, shape.lanes), Element::I32)
    })
}

/// An index that is known to be small, as into a table, is scaled before it is widened.
pub fn scale_in_dwords<'c>(_: Op, Binary(kind, x, y): Binary<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let cast = x
        .defined_by::<genx::Cast>()
        .filter(|_| is_extended(x) && x.shape().element == Element::I64 && x.shape().lanes > 1)?;
    let (bits, index) = (y.splat_bits().filter(|&bits| bits < 1 << 15)?, cast.input.shape().element);
    let factor =
        if kind == AluOp::Shl { Some(bits).filter(|&count| count < 31).map(|count| 1 << count)? } else { bits as i64 };
    let (least, greatest) = match bounds(cast.input)?.into_inner() {
        (..0, _) if cast.kind == CastOp::Zext => (0, index.all_ones() as i64),
        known => known,
    };
    [least, greatest].iter().all(|number| i32::try_from(number * factor).is_ok()).then(|| {
        b.cast(CastOp::Sext, b.alu_by(kind, b.resize(cast.kind, cast.input, Element::I32), bits as i64), Element::I64)
    })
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
