//! Which accesses are ordered before which: vector clocks within a group, and numbered releases between groups.

use std::ops::Range;
use std::rc::Rc;

use genx_device::Reach;
use rustc_hash::FxHashMap;

use super::releases::Releases;
use crate::core::memory::Area;

/// A group's later releases are merged into the last of so many.
const MAX_RELEASES: usize = 256;

/// When an access happened. A thread's tick advances at each fence and each signal of a barrier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Moment {
    pub group: u32,
    pub tick: u32,
    pub thread: u16,
}

/// How far an earlier access must have got, for a later one to be in order with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// It has been issued, which is enough for a read.
    Issued,
    /// A fence on its memory has followed it.
    Fenced,
    /// Also, if a flag told of it, a fence has followed that. Only then is a plain load sure to see a write.
    Acquired,
}

/// Sets of the group's own accesses. Each has a tick for every thread, up to which it holds that thread's.
#[derive(Clone, Copy)]
enum Clock {
    Issued,
    /// Those that any fence has followed, so that a flag can tell of them.
    Releasable,
    FencedShared,
    FencedGlobal,
    /// Those that a fence has made visible to other groups.
    FencedForOthers,
    AcquiredShared,
    AcquiredGlobal,
}

const CLOCKS: usize = Clock::AcquiredGlobal as usize + 1;

/// What comes before a thread's next access.
#[derive(Clone)]
struct Past {
    /// For each thread, its tick in each [`Clock`].
    ticks: Vec<[u32; CLOCKS]>,
    /// What flags have told of other groups, and the part of that which a fence has followed.
    told: Releases,
    acquired: Releases,
}

impl Past {
    fn empty(threads: usize) -> Self {
        Self { ticks: vec![[0; CLOCKS]; threads], told: Releases::default(), acquired: Releases::default() }
    }

    fn join(&mut self, other: &Self) {
        let pairs = self.ticks.as_flattened_mut().iter_mut().zip(other.ticks.as_flattened());
        pairs.for_each(|(tick, other)| *tick = (*tick).max(*other));
        self.told.join(&other.told);
        self.acquired.join(&other.acquired);
    }

    fn copy(&mut self, from: Clock, to: Clock) {
        self.ticks.iter_mut().for_each(|ticks| ticks[to as usize] = ticks[from as usize]);
    }

    /// What a flag tells of it.
    fn released(&self) -> Self {
        let mut released = Self { acquired: Releases::default(), ..self.clone() };
        released.copy(Clock::Releasable, Clock::Issued);
        released.ticks.iter_mut().for_each(|ticks| ticks[Clock::AcquiredShared as usize..].fill(0));
        released
    }
}

/// A dword of memory, by its index.
pub(super) type Flag = (Area, usize);

/// What a release tells other groups: for each thread, the ticks up to which its accesses are issued, and fenced.
type Release = Vec<[u32; 2]>;

#[derive(Default)]
pub(super) struct Order {
    group: u32,
    threads: Vec<Past>,
    /// What the threads that have signalled each barrier bring to it.
    signalled: FxHashMap<usize, Past>,
    /// What a barrier holds for a thread that has yet to pass it, by the barrier and the thread.
    opened: FxHashMap<(usize, usize), Rc<Past>>,
    /// What each flag tells this group, and what those in global memory tell later ones.
    own_flags: FxHashMap<Flag, Past>,
    global_flags: FxHashMap<Flag, Releases>,
    releases: Vec<Release>,
    /// The numbers of each group's.
    releases_of: FxHashMap<u32, Range<usize>>,
}

impl Order {
    pub fn start_group(&mut self, group: u32, threads: usize) {
        self.group = group;
        self.threads.resize_with(threads, || Past::empty(threads));
        for (index, Past { ticks, told, acquired }) in self.threads.iter_mut().enumerate() {
            ticks.fill([0; CLOCKS]);
            ticks[index][Clock::Issued as usize] = 1;
            told.clear();
            acquired.clear();
        }
        self.signalled.clear();
        self.opened.clear();
        self.own_flags.clear();
    }

    /// About how much of the host's memory it takes.
    pub fn bytes(&self) -> usize {
        const ENTRY: usize = 128;
        let each = |ticks: usize| ENTRY + self.threads.len() * ticks * size_of::<u32>();
        self.own_flags.len() * each(CLOCKS) + self.global_flags.len() * ENTRY + self.releases.len() * each(2)
    }

