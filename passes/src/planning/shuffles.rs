//! Covers the lanes of a shuffle with few region moves.

use genx_dialects::Region;

/// Copies `lanes` lanes from a region of source number `source` to a region of the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub source: usize,
    pub from: Region,
    pub to: Region,
    pub lanes: u32,
}

impl Move {
    /// A rating by the lanes that one instruction moves. A source spans two registers, and has no stride above 4 within a row.
    fn lanes_at_once(self) -> u32 {
        const SPAN: u32 = 64;
        let Region { stride, width, .. } = self.from;
        if stride > 4 { width.min(SPAN / stride).clamp(1, 3) } else { self.lanes.min(16 / self.to.stride) }
    }
}

/// The moves that give each lane of the result its `(source, element)`. Lanes without one are left as they are.
pub fn plan(mut wanted: Vec<Option<(usize, u32)>>) -> Vec<Move> {
    let mut moves = vec![];
    for first in 0..wanted.len() {
        let candidates = [4, 2, 1].into_iter().filter_map(|stride| longest_move(&wanted, first, stride));
        if let Some(best) = candidates.max_by_key(|candidate| (candidate.lanes_at_once(), candidate.lanes)) {
            best.to.elements(best.lanes).for_each(|lane| wanted[lane as usize] = None);
            moves.push(best);
        }
    }
    moves
}

/// The longest move to the lanes `first`, `first + stride` and so on.
fn longest_move(wanted: &[Option<(usize, u32)>], first: usize, stride: u32) -> Option<Move> {
    let (source, _) = wanted[first]?;
    let lanes = wanted[first..].iter().step_by(stride as usize);
    let (from, lanes) =
        longest_region(lanes.map_while(|pick| pick.filter(|pick| pick.0 == source)).map(|pick| pick.1))?;
    Some(Move { source, from, to: Region::strided(first as u32, lanes, stride), lanes })
}

/// The longest prefix that is a region whose strides the hardware has, and its length.
fn longest_region(elements: impl Iterator<Item = u32> + Clone) -> Option<(Region, u32)> {
    let first = elements.clone().next()?;
    let step = |to| elements.clone().nth(to)?.checked_sub(first).filter(|&step| step == 0 || step.is_power_of_two());
    let matching = |region: Region| {
        (0..).zip(elements.clone()).take_while(|&(lane, element)| region.element(lane) == element).count() as u32
    };
    let Some(stride) = step(1) else { return Some((Region::run(first, 1), 1)) };
    let width = matching(Region::strided(first, u32::MAX, stride));
    let row = Region::strided(first, width, stride);
    Some(match step(width as usize).filter(|_| width.is_power_of_two()) {
        Some(vstride) => (Region { vstride, ..row }, matching(Region { vstride, ..row }) / width * width),
        None => (row, width),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interleaving_two_vectors_takes_two_moves() {
        let moves = plan((0..64).map(|lane| Some((lane as usize % 2, lane / 2))).collect());
        let whole =
            |source| Move { source, from: Region::run(0, 32), to: Region::strided(source as u32, 32, 2), lanes: 32 };
        assert_eq!(moves, [whole(0), whole(1)]);
    }

    #[test]
    fn pairs_of_rows_are_packed_row_by_row() {
        let moves = plan((0..256).map(|lane| Some((0, lane / 32 * 32 + lane % 2 * 16 + lane % 32 / 2))).collect());
        assert!(moves.len() == 2 && moves.iter().all(|each| each.from.width == 16 && each.to.stride == 2), "{moves:?}");
    }

    #[test]
    fn every_shuffle_of_six_lanes_is_carried_out() {
        for code in 0..6_u32.pow(6) {
            let pick = |lane| {
                Some(code / 6_u32.pow(lane) % 6).filter(|&pick| pick < 5).map(|pick| (pick as usize / 4, pick % 4))
            };
            let wanted: Vec<_> = (0..6).map(pick).collect();
            let mut result = vec![None; 6];
            for Move { source, from, to, lanes } in plan(wanted.clone()) {
                (0..lanes).for_each(|lane| result[to.element(lane) as usize] = Some((source, from.element(lane))));
            }
            assert_eq!(result, wanted);
        }
    }
}
