//! Runs groups on several host threads, with the result of running them one after another.
//!
//! In a wave, batches of groups run at the same time, each on a draft of global memory. The drafts are then applied in
//! order. The wave ends before a batch that faulted, used an atomic, or read what an earlier one wrote, and the next
//! groups run in order on the memory itself.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::core::dispatch::Dispatch;
use crate::core::group::Group;
use crate::core::interface::Executable;
use crate::core::launch::volume;
use crate::core::memory::Draft;
use crate::core::watch::Watcher;
use crate::core::{Error, Memory};

/// The steps of a batch: enough to pay for its draft, and for a share of a host thread's start.
const BATCH_STEPS: u64 = 20_000;

/// These bound the host's memory that a wave takes.
const WAVE_BATCHES: u64 = 512;
const WAVE_DRAFT_BYTES: usize = 16 << 20;
const WAVE_GROUP_BYTES: usize = 1 << 30;

/// A group that takes this many steps more than several average ones may be waiting for an earlier group's store.
const PATIENCE: u64 = 10_000_000;

/// Runs all the groups of the launch of `first`, and gives the count of each instruction.
pub(super) fn run_groups(
    first: Group<'_, impl Executable>,
    memory: &mut Memory,
    watcher: &mut Watcher<'_>,
) -> Result<Vec<u64>, Error> {
    let (dispatch, total) = (first.dispatch, volume(first.dispatch.launch.groups));
    memory.begin_launch();
    let mut progress = Progress { first, memory, counts: vec![0; dispatch.needs.instructions], done: 0, total };
    // The first group shows how long groups take, and which buffers they write.
    let mut in_order = 1;
    progress.run_in_order(in_order, watcher)?;
    while progress.done < total {
        let steps = (progress.counts.iter().sum::<u64>() / progress.done).max(1);
        let batch = BATCH_STEPS.div_ceil(steps);
        let batches = (total - progress.done).div_ceil(batch).min(WAVE_BATCHES);
        let jobs = if batches == 1 { 1 } else { jobs(dispatch).min(batches as usize) };
        if jobs == 1 {
            progress.run_in_order(total, watcher)?;
        } else if !progress.run_wave(batch, batches, jobs, PATIENCE.saturating_add(8 * steps), watcher) {
            // Groups that depend on one another waste only a few waves.
            in_order = batch.max(in_order.saturating_mul(4));
            progress.run_in_order(in_order, watcher)?;
        }
    }
    Ok(progress.counts)
}

fn jobs(dispatch: &Dispatch<'_>) -> usize {
    let wanted = dispatch.launch.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    (WAVE_GROUP_BYTES / dispatch.group_bytes()).clamp(1, wanted)
}

/// Groups go by their number, in which x changes fastest.
struct Progress<'a, E> {
    first: Group<'a, E>,
    memory: &'a mut Memory,
    counts: Vec<u64>,
    done: u64,
    total: u64,
}

impl<E: Executable> Progress<'_, E> {
    /// `count` groups from number `start` on, or as many as there are.
    fn numbers(&self, start: u64, count: u64) -> Range<u64> {
        start..start.saturating_add(count).min(self.total)
    }

    /// Runs `count` groups, and any more that the watcher must see.
    fn run_in_order(&mut self, count: u64, watcher: &mut Watcher<'_>) -> Result<(), Error> {
        let end = self.numbers(self.done, count).end;
        self.memory.directly(|global| {
            while self.done < end || (self.done < self.total && watcher.needs_order()) {
                Group { number: self.done, ..self.first }.run(global, &mut self.counts, Some(watcher), |_| true)?;
                self.done += 1;
            }
            Ok(())
        })
    }

    /// Runs up to `batches` of `batch` groups each, and tells whether all that it tried could be kept.
    fn run_wave(&mut self, batch: u64, batches: u64, jobs: usize, step_limit: u64, watcher: &mut Watcher<'_>) -> bool {
        let (next, drafted, finished) = (AtomicU64::new(0), AtomicUsize::new(0), Mutex::new(Vec::new()));
        // The first batch that is not wanted.
        let end = AtomicU64::new(batches);
        let work = |show: &mut dyn FnMut(u64, u64)| {
            while drafted.load(Relaxed) < WAVE_DRAFT_BYTES {
                let index = next.fetch_add(1, Relaxed);
                let is_in_wave = || index < end.load(Relaxed);
                if !is_in_wave() {
                    break;
                }
                let numbers = self.numbers(self.done + index * batch, batch);
                let first = numbers.start;
                let is_wanted = |steps| {
                    show(first, steps);
                    steps <= step_limit && is_in_wave()
                };
                let Some((draft, counts)) = self.try_batch(numbers, is_wanted) else {
                    end.fetch_min(index, Relaxed);
                    break;
                };
                drafted.fetch_add(draft.bytes() + size_of_val(&counts[..]), Relaxed);
                finished.lock().expect("a push does not panic").push((index, (draft, counts)));
            }
        };
        thread::scope(|scope| {
            // If the host has no more threads to give, fewer do the work.
            (1..jobs).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, || work(&mut |_, _| ()))));
            work(&mut |done, steps| watcher.progress(done, steps));
        });

        let (mut finished, end) = (finished.into_inner().expect("a push does not panic"), end.into_inner());
        finished.retain(|&(index, _)| index < end);
        finished.sort_unstable_by_key(|&(index, _)| index);
        let (drafts, counts): (Vec<_>, Vec<_>) = finished.into_iter().map(|(_, results)| results).unzip();
        let kept = self.memory.commit(&drafts);
        for counts in &counts[..kept] {
            self.counts.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        self.done = self.numbers(self.done, kept as u64 * batch).end;
        end == batches && kept == drafts.len()
    }

    /// The draft and the counts of some groups, if they all ran to their end.
    fn try_batch(&self, numbers: Range<u64>, mut is_wanted: impl FnMut(u64) -> bool) -> Option<(Draft, Vec<u64>)> {
        let (mut counts, is_spoiled) = (vec![0; self.counts.len()], Cell::new(false));
        let goes_on = |holds: bool| {
            is_spoiled.set(is_spoiled.get() || !holds);
            !is_spoiled.get()
        };
        let draft = self.memory.draft(&is_spoiled, |global| {
            for number in numbers {
                let result =
                    Group { number, ..self.first }.run(global, &mut counts, None, |steps| goes_on(is_wanted(steps)));
                if !goes_on(result.is_ok()) {
                    break;
                }
            }
        });
        (!is_spoiled.get()).then_some((draft, counts))
    }
}
