//! The messages from before LSC.

use genx_visa::{Direction, LegacyAtomic, LegacyBlock, LegacyScattered, Raw, Space};

use super::atomic::Atomic;
use crate::error::Trap;
use crate::operand::Lanes;
use crate::thread::{Mask, Thread};

const OWORD: u32 = 16;

impl Thread<'_> {
    pub(crate) fn legacy_block(&mut self, block: &LegacyBlock) -> Result<(), Trap> {
        let (bytes, alignment) = (OWORD * block.owords, if block.unaligned { 4 } else { OWORD });
        let unit = if block.space == Space::Shared && !block.unaligned { OWORD } else { 1 };
        let cells = self.memory.at(block.space, self.scalar(block.address) * u64::from(unit), bytes, alignment)?;
        self.transfer(block.direction, cells, self.layout.raw(block.data), bytes);
        if block.direction == Direction::Load {
            self.clobber_after(block.data, 0, bytes);
        }
        Ok(())
    }

    pub(crate) fn legacy_scattered(&mut self, message: &LegacyScattered, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let LegacyScattered { direction, space, block_bytes, blocks, data, .. } = *message;
        let mut addresses = self.legacy_addresses(message.addresses, space, mask);
        if let Some(offset) = message.offset {
            addresses = addresses.map(|address| (address + self.scalar(offset)) & u64::from(u32::MAX));
        }
        // All the one-byte blocks of a lane travel together, in one dword.
        let element_bytes = if block_bytes == 1 { blocks } else { block_bytes };
        let (start, pitch) = (self.layout.raw(data), element_bytes.max(4) as usize);
        for lane in mask.lanes() {
            let cells = self.memory.at(space, addresses[lane], blocks * block_bytes, block_bytes)?;
            for (index, element) in cells.elements(element_bytes).enumerate() {
                let at = start + (index * lanes as usize + lane) * pitch;
                if direction == Direction::Load {
                    self.scramble(at + element_bytes as usize..at + pitch);
                }
                self.transfer(direction, element, at, element_bytes);
            }
        }
        if direction == Direction::Load {
            self.clobber_after(data, 0, lanes * (blocks * block_bytes).max(4));
        }
        Ok(())
    }

    pub(crate) fn legacy_atomic(&mut self, atomic: &LegacyAtomic, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let LegacyAtomic { op, space, bytes, destination, sources, .. } = *atomic;
        let addresses = self.legacy_addresses(atomic.addresses, space, mask);
        self.atomic(&Atomic { op, space, bytes, addresses, destination, sources }, lanes, mask)?;
        if bytes == 2 && !destination.is_null() {
            let start = self.layout.raw(destination);
            mask.lanes().for_each(|lane| self.scramble(start + 4 * lane + 2..start + 4 * lane + 4));
        }
        Ok(())
    }

    fn legacy_addresses(&self, addresses: Raw, space: Space, mask: Mask) -> Lanes {
        self.payload(addresses, if space == Space::Shared { 4 } else { 8 }, mask)
    }
}
