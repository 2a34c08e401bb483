//! The fuzzer's command line.

mod runner;

use std::{collections::BTreeMap, fs, io, path::PathBuf, process::ExitCode, time::Duration};

use clap::Parser;
use genx_fuzz::{Finding, Inputs, TARGETS, Target, repository, shrink};
use runner::Workers;

const CORPUS: [&str; 5] =
    ["test/fuzz/corpus", "test/lit", "test/execution/spirv/modules", "examples", "benchmark/kernels"];

/// Gives damaged input to the parsers and the compiler, and looks for crashes, hangs and unclear errors.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// mlir, llvm, bytecode, bitcode, spirv, passes, visa, assembly, zebin, machine, options, npy or runtime
    /// [default: each in turn]
    #[arg(value_parser = Target::by_name)]
    targets: Vec<&'static Target>,
    /// The first seed
    #[arg(long, default_value_t = 0, value_name = "SEED")]
    first: u64,
    /// How many cases to run for each target
    #[arg(long, default_value_t = 1000, value_name = "N")]
    count: u64,
    /// Run each target for so much CPU time instead
    #[arg(long, value_name = "N", conflicts_with = "count")]
    seconds: Option<u64>,
    /// Another folder of valid inputs to start from; may be repeated
    #[arg(long, value_name = "FOLDER")]
    corpus: Vec<PathBuf>,
    /// Run this file as it is, with the device and options that the first seed chooses
    #[arg(long, value_name = "FILE", requires = "targets")]
    replay: Option<PathBuf>,
    /// The folder for findings
    #[arg(long, short, default_value = "target/findings", value_name = "FOLDER")]
    output: PathBuf,
    /// How many runs to spend on shrinking the first finding of each cause
    #[arg(long, default_value_t = 300, value_name = "N")]
    shrink: usize,
    /// The CPU time after which a case counts as a hang
    #[arg(long, default_value_t = 60, value_name = "SECONDS")]
    hang: u32,
    #[arg(long, hide = true, requires = "targets")]
    worker: bool,
}

#[derive(Default)]
struct Tally {
    cases: u64,
    /// How many cases got no further than each stage.
    stages: BTreeMap<&'static str, u64>,
    /// How many findings had each cause.
    findings: BTreeMap<String, u64>,
}

impl Options {
    /// Says whether nothing was found.
    fn run(&self) -> io::Result<bool> {
        if self.worker {
            return runner::serve(self.targets[0], self.hang).map(|()| true);
        }
        if let Some(file) = &self.replay {
            let outcome = Workers::new(self.targets[0], self.hang).run(self.first, &fs::read(file)?)?;
            println!("{}", outcome.as_ref().map_or_else(describe, ToString::to_string));
            return Ok(outcome.is_ok());
        }
        let mut is_clean = true;
        for target in if self.targets.is_empty() { TARGETS.iter().collect() } else { self.targets.clone() } {
            let before = runner::cpu_time();
            let Tally { cases, stages, findings } = self.fuzz(target)?;
            let stages = target.stages.iter().map(|stage| format!("{} {stage}", stages.get(stage).unwrap_or(&0)));
            let (stages, seconds) = (stages.collect::<Vec<_>>().join(", "), (runner::cpu_time() - before).as_secs());
            let found: u64 = findings.values().sum();
            println!("{}: {cases} cases in {seconds} s of CPU: {stages}, {found} findings", target.name);
            findings.iter().for_each(|(cause, count)| println!("{count:6} x {cause}"));
            is_clean &= findings.is_empty();
        }
        Ok(is_clean)
    }

    fn fuzz(&self, target: &'static Target) -> io::Result<Tally> {
        let folders = CORPUS.iter().map(|folder| repository().join(folder)).chain(self.corpus.iter().cloned());
        let inputs = Inputs::new(target, &folders.collect::<Vec<_>>())?;
        let (mut workers, mut tally) = (Workers::new(target, self.hang), Tally::default());
        let end = self.seconds.map(|seconds| workers.cpu_time() + Duration::from_secs(seconds));
        while end.map_or(tally.cases < self.count, |end| workers.cpu_time() < end) {
            let seed = self.first.wrapping_add(tally.cases);
            let input = inputs.get(seed);
            tally.cases += 1;
            match workers.run(seed, &input)? {
                Ok(stage) => *tally.stages.entry(stage).or_default() += 1,
                Err(finding) => {
                    let alike = tally.findings.entry(finding.cause.clone()).or_default();
                    *alike += 1;
                    if *alike == 1 {
                        self.save(target, seed, &input, finding, &mut workers)?;
                    }
                }
            }
        }
        Ok(tally)
    }

    /// Writes the input, shrunk, and beside it what it has found.
    fn save(
        &self,
        target: &Target,
        seed: u64,
        input: &[u8],
        mut found: Finding,
        workers: &mut Workers,
    ) -> io::Result<()> {
        // Each try of a hang would take the whole allowance.
        let tries = if found.cause.starts_with(runner::HANG) { 0 } else { self.shrink };
        let shrunk = shrink(input, tries, |smaller| match workers.run(seed, smaller) {
            Ok(Err(finding)) if finding.cause == found.cause => {
                found = finding;
                true
            }
            _ => false,
        });
        let path = self.output.join(format!("{}-{seed}.{}", target.name, target.extension));
        let again = format!("genx-fuzz {} --first {seed} --replay {}", target.name, path.display());
        eprintln!("{}: {}", path.display(), found.cause);
        fs::create_dir_all(&self.output)?;
        fs::write(path.with_extension("txt"), format!("{}\nTo repeat: {again}\n", describe(&found)))?;
        fs::write(path, shrunk)
    }
}

fn describe(finding: &Finding) -> String {
    format!("{}\n{}", finding.cause, finding.details)
}

fn main() -> ExitCode {
    match Options::parse().run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
