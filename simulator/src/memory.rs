//! Global, shared local and private memory.

use std::fmt::from_fn;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::FaultKind;
use crate::error::Trap;

/// Each allocation has a slot of addresses to itself. Slot 0 is empty, and slot 1 holds private memory.
const SLOT_BITS: u32 = 36;
const PRIVATE_SLOT: u64 = 1;
const FIRST_BUFFER_SLOT: u64 = 2;

/// The hardware ignores this bit of an address in shared local memory. Intel's compiler sets it to tell 0 from null.
const SHARED_NULL_GUARD: u64 = 1 << 28;

/// Intel's compiler numbers surfaces in the order of the arguments, and leaves index 0 to the debugger.
pub(crate) const FIRST_BINDING: u32 = 1;
const SHARED_BINDING: u64 = 254;
const STATELESS_BINDINGS: [u64; 2] = [253, 255];

/// The least distance between the 32-bit addresses of two buffers, and from 0.
const STATELESS_GAP: u64 = 1 << 20;

/// Global memory: buffers on 64-byte boundaries, far apart. Groups can share it across host threads.
#[derive(Debug, Default)]
pub struct Memory {
    buffers: Vec<Allocation>,
    atomics: Mutex<()>,
}

/// A buffer of a [`Memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer {
    index: usize,
    address: u64,
}

impl Buffer {
    /// The address of its first byte, as kernels see it.
    pub fn address(self) -> u64 {
        self.address
    }
}

impl Memory {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a buffer that holds `bytes`.
    pub fn add(&mut self, bytes: &[u8]) -> Buffer {
        self.add_aligned(bytes, 1)
    }

    /// As [`Memory::add`], at an address that is also a multiple of `alignment`, a power of two.
    pub fn add_aligned(&mut self, bytes: &[u8], alignment: u32) -> Buffer {
        let index = self.buffers.len();
        let mut allocation = Allocation::in_slot(FIRST_BUFFER_SLOT + index as u64, bytes);
        allocation.start -= allocation.start % u64::from(alignment.max(64));
        self.buffers.push(allocation);
        Buffer { index, address: self.buffers[index].start }
    }

    /// What `buffer`, which must come from this memory, holds now.
    pub fn read(&self, buffer: Buffer) -> Vec<u8> {
        self.buffers[buffer.index].bytes.iter().map(|byte| byte.load(Relaxed)).collect()
    }

    /// For stateless messages, the buffers also lie one after another from near address 0.
    fn stateless_starts(&self) -> impl Iterator<Item = u64> {
        self.buffers.iter().scan(STATELESS_GAP, |next, buffer| {
            let size = (buffer.bytes.len() as u64).next_multiple_of(STATELESS_GAP);
            Some(std::mem::replace(next, *next + size + STATELESS_GAP))
        })
    }

    pub(crate) fn stateless_address(&self, buffer: Buffer) -> Option<u32> {
        let start = self.stateless_starts().nth(buffer.index)?;
        u32::try_from(start + self.buffers[buffer.index].bytes.len() as u64).ok().map(|_| start as u32)
    }

    /// The 64-bit address of the byte at a 32-bit one.
    fn widen(&self, address: u64) -> u64 {
        let before = self.stateless_starts().zip(&self.buffers).take_while(|&(start, _)| start <= address).last();
        before.map_or(address, |(start, buffer)| buffer.start + (address - start))
    }
}

/// What the addresses of a message refer to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Global,
    Shared,
    Stateless,
    Surface(Buffer),
}

#[derive(Debug)]
pub(crate) struct Allocation {
    pub start: u64,
    bytes: Box<[AtomicU8]>,
}

impl Allocation {
    pub fn at(start: u64, bytes: &[u8]) -> Self {
        Self { start, bytes: bytes.iter().copied().map(AtomicU8::new).collect() }
    }

    /// Lies across a multiple of 4 GB, so that address arithmetic that drops a carry goes wrong.
    fn in_slot(slot: u64, bytes: &[u8]) -> Self {
        let middle = (2 * slot + 1) << (SLOT_BITS - 1);
        Self::at(middle - bytes.len() as u64 / 128 * 64, bytes)
    }

    /// The private memory of the thread with that index in its group.
    pub fn private(thread: usize, bytes: &[u8]) -> Self {
        let mut allocation = Self::in_slot(PRIVATE_SLOT, bytes);
        allocation.start += thread as u64 * (bytes.len() as u64 + 64).next_multiple_of(64);
        allocation
    }
}

/// The memory that one thread can reach.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub global: &'a Memory,
    pub shared: &'a Allocation,
    pub private: &'a Allocation,
    pub bindings: &'a [Buffer],
}

