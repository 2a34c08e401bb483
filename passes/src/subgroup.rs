//! Builders of what the work-items of a subgroup do together, for import and the vectorizer.

use genx_dialects::{Combination, MathFunction, SubgroupQuery};

use crate::prelude::*;

/// On an op of a work-item that happens once for its subgroup, with the same operands in all lanes.
pub const ONCE: &str = "genx.once";
/// On an op on scalar integers, if no access depends on a result that has wrapped: with a sign, and without.
pub const NO_SIGNED_WRAP: &str = "genx.nsw";
pub const NO_UNSIGNED_WRAP: &str = "genx.nuw";

pub fn is_done_once(op: Op) -> bool {
    op.attribute::<()>(ONCE).is_some()
}

/// Whether the `extension` of what an integer op gives is the same op on the extensions of its inputs.
pub fn extends_by_parts(op: Op, extension: Option<CastOp>) -> bool {
    let promise = if extension == Some(CastOp::Sext) { NO_SIGNED_WRAP } else { NO_UNSIGNED_WRAP };
    extension.is_none() || op.attribute::<()>(promise).is_some()
}

pub fn own_lane<'c>(b: &Builder<'c>) -> Value<'c> {
    b.value(genx::Subgroup { query: SubgroupQuery::Lane }, Element::I32.scalar())
}

pub fn lane_count<'c>(b: &Builder<'c>) -> Value<'c> {
    b.value(genx::Subgroup { query: SubgroupQuery::Size }, Element::I32.scalar())
}

pub fn is_active<'c>(b: &Builder<'c>) -> Value<'c> {
    b.value(genx::IsActive {}, Element::I1.scalar())
}

pub fn exchange<'c>(b: &Builder<'c>, value: Value<'c>, lane: Value<'c>) -> Value<'c> {
    if value.literal().is_some() { value } else { b.value(genx::Exchange { value, lane }, value.shape()) }
}

pub fn in_lane<'c>(b: &Builder<'c>, value: Value<'c>, lane: u32) -> Value<'c> {
    exchange(b, value, b.int(Element::I32.scalar(), lane.into()))
}

/// A bit for each lane that is on, and in which `condition` holds.
pub fn ballot<'c>(b: &Builder<'c>, condition: Option<Value<'c>>) -> Value<'c> {
    let condition = condition.into_iter().fold(is_active(b), |active, condition| b.and(active, condition));
    b.value(genx::Ballot { condition }, Element::I32.scalar())
}

pub fn first_active_lane<'c>(b: &Builder<'c>) -> Value<'c> {
    b.alu(AluOp::Cttz, &[ballot(b, None)])
}

/// Over all lanes, be they on or off.
pub fn reduce<'c>(b: &Builder<'c>, combination: Combination, value: Value<'c>) -> Value<'c> {
    b.value(genx::Combine { combination, value, scan: false }, value.shape())
}

pub fn in_any_lane<'c>(b: &Builder<'c>, condition: Value<'c>) -> Value<'c> {
    reduce(b, Combination::Or, condition)
}

pub fn pool<'c>(b: &Builder<'c>, input: Value<'c>, lanes: u32) -> Value<'c> {
    b.value(genx::Pool { input }, input.shape().with_lanes(input.shape().lanes * lanes))
}

pub fn share<'c>(b: &Builder<'c>, input: Value<'c>, lanes: u32) -> Value<'c> {
    b.value(genx::Share { input }, input.shape().with_lanes(input.shape().lanes / lanes))
}

pub fn combine<'c>(b: &Builder<'c>, combination: Combination, x: Value<'c>, y: Value<'c>) -> Value<'c> {
    let name = combination.to_string();
    match MathFunction::from_keyword(&name) {
        Some(function) => b.value(genx::Math { function, inputs: vec![x, y], fastmath: FastMath::empty() }, x.shape()),
        None => b.alu(AluOp::from_keyword(&name).expect("the others are ops"), &[x, y]),
    }
}
