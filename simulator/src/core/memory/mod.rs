//! Global, shared local and private memory.

mod bindings;
mod cells;
mod draft;
mod unwritten;
mod view;

pub(crate) use bindings::Bindings;
pub(crate) use cells::{Area, Cells, Window};
pub(crate) use draft::Draft;
pub(crate) use unwritten::{Unwritten, Writes};
pub(crate) use view::{GlobalMemory, MemoryTarget, MemoryView};

use std::collections::BTreeMap;
use std::fmt;
use std::ops::DerefMut;

/// Each allocation has a slot of addresses to itself. Slot 0 is empty, and slot 1 holds private memory.
const SLOT_BITS: u32 = 36;
const PRIVATE_SLOT: u64 = 1;
const FIRST_BUFFER_SLOT: u64 = 2;

/// The least distance between the 32-bit addresses of two buffers, and from 0.
pub(crate) const STATELESS_GAP: u64 = 1 << 20;

/// Global memory: buffers of its own, on 64-byte boundaries and far apart, and buffers that the host lends.
#[derive(Debug, Default)]
pub struct Memory {
    buffers: Vec<Allocation>,
    directory: Directory,
    pub(super) print_buffer: Option<Buffer>,
    payload: Option<Buffer>,
    pub(super) printed: Vec<u8>,
    unwritten: Unwritten,
}

/// A buffer of a [`Memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer {
    index: usize,
    address: u64,
    pub(crate) image: Option<crate::core::Image>,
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
        let start = start_in_slot(FIRST_BUFFER_SLOT + self.directory.slots.len() as u64, bytes.len());
        self.directory.slots.push(self.buffers.len());
        self.push(start - start % u64::from(alignment.max(64)), Box::new(bytes.to_vec()))
    }

    /// Adds the host's own `bytes` as a buffer, without a copy. Kernels see them at the address that the host does, so
    /// the host's pointers into them are valid in kernels.
    pub fn map(&mut self, bytes: impl DerefMut<Target = [u8]> + Send + Sync + 'static) -> Buffer {
        let bytes = Box::new(bytes);
        let start = bytes.as_ptr().addr() as u64;
        if !bytes.is_empty() {
            self.directory.mapped.insert(start, (start + bytes.len() as u64, self.buffers.len()));
        }
        self.push(start, bytes)
    }

    /// Gives back the bytes of a buffer from [`Memory::map`]. Kernels can no longer reach them.
    pub fn unmap(&mut self, buffer: Buffer) {
        self.directory.mapped.remove(&buffer.address);
        self.note_written(buffer, 0..usize::MAX);
        self.buffers[buffer.index].bytes = Box::new(Vec::new());
    }

    fn push(&mut self, start: u64, bytes: Bytes) -> Buffer {
        self.buffers.push(Allocation { start, bytes, is_written: false });
        Buffer { index: self.buffers.len() - 1, address: start, image: None }
    }

    /// What `buffer`, which must come from this memory, holds now.
    pub fn read(&self, buffer: Buffer) -> Vec<u8> {
        self.bytes(buffer).to_vec()
    }

    pub(crate) fn bytes(&self, buffer: Buffer) -> &[u8] {
        &self.buffers[buffer.index].bytes
    }

    /// Replaces the first bytes of `buffer`.
    pub(crate) fn overwrite(&mut self, buffer: Buffer, bytes: &[u8]) {
        self.buffers[buffer.index].bytes[..bytes.len()].copy_from_slice(bytes);
    }

    /// The buffer from which the threads of machine code load their arguments. Each launch takes over the last one's.
    pub(crate) fn payload_buffer(&mut self) -> Buffer {
        let buffer = self.payload.unwrap_or_else(|| self.add(&[]));
        *self.payload.insert(buffer)
    }

    /// Gives a buffer of its own other bytes, and their size.
    pub(crate) fn replace(&mut self, buffer: Buffer, bytes: Vec<u8>) {
        self.buffers[buffer.index].bytes = Box::new(bytes);
    }

    fn stateless_address(&self, buffer: Buffer) -> Option<u32> {
        let start = stateless_starts(self.buffers.iter().map(|buffer| buffer.bytes.len())).nth(buffer.index)?;
        u32::try_from(start + self.buffers[buffer.index].bytes.len() as u64).ok().map(|_| start as u32)
    }

    /// What an earlier launch wrote, the next may only read, and drafts need not record that.
    pub(crate) fn begin_launch(&mut self) {
        self.buffers.iter_mut().for_each(|buffer| buffer.is_written = false);
    }

    /// Lets `run` read and write the buffers themselves.
    pub(crate) fn directly<T>(&mut self, run: impl FnOnce(&GlobalMemory<'_>) -> T) -> T {
        let buffers = self.buffers.iter_mut().enumerate();
        let windows = buffers
            .map(|(index, buffer)| Window::direct(Area::Buffer(index), buffer.start, &mut buffer.bytes))
            .collect();
        let global = GlobalMemory { windows, directory: &self.directory };
        let result = run(&global);
        let written: Vec<_> = global.windows.iter().map(Window::is_written).collect();
        self.buffers.iter_mut().zip(written).for_each(|(buffer, written)| buffer.is_written |= written);
        result
    }
}

type Bytes = Box<dyn DerefMut<Target = [u8]> + Send + Sync>;

struct Allocation {
    start: u64,
    bytes: Bytes,
    /// Whether this launch has stored to it.
    is_written: bool,
}

impl fmt::Debug for Allocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes at {:#x}", self.bytes.len(), self.start)
    }
}

/// Leads from an address to the index of a buffer.
#[derive(Debug, Default)]
struct Directory {
    /// The buffer in each slot from [`FIRST_BUFFER_SLOT`] on.
    slots: Vec<usize>,
    /// The end and the index of each of the host's buffers, by its first address.
    mapped: BTreeMap<u64, (u64, usize)>,
}

impl Directory {
    /// The buffer that `address` is in or near. With a thousand buffers or more, slots reach the host's addresses.
    fn find(&self, address: u64) -> Option<usize> {
        let in_slot = self.slots.get((address >> SLOT_BITS).wrapping_sub(FIRST_BUFFER_SLOT) as usize);
        match self.mapped.range(address.saturating_sub(1 << SLOT_BITS)..=address).next_back() {
            Some((_, &(end, index))) if address < end || in_slot.is_none() => Some(index),
            _ => in_slot.copied(),
        }
    }
}

/// An allocation lies across a multiple of 4 GB, so that address arithmetic that drops a carry goes wrong.
fn start_in_slot(slot: u64, bytes: usize) -> u64 {
    ((2 * slot + 1) << (SLOT_BITS - 1)) - bytes as u64 / 128 * 64
}

/// The address of the private memory of the thread with that index in its group.
pub(crate) fn private_start(thread: usize, bytes: usize) -> u64 {
    start_in_slot(PRIVATE_SLOT, bytes) + thread as u64 * (bytes as u64 + 64).next_multiple_of(64)
}

/// For stateless messages, buffers of these sizes also lie one after another from near address 0.
fn stateless_starts(sizes: impl Iterator<Item = usize>) -> impl Iterator<Item = u64> {
    sizes.scan(STATELESS_GAP, |next, size| {
        let size = (size as u64).next_multiple_of(STATELESS_GAP);
        Some(std::mem::replace(next, *next + size + STATELESS_GAP))
    })
}
