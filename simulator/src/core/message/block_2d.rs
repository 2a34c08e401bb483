//! 2D block loads and stores.

use std::ops::Range;

use genx_device::{BlockShape, Direction};

use super::{DataPort, RegisterSpan};
use crate::core::FaultKind;
use crate::core::error::Trap;
use crate::core::log::{Carrier, Event};
use crate::core::memory::MemoryTarget;

/// What a 2D block message has in its instruction.
pub(crate) struct Block2dMessage {
    pub(super) direction: Direction,
    pub(super) shape: BlockShape,
    /// The bytes of the register file, with their padding. `None` in a prefetch.
    pub(super) data: Option<Range<usize>>,
    pub(super) element_bytes: u32,
    /// In registers: the elements from row to row, and the bytes from block to block.
    pub(super) row_pitch: usize,
    pub(super) block_pitch: usize,
}

impl Block2dMessage {
    pub fn new(direction: Direction, shape: BlockShape, data: Option<RegisterSpan>, grf_bytes: u32) -> Self {
        let block_pitch = shape.block_bytes().next_multiple_of(grf_bytes) as usize;
        let data = data.map(|RegisterSpan { start, end }| start..end.min(start + shape.blocks as usize * block_pitch));
        let (element_bytes, row_pitch) = (shape.size.memory_bytes(), shape.row_pitch() as usize);
        Self { direction, shape, data, element_bytes, row_pitch, block_pitch }
    }
}

/// A matrix in global memory, and the element at which a block starts. The width and the pitch are in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Block2dPlace {
    pub(super) base: u64,
    pub(super) width: u64,
    pub(super) height: u64,
    pub(super) pitch: u64,
    pub(super) x: i64,
    pub(super) y: i64,
}

impl Block2dPlace {
    /// The header has the width, the height and the pitch less one. The `offsets` are added to x and y.
    #[inline]
    pub fn new([base, width, height, pitch, x, y]: [u64; 6], offsets: [i32; 2]) -> Self {
        let [x, y] = [(x as i32).wrapping_add(offsets[0]), (y as i32).wrapping_add(offsets[1])].map(i64::from);
        Self { base, width: width + 1, height: height + 1, pitch: pitch + 1, x, y }
    }

    /// The hardware gives wrong data, and no fault, where one of these rules is broken.
    pub(super) fn check(self, message: &Block2dMessage) -> Result<(), Trap> {
        const LARGEST: u64 = 1 << 24;
        let Self { base, width, height, pitch, x, .. } = self;
        let (element_bytes, is_transposed) = (u64::from(message.element_bytes), message.shape.transposed);
        let rules = [
            (base.is_multiple_of(64), "its base must be a multiple of 64"),
            // Intel documents a least width of 64, but its own tests have less, and pass on hardware.
            (width <= LARGEST, "its width must be at most 2^24 bytes"),
            (width.is_multiple_of(element_bytes.max(4)), "its width must be whole dwords and whole elements"),
            (height <= LARGEST, "its height must be 1 to 2^24"),
            // Likewise, XeTLA's attention has a pitch that is less than its width.
            (pitch <= LARGEST, "its pitch must be at most 2^24"),
            (pitch.is_multiple_of(16), "its pitch must be a multiple of 16"),
            (x * element_bytes as i64 % 4 == 0, "the block must start on a dword"),
            (x >= 0 || !is_transposed || element_bytes < 8, "a transposed block of d64 cannot start left of it"),
        ];
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| {
            let surface = format!("base {base:#x}, width {width}, height {height}, pitch {pitch}, x {x}");
            Err(FaultKind::BadSurface.trap(format!("bad 2D surface ({surface}): {rule}")))
        })
    }

    /// The address of the element in that row and column of the blocks, unless it is outside.
    fn address(self, element_bytes: u64, row: u32, column: u32) -> Option<u64> {
        let column = u64::try_from(self.x + i64::from(column)).ok()? * element_bytes;
        let row = u64::try_from(self.y + i64::from(row)).ok()?;
        (column < self.width && row < self.height).then(|| self.base.wrapping_add(row * self.pitch + column))
    }
}

/// The index, within its block's registers, of the element in `row` and `column` of memory.
fn register_index(shape: BlockShape, row: u32, column: u32) -> u32 {
    let (row, column) = if shape.transposed { (column, row) } else { (row, column) };
    let packed = if shape.vnni { 4 / shape.size.memory_bytes() } else { 1 };
    (row / packed * shape.row_pitch() + column) * packed + row % packed
}

impl DataPort<'_, '_> {
    pub fn block_2d(&mut self, message: &Block2dMessage, place: Block2dPlace) -> Result<(), Trap> {
        let Block2dMessage { direction, shape, element_bytes: bytes, block_pitch, .. } = *message;
        // A prefetch moves no data, so it can move no wrong data.
        let Some(data) = &message.data else { return Ok(()) };
        place.check(message)?;
        if direction == Direction::Load {
            // Padding reads as zeros, as do elements outside the surface.
            self.registers[data.clone()].fill(0);
            self.thread.record(Event::Filled(data.clone()));
        }
        for (row, column) in
            (0..shape.height).flat_map(|row| (0..shape.blocks * shape.width).map(move |column| (row, column)))
        {
            let Some(address) = place.address(bytes.into(), row, column) else { continue };
            let element = self.thread.memory.at(MemoryTarget::Global, address, bytes, bytes)?;
            let block = data.start + (column / shape.width) as usize * block_pitch;
            let at = block + (register_index(shape, row, column % shape.width) * bytes) as usize;
            self.transfer(direction, element, at, bytes, Carrier::Tile);
        }
        Ok(())
    }
}
