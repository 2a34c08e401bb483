//! Loads and stores, once their address has passed the checks.

use std::cell::{Cell, RefCell};
use std::fmt;

use super::draft::Lines;

/// Which memory some bytes are in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Area {
    Buffer(usize),
    Shared,
    Private,
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Buffer(index) => write!(f, "buffer {index}"),
            Self::Shared => f.write_str("shared local memory"),
            Self::Private => f.write_str("private memory"),
        }
    }
}

/// An allocation as one host thread has it.
pub(crate) struct Window<'a> {
    pub area: Area,
    pub start: u64,
    length: usize,
    pub(super) access: Access<'a>,
    is_written: Cell<bool>,
}

pub(super) enum Access<'a> {
    /// No other host thread has the bytes.
    Direct(&'a [Cell<u8>]),
    /// Others read the bytes too, so stores go to a [`Draft`](super::Draft).
    Shared {
        bytes: &'a [u8],
        /// `None` if no store is expected, so that loads need not be recorded.
        lines: Option<RefCell<Lines>>,
        /// Set by an access that a draft cannot hold.
        is_spoiled: &'a Cell<bool>,
    },
}

impl<'a> Window<'a> {
    pub fn direct(area: Area, start: u64, bytes: &'a mut [u8]) -> Self {
        Self::new(area, start, bytes.len(), Access::Direct(Cell::from_mut(bytes).as_slice_of_cells()))
    }

    pub(super) fn new(area: Area, start: u64, length: usize, access: Access<'a>) -> Self {
        Self { area, start, length, access, is_written: Cell::new(false) }
    }

    pub(super) fn is_written(&self) -> bool {
        self.is_written.get()
    }

    pub(super) fn cells(&'a self) -> Cells<'a> {
        Cells { window: self, offset: 0, length: self.length }
    }
}

/// Bytes of memory that passed the checks. Beyond them, loads give zeros and stores do nothing.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    window: &'a Window<'a>,
    offset: usize,
    length: usize,
}

impl Cells<'_> {
    pub fn len(self) -> usize {
        self.length
    }

    pub fn area(self) -> Area {
        self.window.area
    }

    /// The distance from the start of the area.
    pub fn offset(self) -> usize {
        self.offset
    }

    pub fn address(self) -> u64 {
        self.window.start + self.offset as u64
    }

    /// The byte at that distance from the start of the area, whether or not it is one of these.
    pub fn byte_of_area(self, offset: usize) -> u8 {
        Self { offset, length: 1, ..self }.get() as u8
    }

    /// These and the `next`, if those follow at once.
    pub fn joined(self, next: Self) -> Option<Self> {
        let follows = self.area() == next.area() && self.offset + self.length == next.offset;
        follows.then_some(Self { length: self.length + next.length, ..self })
    }

    #[inline(always)]
    pub fn load(self, into: &mut [u8]) {
        if into.len() <= self.length {
            return self.load_inside(into);
        }
        let (inside, beyond) = into.split_at_mut(self.length);
        self.load_inside(inside);
        beyond.fill(0);
    }

    #[inline(always)]
    fn load_inside(self, into: &mut [u8]) {
        let range = self.offset..self.offset + into.len();
        match &self.window.access {
            Access::Direct(cells) => into.iter_mut().zip(&cells[range]).for_each(|(byte, cell)| *byte = cell.get()),
            Access::Shared { bytes, lines: None, .. } => into.copy_from_slice(&bytes[range]),
            Access::Shared { bytes, lines: Some(lines), .. } => lines.borrow_mut().load(bytes, self.offset, into),
        }
    }

    #[inline(always)]
    pub fn store(self, from: &[u8]) {
        let from = &from[..from.len().min(self.length)];
        self.window.is_written.set(true);
        match &self.window.access {
            Access::Direct(cells) => {
                cells[self.offset..][..from.len()].iter().zip(from).for_each(|(cell, byte)| cell.set(*byte))
            }
            Access::Shared { lines: None, is_spoiled, .. } => is_spoiled.set(true),
            Access::Shared { bytes, lines: Some(lines), .. } => lines.borrow_mut().store(bytes, self.offset, from),
        }
    }

    /// Up to eight bytes as one integer.
    pub fn get(self) -> u64 {
        let mut bytes = [0; 8];
        self.load(&mut bytes[..self.length]);
        u64::from_le_bytes(bytes)
    }

    pub fn set(self, value: u64) {
        self.store(&value.to_le_bytes());
    }

    /// Replaces the value in one step, and gives the old one.
    pub fn update(self, new: impl FnOnce(u64) -> u64) -> u64 {
        // Groups meet in atomics, and may wait there for one another.
        if let Access::Shared { is_spoiled, .. } = self.window.access {
            is_spoiled.set(true);
        }
        let old = self.get();
        self.set(new(old));
        old
    }

    pub fn element(self, index: u32, bytes: u32) -> Self {
        self.range_or_none((index * bytes) as usize, bytes as usize)
    }

    /// The `length` bytes from `offset` on, if they are all there.
    #[inline]
    pub fn range(self, offset: usize, length: usize) -> Option<Self> {
        (length <= self.length.checked_sub(offset)?).then(|| Self { offset: self.offset + offset, length, ..self })
    }

    #[inline]
    pub fn range_or_none(self, offset: usize, length: usize) -> Self {
        self.range(offset, length).unwrap_or(Self { length: 0, ..self })
    }
}
