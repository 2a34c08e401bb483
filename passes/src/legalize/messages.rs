//! Splits and pads each message that has an address per lane, until one instruction can send it.

use crate::{
    access::{per_lane::PerLane, transfer::supersede, units},
    marks::for_part,
    pass::Facts,
    planning::splits::{MessageSplit, plan},
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-split-messages",
    summary: "Give each message a number of lanes that the device allows",
    options: Target::OPTIONS,
    run: |context| pass::walk_for_target(context, PATTERNS),
};

lowerings! {
    static PATTERNS(&Facts<'c>) = {
        "split-message": PerLane => split,
        "split-unit-message": lsc::Unit => split_unit,
    }
}

fn split<'c>(op: Op<'c>, whole: PerLane<'c>, b: &Builder<'c>, facts: &Facts) -> Option<()> {
    let (lanes, target) = (whole.address.shape().lanes, &facts.given);
    let pieces =
        plan(lanes, whole.form.least_lanes(target.device), whole.form.most_lanes(target.device).min(target.max_lanes));
    if pieces == [MessageSplit { start: 0, used: lanes, width: lanes }] {
        return None;
    }
    let channels = whole.form.message.vector;
    let mut result = op.optional_result().map(|result| b.undef(result.shape()));
    for piece in pieces {
        let message = PerLane {
            address: piece.take(whole.address, 1, b),
            mask: piece.mask(whole.mask, b),
            data: whole.data.iter().map(|&data| piece.take(data, channels, b)).collect(),
            ..whole
        };
        let element = result.map_or(Element::I32, |result| result.shape().element);
        let loaded = for_part(b, |owners| owners.from_lane(piece.start), || message.build(b, element));
        result = result.zip(loaded).map(|(result, loaded)| piece.put(result, loaded, channels, b));
    }
    supersede(b, op, result);
    Some(())
}

/// A typed or sampler message.
fn split_unit<'c>(op: Op<'c>, unit: lsc::Unit<'c>, b: &Builder<'c>, facts: &Facts) -> Option<()> {
    let whole = Some(unit).filter(lsc::Unit::is_per_lane)?;
    let (least, most) = units::lane_range(&whole, op.optional_result(), facts.given.device);
    let (lanes, row) = (whole.lanes, whole.opcode);
    let pieces = plan(lanes, least, most.min(facts.given.max_lanes).max(least));
    if whole.field("null_mask") != 0 || (pieces.len() == 1 && pieces[0].width == lanes) {
        return None;
    }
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
    Some(())
}

impl MessageSplit {
    /// The used lanes of each channel, in data that has `pitch` lanes per channel.
    fn rows(self, offset: u32, pitch: u32) -> Region {
        Region { offset, vstride: pitch, width: self.used, stride: 1 }
    }

    /// This piece of channel-major data. The lanes that pad it are unspecified.
    fn take<'c>(self, whole: Value<'c>, channels: u32, b: &Builder<'c>) -> Value<'c> {
        let used = b.read(whole, self.rows(self.start, whole.shape().lanes / channels), channels * self.used);
        if self.used == self.width {
            return used;
        }
        b.write(b.undef(whole.shape().with_lanes(channels * self.width)), used, self.rows(0, self.width))
    }

    /// `whole` with the lanes that this piece has `loaded`.
    fn put<'c>(self, whole: Value<'c>, loaded: Value<'c>, channels: u32, b: &Builder<'c>) -> Value<'c> {
        let used = b.read(loaded, self.rows(0, self.width), channels * self.used);
        b.write(whole, used, self.rows(self.start, whole.shape().lanes / channels))
    }

    /// This piece of a mask, with the lanes that pad it clear.
    fn mask<'c>(self, whole: Option<Value<'c>>, b: &Builder<'c>) -> Option<Value<'c>> {
        let used = whole.map(|whole| b.slice(whole, self.start, self.used));
        if self.used == self.width {
            return used;
        }
        let shape = Element::I1.vector(self.width);
        Some(match used {
            Some(used) => b.insert(b.int(shape, 0), used, 0),
            None => b.constant(Literal::from_fn(shape, |lane| (lane < self.used).into())),
        })
    }
}
