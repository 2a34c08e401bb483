//! Takes what a load would give from an earlier load or store of the same bytes.

use super::{WINDOW, place::Place};
use crate::{access::transfer::Transfer, prelude::*};

/// A larger value is likely loaded again to save registers.
const MAX_BYTES: i64 = 256;

pub fn reuse<'c>(places: &[Place<'c>], b: &Builder<'c>) {
    let mut kept: Vec<&Place> = vec![];
    for place in places {
        let mut earlier = kept.iter().rev().take(WINDOW).filter(|_| !place.is_store);
        let last = earlier.find(|other| other.conflicts_with(place) || start_within(other, place).is_some());
        match last.and_then(|last| part_of(last, place, b.before(place.op))) {
            Some(value) => b.replace(place.op, value),
            None => kept.push(place),
        }
    }
}

/// Where `part` starts in `whole`, if all of it is there.
fn start_within<'c>(whole: &Place<'c>, part: &Place<'c>) -> Option<u32> {
    let (start, bytes) = (whole.distance_to(part)?, whole.bytes.filter(|&bytes| bytes <= MAX_BYTES)?);
    (0..=bytes - part.bytes?).contains(&start).then_some(start as u32)
}

fn part_of<'c>(whole: &Place<'c>, load: &Place<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let (start, shape) = (start_within(whole, load)?, load.op.result().shape());
    let value = whole.op.optional_result().or_else(|| Transfer::of(whole.op)?.data)?;
    value.shape().reinterpreted(shape.element).filter(|_| start.is_multiple_of(shape.element.bytes()))?;
    Some(b.slice(b.bitcast(value, shape.element), start / shape.element.bytes(), shape.lanes))
}
