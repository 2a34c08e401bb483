//! Checks and traces. They look at a thread before and after each instruction, and never change what it does.

mod barriers;
mod number;
mod options;
mod race;
mod report;
mod sample;
pub(crate) mod undefined;

pub(super) use barriers::whereabouts;
pub(crate) use number::number;
pub use options::{Checks, Traced};
pub(crate) use report::{Culprit, Reporter};
pub(crate) use sample::Sample;

use self::barriers::Arrivals;
use self::race::Races;
use self::undefined::{Definedness, Shadow};
use crate::core::actor::Actor;
use crate::core::dispatch::Dispatch;
use crate::core::interface::Interpreter;
use crate::core::launch::{id_in, volume};
use crate::core::log::Log;
use crate::core::memory::Unwritten;
use crate::core::thread::ThreadBase;
use crate::core::{FastPath, Finding, FindingKind, Observer, Site, Step};

/// Watches one launch.
pub(crate) struct Watcher<'a> {
    pub reporter: Reporter<'a>,
    /// Its steps count down.
    pub checks: Checks,
    traced: Option<Traced>,
    /// For each thread of the current group.
    traced_threads: Vec<bool>,
    pub definedness: Option<Definedness<'a>>,
    races: Option<Races>,
    arrivals: Option<Arrivals>,
    sample: Option<Sample>,
    /// Whether the checks ended before the launch did.
    pub(super) has_skipped_groups: bool,
}

/// The instruction that the events of a log come from, with what is known of its purpose.
#[derive(Clone, Copy, Default)]
pub(crate) struct Executed {
    pub site: u32,
    /// Its accesses are meant to meet those of other threads.
    pub is_volatile: bool,
    /// Its store also puts back the bytes around its own, as it found them.
    pub is_padded: bool,
    /// Its load starts a loop around a compare-and-swap, which is right whatever the load gives.
    pub is_guess: bool,
    /// The work-items that its accesses are for, if the code also says where they meet.
    pub owners: Option<genx_device::Owners>,
}

impl<'a> Watcher<'a> {
    pub(super) fn new(
        dispatch: &'a Dispatch<'a>,
        shadow_at_start: impl FnOnce() -> Shadow,
        sites: &'a dyn Fn(u32) -> Site,
        unwritten: &'a mut Unwritten,
        observer: &'a mut dyn Observer,
    ) -> Self {
        let (launch, checks) = (dispatch.launch, dispatch.launch.checks);
        Self {
            reporter: Reporter::new(sites, launch, observer),
            checks,
            traced: launch.trace,
            traced_threads: vec![],
            definedness: checks.undefined.then(|| Definedness::new(shadow_at_start(), dispatch, unwritten)),
            races: checks.races.then(|| Races::new(dispatch.needs.has_named_barriers, checks.history_bytes)),
            arrivals: checks.barriers.then(Arrivals::default),
            sample: launch.timed.then(Sample::default),
            has_skipped_groups: false,
        }
    }

    /// Whether it must see the next group, which therefore runs in its turn.
    pub(super) fn needs_order(&self) -> bool {
        self.checks.any() || self.traced.is_some() || self.sample.as_ref().is_some_and(Sample::wants_more)
    }

    pub(super) fn take_sample(&mut self) -> Sample {
        self.sample.take().unwrap_or_default()
    }

    pub(super) fn progress(&mut self, done: u64, steps: u64) {
        self.reporter.observer.progress(done, volume(self.reporter.launch.groups), steps);
    }

