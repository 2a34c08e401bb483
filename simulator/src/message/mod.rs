//! Messages to memory. Each reads all its operands before it writes a register.

mod atomic;
mod block_2d;
mod legacy;
mod lsc;
mod unit;

pub(crate) use block_2d::Surface;

use genx_visa::{Direction, Raw, Space, VarId};

use crate::error::Trap;
use crate::log::{Carrier, Event};
use crate::memory::{Cells, Target};
use crate::operand::{Lanes, MAX_LANES};
use crate::thread::{Mask, Thread};

/// A payload that has one element for all lanes, then the next.
#[derive(Clone, Copy)]
struct Vectors {
    direction: Direction,
    data: Raw,
    /// The bytes from one element of a lane to its next.
    pitch: u32,
    memory_bytes: u32,
    register_bytes: u32,
}

impl<'a> Thread<'a> {
    fn target(&self, space: Space) -> Result<Target, Trap> {
        match space {
            Space::Global => Ok(Target::Global),
            Space::Shared => Ok(Target::Shared),
            Space::Stateless => Ok(Target::Stateless),
            Space::Surface(variable @ VarId::BINDLESS_SURFACE) => {
                self.memory.bindless(self.get(self.layout.slot(variable).start, 4))
            }
            Space::Bindless(offset) => self.memory.bindless(self.scalar(offset)),
            Space::Surface(variable) => self.memory.bound(self.get(self.layout.slot(variable).start, 4)),
            Space::Binding(index) => self.memory.bound(self.scalar(index)),
        }
    }

    /// An element of `bytes` for each lane in `mask`, or zeros if the operand is absent.
    fn payload(&self, raw: Raw, bytes: u32, mask: Mask) -> Lanes {
        let mut values = [0; MAX_LANES];
        if !raw.is_null() {
            let start = self.layout.raw(raw);
            mask.lanes().for_each(|lane| values[lane] = self.get(start + lane * bytes as usize, bytes));
        }
        values
    }

    /// The address of each lane plus `offset`, which wraps at the size of an address.
    fn addresses(&self, raw: Raw, bytes: u32, offset: u64, mask: Mask) -> Lanes {
        self.payload(raw, bytes, mask).map(|address| wrap(address.wrapping_add(offset), bytes))
    }

    /// Moves the chosen `elements`, in rising order, of those at each lane's address.
    fn move_vectors(
        &mut self,
        target: Target,
        addresses: &Lanes,
        elements: impl Iterator<Item = u32> + Clone,
        layout: Vectors,
        mask: Mask,
    ) -> Result<(), Trap> {
        let Vectors { direction, data, pitch, memory_bytes, register_bytes } = layout;
        let (start, length) =
            (self.layout.raw(data), elements.clone().last().map_or(0, |last| last + 1) * memory_bytes);
        for lane in mask.lanes() {
            let cells = self.memory.at(target, addresses[lane], length, memory_bytes)?;
            // Transposed, the elements lie in registers as they do in memory.
            let is_transposed = pitch == memory_bytes;
            if self.code.fast_paths && is_transposed {
                self.transfer(direction, cells, start, length, Carrier::Block(memory_bytes));
                continue;
            }
            for (index, element) in elements.clone().enumerate() {
                let at = start + index * pitch as usize + lane * register_bytes as usize;
                let (cells, carrier) =
                    (cells.element(element, memory_bytes), Carrier::Lane(if is_transposed { index } else { lane }));
                self.record_move(direction, cells, at, register_bytes, carrier);
                match direction {
                    Direction::Load => self.set(at, register_bytes, cells.get()),
                    Direction::Store => cells.set(self.get(at, register_bytes)),
                }
            }
        }
        Ok(())
    }

    fn clobber_after_elements(&mut self, layout: Vectors, elements: u32, lanes: u32) {
        if layout.direction == Direction::Load {
            (0..elements)
                .for_each(|index| self.clobber_after(layout.data, index * layout.pitch, lanes * layout.register_bytes));
        }
    }

    /// Copies between `cells` and the `bytes` of the register file at `at`.
    fn transfer(&mut self, direction: Direction, cells: Cells<'a>, at: usize, bytes: u32, carrier: Carrier) {
        self.record_move(direction, cells, at, bytes, carrier);
        let registers = &mut self.variables.registers[at..][..bytes as usize];
        match direction {
            Direction::Load => cells.load(registers),
            Direction::Store => cells.store(registers),
        }
    }

    /// A response is whole registers: makes garbage of what follows `used` bytes from `offset` in the last of them.
    fn clobber_after(&mut self, raw: Raw, offset: u32, used: u32) {
        let end = self.layout.raw(raw) + (offset + used) as usize;
        let variable_end = self.layout.slot(raw.variable).owner.end;
        self.scramble(end..end.next_multiple_of(self.layout.grf()).min(variable_end), Event::Clobbered);
    }
}

fn wrap(address: u64, bytes: u32) -> u64 {
    address & u64::MAX >> (64 - 8 * bytes)
}
