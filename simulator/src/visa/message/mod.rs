//! Decodes the operands of messages, and hands them to the core.

mod legacy;
mod lsc;
mod raw;
mod unit;

use genx_visa::{AtomicOp, Block2d, Mark, Raw, Space, VarId};

use super::routine::Routine;
use super::thread::Thread;
use crate::core::error::Trap;
use crate::core::lanes::{LaneBits, Mask};
use crate::core::memory::MemoryTarget;
use crate::core::message::{AtomicMessage, Block2dMessage, Block2dPlace, DataPort, displaced, read_lanes};

impl Routine<'_> {
    pub fn block_2d(&self, block: &Block2d) -> Block2dMessage {
        Block2dMessage::new(block.direction, block.shape, self.optional_span(block.data), self.device.grf_bytes)
    }

    fn atomic(&self, op: AtomicOp, bytes: u32, destination: Raw, sources: [Raw; 2]) -> AtomicMessage {
        let (destination, sources) = (self.optional_span(destination), sources.map(|raw| self.optional_span(raw)));
        AtomicMessage { op, bytes, destination, sources }
    }
}

impl<'a> Thread<'a> {
    fn port(&mut self) -> DataPort<'_, 'a> {
        let (grf_bytes, fast_paths) = (self.routine.device.grf_bytes, self.code.fast_paths);
        DataPort { thread: &mut self.base, registers: &mut self.variables.registers, grf_bytes, fast_paths }
    }

    fn target(&self, space: Space) -> Result<MemoryTarget, Trap> {
        let (bindings, held_by) =
            (self.base.memory.bindings, |variable| self.get(self.routine.slot(variable).start, 4));
        match space {
            Space::Global => Ok(MemoryTarget::Global),
            Space::Shared => Ok(MemoryTarget::Shared),
            Space::Stateless => Ok(MemoryTarget::Stateless),
            Space::Surface(variable @ VarId::BINDLESS_SURFACE) => bindings.bindless(held_by(variable)),
            Space::Bindless(offset) => bindings.bindless(self.scalar(offset)),
            Space::Surface(variable) => bindings.bound(held_by(variable)),
            Space::Binding(index) => bindings.bound(self.scalar(index)),
        }
    }

    /// The address of each lane, which has so many `bytes`, plus `offset`.
    fn addresses(&self, raw: Raw, bytes: u32, offset: u64, mask: Mask) -> LaneBits {
        let addresses = read_lanes(&self.variables.registers, self.routine.optional_span(raw), bytes, mask);
        addresses.map(|address| displaced(address, offset, bytes))
    }

    fn atomic(
        &mut self,
        atomic: &AtomicMessage,
        space: Space,
        addresses: &LaneBits,
        lanes: u32,
        mask: Mask,
    ) -> Result<(), Trap> {
        let (target, kernel, index) = (self.target(space)?, self.routine.kernel, self.next);
        self.port().atomic(atomic, (target, addresses), || kernel.marks_at(index).contains(&Mark::Widened), lanes, mask)
    }

    pub(crate) fn block_2d(&mut self, block: &Block2d) -> Result<(), Trap> {
        let place = Block2dPlace::new(block.parameters().map(|scalar| self.scalar(scalar)), block.offsets);
        let message = self.routine.block_2d(block);
        self.port().block_2d(&message, place)
    }
}
