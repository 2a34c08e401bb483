//! Where arrays go in a stretch of memory.

use std::cmp::Reverse;

/// More alignment than this makes no message cheaper.
pub const USEFUL_ALIGN: u32 = 16;

#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub bytes: u64,
    pub align: u32,
}

impl Footprint {
    /// Aligns further where the size is a multiple of more, which wastes no room.
    fn alignment(self) -> u64 {
        u64::from(self.align).max(1 << (self.bytes | u64::from(USEFUL_ALIGN)).trailing_zeros())
    }
}

/// The offset of each footprint, and where the last ends. The most aligned come first.
pub fn place(footprints: &[Footprint], start: u32) -> (Vec<u64>, u64) {
    let mut order: Vec<_> = (0..footprints.len()).collect();
    order.sort_by_key(|&index| Reverse(footprints[index].alignment()));
    let (mut offsets, mut end) = (vec![0; footprints.len()], u64::from(start));
    for index in order {
        offsets[index] = end.next_multiple_of(footprints[index].alignment());
        end = offsets[index] + footprints[index].bytes;
    }
    (offsets, end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn footprints_are_aligned_and_apart() {
        let all: Vec<_> =
            [0, 1, 6, 16, 36].iter().flat_map(|&bytes| [1, 4, 64].map(|align| Footprint { bytes, align })).collect();
        for number in 0..all.len().pow(3) {
            let footprints = [0, 1, 2].map(|digit| all[number / all.len().pow(digit) % all.len()]);
            let (offsets, end) = place(&footprints, 3);
            let spans = [0, 1, 2].map(|index| offsets[index]..offsets[index] + footprints[index].bytes);
            for (index, span) in spans.iter().enumerate() {
                assert!(span.start >= 3 && span.end <= end && span.start % u64::from(footprints[index].align) == 0);
                assert!(spans[..index].iter().all(|other| other.end <= span.start || span.end <= other.start));
            }
        }
    }
}