impl<'a> View<'a> {
    /// What an index of the binding table stands for.
    pub fn bound(self, index: u64) -> Result<Target, Trap> {
        match self.bindings.get(index.wrapping_sub(FIRST_BINDING.into()) as usize) {
            Some(&buffer) => Ok(Target::Surface(buffer)),
            None if index == SHARED_BINDING => Ok(Target::Shared),
            None if STATELESS_BINDINGS.contains(&index) => Ok(Target::Stateless),
            None => Err(FaultKind::BadSurface.trap(format!(
                "no buffer has binding table index {index}; the kernel's surface inputs count from {FIRST_BINDING}"
            ))),
        }
    }

    /// The `length` bytes at `address`, which must be a multiple of `alignment`. Of a surface, only those inside it.
    pub fn at(self, target: Target, address: u64, length: u32, alignment: u32) -> Result<Cells<'a>, Trap> {
        let address = match target {
            Target::Global => address,
            Target::Shared => address & !SHARED_NULL_GUARD,
            Target::Stateless => self.global.widen(address),
            Target::Surface(buffer) => return self.in_surface(buffer, address, length, alignment),
        };
        let slot = address >> SLOT_BITS;
        let index = slot.wrapping_sub(FIRST_BUFFER_SLOT) as usize;
        let allocation = match target {
            Target::Shared => self.shared,
            _ if slot == PRIVATE_SLOT => self.private,
            _ => {
                let unmapped =
                    || FaultKind::OutOfBounds.trap(format!("out-of-bounds access: no buffer is at {address:#x}"));
                self.global.buffers.get(index).ok_or_else(unmapped)?
            }
        };
        let offset = address.wrapping_sub(allocation.start);
        let place = from_fn(|f| {
            write!(f, "{length} bytes at offset {} of ", offset as i64)?;
            match target {
                Target::Shared => f.write_str("shared local memory"),
                _ if slot == PRIVATE_SLOT => f.write_str("private memory"),
                _ => write!(f, "buffer {index}"),
            }
        });
        let Some(cells) = allocation.bytes.get(offset as usize..).and_then(|rest| rest.get(..length as usize)) else {
            let size = allocation.bytes.len();
            return Err(FaultKind::OutOfBounds.trap(format!("out-of-bounds access: {place}, which has {size} bytes")));
        };
        if !address.is_multiple_of(alignment.into()) {
            return Err(FaultKind::Misaligned.trap(format!("misaligned access: {place} need alignment {alignment}")));
        }
        Ok(Cells(cells))
    }

    fn in_surface(self, buffer: Buffer, offset: u64, length: u32, alignment: u32) -> Result<Cells<'a>, Trap> {
        if !offset.is_multiple_of(alignment.into()) {
            let place = format!("{length} bytes at offset {offset} of buffer {}", buffer.index);
            return Err(FaultKind::Misaligned.trap(format!("misaligned access: {place} need alignment {alignment}")));
        }
        let rest = self.global.buffers[buffer.index].bytes.get(offset as usize..).unwrap_or_default();
        let inside = rest.len().min(length as usize);
        // An element is inside as a whole or not at all, and a block is checked dword by dword.
        let unit = if alignment > 8 { 4 } else { alignment as usize };
        Ok(Cells(&rest[..inside - inside % unit]))
    }

    /// Replaces the value in `cells` in one step, and gives the old one.
    pub fn update(self, cells: Cells<'_>, new: impl FnOnce(u64) -> u64) -> u64 {
        let _alone = self.global.atomics.lock().unwrap_or_else(PoisonError::into_inner);
        let old = cells.get();
        cells.set(new(old));
        old
    }
}

/// Bytes of memory that passed the checks. Beyond them, loads give zeros and stores do nothing.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a>(&'a [AtomicU8]);

impl Cells<'_> {
    pub fn load(self, into: &mut [u8]) {
        self.0.iter().zip(&mut *into).for_each(|(cell, byte)| *byte = cell.load(Relaxed));
        into.iter_mut().skip(self.0.len()).for_each(|byte| *byte = 0);
    }

    pub fn store(self, from: &[u8]) {
        self.0.iter().zip(from).for_each(|(cell, byte)| cell.store(*byte, Relaxed));
    }

    /// Up to eight bytes as one integer.
    pub fn get(self) -> u64 {
        let mut bytes = [0; 8];
        self.load(&mut bytes[..self.0.len()]);
        u64::from_le_bytes(bytes)
    }

    pub fn set(self, value: u64) {
        self.store(&value.to_le_bytes());
    }

    pub fn element(self, index: u32, bytes: u32) -> Self {
        let start = (index * bytes) as usize;
        Self(self.0.get(start..start + bytes as usize).unwrap_or_default())
    }
}
