//! Atomic updates of a memref's element.

use super::accesses::element_place;
use crate::import::{
    common::atomics::{Pointee, retry, update},
    core::prelude::*,
    types::lane_type,
};

pub const ROWS: &[Row] = &[
    ("memref.atomic_rmw", One(|s| update_of_kind(s, element_place(s, 1)?, s.operand(0)?, None))),
    ("memref.generic_atomic_rmw", Control(generic_update)),
];

/// In the order of `memref.atomic_rmw`'s cases. Those that the hardware has go by our name for them.
const UPDATES: &str = "fadd add and exchange maximumf fmax smax umax minimumf fmin smin umin mul mul or xor";

/// The update that the op's `kind` names, as `memref.atomic_rmw` numbers them.
pub fn update_of_kind<'c>(
    s: &Site<'_, 'c>,
    place: Pointee<'c>,
    input: Value<'c>,
    mask: Option<Value<'c>>,
) -> Result<'c, Value<'c>> {
    let is_exchange = s.number("kind") == Some(3);
    s.support(is_exchange || lane_type(s.result_type()?).small_float().is_none(), "this type can only be exchanged")?;
    update(s, UPDATES.split_whitespace().nth(s.number("kind").unwrap_or(0) as usize), place, input, mask)
}

fn generic_update<'c>(frame: &mut Frame<'_, 'c>, op: Op<'c>) -> Result<'c, Vec<Value<'c>>> {
    let s = frame.site(op);
    let (place, shape) = (element_place(&s, 0)?.holding(&s, s.result()?)?, s.result()?);
    Ok(vec![retry(frame.b, place, shape, None, |old| Ok(frame.translate_block(op.blocks()[0], vec![old])?[0]))?])
}
