//! Findings, traces and progress on standard error.

use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Stderr, Write};
use std::time::{Duration, Instant};

use genx_diagnostics::Checked;

use crate::core::actor::Actor;
use crate::core::{Finding, FindingKind, Observer, Site, Step};

const MAX_FINDINGS: usize = 20;

const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const PROGRESS_PERIOD: Duration = Duration::from_millis(200);
const CLEAR_LINE: &str = "\r\x1b[K";

/// Writes to standard error. It shows each place once, however many launches it observes.
pub struct Console {
    output: BufWriter<Stderr>,
    assembly_file: Option<String>,
    is_strict: bool,
    /// The kind of each finding so far, and the places that it names.
    seen: HashSet<(FindingKind, Vec<String>)>,
    /// What has been said of launches that went unchecked in part. It is no fault, and is never left out.
    shortfalls: HashSet<String>,
    is_terminal: bool,
    /// When the launch started, and how long after that the progress is next drawn.
    clock: Option<(Instant, Duration)>,
    shows_progress: bool,
}

impl Console {
    /// If it `is_strict`, findings are errors. Places are lines of `assembly_file`, or without one of the source.
    pub fn new(is_strict: bool, assembly_file: Option<String>) -> Self {
        let (output, is_terminal) = (BufWriter::new(io::stderr()), io::stderr().is_terminal());
        let (seen, shortfalls) = Default::default();
        Self { output, assembly_file, is_strict, seen, shortfalls, is_terminal, clock: None, shows_progress: false }
    }

    /// Call it after each launch, before anything else is written. It fails if it is strict and there were findings.
    pub fn end_launch(&mut self) -> Checked {
        self.clock = None;
        let _ = self.clear_progress().and_then(|()| self.output.flush());
        self.verdict("the kernel")
    }

    /// Fails if it is strict and there were findings, which it says are in the `culprit`.
    pub fn verdict(&self, culprit: &str) -> Checked {
        match self.seen.len() * usize::from(self.is_strict) {
            0 => Ok(()),
            1 => Err(format!("the checks found a fault in {culprit}").into()),
            count => Err(format!("the checks found {count} faults in {culprit}").into()),
        }
    }

    /// Notes a finding, and says whether it is the first of its kind at its places.
    pub fn is_new(&mut self, finding: &Finding) -> bool {
        let other = finding.notes.first().filter(|_| finding.kind == FindingKind::Race).map(|note| &note.site);
        let mut places: Vec<_> = [&finding.site].into_iter().chain(other).map(|site| self.identity(site)).collect();
        places.sort();
        places.extend(finding.is_general().then(|| finding.message.clone()));
        self.seen.insert((finding.kind, places))
    }

    fn clear_progress(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.shows_progress) { write!(self.output, "{CLEAR_LINE}") } else { Ok(()) }
    }

    /// `file:line:1: `, as the compiler's diagnostics start, if the place is known.
    fn place(&self, site: &Site) -> String {
        self.assembly_file.as_ref().zip(site.line).map_or_else(|| source_place(site), |(file, line)| prefix(file, line))
    }

    /// An instruction without a place is known by its line in the assembly.
    fn identity(&self, site: &Site) -> String {
        Some(self.place(site)).filter(|place| !place.is_empty()).unwrap_or_else(|| format!("{site:?}"))
    }

    fn show(&mut self, finding: &Finding) -> io::Result<()> {
        self.clear_progress()?;
        let severity = if self.is_strict { "error" } else { "warning" };
        writeln!(self.output, "{}{severity}: {finding}", self.place(&finding.site))?;
        if self.assembly_file.is_some() && finding.site.location.is_some() {
            writeln!(self.output, "{}note: the instruction comes from here", source_place(&finding.site))?;
        }
        for note in &finding.notes {
            writeln!(self.output, "{}note: {note}", self.place(&note.site))?;
        }
        self.output.flush()
    }
}

fn prefix(file: &str, line: u32) -> String {
    format!("{file}:{line}:1: ")
}

fn source_place(site: &Site) -> String {
    site.location.as_ref().map(|at| prefix(&at.file, at.line)).unwrap_or_default()
}

/// A closed standard error is no fault of the launch, so only the trace minds it.
impl Observer for Console {
    fn finding(&mut self, finding: Finding) {
        if finding.kind == FindingKind::Unchecked {
            if self.shortfalls.insert(finding.to_string()) {
                let _ = self.clear_progress().and_then(|()| writeln!(self.output, "warning: {finding}"));
            }
            return;
        }
        let is_new = self.is_new(&finding);
        if is_new && (self.seen.len() <= MAX_FINDINGS || finding.kind == FindingKind::LostOutput) {
            let _ = self.show(&finding);
        } else if is_new && self.seen.len() == MAX_FINDINGS + 1 {
            let note = format!("note: there are more findings; only the first {MAX_FINDINGS} are shown");
            let _ = self.clear_progress().and_then(|()| writeln!(self.output, "{note}"));
        }
    }

    fn step(&mut self, &Step { ref site, group, thread, work_items, ref values }: &Step) -> io::Result<()> {
        self.clear_progress()?;
        writeln!(
            self.output,
            "{}{}: {}",
            self.place(site),
            Actor { group, thread, lane: None, work_items },
            site.instruction
        )?;
        values.iter().try_for_each(|line| writeln!(self.output, "    {line}"))
    }

    fn progress(&mut self, done: u64, groups: u64, steps: u64) {
        if !self.is_terminal {
            return;
        }
        let (start, due) = self.clock.get_or_insert_with(|| (Instant::now(), PROGRESS_DELAY));
        let elapsed = start.elapsed();
        if elapsed >= *due {
            (*due, self.shows_progress) = (elapsed + PROGRESS_PERIOD, true);
            let (percent, seconds) = (100 * done / groups, elapsed.as_secs());
            let within =
                if steps < 1_000_000 { String::new() } else { format!(", {}M instructions", steps / 1_000_000) };
            let line = format!("simulating: group {} of {groups} ({percent}%){within}, {seconds} s", done + 1);
            let _ = write!(self.output, "{CLEAR_LINE}{line}").and_then(|()| self.output.flush());
        }
    }
}
