//! Which messages move a run of consecutive bytes.

use genx_dialects::Space;
use genx_visa::Device;

use super::features;

/// Shifting the data of a larger block into place costs more than the message that it saves.
const LARGEST_OVERLAPPING_BLOCK: u32 = 128;

/// Every device moves this many lanes in one message.
const LANES: u32 = 16;

/// `bytes` consecutive bytes at a multiple of `align`.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub space: Space,
    pub bytes: u32,
    pub align: u32,
    pub is_store: bool,
    pub is_volatile: bool,
}

/// A block message, or a lane per unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chunk {
    pub offset: u32,
    pub bytes: u32,
    /// The message counts in units of this many bytes, and the address of a block is a multiple of it.
    pub unit: u32,
    pub is_block: bool,
}

impl Chunk {
    pub fn end(self) -> u32 {
        self.offset + self.bytes
    }
}

/// Covers the run in order, and nothing outside it. Unless it is volatile, the last block may overlap the one before.
pub fn plan(run: Run, device: &Device) -> Vec<Chunk> {
    let blocks = blocks(run, device);
    let next =
        |done| (done < run.bytes).then(|| block_at(run, &blocks, done).unwrap_or_else(|| lanes_at(run, device, done)));
    std::iter::successors(next(0), |piece| next(piece.end())).collect()
}

/// What is left of the alignment of an address after moving it by `bytes`.
pub fn alignment_at(align: u32, bytes: u32) -> u32 {
    1 << (align | bytes).trailing_zeros()
}

/// The bytes and the unit of each block message, smallest first, and of one size the best first.
fn blocks(run: Run, device: &Device) -> Vec<(u32, u32)> {
    let mut blocks = vec![];
    if !features::needs_legacy(device) {
        blocks
            .extend([4, 8].into_iter().flat_map(|unit| [1, 2, 3, 4, 8, 16, 32, 64].map(|count| (count * unit, unit))));
        blocks.retain(|&(bytes, _)| bytes <= features::MAX_DATA_REGISTERS * device.grf_bytes);
    } else if let Some(least) = features::legacy_block_alignment(device, run.space, run.is_store) {
        blocks.extend([16, least].into_iter().flat_map(|unit| [16, 32, 64, 128].map(|bytes| (bytes, unit))));
    }
    blocks.sort_by_key(|&(bytes, _)| bytes);
    blocks
}

fn block_at(run: Run, blocks: &[(u32, u32)], done: u32) -> Option<Chunk> {
    let place = |offset: u32, (bytes, unit): (u32, u32)| {
        let fits = bytes <= run.bytes - offset && unit <= alignment_at(run.align, offset);
        fits.then_some(Chunk { offset, bytes, unit, is_block: true })
    };
    let end = run.bytes - run.bytes % 4;
    let finishing = |&block: &(u32, u32)| {
        let offset = end.checked_sub(block.0).filter(|&offset| offset <= done && done < end)?;
        place(offset, block).filter(|_| offset == done || (!run.is_volatile && block.0 <= LARGEST_OVERLAPPING_BLOCK))
    };
    // Three qwords save no message unless they finish the run, and dwords rely on less alignment.
    let leading = blocks.iter().rev().filter(|&&block| block != (24, 8));
    let largest = || leading.filter_map(|&block| place(done, block)).max_by_key(|piece| piece.bytes);
    blocks.iter().find_map(finishing).or_else(largest)
}

fn lanes_at(run: Run, device: &Device, done: u32) -> Chunk {
    let (left, aligned) = (run.bytes - done, features::widest_at(device, run.space, alignment_at(run.align, done)));
    let dividing = alignment_at(aligned, left);
    let unit = if left / dividing <= LANES { dividing } else { aligned };
    Chunk { offset: done, bytes: left - left % unit, unit, is_block: false }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs() -> impl Iterator<Item = Run> {
        let kinds = [Space::Global, Space::Slm].into_iter().flat_map(|space| (0..4).map(move |flags| (space, flags)));
        kinds.flat_map(|(space, flags)| {
            let (is_store, is_volatile) = (flags & 1 != 0, flags & 2 != 0);
            (1..=600)
                .flat_map(move |bytes| [1, 2, 4, 8, 16].map(|align| Run { space, bytes, align, is_store, is_volatile }))
        })
    }

    #[test]
    fn pieces_are_aligned_and_cover_exactly_the_run() {
        for (device, run) in Device::all().iter().flat_map(|device| runs().map(move |run| (device, run))) {
            let mut done = 0;
            for piece in plan(run, device) {
                assert!(piece.offset <= done && done < piece.end(), "{run:?}: {piece:?}");
                assert!(piece.offset == done || !run.is_volatile, "{run:?}: {piece:?}");
                assert_eq!(piece.bytes % piece.unit, 0, "{run:?}: {piece:?}");
                // Only an LSC message with a lane for each unit, of at most a dword, may lie anywhere.
                let may_lie_anywhere = !piece.is_block && !features::needs_legacy(device) && piece.unit <= 4;
                assert!(may_lie_anywhere || alignment_at(run.align, piece.offset) >= piece.unit, "{run:?}: {piece:?}");
                done = piece.end();
            }
            assert_eq!(done, run.bytes, "{run:?}");
        }
    }

    #[test]
    fn aligned_runs_take_few_blocks() {
        let blocks = |device, bytes, align| {
            let run = Run { space: Space::Global, bytes, align, is_store: false, is_volatile: false };
            let pieces = plan(run, Device::by_name(device).unwrap());
            assert!(pieces.iter().all(|piece| piece.is_block));
            pieces.iter().map(|piece| (piece.offset, piece.bytes, piece.unit)).collect::<Vec<_>>()
        };
        assert_eq!(blocks("pvc", 180, 4), [(0, 128, 4), (116, 64, 4)]);
        assert_eq!(blocks("pvc", 512, 8), [(0, 512, 8)]);
        assert_eq!(blocks("pvc", 512, 4), [(0, 256, 4), (256, 256, 4)]);
        assert_eq!(blocks("dg2", 512, 8), [(0, 256, 4), (256, 256, 4)]);
        assert_eq!(blocks("dg2", 24, 8), [(0, 24, 8)]);
        assert_eq!(blocks("dg2", 28, 32), [(0, 16, 4), (16, 12, 4)]);
        assert_eq!(blocks("skl", 176, 16), [(0, 128, 16), (112, 64, 16)]);
    }
}
