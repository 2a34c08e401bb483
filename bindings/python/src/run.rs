//! The job of `Program.run`.

use std::io;

use clap::Args;
use genx::{launching::Launching, profile::Report, stats::Stats};
use genx_driver::{
    Argument, Console, Diagnostic, Diagnostics, Finding, FindingKind, Observer, Severity, Simulation, Site, Step, Zebin,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    arguments::{Declared, Given},
    compile::{MachineCode, Program},
    keywords::Keywords,
    message::{Part, Parts},
    worker::{Failure, File, Result},
};

#[derive(Args)]
pub struct RunOptions {
    /// Run the machine code instead of the vISA; needs ocloc
    #[arg(long)]
    machine: bool,
    #[command(flatten)]
    launching: Launching,
}

#[derive(Deserialize)]
pub struct Run {
    program: Part,
    /// With the source that its profile quotes.
    machine_code: Option<(Part, File)>,
    kernel: String,
    arguments: Vec<Given>,
    options: Keywords,
}

impl Run {
    pub fn work(self, mut request: Parts, reply: &mut Parts) -> Result {
        let RunOptions { launching, machine } = self.options.parse()?;
        let Program { compiled, mut pointees } = request.take_opaque(self.program);
        let mut grid = launching.grid(compiled.target()).map_err(Failure::Argument)?;
        grid.timed = machine;
        let (simulation, source) = match self.machine_code {
            Some((code, source)) => {
                let (zebin, origins): MachineCode = request.take_opaque(code);
                let zebin = Zebin::read(zebin).map_err(Diagnostics::error)?;
                (Simulation::of_machine_code(&compiled, (zebin, origins))?, Some(source.take(&mut request)?))
            }
            None => (Simulation::of(&compiled)?, None),
        };
        let kernel = &*self.kernel;
        let (values, pointees) = (simulation.value_types(kernel), pointees.remove(kernel).unwrap_or_default());
        let arguments = Declared { kernel, values, pointees }.take(self.arguments, &mut request);
        let arguments = arguments.map_err(Failure::of_argument)?;
        let prepared = simulation.prepare(Some(kernel), grid, &arguments).map_err(Failure::Argument)?;

        let mut watcher = Watcher { console: Console::new(false, None), findings: vec![] };
        let ran = prepared.run(&mut watcher);
        _ = watcher.console.end_launch();
        // A finding may be the cause of a fault.
        let findings = watcher.findings.iter().flat_map(diagnostics_of);
        let outcome = ran.map_err(|fault| Diagnostics(findings.chain(fault.0).collect()))?;

        let profile = outcome.profile();
        let report = source.as_ref().map(|source| Report::new(&profile, source));
        let views = report.map(|report| json!({"table": report.table(), "html": report.page()}));
        let changed = arguments.iter().zip(outcome.buffers).map(|pair| match pair {
            (Argument::Array { array, .. }, Some(after)) if array.bytes() != after => Some(reply.add(after)),
            _ => None,
        });
        Ok(json!({
            "changed": changed.collect::<Vec<_>>(),
            "printed": reply.add(outcome.printed),
            "findings": watcher.findings.iter().map(described).collect::<Vec<_>>(),
            "stats": Stats::from(profile),
            "profile": views,
        }))
    }
}

/// Keeps the findings for Python. Traces and progress go to standard error, as those of `genx-run` do.
struct Watcher {
    console: Console,
    findings: Vec<Finding>,
}

impl Observer for Watcher {
    fn finding(&mut self, finding: Finding) {
        if self.console.is_new(&finding) {
            self.findings.push(finding);
        }
    }

    fn step(&mut self, step: &Step) -> io::Result<()> {
        self.console.step(step)
    }

    fn progress(&mut self, done: u64, groups: u64, steps: u64) {
        self.console.progress(done, groups, steps);
    }
}

fn diagnostics_of(finding: &Finding) -> Vec<Diagnostic> {
    let place = |site: &Site| site.location.as_ref().map(|location| location.position());
    let notes = finding.notes.iter().map(|note| Diagnostic::new(Severity::Note, place(&note.site), note));
    [Diagnostic::new(Severity::Warning, place(&finding.site), finding)].into_iter().chain(notes).collect()
}

fn described(finding: &Finding) -> Value {
    json!({
        "kind": format!("{:?}", finding.kind),
        "is_fault": finding.kind != FindingKind::Unchecked,
        "diagnostics": diagnostics_of(finding),
        "group": finding.group,
        "thread": finding.thread,
        "lane": finding.lane,
    })
}