    /// For when the accesses that they tell of are forgotten.
    pub fn forget_flags(&mut self) {
        (self.own_flags, self.global_flags, self.releases, self.releases_of) = Default::default();
    }

    pub fn now(&self, thread: usize) -> Moment {
        let tick = self.threads[thread].ticks[thread][Clock::Issued as usize];
        Moment { group: self.group, tick, thread: thread as u16 }
    }

    /// Whether an access to `area` at `then` has reached that `stage` for what `thread` does now, however the threads
    /// are scheduled.
    #[inline]
    pub fn has_reached(&self, stage: Stage, then: Moment, area: Area, thread: usize) -> bool {
        let (past, other) = (&self.threads[thread], usize::from(then.thread));
        if then.group == self.group {
            let clock = match (stage, area) {
                (Stage::Issued, _) => Clock::Issued,
                (Stage::Fenced, Area::Shared) => Clock::FencedShared,
                (Stage::Fenced, _) => Clock::FencedGlobal,
                (Stage::Acquired, Area::Shared) => Clock::AcquiredShared,
                (Stage::Acquired, _) => Clock::AcquiredGlobal,
            };
            return other == thread || then.tick <= past.ticks[other][clock as usize];
        }
        let known = if stage == Stage::Acquired { &past.acquired } else { &past.told };
        let tells = |number: usize| then.tick <= self.releases[number][other][usize::from(stage != Stage::Issued)];
        !known.is_empty() && self.releases_of.get(&then.group).is_some_and(|all| known.among(all.clone()).any(tells))
    }

    fn advance(&mut self, thread: usize) {
        let tick = &mut self.threads[thread].ticks[thread][Clock::Issued as usize];
        *tick = tick.saturating_add(1);
    }

    /// A fence waits for the thread's own accesses. Those of others it hands on only if they are fenced already.
    pub fn fence(&mut self, thread: usize, reaches: impl Fn(Reach) -> bool) {
        use Clock::*;
        let (now, past) = (self.now(thread).tick, &mut self.threads[thread]);
        past.copy(Issued, Releasable);
        let memories = [(Reach::Shared, FencedShared, AcquiredShared), (Reach::Global, FencedGlobal, AcquiredGlobal)];
        for (_, fenced, acquired) in memories.into_iter().filter(|memory| reaches(memory.0)) {
            past.ticks[thread][fenced as usize] = now;
            past.copy(fenced, acquired);
        }
        if reaches(Reach::Global) && reaches(Reach::OtherGroups) {
            past.copy(FencedGlobal, FencedForOthers);
            past.acquired = past.told.clone();
        }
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
        let past = &mut self.threads[thread];
        self.own_flags.get(&flag).into_iter().for_each(|released| past.join(released));
        self.global_flags.get(&flag).into_iter().for_each(|releases| past.told.join(releases));
    }

    pub fn release(&mut self, thread: usize, flag: Flag) {
        let past = &self.threads[thread];
        if past.told.is_empty() && past.ticks.iter().all(|ticks| ticks[Clock::Releasable as usize] == 0) {
            return;
        }
        let released = past.released();
        if flag.0 != Area::Shared {
            let number = self.publish(&released);
            let releases = self.global_flags.entry(flag).or_default();
            releases.join(&released.told);
            releases.join(&Releases::of(number));
        }
        self.own_flags.entry(flag).and_modify(|all| all.join(&released)).or_insert(released);
    }

    /// The number of a release that tells other groups of `past`.
    fn publish(&mut self, past: &Past) -> usize {
        let told = |ticks: &[u32; CLOCKS]| [Clock::Issued, Clock::FencedForOthers].map(|clock| ticks[clock as usize]);
        let (release, next): (Release, _) = (past.ticks.iter().map(told).collect(), self.releases.len());
        let numbers = self.releases_of.entry(self.group).or_insert(next..next);
        match self.releases[numbers.clone()].last_mut() {
            Some(last) if *last == release || numbers.len() == MAX_RELEASES => {
                let pairs = last.as_flattened_mut().iter_mut().zip(release.as_flattened());
                pairs.for_each(|(tick, other)| *tick = (*tick).max(*other));
            }
            _ => {
                self.releases.push(release);
                numbers.end += 1;
            }
        }
        numbers.end - 1
    }
}
