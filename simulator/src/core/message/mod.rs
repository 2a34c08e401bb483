//! Messages to memory, once their operands are decoded. Each reads all its operands before it writes a register.

mod atomic;
mod block_2d;
mod image;
mod rows;
mod transfer;

use std::ops::Range;

pub(crate) use atomic::AtomicMessage;
pub(crate) use block_2d::{Block2dMessage, Block2dPlace};
use genx_device::Direction;
pub(crate) use image::{ImageBlock, ImageSurface};
pub(crate) use transfer::{ScatteredBlocks, Vectors};

use crate::core::lanes::{LaneBits, MAX_LANES, Mask, little_endian, set_little_endian};
use crate::core::log::{Carrier, Event};
use crate::core::memory::Cells;
use crate::core::thread::ThreadBase;

/// Where a message has its addresses or its data, in bytes of the register file.
#[derive(Clone, Copy)]
pub(crate) struct RegisterSpan {
    pub start: usize,
    /// The padding of a response stops here.
    pub end: usize,
}

/// What joins a thread's registers to memory, for one message.
pub(crate) struct DataPort<'t, 'a> {
    pub thread: &'t mut ThreadBase<'a>,
    pub registers: &'t mut [u8],
    pub grf_bytes: u32,
    pub fast_paths: bool,
}

impl<'a> DataPort<'_, 'a> {
    fn get(&self, at: usize, bytes: u32) -> u64 {
        little_endian(&self.registers[at..], bytes)
    }

    fn set(&mut self, at: usize, bytes: u32, value: u64) {
        set_little_endian(&mut self.registers[at..], bytes, value);
    }

    #[inline]
    fn record_move(&mut self, direction: Direction, cells: Cells<'a>, at: usize, bytes: u32, carrier: Carrier) {
        if let Some(log) = &mut self.thread.log {
            log.access(direction.into(), cells, at..at + bytes as usize, carrier);
        }
    }

    /// Copies between `cells` and the `bytes` of the register file at `at`.
    fn transfer(&mut self, direction: Direction, cells: Cells<'a>, at: usize, bytes: u32, carrier: Carrier) {
        self.record_move(direction, cells, at, bytes, carrier);
        let registers = &mut self.registers[at..][..bytes as usize];
        match direction {
            Direction::Load => cells.load(registers),
            Direction::Store => cells.store(registers),
        }
    }

    pub fn clobber(&mut self, bytes: Range<usize>) {
        self.thread.scramble(self.registers, bytes, Event::Clobbered);
    }

    /// A response is whole registers: makes garbage of what follows the `used` bytes in the last of them.
    fn clobber_after(&mut self, data: RegisterSpan, used: u32) {
        let end = data.start + used as usize;
        self.clobber(end..end.next_multiple_of(self.grf_bytes as usize).min(data.end));
    }
}

/// An element of `bytes` for each lane in `mask`, or zeros if the operand is absent.
pub(crate) fn read_lanes(registers: &[u8], operand: Option<RegisterSpan>, bytes: u32, mask: Mask) -> LaneBits {
    let mut values = [0; MAX_LANES];
    if let Some(RegisterSpan { start, .. }) = operand {
        mask.lanes().for_each(|lane| values[lane] = little_endian(&registers[start + lane * bytes as usize..], bytes));
    }
    values
}

/// An address plus an offset, which wraps at the `bytes` of an address.
pub(crate) fn displaced(address: u64, offset: u64, bytes: u32) -> u64 {
    address.wrapping_add(offset) & u64::MAX >> (64 - 8 * bytes)
}
