//! What a hardware thread has, whatever its instructions are.

use std::ops::Range;

use genx_device::Reach;

use crate::core::FastPath;
use crate::core::garbage::Garbage;
use crate::core::log::{Event, Log};
use crate::core::memory::MemoryView;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Running,
    /// Waits for the barrier with this id.
    AtBarrier(usize),
    /// Waits for the thread that it is fused with: at a `dpasw`, or in machine code at a branch.
    AtPair,
    Ended,
}

pub(crate) struct ThreadBase<'a> {
    pub memory: MemoryView<'a>,
    pub id: [u32; 3],
    /// Its place among the threads of the group.
    pub index: usize,
    pub state: State,
    pub garbage: Garbage,
    /// Kept only while the thread is watched.
    pub log: Option<Log<'a>>,
    /// A bit for each [`FastPath`] that it has taken.
    pub fast_paths: u16,
}

impl<'a> ThreadBase<'a> {
    pub fn new(memory: MemoryView<'a>, id: [u32; 3], index: usize) -> Self {
        Self { memory, id, index, state: State::Running, garbage: Garbage::new(), log: None, fast_paths: 0 }
    }

    #[inline]
    pub fn record(&mut self, event: Event<'a>) {
        if let Some(log) = &mut self.log {
            log.events.push(event);
        }
    }

    #[inline]
    pub fn took(&mut self, path: FastPath) {
        self.fast_paths |= path.bit();
    }

    /// Makes garbage of some `bytes` of its `registers`. The `event` says why.
    pub fn scramble(&mut self, registers: &mut [u8], bytes: Range<usize>, event: fn(Range<usize>) -> Event<'a>) {
        if !bytes.is_empty() {
            self.garbage.fill(&mut registers[bytes.clone()]);
            self.record(event(bytes));
        }
    }

    /// Every access is visible at once, so what a fence `orders` matters only to the check for races.
    pub fn fence(&mut self, orders: impl Fn(Reach) -> bool) {
        if self.log.is_some() {
            self.record(Event::Fenced(std::array::from_fn(|index| orders(Reach::ALL[index]))));
        }
    }
}
