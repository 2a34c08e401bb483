//! Which accesses are ordered before which: vector clocks within a group, and a coarser rule between groups.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::memory::Area;

/// When an access happened. A thread's tick advances at each fence and each signal of a barrier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Moment {
    pub group: u32,
    pub tick: u32,
    pub thread: u8,
}

/// A set of accesses.
#[derive(Clone)]
struct Clock {
    /// For each thread of the group, those up to this tick.
    ticks: Vec<u32>,
    /// Those that were released in the groups below this number. Groups run in order, so this includes all that a
    /// thread can have acquired from other groups, in a size that does not grow with their count.
    groups: u32,
}

impl Clock {
    fn empty(threads: usize) -> Self {
        Self { ticks: vec![0; threads], groups: 0 }
    }

    fn is_empty(&self) -> bool {
        self.groups == 0 && self.ticks.iter().all(|&tick| tick == 0)
    }

    fn join(&mut self, other: &Self) {
        self.ticks.iter_mut().zip(&other.ticks).for_each(|(tick, other)| *tick = (*tick).max(*other));
        self.groups = self.groups.max(other.groups);
    }
}

/// What comes before a thread's next access.
#[derive(Clone)]
struct Past {
    all: Clock,
    /// The part that a fence has followed, which an atomic can therefore release.
    fenced: Clock,
}

impl Past {
    fn join(&mut self, other: &Self) {
        self.all.join(&other.all);
        self.fenced.join(&other.fenced);
    }
}

/// A dword of memory, by its index.
pub(super) type Flag = (Area, usize);

/// What has been released at a flag, and the last group that did so.
type Releases = FxHashMap<Flag, (u32, Clock)>;

#[derive(Default)]
pub(super) struct Order {
    group: u32,
    threads: Vec<Past>,
    /// What the threads that have signalled each barrier bring to it.
    signalled: FxHashMap<usize, Past>,
    /// What a barrier holds for a thread that has yet to pass it, by the barrier and the thread.
    opened: FxHashMap<(usize, usize), Rc<Past>>,
    in_shared: Releases,
    in_global: Releases,
    /// All that each group has released in global memory.
    published: FxHashMap<u32, Clock>,
}

impl Order {
    pub fn start_group(&mut self, group: u32, threads: usize) {
        self.group = group;
        self.threads.resize_with(threads, || Past { all: Clock::empty(threads), fenced: Clock::empty(threads) });
        for (index, Past { all, fenced }) in self.threads.iter_mut().enumerate() {
            for clock in [&mut *all, fenced] {
                clock.ticks.fill(0);
                clock.groups = 0;
            }
            all.ticks[index] = 1;
        }
        self.signalled.clear();
        self.opened.clear();
        self.in_shared.clear();
    }

    /// About how much of the host's memory it takes.
    pub fn bytes(&self) -> usize {
        let each = 2 * size_of::<(Flag, u32, Clock)>() + self.threads.len() * size_of::<u32>();
        (self.in_global.len() + self.published.len()) * each
    }

    pub fn now(&self, thread: usize) -> Moment {
        Moment { group: self.group, tick: self.threads[thread].all.ticks[thread], thread: thread as u8 }
    }

    /// Whether `then` comes before what `thread` does now, however the threads are scheduled.
    #[inline]
    pub fn precedes(&self, then: Moment, thread: usize) -> bool {
        let (past, includes) =
            (&self.threads[thread].all, |it: &Clock| then.tick <= it.ticks[usize::from(then.thread)]);
        if then.group == self.group {
            includes(past)
        } else {
            then.group < past.groups && self.published.get(&then.group).is_some_and(includes)
        }
    }

    fn advance(&mut self, thread: usize) {
        let tick = &mut self.threads[thread].all.ticks[thread];
        *tick = tick.saturating_add(1);
    }

    pub fn fence(&mut self, thread: usize) {
        let Past { all, fenced } = &mut self.threads[thread];
        fenced.join(all);
        self.advance(thread);
    }

    /// `opened` has a bit for each consumer, if this signal is the last.
    pub fn signal(&mut self, thread: usize, barrier: usize, opened: Option<u64>) {
        let past = &self.threads[thread];
        self.signalled.entry(barrier).and_modify(|brought| brought.join(past)).or_insert_with(|| past.clone());
        self.advance(thread);
        if let Some(consumers) = opened
            && let Some(brought) = self.signalled.remove(&barrier).map(Rc::new)
        {
            let consumers = (0..self.threads.len()).filter(|thread| consumers >> thread & 1 != 0);
            self.opened.extend(consumers.map(|thread| ((barrier, thread), Rc::clone(&brought))));
        }
    }

    pub fn pass(&mut self, thread: usize, barrier: usize) {
        if let Some(brought) = self.opened.remove(&(barrier, thread)) {
            self.threads[thread].join(&brought);
        }
    }

    pub fn acquire(&mut self, thread: usize, flag: Flag) {
        let releases = if flag.0 == Area::Shared { &self.in_shared } else { &self.in_global };
        let Some((group, released)) = releases.get(&flag) else { return };
        let Past { all, fenced } = &mut self.threads[thread];
        for clock in [all, fenced] {
            if *group == self.group { clock.join(released) } else { clock.groups = clock.groups.max(group + 1) }
        }
    }

    pub fn release(&mut self, thread: usize, flag: Flag) {
        let (fenced, empty) = (&self.threads[thread].fenced, || Clock::empty(self.threads.len()));
        if fenced.is_empty() {
            return;
        }
        let releases = if flag.0 == Area::Shared {
            &mut self.in_shared
        } else {
            self.published.entry(self.group).or_insert_with(empty).join(fenced);
            &mut self.in_global
        };
        let (group, released) = releases.entry(flag).or_insert_with(|| (self.group, empty()));
        if *group != self.group {
            released.ticks.fill(0);
            (released.groups, *group) = (*group + 1, self.group);
        }
        released.join(fenced);
    }
}
