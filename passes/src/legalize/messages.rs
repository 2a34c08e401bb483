//! Splits and pads each message that has an address per lane, until one instruction can send it.

use genx_dialects::{
    Element, Literal, Region,
    ir::{Builder, Op, Pass, Value},
};

use crate::{
    Target,
    access::{per_lane::PerLane, transfer::supersede},
    pass,
};

pub const PASS: Pass = Pass {
    name: "genx-split-messages",
    summary: "Give each message a number of lanes that the device allows",
    options: Target::OPTIONS,
    run: |context| {
        pass::each_function_for_target(context, |function, b, target| {
            function.ops().into_iter().for_each(|op| split(op, b, target));
            Ok(())
        })
    },
};

/// A message of `width` lanes, of which the first `used` are the original's lanes from `start`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SplitMessage {
    start: u32,
    used: u32,
    pub width: u32,
}

/// The fewest pieces, lowest lanes first, so that the highest lane of a store still wins.
pub(super) fn plan(lanes: u32, least: u32, most: u32) -> Vec<SplitMessage> {
    let piece = |start: u32| {
        let used = most.min(lanes - start);
        SplitMessage { start, used, width: used.next_power_of_two().max(least) }
    };
    (0..lanes).step_by(most as usize).map(piece).collect()
}

fn split<'c>(op: Op<'c>, b: &Builder<'c>, target: &Target) {
    let Some(whole) = PerLane::of(op) else { return super::units::split(op, b, target) };
    let lanes = whole.address.shape().lanes;
    let pieces =
        plan(lanes, whole.form.least_lanes(target.device), whole.form.most_lanes(target.device).min(target.max_lanes));
    if pieces == [SplitMessage { start: 0, used: lanes, width: lanes }] {
        return;
    }
    b.before(op);
    let channels = whole.form.message.vector;
    let mut result = op.optional_result().map(|result| b.undef(result.shape()));
    for piece in pieces {
        let message = PerLane {
            address: piece.take(whole.address, 1, b),
            mask: piece.mask(whole.mask, b),
            data: whole.data.iter().map(|&data| piece.take(data, channels, b)).collect(),
            ..whole
        };
        let loaded = message.build(b, result.map_or(Element::I32, |result| result.shape().element));
        result = result.zip(loaded).map(|(result, loaded)| piece.put(result, loaded, channels, b));
    }
    supersede(b, op, result);
}

impl SplitMessage {
    /// The used lanes of each channel, in data that has `pitch` lanes per channel.
    fn rows(self, offset: u32, pitch: u32) -> Region {
        Region { offset, vstride: pitch, width: self.used, stride: 1 }
    }

    /// This piece of channel-major data. The lanes that pad it are unspecified.
    pub fn take<'c>(self, whole: Value<'c>, channels: u32, b: &Builder<'c>) -> Value<'c> {
        let used = b.read(whole, self.rows(self.start, whole.shape().lanes / channels), channels * self.used);
        if self.used == self.width {
            return used;
        }
        b.write(b.undef(whole.shape().with_lanes(channels * self.width)), used, self.rows(0, self.width))
    }

    /// `whole` with the lanes that this piece has `loaded`.
    pub fn put<'c>(self, whole: Value<'c>, loaded: Value<'c>, channels: u32, b: &Builder<'c>) -> Value<'c> {
        let used = b.read(loaded, self.rows(0, self.width), channels * self.used);
        b.write(whole, used, self.rows(self.start, whole.shape().lanes / channels))
    }

    /// This piece of a mask, with the lanes that pad it clear.
    pub fn mask<'c>(self, whole: Option<Value<'c>>, b: &Builder<'c>) -> Option<Value<'c>> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_few_legal_and_in_order() {
        for (least, most) in [(1, 8), (1, 16), (1, 32), (8, 8), (8, 16), (16, 16), (16, 32)] {
            for lanes in 1..=300 {
                let pieces = plan(lanes, least, most);
                assert_eq!(pieces.len() as u32, lanes.div_ceil(most));
                assert!(pieces.iter().flat_map(|piece| piece.start..piece.start + piece.used).eq(0..lanes));
                for SplitMessage { start, used, width } in pieces {
                    assert!(width.is_power_of_two() && (least.max(used)..=most).contains(&width) && start % width == 0);
                }
            }
        }
    }
}
