//! 2D block loads and stores.

use genx_visa::{Block2d, BlockShape, Direction, Scalar};

use crate::FaultKind;
use crate::error::Trap;
use crate::log::{Carrier, Event};
use crate::memory::Target;
use crate::thread::Thread;

/// A matrix in global memory. Its sizes are in bytes, but for the height.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub base: u64,
    pub width: u64,
    pub height: u64,
    pub pitch: u64,
}

impl Surface {
    /// The hardware gives wrong data, and no fault, where one of these rules is broken.
    pub fn check(self, element_bytes: u64, is_transposed: bool, x: i64) -> Result<(), Trap> {
        const LARGEST: u64 = 1 << 24;
        let Self { base, width, height, pitch } = self;
        let rules = [
            (base.is_multiple_of(64), "its base must be a multiple of 64"),
            ((64..=LARGEST).contains(&width), "its width must be 64 to 2^24 bytes"),
            (width.is_multiple_of(element_bytes.max(4)), "its width must be whole dwords and whole elements"),
            (height <= LARGEST, "its height must be 1 to 2^24"),
            ((width..=LARGEST).contains(&pitch), "its pitch must be from its width to 2^24"),
            (pitch.is_multiple_of(16), "its pitch must be a multiple of 16"),
            (x * element_bytes as i64 % 4 == 0, "the block must start on a dword"),
            (x >= 0 || !is_transposed || element_bytes < 8, "a transposed block of d64 cannot start left of it"),
        ];
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| {
            let surface = format!("base {base:#x}, width {width}, height {height}, pitch {pitch}, x {x}");
            Err(FaultKind::BadSurface.trap(format!("bad 2D surface ({surface}): {rule}")))
        })
    }

    /// The address of an element, unless it is outside.
    fn address(self, element_bytes: u64, x: i64, y: i64) -> Option<u64> {
        let (column, row) = (u64::try_from(x).ok()? * element_bytes, u64::try_from(y).ok()?);
        (column < self.width && row < self.height).then(|| self.base.wrapping_add(row * self.pitch + column))
    }
}

/// The index, within its block's registers, of the element in `row` and `column` of memory.
fn register_index(shape: BlockShape, row: u32, column: u32) -> u32 {
    let (row, column) = if shape.transposed { (column, row) } else { (row, column) };
    let packed = if shape.vnni { 4 / shape.size.memory_bytes() } else { 1 };
    (row / packed * shape.row_pitch() + column) * packed + row % packed
}

impl Thread<'_> {
    pub(crate) fn block_2d(&mut self, block: &Block2d) -> Result<(), Trap> {
        let Block2d { shape, data, direction, .. } = *block;
        let bytes = shape.size.memory_bytes();
        let [width, height, pitch] = [block.width, block.height, block.pitch].map(|less_one| self.scalar(less_one) + 1);
        let surface = Surface { base: self.scalar(Scalar::Element(block.base)), width, height, pitch };
        let coordinate = |scalar, offset| i64::from((self.scalar(scalar) as i32).wrapping_add(offset));
        let (x, y) = (coordinate(block.x, block.offsets[0]), coordinate(block.y, block.offsets[1]));
        surface.check(bytes.into(), shape.transposed, x)?;
        if data.is_null() {
            return Ok(());
        }

        let start = self.layout.raw(data);
        let block_pitch = shape.block_bytes().next_multiple_of(self.layout.device.grf_bytes);
        if direction == Direction::Load {
            // Padding reads as zeros, as do elements outside the surface.
            let end = (start + (shape.blocks * block_pitch) as usize).min(self.layout.slot(data.variable).owner.end);
            self.variables.registers[start..end].fill(0);
            self.record(Event::Filled(start..end));
        }
        for (row, column) in
            (0..shape.height).flat_map(|row| (0..shape.blocks * shape.width).map(move |column| (row, column)))
        {
            let Some(address) = surface.address(bytes.into(), x + i64::from(column), y + i64::from(row)) else {
                continue;
            };
            let element = self.memory.at(Target::Global, address, bytes, bytes)?;
            let offset = column / shape.width * block_pitch + register_index(shape, row, column % shape.width) * bytes;
            self.transfer(direction, element, start + offset as usize, bytes, Carrier::Tile);
        }
        Ok(())
    }
}
