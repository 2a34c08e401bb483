//! The bytes of buffers that nothing has written yet.
//!
//! The host stores to shared memory without telling. So such a buffer starts with a pattern, and a dword that no longer
//! holds it has been written.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Area, Buffer, Memory};

/// A NaN as `f32`, and two as `f16` or `bf16`.
const PATTERN: [u8; 4] = 0x7fa5_7fb3_u32.to_le_bytes();

/// The pattern makes the host commit pages that the program may never use.
const MAX_PATTERN_BYTES: usize = 1 << 30;

/// The buffers that may have unwritten bytes, by their index.
#[derive(Debug, Default)]
pub(crate) struct Unwritten(FxHashMap<usize, Writes>);

/// What is known to be written in one buffer.
#[derive(Debug)]
pub(crate) struct Writes {
    /// A bit for each byte.
    seen: Vec<u8>,
    /// No byte outside is unwritten.
    doubted: Range<usize>,
    has_pattern: bool,
}

impl Unwritten {
    pub fn of(&mut self, area: Area) -> Option<&mut Writes> {
        if let Area::Buffer(index) = area { self.0.get_mut(&index) } else { None }
    }
}

impl Writes {
    fn has_seen(&self, at: usize) -> bool {
        self.seen[at / 8] >> (at % 8) & 1 != 0
    }

    /// Whether nothing has written byte `at` of a buffer whose bytes `content` gives.
    pub fn lacks(&self, at: usize, content: impl Fn(usize) -> u8) -> bool {
        let keeps_pattern = || {
            let end = (at + 1).next_multiple_of(4).min(self.doubted.end);
            (end.saturating_sub(4)..end).all(|at| content(at) == PATTERN[at % 4] || self.has_seen(at))
        };
        self.doubted.contains(&at) && !self.has_seen(at) && (!self.has_pattern || keeps_pattern())
    }

    pub fn see(&mut self, bytes: Range<usize>) {
        (bytes.start..bytes.end.min(self.doubted.end)).for_each(|at| self.seen[at / 8] |= 1 << (at % 8));
    }
}

impl Memory {
    /// Has the check for undefined values take `buffer` for unwritten. The host tells of its writes with
    /// [`Self::note_written`], unless the buffer `is_host_shared`: that is filled with garbage.
    pub fn leave_unwritten(&mut self, buffer: Buffer, is_host_shared: bool) {
        let bytes = &mut self.buffers[buffer.index].bytes;
        let length = bytes.len().min(if is_host_shared { MAX_PATTERN_BYTES } else { usize::MAX });
        if is_host_shared {
            let (dwords, rest) = bytes[..length].as_chunks_mut();
            dwords.fill(PATTERN);
            rest.copy_from_slice(&PATTERN[..rest.len()]);
        }
        let writes = Writes { seen: vec![0; length.div_ceil(8)], doubted: 0..length, has_pattern: is_host_shared };
        self.unwritten.0.insert(buffer.index, writes);
    }

    /// Tells that the host has written these `bytes` of `buffer`.
    pub fn note_written(&mut self, buffer: Buffer, bytes: Range<usize>) {
        let Some(writes) = self.unwritten.0.get_mut(&buffer.index) else { return };
        if bytes.start <= writes.doubted.start && bytes.end >= writes.doubted.end {
            self.unwritten.0.remove(&buffer.index);
        } else {
            writes.see(bytes);
        }
    }

    /// For each of these `bytes` of `buffer`, whether nothing has written it. `None` if all of the buffer is written.
    pub fn unwritten(&self, buffer: Buffer, bytes: Range<usize>) -> Option<impl Iterator<Item = bool>> {
        let (writes, content) = (self.unwritten.0.get(&buffer.index)?, &**self.buffers[buffer.index].bytes);
        Some(bytes.map(|at| writes.lacks(at, |at| content[at])))
    }

    /// Lends a launch what is still unwritten.
    pub(crate) fn take_unwritten(&mut self) -> Unwritten {
        self.unwritten.0.retain(|&index, writes| {
            let content = &**self.buffers[index].bytes;
            let first = writes.doubted.clone().find(|&at| writes.lacks(at, |at| content[at]));
            first.inspect(|&first| writes.doubted.start = first).is_some()
        });
        std::mem::take(&mut self.unwritten)
    }

    /// After a launch whose stores were not all seen, any byte of a buffer that it has stored to may be written.
    pub(crate) fn return_unwritten(&mut self, mut unwritten: Unwritten, has_seen_all: bool) {
        unwritten.0.retain(|&index, writes| has_seen_all || writes.has_pattern || !self.buffers[index].is_written);
        self.unwritten = unwritten;
    }
}
