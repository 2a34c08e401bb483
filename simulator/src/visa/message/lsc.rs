//! LSC loads, stores and atomics.

use std::array::from_fn;

use genx_visa::{Channels, Direction, Lsc, LscAccess, LscAddress, Mark, Scalar, Space};

use crate::core::FaultKind;
use crate::core::error::Trap;
use crate::core::lanes::{LaneBits, Mask};
use crate::core::message::{Vectors, displaced};
use crate::visa::thread::Thread;

impl Thread<'_> {
    pub(crate) fn lsc(&mut self, lsc: &Lsc, lanes: u32, mask: Mask) -> Result<(), Trap> {
        self.lsc_access(lsc, &self.lsc_addresses(lsc.address, mask), 0..lsc.shape.vector, lanes, mask)
    }

    pub(crate) fn lsc_quad(&mut self, lsc: &Lsc, channels: Channels, lanes: u32, mask: Mask) -> Result<(), Trap> {
        self.lsc_access(lsc, &self.lsc_addresses(lsc.address, mask), channels.elements(), lanes, mask)
    }

    pub(crate) fn lsc_strided(&mut self, lsc: &Lsc, pitch: Option<Scalar>, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let Lsc { address, shape, .. } = *lsc;
        let first = self.lsc_addresses(address, Mask::first(1))[0];
        let pitch = pitch.map_or((shape.vector * shape.size.memory_bytes()).into(), |pitch| self.scalar(pitch));
        let addresses = from_fn(|lane| displaced(first, lane as u64 * pitch, address.size.bytes()));
        self.lsc_access(lsc, &addresses, 0..shape.vector, lanes, mask)
    }

    fn lsc_access(
        &mut self,
        lsc: &Lsc,
        addresses: &LaneBits,
        elements: impl Iterator<Item = u32> + Clone,
        lanes: u32,
        mask: Mask,
    ) -> Result<(), Trap> {
        let Lsc { space, shape, .. } = *lsc;
        if let Space::Binding(index @ Scalar::Element(_)) = space
            && Space::reserved(self.scalar(index) as u32).is_some()
            && mask.0 != 0
        {
            let index = self.scalar(index);
            return Err(
                FaultKind::BadSurface.trap(format!("binding table index {index} means nothing to an LSC message"))
            );
        }
        let (bytes, register_bytes) = (shape.size.memory_bytes(), shape.size.register_bytes());
        let (data, direction) = match lsc.access {
            // A prefetch never faults.
            LscAccess::Load { destination } if destination.is_null() => return Ok(()),
            LscAccess::Load { destination } => (destination, Direction::Load),
            LscAccess::Store { data } => (data, Direction::Store),
            LscAccess::Atomic { op, destination, sources } => {
                return self.atomic(
                    &self.routine.atomic(op, bytes, destination, sources),
                    space,
                    addresses,
                    lanes,
                    mask,
                );
            }
        };
        let (target, data) = (self.target(space)?, self.routine.span(data));
        let pitch = shape.element_pitch(lanes, self.routine.device);
        let is_free =
            pitch != bytes && shape.vector == 1 && self.routine.kernel.marks_at(self.next).contains(&Mark::Unaligned);
        let alignment = if is_free { 1 } else { bytes };
        let message = Vectors { direction, target, data, pitch, memory_bytes: bytes, register_bytes, alignment };
        self.port().vectors(message, addresses, elements, lanes, mask)
    }

    fn lsc_addresses(&self, LscAddress { addresses, size, offset, .. }: LscAddress, mask: Mask) -> LaneBits {
        self.addresses(addresses, size.bytes(), i64::from(offset) as u64, mask)
    }
}
