//! The accesses to each byte that a later one could race with.

use super::clock::{Moment, Stage};
use crate::core::memory::Area;

pub(super) const LINE_BYTES: usize = u64::BITS as usize;
const PAGE_LINES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Read,
    Write,
    /// A write of the very value that another thread's write, in no order with it, has left.
    Repeat,
    AtomicRead,
    AtomicWrite,
}

impl Kind {
    fn conflicts_with(self, other: Self) -> bool {
        use Kind::*;
        let changes_nothing = matches!((self, other), (Read | AtomicRead, Read | AtomicRead) | (Repeat, _));
        !(changes_nothing || self.is_atomic() && other.is_atomic())
    }

    fn is_atomic(self) -> bool {
        matches!(self, Self::AtomicRead | Self::AtomicWrite)
    }

    /// How far an access of this kind must have got before one of the `later` kind.
    pub fn stage_before(self, later: Self) -> Stage {
        match (self, later) {
            (Self::Read | Self::AtomicRead, _) => Stage::Issued,
            (_, Self::Read) => Stage::Acquired,
            _ => Stage::Fenced,
        }
    }

    pub fn is_plain_write(self) -> bool {
        matches!(self, Self::Write | Self::Repeat)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Access {
    pub kind: Kind,
    pub moment: Moment,
    pub site: u32,
    /// The byte of the line at which lane 0 would start, and the bytes of each lane: 0 if it has no lanes.
    pub lanes: (i16, u8),
}

impl Access {
    pub fn lane(self, byte: u32) -> Option<u32> {
        let (first, bytes) = self.lanes;
        byte.wrapping_add_signed(-i32::from(first)).checked_div(bytes.into())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    /// A bit for each byte of the line.
    pub bytes: u64,
    pub access: Access,
}

/// How a new record meets the old ones.
pub(super) struct Rules<F> {
    /// Whether an access is ordered before the new one.
    pub precedes: F,
    /// Whether it is an atomic whose result tells the thread of the atomics before it.
    pub follows_atomics: bool,
    /// Whether to keep the reads of every thread. Of those between two barriers of the whole group, two are enough:
    /// whichever thread writes, one of them is another's.
    pub keeps_all: bool,
}

#[derive(Clone, Default)]
pub(super) struct Line(Vec<Record>);

impl Line {
    /// The bytes of the records that `is_wanted` picks.
    pub fn bytes_of(&self, is_wanted: impl Fn(Access) -> bool) -> u64 {
        self.0.iter().filter(|record| is_wanted(record.access)).fold(0, |bytes, record| bytes | record.bytes)
    }

    /// Adds a record, and gives `race` each old one that it races with, cut to the bytes that both have. Returns by how
    /// many bytes the line has grown.
    #[inline]
    pub fn add(&mut self, new: Record, rules: &Rules<impl Fn(Access) -> bool>, mut race: impl FnMut(Record)) -> usize {
        let (kind, moment) = (new.access.kind, new.access.moment);
        // The bytes that one, and that enough, records of the same kind stand for.
        let (mut once, mut enough, mut has_empty) = (0, 0, false);
        for index in 0..self.0.len() {
            let Record { bytes, access: old } = self.0[index];
            let common = bytes & new.bytes;
            if common == 0 {
                continue;
            }
            let is_ordered = (rules.precedes)(old);
            if !is_ordered && kind.conflicts_with(old.kind) {
                // A value that several threads wrote is there for each of them.
                let repeated = || self.bytes_of(|access| access.kind == Kind::Repeat);
                let bytes = if matches!(kind, Kind::Read | Kind::AtomicRead) { common & !repeated() } else { common };
                (bytes != 0).then(|| race(Record { bytes, access: old }));
            }
            if old.kind == kind && old.moment == moment && kind != Kind::Write {
                enough |= common;
            } else if kind == Kind::Write
                || (old.kind == kind && is_ordered)
                || (rules.follows_atomics && old.kind.is_atomic())
            {
                self.0[index].bytes &= !common;
                has_empty |= bytes == common;
            } else if old.kind == kind && old.moment.group != moment.group {
                enough |= common;
            } else if old.kind == kind && !rules.keeps_all {
                (once, enough) = (once | common, enough | once & common);
            }
        }
        if has_empty {
            self.0.retain(|record| record.bytes != 0);
        }
        self.keep(Record { bytes: new.bytes & !enough, ..new })
    }

    #[inline]
    fn keep(&mut self, new: Record) -> usize {
        let capacity = self.0.capacity();
        match self.0.last_mut() {
            _ if new.bytes == 0 => {}
            Some(last) if last.access == new.access => last.bytes |= new.bytes,
            _ => {
                // Most lines never have more than one or two.
                self.0.reserve_exact(if self.0.len() == capacity { capacity.max(1) } else { 0 });
                self.0.push(new);
            }
        }
        (self.0.capacity() - capacity) * size_of::<Record>()
    }
}

/// The lines of one buffer, or of shared local memory. They come in pages, when they are first touched.
#[derive(Default)]
pub(super) struct History(Vec<Vec<Line>>);

impl History {
    /// Adds what it allocates to `host_bytes`.
    #[inline]
    pub fn line(&mut self, number: usize, host_bytes: &mut usize) -> &mut Line {
        let page = number / PAGE_LINES;
        if self.0.len() <= page {
            *host_bytes += (page + 1 - self.0.len()) * size_of::<Vec<Line>>();
            self.0.resize(page + 1, Vec::new());
        }
        let lines = &mut self.0[page];
        if lines.is_empty() {
            *host_bytes += PAGE_LINES * size_of::<Line>();
            *lines = vec![Line::default(); PAGE_LINES];
        }
        &mut lines[number % PAGE_LINES]
    }

    /// Forgets all accesses, and keeps the room that they took.
    pub fn clear(&mut self) {
        self.0.iter_mut().flatten().for_each(|line| line.0.clear());
    }
}

#[derive(Default)]
pub(super) struct Histories {
    pub shared: History,
    buffers: Vec<History>,
}

impl Histories {
    #[inline]
    pub fn of(&mut self, area: Area) -> &mut History {
        let Area::Buffer(index) = area else { return &mut self.shared };
        self.buffers.resize_with(self.buffers.len().max(index + 1), History::default);
        &mut self.buffers[index]
    }
}
