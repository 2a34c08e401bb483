//! Messages to images.

use genx_device::Direction;

use super::atomic::apply;
use super::{AtomicMessage, DataPort, RegisterSpan, read_lanes};
use crate::core::error::Trap;
use crate::core::lanes::{MAX_LANES, Mask};
use crate::core::log::{Carrier, Event};
use crate::core::memory::MemoryTarget;
use crate::core::{FaultKind, Image};

/// An image and its bytes.
#[derive(Clone, Copy)]
pub(crate) struct ImageSurface {
    target: MemoryTarget,
    pub image: Image,
}

impl ImageSurface {
    pub fn of(target: MemoryTarget) -> Result<Self, Trap> {
        let image = if let MemoryTarget::Surface(buffer) = target { buffer.image } else { None };
        image
            .map(|image| Self { target, image })
            .ok_or_else(|| FaultKind::BadSurface.trap("the surface is not an image"))
    }
}

/// A rectangle of bytes in an image of two dimensions.
#[derive(Clone, Copy)]
pub(crate) struct ImageBlock {
    pub x: i64,
    pub y: i64,
    pub width: u32,
    pub height: u32,
    /// 2 for the even rows of an interlaced image, and 3 for the odd ones.
    pub field: u32,
    /// In registers: the bytes from row to row, and those of the whole block.
    pub row_pitch: u32,
    pub bytes: u32,
}

/// The operands for `u`, `v`, `r` and the level of detail. One that is absent is 0.
type Coordinates = [Option<RegisterSpan>; 4];

impl DataPort<'_, '_> {
    /// Outside the image, a load repeats the pixels at its edge and a store does nothing.
    pub fn image_block(
        &mut self,
        direction: Direction,
        ImageSurface { target, image }: ImageSurface,
        block: ImageBlock,
        data: RegisterSpan,
    ) -> Result<(), Trap> {
        let (first_row, row_step) = if block.field < 2 { (0, 1) } else { (i64::from(block.field % 2), 2) };
        let ([columns, rows, _], pixel) = (image.extent.map(i64::from), i64::from(image.pixel_bytes()));
        let last_row = ((rows - 1 - first_row) / row_step).max(0);
        for row in 0..block.height {
            let at = data.start + (row * block.row_pitch) as usize;
            for byte in 0..block.width {
                let (x, y) = (block.x + i64::from(byte), block.y + i64::from(row));
                let nearest =
                    (x.div_euclid(pixel).clamp(0, columns - 1) * pixel + x.rem_euclid(pixel), y.clamp(0, last_row));
                let offset = (first_row + nearest.1 * row_step) * columns * pixel + nearest.0;
                if direction == Direction::Load || nearest == (x, y) {
                    let cells = self.thread.memory.at(target, offset as u64, 1, 1)?;
                    self.transfer(direction, cells, at + byte as usize, 1, Carrier::Tile);
                }
            }
            if direction == Direction::Load {
                self.clobber(at + block.width as usize..at + block.row_pitch as usize);
            }
        }
        if direction == Direction::Load {
            self.clobber_after(data, block.bytes);
        }
        Ok(())
    }

    /// Where each lane's pixel starts, if it is in the image.
    fn pixel_offsets(&self, coordinates: Coordinates, image: Image, mask: Mask) -> [Option<u64>; MAX_LANES] {
        let coordinates = coordinates.map(|axis| read_lanes(self.registers, axis, 4, mask));
        std::array::from_fn(|lane| image.offset(coordinates.each_ref().map(|axis| axis[lane])))
    }

    /// Moves the chosen `channels` of a pixel for each lane.
    pub fn pixels(
        &mut self,
        direction: Direction,
        (ImageSurface { target, image }, coordinates): (ImageSurface, Coordinates),
        channels: impl Iterator<Item = u32>,
        data: RegisterSpan,
        lanes: u32,
        mask: Mask,
    ) -> Result<(), Trap> {
        let (offsets, bytes) = (self.pixel_offsets(coordinates, image, mask), u32::from(image.channel_bytes));
        let pitch = (4 * lanes).next_multiple_of(self.grf_bytes);
        for (index, channel) in (0..).zip(channels) {
            for lane in mask.lanes() {
                let at = data.start + (index * pitch) as usize + 4 * lane;
                let offset = offsets[lane].filter(|_| channel < image.channels.into());
                let cells =
                    offset.map(|pixel| self.thread.memory.at(target, pixel + u64::from(channel * bytes), bytes, bytes));
                let cells = cells.transpose()?;
                match cells {
                    Some(cells) => self.record_move(direction, cells, at, 4, Carrier::Lane(lane)),
                    None if direction == Direction::Load => self.thread.record(Event::Filled(at..at + 4)),
                    None => {}
                }
                match (direction, cells) {
                    (Direction::Load, Some(cells)) => self.set(at, 4, image.widen(cells.get())),
                    (Direction::Load, None) => self.set(at, 4, image.missing(channel)),
                    (Direction::Store, Some(cells)) => cells.set(image.narrow(self.get(at, 4))),
                    (Direction::Store, None) => {}
                }
            }
            if direction == Direction::Load {
                self.clobber_after(data, index * pitch + 4 * lanes);
            }
        }
        Ok(())
    }

    /// Updates pixels lane by lane, lowest first. Outside the image, it returns zero. Its sources are the new value, and
    /// then the expected one.
    pub fn pixel_atomic(
        &mut self,
        atomic: &AtomicMessage,
        (ImageSurface { target, image }, coordinates): (ImageSurface, Coordinates),
        lanes: u32,
        mask: Mask,
    ) -> Result<(), Trap> {
        if (image.channels, image.channel_bytes) != (1, 4) {
            return Err(FaultKind::BadSurface.trap("an atomic needs an image with one channel of 32 bits"));
        }
        let (op, offsets) = (atomic.op, self.pixel_offsets(coordinates, image, mask));
        let [value, expected] = atomic.sources.map(|source| read_lanes(self.registers, source, 4, mask));
        let first = if op.inputs() == 2 { expected } else { value };
        for lane in mask.lanes() {
            let (offset, bytes) = offsets[lane].map_or((0, 0), |offset| (offset, 4));
            let cells = self.thread.memory.at(target, offset, bytes, 4)?;
            self.update_lane(atomic, cells, lane, |old| apply(op, 4, old, first[lane], value[lane]));
        }
        atomic.destination.into_iter().for_each(|destination| self.clobber_after(destination, 4 * lanes));
        Ok(())
    }
}
