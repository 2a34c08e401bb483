//! Whether an instruction may write the variable that it reads.

use std::ops::Range;

use genx_dialects::Region;

/// The bytes that an operand touches, lane by lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    pub region: Region,
    pub element_bytes: u32,
}

impl Footprint {
    fn lane(self, lane: u32) -> Range<usize> {
        let start = (self.region.element(lane) * self.element_bytes) as usize;
        start..start + self.element_bytes as usize
    }

    fn span(self, lanes: u32) -> Range<usize> {
        self.lane(0).start..self.region.end(lanes) as usize * self.element_bytes as usize
    }
}

/// Whether no lane reads a byte that a lower lane writes. Then any split, ours or the finalizer's, gives one result.
pub fn reads_before_writing(written: Footprint, read: Footprint, lanes: u32) -> bool {
    let (writes, reads) = (written.span(lanes), read.span(lanes));
    if written == read || writes.end <= reads.start || reads.end <= writes.start {
        return true;
    }
    let mut changed = vec![false; writes.end.max(reads.end)];
    (0..lanes).all(|lane| {
        let is_intact = !changed[read.lane(lane)].contains(&true);
        changed[written.lane(lane)].fill(true);
        is_intact
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(offset: u32, element_bytes: u32) -> Footprint {
        Footprint { region: Region::run(offset, 16), element_bytes }
    }

    #[test]
    fn shifting_down_and_narrowing_work_in_place_but_not_their_opposites() {
        assert!(reads_before_writing(run(0, 4), run(1, 4), 16));
        assert!(!reads_before_writing(run(1, 4), run(0, 4), 16));
        assert!(reads_before_writing(run(0, 2), run(0, 4), 16));
        assert!(!reads_before_writing(run(0, 4), run(0, 2), 16));
    }
}
