//! Estimates cycles by replaying the paths that threads have executed, on one EU and by their own marks.
//!
//! It knows no caches: all of global memory has one latency. Nor does a barrier wait for other threads.

mod cost;

use genx_device::keywords;

use self::cost::{Cost, FIRST_ACCUMULATOR_BIT, TAKEN_BRANCH, interlock_latency};
use crate::{Instruction, Isa, Pipe};

keywords! {
    /// Why an instruction starts later than a cycle after the last one of its thread.
    pub enum Stall {
        Arithmetic = "arithmetic",
        Memory = "memory",
        Math = "math",
        Systolic = "dpas",
        Flag = "flag or address",
        Pipe = "busy pipe",
        Branch = "branch",
        Barrier = "barrier",
    }
}

/// The cycles between the start of an instruction and that of the one before it, summed over its runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spent {
    /// One for each run.
    pub issuing: u64,
    /// By [`Stall`].
    pub stalls: [u64; Stall::ALL.len()],
}

impl Spent {
    pub fn total(&self) -> u64 {
        self.issuing + self.stalls.iter().sum::<u64>()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replay {
    /// Until the last thread has issued its last instruction.
    pub cycles: u64,
    /// For how long each [`Pipe`] was taken. No schedule is faster than the largest.
    pub busy: [u64; Pipe::ALL.len()],
    /// For each instruction.
    pub spent: Vec<Spent>,
}

pub struct TimingModel {
    costs: Vec<Cost>,
}

impl TimingModel {
    /// The latency of a load that hits the first cache.
    pub const CACHE_HIT: u32 = 45;
    /// And of one that has to go to the next.
    pub const CACHE_MISS: u32 = 200;

    /// A path is a list of indices into `code`.
    pub fn new<'a>(isa: Isa, code: impl Iterator<Item = &'a Instruction>) -> Self {
        Self { costs: code.map(|instruction| Cost::of(isa, instruction)).collect() }
    }

    /// So many `threads` share the pipes. Each takes the next path when it has ended its own.
    pub fn replay<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a [u32]>,
        threads: usize,
        memory_latency: u32,
    ) -> Replay {
        let mut paths = paths.into_iter().filter(|path| !path.is_empty());
        let mut running: Vec<_> = paths.by_ref().take(threads).map(|path| Thread::new(path, 0, self)).collect();
        let mut replay = Replay { spent: vec![Spent::default(); self.costs.len()], ..Replay::default() };
        let (mut free_at, mut chained) = ([0; Pipe::ALL.len()], None);
        let start = |thread: &Thread<'_>, free_at: &[u64]| {
            self.costs[thread.path[0] as usize]
                .pipe
                .map_or(thread.ready.0, |pipe| thread.ready.0.max(free_at[pipe as usize]))
        };
        // The one that can start first goes, and of several the one that has waited longest.
        let first = |running: &[Thread<'_>], free_at: &[u64]| {
            (0..running.len()).min_by_key(|&index| (start(&running[index], free_at), running[index].ready.0))
        };
        while let Some(index) = chained.take().or_else(|| first(&running, &free_at)) {
            let thread = &mut running[index];
            let (site, now) = (thread.path[0] as usize, start(thread, &free_at));
            let (cost, spent) = (&self.costs[site], &mut replay.spent[site]);
            spent.issuing += 1;
            spent.stalls[thread.ready.1 as usize] += thread.ready.0 - thread.next_cycle;
            spent.stalls[Stall::Pipe as usize] += now - thread.ready.0;
            if let Some(pipe) = cost.pipe {
                free_at[pipe as usize] = now + u64::from(cost.occupancy);
                replay.busy[pipe as usize] += u64::from(cost.occupancy);
            }
            replay.cycles = replay.cycles.max(now + 1);
            if thread.issue(now, memory_latency, self) {
                chained = cost.is_chained.then_some(index);
            } else if let Some(path) = paths.next() {
                *thread = Thread::new(path, now + 1, self);
            } else {
                running.swap_remove(index);
            }
        }
        replay
    }
}

/// A cycle, and what is waited for until then.
type Ready = (u64, Stall);

struct Thread<'a> {
    /// What is left of it.
    path: &'a [u32],
    /// The cycle after that of its last instruction.
    next_cycle: u64,
    /// When the next instruction has all that it waits for.
    ready: Ready,
    /// When the last instructions of each in-order pipe are complete, youngest first.
    complete: [[u64; 8]; Pipe::Scalar as usize + 1],
    /// When the holder of each token has read its sources, and when it has written its result.
    tokens: [[Ready; 32]; 2],
    interlocks: [u64; 32],
}

impl<'a> Thread<'a> {
    fn new(path: &'a [u32], now: u64, model: &TimingModel) -> Self {
        let ready = (now, Stall::Pipe);
        let mut thread = Self {
            path,
            next_cycle: now,
            ready,
            complete: Default::default(),
            tokens: [[ready; 32]; 2],
            interlocks: [0; 32],
        };
        thread.wait(&model.costs[path[0] as usize]);
        thread
    }

    /// Starts the next instruction, and tells whether another follows.
    fn issue(&mut self, now: u64, memory_latency: u32, model: &TimingModel) -> bool {
        let (site, cost) = (self.path[0], &model.costs[self.path[0] as usize]);
        let after = |cycles: u32| now + u64::from(cycles);
        let done = after(cost.latency.unwrap_or(memory_latency + cost.occupancy - 1));
        if let Some(pipe) = cost.pipe.filter(|_| cost.is_in_order) {
            let complete = &mut self.complete[pipe as usize];
            complete.rotate_right(1);
            complete[0] = done.max(complete[1]);
        }
        if let Some(token) = cost.own_token {
            let cause = match cost.pipe {
                Some(Pipe::Systolic) => Stall::Systolic,
                Some(Pipe::Math) => Stall::Math,
                _ => Stall::Memory,
            };
            (self.tokens[0][token], self.tokens[1][token]) = ((after(cost.reading), cause), (done, cause));
        }
        ones(cost.writes).for_each(|bit| self.interlocks[bit as usize] = after(interlock_latency(bit)));

        self.path = &self.path[1..];
        let Some(&next) = self.path.first() else { return false };
        self.next_cycle = now + 1;
        self.ready = match cost.pipe {
            _ if next != site + 1 => (after(TAKEN_BRANCH), Stall::Branch),
            None => (after(cost.occupancy), Stall::Barrier),
            Some(_) => (now + 1, Stall::Pipe),
        };
        self.wait(&model.costs[next as usize]);
        true
    }

    fn wait(&mut self, cost: &Cost) {
        let distances = cost.waited_pipes.iter().map(|&pipe| {
            (
                self.complete[pipe as usize][cost.distance - 1],
                if pipe == Pipe::Math { Stall::Math } else { Stall::Arithmetic },
            )
        });
        let tokens =
            self.tokens.iter().zip(cost.waited_tokens).flat_map(|(times, ids)| ones(ids).map(|id| times[id as usize]));
        let interlocks = ones(cost.reads).map(|bit| {
            (self.interlocks[bit as usize], if bit >= FIRST_ACCUMULATOR_BIT { Stall::Arithmetic } else { Stall::Flag })
        });
        self.ready = distances.chain(tokens).chain(interlocks).fold(self.ready, Ready::max);
    }
}

/// The positions of the bits that are set.
fn ones(bits: u32) -> impl Iterator<Item = u32> {
    let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(u32::trailing_zeros)
}
