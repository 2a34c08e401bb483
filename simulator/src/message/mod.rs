//! Messages to memory. Each reads all its operands before it writes a register.

mod atomic;
mod block_2d;
mod legacy;
mod lsc;

use genx_visa::{Direction, Raw};

use crate::memory::Cells;
use crate::operand::{Lanes, MAX_LANES};
use crate::thread::{Mask, Thread};

impl Thread<'_> {
    /// An element of `bytes` for each lane in `mask`, or zeros if the operand is absent.
    fn payload(&self, raw: Raw, bytes: u32, mask: Mask) -> Lanes {
        let mut values = [0; MAX_LANES];
        if !raw.is_null() {
            let start = self.layout.raw(raw);
            mask.lanes().for_each(|lane| values[lane] = self.get(start + lane * bytes as usize, bytes));
        }
        values
    }

    /// Copies between `cells` and the `bytes` of the register file at `at`.
    fn transfer(&mut self, direction: Direction, cells: Cells<'_>, at: usize, bytes: u32) {
        let registers = &mut self.registers[at..][..bytes as usize];
        match direction {
            Direction::Load => cells.load(registers),
            Direction::Store => cells.store(registers),
        }
    }

    /// A response is whole registers: makes garbage of what follows `used` bytes from `offset` in the last of them.
    fn clobber_after(&mut self, raw: Raw, offset: u32, used: u32) {
        let end = self.layout.raw(raw) + (offset + used) as usize;
        let variable_end = self.layout.slot(raw.variable).owner.end;
        self.scramble(end..end.next_multiple_of(self.layout.grf()).min(variable_end));
    }
}
