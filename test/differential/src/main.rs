//! The differential tester's command line.

use std::collections::BTreeMap;
use std::error::Error;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::{fs, io};

use clap::Parser;
use genx_differential::{Case, Counts, Failure, run_together};
use genx_driver::{Device, Ocloc};
use rayon::prelude::*;

/// The devices that Debian 12's `ocloc` compiles for.
const OLD_OCLOC_DEVICES: [&str; 4] = ["skl", "tgllp", "dg2", "pvc"];

/// Compiles random programs, runs them in the simulator, and compares the results with a plain evaluator's.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// The first seed
    #[arg(long, default_value_t = 0, value_name = "SEED")]
    first: u64,
    /// How many programs to test
    #[arg(long, default_value_t = 1000, value_name = "N")]
    count: u64,
    /// The devices, which take the seeds in turn [default: all]
    #[arg(long, num_args = 1.., value_parser = Device::by_name)]
    device: Vec<&'static Device>,
    /// Make kernels for one work-item, which genx vectorizes
    #[arg(long)]
    work_items: bool,
    /// How many programs to test at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
    /// The folder for shrunk failures
    #[arg(long, short, default_value = "target/differential", value_name = "FOLDER")]
    output: PathBuf,
    /// How many failures of each cause to shrink and save
    #[arg(long, default_value_t = 3, value_name = "N")]
    shrink: u64,
    /// Also take the first N programs to a device binary, and run that
    #[arg(long, default_value_t = 0, value_name = "N")]
    ocloc: u64,

    /// So many programs share a run of ocloc; with 1, all checks run on their machine code
    #[arg(long, default_value = "24", value_name = "N")]
    batch: NonZeroUsize,
    /// The ocloc for skl, tgllp, dg2 and pvc
    #[arg(long, default_value = "ocloc", value_name = "PROGRAM")]
    old_ocloc: PathBuf,
    /// The ocloc for the other devices [default: GENX_OCLOC, or else ocloc]
    #[arg(long, value_name = "PROGRAM")]
    current_ocloc: Option<PathBuf>,
    /// Print each program before it is compiled, to find one that ends the process
    #[arg(long)]
    print: bool,
}

#[derive(Default)]
struct Tally {
    passed: u64,
    counts: Counts,
    /// How many failures had each cause.
    failures: BTreeMap<String, u64>,
}

impl Options {
    fn device_for(&self, seed: u64) -> &'static Device {
        let turn = |devices: usize| (seed % devices as u64) as usize;
        if self.device.is_empty() {
            &Device::all()[turn(Device::all().len())]
        } else {
            self.device[turn(self.device.len())]
        }
    }

    fn ocloc_for(&self, device: &Device) -> Ocloc {
        let is_old = OLD_OCLOC_DEVICES.contains(&device.name);
        Ocloc::find(if is_old { Some(self.old_ocloc.clone()) } else { self.current_ocloc.clone() })
    }

    /// The numbers of the programs, in lists that have one device and either all make a binary or none.
    fn batches(&self) -> impl Iterator<Item = Vec<u64>> {
        let devices = if self.device.is_empty() { Device::all().len() } else { self.device.len() };
        let size = if self.print { 1 } else { self.batch.get() };
        let parts = [0..self.ocloc.min(self.count), self.ocloc..self.count].into_iter();
        let rounds = parts.flat_map(move |part| part.clone().step_by(size * devices).map(move |start| start..part.end));
        let turns = rounds
            .flat_map(move |rest| (0..devices).map(move |turn| rest.clone().skip(turn).step_by(devices).take(size)));
        turns.map(Vec::from_iter)
    }

    fn test(&self, numbers: Vec<u64>, tally: &Mutex<Tally>) -> io::Result<()> {
        let seeds = numbers.iter().map(|&number| self.first.wrapping_add(number));
        let case = |(seed, &number): (u64, &u64)| {
            let device = self.device_for(seed);
            let case = if self.work_items { Case::for_work_items(seed, device) } else { Case::new(seed, device) };
            if self.print {
                println!("// Seed {seed} on {}.\n{}", device.name, case.source());
            }
            if number < self.ocloc { case.through(self.ocloc_for(device)) } else { case }
        };
        let cases: Vec<_> = seeds.clone().zip(&numbers).map(case).collect();
        let outcomes = if let [case] = &cases[..] { vec![case.run()] } else { run_together(&cases) };
        seeds.zip(&cases).zip(outcomes).try_for_each(|((seed, case), outcome)| self.record(seed, case, outcome, tally))
    }

    fn record(&self, seed: u64, case: &Case, outcome: Result<Counts, Failure>, tally: &Mutex<Tally>) -> io::Result<()> {
        let device = self.device_for(seed);
        let mut tally = tally.lock().expect("counting does not panic");
        match outcome {
            Ok(counts) => {
                tally.passed += 1;
                tally.counts += counts;
            }
            Err(failure) => {
                eprintln!("seed {seed} on {}: {}", device.name, failure.to_string().lines().next().unwrap_or_default());
                let alike = tally.failures.entry(failure.cause()).or_default();
                *alike += 1;
                if *alike <= self.shrink {
                    drop(tally);
                    let (text, extension) = case.shrink(failure);
                    self.save(&format!("{seed}-{}.{extension}", device.name), &text)?;
                }
            }
        }
        Ok(())
    }

    fn save(&self, name: &str, text: &str) -> io::Result<()> {
        let path = self.output.join(name);
        let saved = fs::create_dir_all(&self.output).and_then(|()| fs::write(&path, text));
        saved.map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))?;
        eprintln!("shrunk to {}", path.display());
        Ok(())
    }

    fn run(&self) -> Result<Tally, Box<dyn Error>> {
        let tally = Mutex::default();
        let jobs = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0)).build()?;
        jobs.install(|| self.batches().par_bridge().try_for_each(|numbers| self.test(numbers, &tally)))?;
        Ok(tally.into_inner()?)
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    let Tally { passed, counts, failures } = match options.run() {
        Ok(tally) => tally,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    };
    failures.iter().for_each(|(cause, count)| println!("{count:6} x {cause}"));
    println!(
        "{passed} programs passed and {} failed; {} also ran as machine code",
        options.count - passed,
        counts.binaries
    );
    println!(
        "{} vISA and {} native instructions ran; {} bytes were compared and {} were unspecified",
        counts.executed_instructions, counts.native_instructions, counts.compared_bytes, counts.unspecified_bytes
    );
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
