//! Checks and traces. They look at a thread before and after each instruction, and never change what it does.

mod barriers;
mod claims;
mod operands;
mod options;
mod race;
mod report;
mod trace;
mod undefined;

pub(crate) use barriers::whereabouts;
pub use options::{Checks, Traced};

use genx_visa::{Dpas, Mark};

use self::barriers::Arrivals;
use self::claims::Claims;
use self::operands::Guesses;
use self::race::Races;
use self::report::Reporter;
use self::trace::Trace;
use self::undefined::Definedness;
use crate::barrier::Barriers;
use crate::error::Trap;
use crate::launch::{id_in, volume};
use crate::layout::Code;
use crate::log::Log;
use crate::memory::Unwritten;
use crate::thread::Thread;
use crate::{Finding, FindingKind, Launch, Observer, Step};

/// Watches one launch.
pub(crate) struct Watcher<'a> {
    reporter: Reporter<'a>,
    /// Its steps count down.
    checks: Checks,
    traced: Option<Traced>,
    guesses: Guesses,
    definedness: Option<Definedness<'a>>,
    races: Option<Races>,
    arrivals: Option<Arrivals>,
    claims: Option<Claims>,
    /// Whether the checks ended before the launch did.
    pub has_skipped_groups: bool,
}

impl<'a> Watcher<'a> {
    pub fn new(
        code: &'a Code<'a>,
        launch: &'a Launch,
        private_bytes: usize,
        unwritten: &'a mut Unwritten,
        observer: &'a mut dyn Observer,
    ) -> Self {
        let checks = launch.checks;
        Self {
            reporter: Reporter::new(code, launch, observer),
            checks,
            traced: launch.trace,
            guesses: Guesses::of(code),
            definedness: checks.undefined.then(|| Definedness::new(&code.kernel, private_bytes, unwritten)),
            races: checks.races.then(|| Races::new(code, checks.history_bytes)),
            arrivals: checks.barriers.then(Arrivals::default),
            claims: checks.memory.then(|| Claims::new(code)),
            has_skipped_groups: false,
        }
    }

    /// Whether it must see the next group, which therefore runs in its turn.
    pub fn needs_order(&self) -> bool {
        self.checks.any() || self.traced.is_some()
    }

    pub fn progress(&mut self, done: u64, steps: u64) {
        self.reporter.observer.progress(done, volume(self.reporter.launch.groups), steps);
    }

    /// Gives a log to each thread that must take its steps through [`Self::step`].
    pub fn start_group(&mut self, number: u64, threads: &mut [Thread<'_>]) {
        self.progress(number, 0);
        self.reporter.group = id_in(self.reporter.launch.groups, number);
        self.definedness.iter_mut().for_each(|definedness| definedness.start_group(threads.len()));
        self.races.iter_mut().for_each(|races| races.start_group(number as u32, threads.len()));
        if self.checks.memory && number == 0 {
            claims::check_arguments(&threads[0], &mut self.reporter);
        }
        for thread in threads {
            thread.log = (self.checks.any() || self.traces(thread)).then(Log::default);
        }
    }

    pub fn end_group(&mut self, number: u64, threads: &[Thread<'_>]) {
        self.arrivals.iter_mut().for_each(|arrivals| arrivals.end_group(threads, &mut self.reporter));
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
        (self.definedness, self.races, self.arrivals, self.claims) = Default::default();
    }

    fn traces(&self, thread: &Thread<'_>) -> bool {
        self.traced.is_some_and(|traced| traced.has(self.reporter.group, thread.id))
    }

    /// Executes the thread's next instruction.
    pub fn step(&mut self, thread: &mut Thread<'_>, barriers: &mut Barriers) -> Result<(), Trap> {
        self.checks.steps = self.checks.steps.saturating_sub(1);
        // What happened since its last one: the end of a wait, and lifetime marks.
        self.read_log(thread, None);
        let executed = self.executing(thread);
        let mut trace = self.traces(thread).then(|| Trace::before(thread, self.shadow(thread)));
        self.claims.iter_mut().for_each(|claims| claims.before(thread, executed.marks, &mut self.reporter));
        let moves_undefined = self.definedness.as_mut().is_some_and(|it| it.before(thread, &mut self.reporter));
        if let Some(log) = &mut thread.log {
            log.wants_elements = moves_undefined || trace.is_some();
        }
        let outcome = thread.step(barriers);
        trace.iter_mut().for_each(|trace| trace.note_accesses(thread, self.shadow(thread)));
        self.read_log(thread, Some(executed));
        if let Some(trace) = trace {
            self.show(trace, thread, executed.site, outcome.is_ok());
        }
        outcome
    }

    /// Both threads have done the `dpasw` that they waited at, and still stand on it.
    pub fn ran_pair(&mut self, pair: &[Thread<'_>; 2], dpas: &Dpas) {
        self.definedness.iter_mut().for_each(|definedness| definedness.ran_pair(pair, dpas));
        for thread in pair {
            if self.traces(thread) {
                self.show(Trace::of_product(thread, dpas), thread, thread.site(), true);
            }
        }
    }

    fn executing<'t>(&self, thread: &Thread<'t>) -> Executed<'t> {
        Executed { site: thread.site(), marks: thread.marks(), is_guess: self.guesses.has(thread.site()) }
    }

    fn shadow(&self, thread: &Thread<'_>) -> Option<&undefined::Shadow> {
        self.definedness.as_ref().map(|definedness| definedness.shadow(thread))
    }

    fn show(&mut self, trace: Trace, thread: &Thread<'_>, site: u32, has_run: bool) {
        let values = trace.finish(thread, self.shadow(thread), has_run);
        let step = Step { site: thread.code.site(site), group: self.reporter.group, thread: thread.id, values };
        if self.reporter.observer.step(&step).is_err() {
            self.traced = None;
        }
    }

    #[inline]
    fn read_log(&mut self, thread: &mut Thread<'_>, executed: Option<Executed>) {
        let Some(log) = thread.log.as_ref().filter(|log| !log.events.is_empty()) else { return };
        let (reporter, executed) = (&mut self.reporter, executed.unwrap_or(Executed::at(thread.site())));
        if let Some(claims) = self.claims.as_ref().filter(|_| !executed.marks.is_empty()) {
            claims.follow(thread, log, executed, reporter);
        }
        self.definedness.iter_mut().for_each(|definedness| definedness.follow(thread, log, executed, reporter));
        self.arrivals.iter_mut().for_each(|arrivals| arrivals.follow(thread, log, executed.site, reporter));
        self.races.iter_mut().for_each(|races| races.follow(thread, log, executed, reporter));
        thread.log.iter_mut().for_each(Log::clear);
    }
}

/// The instruction that the events of a log come from.
#[derive(Clone, Copy)]
struct Executed<'a> {
    site: u32,
    marks: &'a [Mark],
    /// Whether it is one of the [`Guesses`].
    is_guess: bool,
}

impl Executed<'_> {
    fn at(site: u32) -> Self {
        Self { site, marks: &[], is_guess: false }
    }
}
