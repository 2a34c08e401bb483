//! LSC loads, stores and atomics.

use genx_visa::{Lsc, LscAccess, LscAddress};

use super::atomic::Atomic;
use crate::error::Trap;
use crate::operand::Lanes;
use crate::thread::{Mask, Thread};

impl Thread<'_> {
    pub(crate) fn lsc(&mut self, lsc: &Lsc, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let Lsc { space, shape, .. } = *lsc;
        let addresses = self.lsc_addresses(lsc.address, mask);
        let (bytes, register_bytes) = (shape.size.memory_bytes(), shape.size.register_bytes());
        let (data, is_load) = match lsc.access {
            // A prefetch never faults.
            LscAccess::Load { destination } if destination.is_null() => return Ok(()),
            LscAccess::Load { destination } => (destination, true),
            LscAccess::Store { data } => (data, false),
            LscAccess::Atomic { op, destination, sources } => {
                return self.atomic(&Atomic { op, space, bytes, addresses, destination, sources }, lanes, mask);
            }
        };
        let (start, pitch) = (self.layout.raw(data), shape.element_pitch(lanes, self.layout.device));
        for lane in mask.lanes() {
            let cells = self.memory.at(space, addresses[lane], shape.vector * bytes, bytes)?;
            for (index, element) in cells.elements(bytes).enumerate() {
                let at = start + index * pitch as usize + lane * register_bytes as usize;
                if is_load {
                    self.set(at, register_bytes, element.get());
                } else {
                    element.set(self.get(at, register_bytes));
                }
            }
        }
        if is_load && !shape.transposed {
            (0..shape.vector).for_each(|index| self.clobber_after(data, index * pitch, lanes * register_bytes));
        } else if is_load && mask.has(0) {
            self.clobber_after(data, 0, shape.vector * bytes);
        }
        Ok(())
    }

    fn lsc_addresses(&self, LscAddress { addresses, size, offset, .. }: LscAddress, mask: Mask) -> Lanes {
        let wrap = u64::MAX >> (64 - 8 * size.bytes());
        let address = |base: u64| base.wrapping_add_signed(offset.into()) & wrap;
        self.payload(addresses, size.bytes(), mask).map(address)
    }
}
