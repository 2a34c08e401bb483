//! The messages from before LSC.

use genx_visa::{LegacyAtomic, LegacyBlock, LegacyChannels, LegacyScattered, Raw, Scalar, Space};

use crate::core::error::Trap;
use crate::core::lanes::{LaneBits, Mask};
use crate::core::message::{RegisterSpan, ScatteredBlocks, Vectors};
use crate::visa::thread::Thread;

const OWORD: u32 = 16;

impl Thread<'_> {
    pub(crate) fn legacy_block(&mut self, block: &LegacyBlock) -> Result<(), Trap> {
        let (bytes, alignment) = (OWORD * block.owords, if block.unaligned { 4 } else { OWORD });
        let unit = if block.space != Space::Global && !block.unaligned { OWORD } else { 1 };
        let (target, address) = (self.target(block.space)?, self.scalar(block.address) * u64::from(unit));
        let (cells, data) = (self.base.memory.at(target, address, bytes, alignment)?, self.routine.span(block.data));
        self.port().block(block.direction, cells, data, bytes);
        Ok(())
    }

    pub(crate) fn legacy_scattered(&mut self, message: &LegacyScattered, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let LegacyScattered { direction, space, block_bytes, blocks, data, .. } = *message;
        let (target, data) = (self.target(space)?, self.routine.span(data));
        let addresses = self.legacy_addresses(message.addresses, message.offset, space, mask);
        self.port().scattered_blocks(
            ScatteredBlocks { direction, target, data, block_bytes, blocks },
            &addresses,
            lanes,
            mask,
        )
    }

    pub(crate) fn legacy_channels(&mut self, message: &LegacyChannels, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let LegacyChannels { direction, space, channels, offset, data, .. } = *message;
        let (target, data) = (self.target(space)?, self.routine.span(data));
        let addresses = self.legacy_addresses(message.addresses, Some(offset), space, mask);
        let pitch = LegacyChannels::channel_pitch(lanes, self.routine.device);
        let message = Vectors { direction, target, data, pitch, memory_bytes: 4, register_bytes: 4, alignment: 4 };
        self.port().vectors(message, &addresses, channels.elements(), lanes, mask)
    }

    pub(crate) fn legacy_atomic(&mut self, atomic: &LegacyAtomic, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let LegacyAtomic { op, space, bytes, destination, sources, addresses } = *atomic;
        let message = self.routine.atomic(op, bytes, destination, sources);
        self.atomic(&message, space, &self.legacy_addresses(addresses, None, space, mask), lanes, mask)?;
        if let Some(RegisterSpan { start, .. }) = message.destination.filter(|_| bytes == 2) {
            mask.lanes().for_each(|lane| self.port().clobber(start + 4 * lane + 2..start + 4 * lane + 4));
        }
        Ok(())
    }

    fn legacy_addresses(&self, addresses: Raw, offset: Option<Scalar>, space: Space, mask: Mask) -> LaneBits {
        let offset = offset.map_or(0, |offset| self.scalar(offset));
        self.addresses(addresses, if space == Space::Global { 8 } else { 4 }, offset, mask)
    }
}
