//! Lets groups run at the same time on global memory that none of them changes.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cells::Access;
use super::{Area, GlobalMemory, Memory, Window};

const LINE_BYTES: usize = u64::BITS as usize;

/// A copy of some bytes of a buffer. Its masks have a bit for each.
struct Line {
    bytes: [u8; LINE_BYTES],
    /// Those whose value came from the buffer.
    read: u64,
    written: u64,
}

/// The lines of one buffer that were touched, by their number.
#[derive(Default)]
pub(super) struct Lines(FxHashMap<usize, Line>);

impl Lines {
    pub fn load(&mut self, buffer: &[u8], offset: usize, into: &mut [u8]) {
        self.visit(buffer, offset, into.len(), |line, within, part| {
            line.read |= mask(&within) & !line.written;
            into[part].copy_from_slice(&line.bytes[within]);
        });
    }

    pub fn store(&mut self, buffer: &[u8], offset: usize, from: &[u8]) {
        self.visit(buffer, offset, from.len(), |line, within, part| {
            line.written |= mask(&within);
            line.bytes[within].copy_from_slice(&from[part]);
        });
    }

    /// Gives `each` the lines of an access, with the bytes of the line and of the access that they have in common.
    fn visit(
        &mut self,
        buffer: &[u8],
        offset: usize,
        length: usize,
        mut each: impl FnMut(&mut Line, Range<usize>, Range<usize>),
    ) {
        let mut done = 0;
        while done < length {
            let (number, first) = ((offset + done) / LINE_BYTES, (offset + done) % LINE_BYTES);
            let line = self.0.entry(number).or_insert_with(|| {
                let (mut bytes, old) = ([0; LINE_BYTES], &buffer[line_range(number, buffer.len())]);
                bytes[..old.len()].copy_from_slice(old);
                Line { bytes, read: 0, written: 0 }
            });
            let count = (length - done).min(LINE_BYTES - first);
            each(line, first..first + count, done..done + count);
            done += count;
        }
    }
}

fn mask(bytes: &Range<usize>) -> u64 {
    u64::MAX >> (LINE_BYTES - bytes.len()) << bytes.start
}

fn line_range(number: usize, buffer_bytes: usize) -> Range<usize> {
    number * LINE_BYTES..buffer_bytes.min((number + 1) * LINE_BYTES)
}

/// What some groups read and wrote of the buffers that kernels write, each given by its index.
pub(crate) struct Draft(Vec<(usize, Lines)>);

impl Draft {
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(_, lines)| lines.0.len() * LINE_BYTES).sum()
    }

    fn lines(&self) -> impl Iterator<Item = ((usize, usize), &Line)> {
        self.0.iter().flat_map(|(buffer, lines)| lines.0.iter().map(|(number, line)| ((*buffer, *number), line)))
    }
}

impl Memory {
    /// Lets `run` read the buffers, and keeps its stores aside.
    ///
    /// An atomic, or a launch's first store to a buffer, sets `is_spoiled`. The draft is then of no use.
    pub(crate) fn draft(&self, is_spoiled: &Cell<bool>, run: impl FnOnce(&GlobalMemory<'_>)) -> Draft {
        let windows = self.buffers.iter().enumerate().map(|(index, buffer)| {
            let lines = buffer.is_written.then(RefCell::default);
            let access = Access::Shared { bytes: &buffer.bytes, lines, is_spoiled };
            Window::new(Area::Buffer(index), buffer.start, buffer.bytes.len(), access)
        });
        let global = GlobalMemory { windows: windows.collect(), directory: &self.directory };
        run(&global);
        let lines = global.windows.into_iter().enumerate().filter_map(|(index, window)| match window.access {
            Access::Shared { lines: Some(lines), .. } => Some((index, lines.into_inner())),
            _ => None,
        });
        Draft(lines.collect())
    }

    /// Applies drafts of the present memory in turn, up to the first that read a byte which an earlier one wrote.
    /// Gives the number of those applied.
    pub(crate) fn commit(&mut self, drafts: &[Draft]) -> usize {
        let mut written = FxHashMap::<_, u64>::default();
        for (index, draft) in drafts.iter().enumerate() {
            let is_stale = |(place, line): (_, &Line)| written.get(&place).is_some_and(|mask| mask & line.read != 0);
            if draft.lines().filter(|(_, line)| line.read != 0).any(is_stale) {
                return index;
            }
            for (place @ (buffer, number), line) in draft.lines().filter(|(_, line)| line.written != 0) {
                *written.entry(place).or_default() |= line.written;
                let buffer = &mut self.buffers[buffer].bytes;
                let range = line_range(number, buffer.len());
                line.apply(&mut buffer[range]);
            }
        }
        drafts.len()
    }
}

impl Line {
    fn apply(&self, to: &mut [u8]) {
        if self.written == u64::MAX {
            return to.copy_from_slice(&self.bytes);
        }
        let changed = to.iter_mut().zip(self.bytes).enumerate().filter(|(index, _)| self.written >> index & 1 != 0);
        changed.for_each(|(_, (old, new))| *old = new);
    }
}
