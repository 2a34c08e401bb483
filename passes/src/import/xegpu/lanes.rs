//! Code at lane level, in which each of 16 work-items holds its share of a matrix.

use crate::{
    import::{
        common::{
            lanes::pick,
            subgroups::{USUAL_LANES as LANES, require_work_items},
        },
        core::prelude::*,
        mlir::positions,
    },
    subgroup::{pool, share},
};

/// For each element of each lane, where it is in a row-major matrix of so many `elements` and `columns`.
///
/// A row is dealt out in equal runs. Where it is too short for all lanes, the next row goes on.
fn places(elements: u32, columns: u32) -> Vec<i64> {
    let run = (columns / LANES).max(1);
    positions::walk(0, &[elements / (run * LANES), run, LANES], &[(run * LANES).into(), 1, run.into()])
}

fn check<'c>(s: &Site<'_, 'c>, own: u32, elements: u32, columns: u32) -> Result<'c> {
    require_work_items(s, LANES)?;
    let is_even = own * LANES == elements && elements.is_multiple_of((columns / LANES).max(1) * LANES);
    s.require(is_even, format_args!("{elements} elements cannot be dealt out to {LANES} lanes, {own} to each"))
}

/// The matrix of which the lane holds `own`.
pub fn whole<'c>(s: &Site<'_, 'c>, own: Value<'c>, elements: u32, columns: u32) -> Result<'c, Value<'c>> {
    check(s, own.shape().lanes, elements, columns)?;
    Ok(pick(s.b, &[pool(s.b, own, LANES)], &positions::inverse(&places(elements, columns))))
}

/// The op's result, which is the lane's share of `matrix`.
pub fn dealt<'c>(s: &Site<'_, 'c>, matrix: Value<'c>, columns: u32) -> Result<'c, Value<'c>> {
    check(s, s.result()?.lanes, matrix.shape().lanes, columns)?;
    Ok(share(s.b, pick(s.b, &[matrix], &places(matrix.shape().lanes, columns)), LANES))
}