    /// Gives a log to each thread whose steps must be watched.
    pub(super) fn start_group<'t>(&mut self, number: u64, threads: &mut [impl Interpreter<'t>]) {
        self.progress(number, 0);
        self.reporter.group = id_in(self.reporter.launch.groups, number);
        self.definedness.iter_mut().for_each(|definedness| definedness.start_group(threads.len()));
        self.races.iter_mut().for_each(|races| races.start_group(number as u32, threads.len()));
        if self.checks.memory && number == 0 {
            threads[0].check_arguments(&mut self.reporter);
        }
        let is_sampled = self.sample.as_mut().is_some_and(|sample| sample.start_group(threads.len()));
        self.traced_threads = threads.iter().map(|thread| self.is_chosen_for_trace(thread.base())).collect();
        for thread in threads.iter_mut().map(Interpreter::base_mut) {
            thread.log = (self.checks.any() || is_sampled || self.traces(thread)).then(Log::default);
        }
    }

    pub(super) fn end_group<'t>(&mut self, number: u64, threads: &[impl Interpreter<'t>]) {
        self.arrivals.iter_mut().for_each(|arrivals| arrivals.end_group(threads, &mut self.reporter));
        if number == 0 {
            let is_taken = |path: &&FastPath| threads.iter().any(|thread| thread.base().fast_paths & path.bit() != 0);
            FastPath::ALL.iter().filter(is_taken).for_each(|&path| self.reporter.observer.fast_path(path));
        }
        let groups = volume(self.reporter.launch.groups);
        if self.checks.any() && (self.checks.steps == 0 || number + 1 == groups) {
            self.end_checks(groups - number - 1, groups);
        }
    }

    /// Says what they have not seen.
    fn end_checks(&mut self, unchecked: u64, groups: u64) {
        let skipped =
            format!("{unchecked} of {groups} groups are not checked; `--checks all` or `--strict` checks all");
        let shortfalls = self.races.as_ref().and_then(Races::shortfall).into_iter();
        for shortfall in shortfalls.chain((unchecked > 0).then_some(skipped)) {
            let message = format!("kernel '{}': {shortfall}", self.reporter.launch.kernel);
            self.reporter.observer.finding(Finding::general(FindingKind::Unchecked, message, None));
        }
        (self.checks, self.has_skipped_groups) = (Checks::NONE, unchecked > 0);
        (self.definedness, self.races, self.arrivals) = Default::default();
    }

    /// Follows what the thread has logged since its last instruction, such as the end of a wait.
    #[inline]
    pub fn begin_step(&mut self, thread: &mut ThreadBase<'_>, site: u32) {
        self.checks.steps = self.checks.steps.saturating_sub(1);
        self.sample.iter_mut().for_each(|sample| sample.step(thread.index, site));
        self.end_step(thread, Executed { site, ..Executed::default() });
    }

    /// Follows what the instruction has logged, and clears the log.
    #[inline]
    pub fn end_step(&mut self, thread: &mut ThreadBase<'_>, executed: Executed) {
        if let Some(log) = thread.log.as_mut().filter(|log| !log.events.is_empty()) {
            self.follow(thread.index, log, executed);
        }
    }

    fn follow(&mut self, thread: usize, log: &mut Log<'_>, executed: Executed) {
        let reporter = &mut self.reporter;
        self.definedness.iter_mut().for_each(|definedness| definedness.follow(thread, log, executed, reporter));
        self.arrivals.iter_mut().for_each(|arrivals| arrivals.follow(thread, log, executed.site, reporter));
        self.races.iter_mut().for_each(|races| races.follow(thread, log, executed, reporter));
        self.sample.iter_mut().for_each(|sample| sample.follow(log));
        log.clear();
    }

    /// The thread is at a barrier of its subgroup.
    pub fn lanes_meet(&mut self, thread: &ThreadBase<'_>) {
        self.races.iter_mut().for_each(|races| races.lanes_meet(thread.index));
    }

    /// Which of the thread's registers are undefined, if that is checked.
    pub fn shadow(&self, thread: &ThreadBase<'_>) -> Option<&Shadow> {
        self.definedness.as_ref().map(|definedness| definedness.shadow(thread.index))
    }

    #[inline]
    pub fn traces(&self, thread: &ThreadBase<'_>) -> bool {
        self.traced.is_some() && self.traced_threads[thread.index]
    }

    fn is_chosen_for_trace(&self, thread: &ThreadBase<'_>) -> bool {
        self.traced.is_some_and(|traced| match self.reporter.launch.work_items {
            Some(all) => all.of_thread(thread.index).any(|id| traced.has(self.reporter.group, id)),
            None => traced.has(self.reporter.group, thread.id),
        })
    }

    /// Tells the observer of an instruction that a traced thread has executed.
    pub fn show(&mut self, thread: &ThreadBase<'_>, site: u32, values: Vec<String>) {
        let Actor { group, thread, work_items, .. } =
            self.reporter.launch.actor(self.reporter.group, thread.index, None, None);
        let step = Step { site: (self.reporter.sites)(site), group, thread, work_items, values };
        if self.reporter.observer.step(&step).is_err() {
            self.traced = None;
        }
    }
}
