//! Splits and pads each typed or sampler message, until one instruction can send it.

use genx_dialects::{
    ir::{Builder, Op, Value},
    lsc,
};

use super::messages::plan;
use crate::{
    Target,
    access::{transfer::supersede, units},
};

pub fn split<'c>(op: Op<'c>, b: &Builder<'c>, target: &Target) {
    let Some(whole) = op.get::<lsc::Unit>().filter(lsc::Unit::is_per_lane) else { return };
    let (least, most) = units::lane_range(&whole, op.optional_result(), target.device);
    let (lanes, row) = (whole.lanes, whole.row());
    let pieces = plan(lanes, least, most.min(target.max_lanes).max(least));
    if whole.field("null_mask") != 0 || (pieces.len() == 1 && pieces[0].width == lanes) {
        return;
    }
    b.before(op);
    let channels = row.values_per_lane(&whole.numbers());
    let mut result = op.optional_result().map(|result| b.undef(result.shape()));
    for piece in pieces {
        let take = |value: Value<'c>| piece.take(value, value.shape().lanes / lanes, b);
        let input = |(index, &value)| if row.is_payload(index) { take(value) } else { value };
        let message = lsc::Unit {
            lanes: piece.width,
            inputs: whole.inputs.iter().enumerate().map(input).collect(),
            mask: piece.mask(whole.mask, b),
            passthru: whole.passthru.map(take),
            ..whole.clone()
        };
        let loaded = units::build(message, result.map(|result| result.shape().with_lanes(channels * piece.width)), b);
        result = result.zip(loaded).map(|(result, loaded)| piece.put(result, loaded, channels, b));
    }
    supersede(b, op, result);
}
