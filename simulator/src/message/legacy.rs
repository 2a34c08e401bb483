//! The messages from before LSC.

use genx_visa::{Direction, LegacyAtomic, LegacyBlock, LegacyChannels, LegacyScattered, Raw, Scalar, Space};

use super::Vectors;
use super::atomic::Atomic;
use crate::error::Trap;
use crate::log::{Carrier, Event};
use crate::operand::Lanes;
use crate::thread::{Mask, Thread};

const OWORD: u32 = 16;

impl Thread<'_> {
    pub(crate) fn legacy_block(&mut self, block: &LegacyBlock) -> Result<(), Trap> {
        let (bytes, alignment) = (OWORD * block.owords, if block.unaligned { 4 } else { OWORD });
        let unit = if block.space != Space::Global && !block.unaligned { OWORD } else { 1 };
        let cells = self.memory.at(
            self.target(block.space)?,
            self.scalar(block.address) * u64::from(unit),
            bytes,
            alignment,
        )?;
        self.transfer(block.direction, cells, self.layout.raw(block.data), bytes, Carrier::Block(4));
        if block.direction == Direction::Load {
            self.clobber_after(block.data, 0, bytes);
        }
        Ok(())
    }

    pub(crate) fn legacy_scattered(&mut self, message: &LegacyScattered, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let LegacyScattered { direction, space, block_bytes, blocks, data, .. } = *message;
        let (target, addresses) =
            (self.target(space)?, self.legacy_addresses(message.addresses, message.offset, space, mask));
        // All the one-byte blocks of a lane travel together, in one dword.
        let element_bytes = if block_bytes == 1 { blocks } else { block_bytes };
        let (start, pitch) = (self.layout.raw(data), element_bytes.max(4) as usize);
        for lane in mask.lanes() {
            let cells = self.memory.at(target, addresses[lane], blocks * block_bytes, block_bytes)?;
            for index in 0..blocks * block_bytes / element_bytes {
                let at = start + ((index * lanes) as usize + lane) * pitch;
                if direction == Direction::Load {
                    self.scramble(at + element_bytes as usize..at + pitch, Event::Clobbered);
                }
                self.transfer(direction, cells.element(index, element_bytes), at, element_bytes, Carrier::Lane(lane));
            }
        }
        if direction == Direction::Load {
            self.clobber_after(data, 0, lanes * (blocks * block_bytes).max(4));
        }
        Ok(())
    }

    pub(crate) fn legacy_channels(&mut self, message: &LegacyChannels, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let LegacyChannels { direction, space, channels, offset, data, .. } = *message;
        let (target, addresses) =
            (self.target(space)?, self.legacy_addresses(message.addresses, Some(offset), space, mask));
        let pitch = LegacyChannels::channel_pitch(lanes, self.layout.device);
        let layout = Vectors { direction, data, pitch, memory_bytes: 4, register_bytes: 4 };
        self.move_vectors(target, &addresses, channels.elements(), layout, mask)?;
        self.clobber_after_elements(layout, channels.count(), lanes);
        Ok(())
    }

    pub(crate) fn legacy_atomic(&mut self, atomic: &LegacyAtomic, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let LegacyAtomic { op, space, bytes, destination, sources, .. } = *atomic;
        let addresses = self.legacy_addresses(atomic.addresses, None, space, mask);
        self.atomic(&Atomic { op, space, bytes, addresses, destination, sources }, lanes, mask)?;
        if bytes == 2 && !destination.is_null() {
            let start = self.layout.raw(destination);
            mask.lanes().for_each(|lane| self.scramble(start + 4 * lane + 2..start + 4 * lane + 4, Event::Clobbered));
        }
        Ok(())
    }

    fn legacy_addresses(&self, addresses: Raw, offset: Option<Scalar>, space: Space, mask: Mask) -> Lanes {
        let offset = offset.map_or(0, |offset| self.scalar(offset));
        self.addresses(addresses, if space == Space::Global { 8 } else { 4 }, offset, mask)
    }
}
