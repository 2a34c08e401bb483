//! Loads and stores at an address for each lane, or at one for all.

use genx_device::Direction;

use super::{DataPort, RegisterSpan};
use crate::core::FastPath;
use crate::core::error::Trap;
use crate::core::lanes::{LaneBits, Mask};
use crate::core::log::Carrier;
use crate::core::memory::{Cells, MemoryTarget};

/// A message whose data has one element for all lanes, then the next.
#[derive(Clone, Copy)]
pub(crate) struct Vectors {
    pub direction: Direction,
    pub target: MemoryTarget,
    pub data: RegisterSpan,
    /// The bytes from one element of a lane to its next. If that is the size of an element, the message is transposed.
    pub pitch: u32,
    pub memory_bytes: u32,
    pub register_bytes: u32,
    /// Of each lane's address.
    pub alignment: u32,
}

/// A message from before LSC, which moves a few consecutive blocks at each address.
#[derive(Clone, Copy)]
pub(crate) struct ScatteredBlocks {
    pub direction: Direction,
    pub target: MemoryTarget,
    pub data: RegisterSpan,
    pub block_bytes: u32,
    pub blocks: u32,
}

impl<'a> DataPort<'_, 'a> {
    /// Moves the chosen `elements`, in rising order, of those at each lane's address.
    pub fn vectors(
        &mut self,
        Vectors { direction, target, data, pitch, memory_bytes, register_bytes, alignment }: Vectors,
        addresses: &LaneBits,
        elements: impl Iterator<Item = u32> + Clone,
        lanes: u32,
        mask: Mask,
    ) -> Result<(), Trap> {
        let length = elements.clone().last().map_or(0, |last| last + 1) * memory_bytes;
        // Transposed, the elements lie in registers as they do in memory.
        let is_transposed = pitch == memory_bytes;
        for lane in mask.lanes() {
            let cells = self.thread.memory.at(target, addresses[lane], length, alignment);
            let cells = cells.map_err(|trap| if is_transposed { trap } else { trap.in_lane(lane) })?;
            if self.fast_paths && is_transposed {
                self.thread.took(FastPath::TransposedMessage);
                self.transfer(direction, cells, data.start, length, Carrier::Block(memory_bytes));
                continue;
            }
            for (index, element) in elements.clone().enumerate() {
                let at = data.start + index * pitch as usize + lane * register_bytes as usize;
                let (cells, carrier) =
                    (cells.element(element, memory_bytes), Carrier::Lane(if is_transposed { index } else { lane }));
                self.record_move(direction, cells, at, register_bytes, carrier);
                match direction {
                    Direction::Load => self.set(at, register_bytes, cells.get()),
                    Direction::Store => cells.set(self.get(at, register_bytes)),
                }
            }
        }
        if direction == Direction::Load && !is_transposed {
            (0..).zip(elements).for_each(|(index, _)| self.clobber_after(data, index * pitch + lanes * register_bytes));
        } else if direction == Direction::Load && mask.has(0) {
            self.clobber_after(data, length);
        }
        Ok(())
    }

    pub fn scattered_blocks(
        &mut self,
        ScatteredBlocks { direction, target, data, block_bytes, blocks }: ScatteredBlocks,
        addresses: &LaneBits,
        lanes: u32,
        mask: Mask,
    ) -> Result<(), Trap> {
        // All the one-byte blocks of a lane travel together, in one dword.
        let element_bytes = if block_bytes == 1 { blocks } else { block_bytes };
        let pitch = element_bytes.max(4) as usize;
        for lane in mask.lanes() {
            let cells = self
                .thread
                .memory
                .at(target, addresses[lane], blocks * block_bytes, block_bytes)
                .map_err(|trap| trap.in_lane(lane))?;
            for index in 0..blocks * block_bytes / element_bytes {
                let at = data.start + ((index * lanes) as usize + lane) * pitch;
                if direction == Direction::Load {
                    self.clobber(at + element_bytes as usize..at + pitch);
                }
                self.transfer(direction, cells.element(index, element_bytes), at, element_bytes, Carrier::Lane(lane));
            }
        }
        if direction == Direction::Load {
            self.clobber_after(data, lanes * (blocks * block_bytes).max(4));
        }
        Ok(())
    }

    /// Moves so many `bytes` in one piece. Beyond the `cells`, a load gives zeros.
    pub fn block(&mut self, direction: Direction, cells: Cells<'a>, data: RegisterSpan, bytes: u32) {
        self.transfer(direction, cells, data.start, bytes, Carrier::Block(4));
        if direction == Direction::Load {
            self.clobber_after(data, bytes);
        }
    }
}
