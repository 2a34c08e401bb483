//! What a thread has done since its watcher last looked, beyond computing on registers.

use std::ops::Range;

use genx_device::{AtomicOp, Direction, Reach};

use crate::core::memory::Cells;

#[derive(Default)]
pub(crate) struct Log<'a> {
    pub events: Vec<Event<'a>>,
    /// What the bytes of each store and atomic held before, one access after another.
    pub replaced: Vec<u8>,
    /// Whether a 2D block must be logged element by element, with the registers of each.
    pub wants_elements: bool,
}

/// Ranges count bytes of the register file.
pub(crate) enum Event<'a> {
    Access(Access<'a>),
    /// A message gave a value that came from no memory.
    Filled(Range<usize>),
    /// A message left garbage.
    Clobbered(Range<usize>),
    /// A lifetime or a call began, and made garbage of them.
    Lost(Range<usize>),
    /// The predicate with this index became garbage.
    PredicateLost(usize),
    /// A call has registers of its own.
    Called(RegisterFile),
    /// The caller has its registers back.
    Returned,
    /// For each [`Reach`], whether a fence has ordered it.
    Fenced([bool; Reach::ALL.len()]),
    /// If that opened the barrier, `opened` has a bit for each of its consumers.
    Signalled {
        id: usize,
        is_named: bool,
        opened: Option<u64>,
    },
    /// The wait at this barrier is over.
    Passed(usize),
}

/// The size of the registers that a thread computes on.
#[derive(Clone, Copy, Default)]
pub(crate) struct RegisterFile {
    pub bytes: usize,
    /// So many of the first bytes carry over into a call, and back.
    pub lasting_bytes: usize,
    pub predicates: usize,
    pub addresses: usize,
}

#[derive(Clone)]
pub(crate) struct Access<'a> {
    pub action: AccessKind,
    pub cells: Cells<'a>,
    /// What is loaded or stored, or what an atomic returns. It is empty for whole rows of a 2D block.
    pub registers: Range<usize>,
    pub carrier: Carrier,
    /// Where its bytes start in [`Log::replaced`], unless it is a load.
    pub replaced: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AccessKind {
    Load,
    Store,
    /// With the places of its operands in the register file.
    Atomic(AtomicOp, [Option<u32>; 2]),
}

impl From<Direction> for AccessKind {
    fn from(direction: Direction) -> Self {
        if direction == Direction::Load { Self::Load } else { Self::Store }
    }
}

/// Which lanes the bytes of an access belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Carrier {
    Lane(usize),
    /// Each element, of so many bytes, counts as a lane.
    Block(u32),
    /// A rectangle has no lanes.
    Tile,
}

impl Carrier {
    /// The lane that has that byte of the access.
    pub fn lane(self, byte: usize) -> Option<u32> {
        match self {
            Self::Lane(lane) => Some(lane as u32),
            Self::Block(element_bytes) => Some(byte as u32 / element_bytes),
            Self::Tile => None,
        }
    }
}

impl<'a> Log<'a> {
    /// Call it before the access happens.
    pub fn access(&mut self, action: AccessKind, cells: Cells<'a>, registers: Range<usize>, carrier: Carrier) {
        let replaced = self.replaced.len();
        if action != AccessKind::Load {
            self.replaced.resize(replaced + cells.len(), 0);
            cells.load(&mut self.replaced[replaced..]);
        }
        self.events.push(Event::Access(Access { action, cells, registers, carrier, replaced }));
    }

    pub fn clear(&mut self) {
        self.events.clear();
        self.replaced.clear();
        self.wants_elements = false;
    }
}

pub(crate) fn is_compare_swap(op: AtomicOp) -> bool {
    matches!(op, AtomicOp::CompareExchange | AtomicOp::FcompareExchange)
}
