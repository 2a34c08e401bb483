//! Cheaper arithmetic for the same result.

mod float;
mod integer;
mod narrow;

use genx_dialects::{
    View, genx,
    ir::{Builder, Op},
};

pub use self::float::allow_fusion;
use self::{
    float::{float, small_half},
    integer::{by_constant, cast_of_cast, count_where, min_or_max, vote},
    narrow::in_words,
};

/// Applies the first rewrite that fits `op`, and says whether one did.
pub fn combine<'c>(op: Op<'c>, b: &Builder<'c>) -> bool {
    let replacement = match op.view() {
        View::Alu(genx::Alu { kind, inputs, fastmath }) => match inputs[..] {
            [x, y] if x.shape().element.is_float() => float(kind, x, y, fastmath, b),
            [x, y] if !x.shape().is_mask() => by_constant(kind, x, y, b)
                .or_else(|| count_where(kind, x, y, b))
                .or_else(|| in_words(op, kind, [x, y], b)),
            _ => None,
        },
        View::Cast(outer) => cast_of_cast(outer.clone(), op.result().shape(), b).or_else(|| small_half(op, outer, b)),
        View::Select(select) => min_or_max(select, b),
        View::Icmp(compare) => vote(compare, b),
        _ => None,
    };
    replacement.map(|value| b.replace(op, value)).is_some()
}
