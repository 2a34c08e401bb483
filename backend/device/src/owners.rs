//! Which work-items of a thread a message is for.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Owners {
    /// All of them access the same bytes.
    Every,
    /// They take turns, with so many `bytes` each. Lane `i` of the message starts `first + i * pitch` bytes in.
    Each { first: u32, pitch: u32, bytes: u32 },
}

impl Owners {
    /// Those of a message that starts `skipped` bytes later, and may have lanes of another `pitch`.
    pub fn of_part(self, skipped: u32, pitch: u32) -> Self {
        let Self::Each { first, bytes, .. } = self else { return self };
        Self::Each { first: first + skipped, pitch, bytes }
    }

    /// Those of a message that starts at that `lane`.
    pub fn from_lane(self, lane: u32) -> Self {
        if let Self::Each { pitch, .. } = self { self.of_part(lane * pitch, pitch) } else { self }
    }

    /// The place in the thread of the first work-item that a `lane` is for, if the thread has so many `work_items`.
    pub fn of_lane(self, lane: u32, work_items: u32) -> Option<u32> {
        self.within_lane(lane, 1, work_items).next()?.1
    }

    /// The parts of a `lane` that moves `length` bytes, each with the place of its work-item unless it is for all.
    pub fn within_lane(
        self,
        lane: u32,
        length: u32,
        work_items: u32,
    ) -> impl Iterator<Item = (Range<u32>, Option<u32>)> {
        let (start, step, bytes) = match self {
            Self::Every => (0, length, 0),
            Self::Each { first, pitch, bytes } => {
                (first.wrapping_add(lane.wrapping_mul(pitch)), if pitch > bytes { bytes } else { length }, bytes)
            }
        };
        let owner = move |offset| start.wrapping_add(offset).checked_div(bytes).map(|turn| turn % work_items);
        (0..length).step_by(step.max(1) as usize).map(move |offset| (offset..length.min(offset + step), owner(offset)))
    }
}
