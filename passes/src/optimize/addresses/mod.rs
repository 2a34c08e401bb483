//! Cheaper addresses: their terms are sorted, and then those in loops are advanced from round to round.

mod sort;
mod step;

use crate::{idioms::inputs_of, prelude::*};

pub use self::{sort::PASS as SORT, step::PASS as STEP};

/// A sorted address, as what is computed and the constant that is added last.
pub fn without_constant(address: Value<'_>) -> (Value<'_>, i64) {
    let parts = inputs_of(AluOp::Add, address).and_then(|[base, offset]| Some((base, offset.splat_bits()?)));
    parts.map_or((address, 0), |(base, bits)| (base, address.shape().element.signed(bits)))
}
