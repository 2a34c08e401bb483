//! Arithmetic on small numbers is done in a narrower type: twice the lanes fit a register, and a product is one instruction.

use super::integer::Binary;
use crate::{
    analysis::bounds::word_extension,
    idioms::{extension_input, keeps_low_dword},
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
    let is_cheaper = || kind == Mul || !result.has_use(|usage| !takes_words(usage));
    let extension = (has_same_low_bits && is_cheaper()).then(|| word_extension(result))??;
    let words = [x, y].map(|input| b.cast(CastOp::Trunc, input, Element::I16));
    Some(b.cast(extension, b.alu(kind, &words), Element::I32))
}

fn is_extended(value: Value) -> bool {
    extension_input(value).is_some_and(|input| !input.shape().is_mask())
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

/// Qwords that are only wanted for their low dwords are computed as dwords, as with `int i = get_global_id(0)`.
pub fn in_dwords<'c>(op: Op<'c>, genx::Cast { input, .. }: genx::Cast<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let is_halved = input.shape().element == Element::I64 && op.result().shape().element == Element::I32;
    let alu = input.defined_by().filter(|alu| is_halved && input.sole_use().is_some() && keeps_low_dword(alu))?;
    Some(b.alu(alu.kind, &Vec::from_iter(alu.inputs.iter().map(|&input| b.cast(CastOp::Trunc, input, Element::I32)))))
}
