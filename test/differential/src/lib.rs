//! The differential tester: it compiles seeded random programs, runs their vISA in the simulator, and compares every
//! byte of every buffer with what a plain evaluator gives. The evaluator shares no code with either.

mod check;
mod evaluate;
mod generate;
mod meaning;
mod print;
mod program;
mod shrink;
mod types;

use genx_driver::{Device, Ocloc};

pub use check::{Counts, Failure};
use evaluate::Evaluation;
use program::Program;

/// One random program, for one device.
pub struct Case {
    seed: u64,
    device: &'static Device,
    program: Program,
    expected: Evaluation,
    ocloc: Option<Ocloc>,
    tamper: fn(String) -> String,
}

impl Case {
    pub fn new(seed: u64, device: &'static Device) -> Self {
        let (program, expected) = generate::generate(seed, device);
        Self { seed, device, program, expected, ocloc: None, tamper: |visa| visa }
    }

    /// Also requires `ocloc` to make a device binary.
    pub fn through(self, ocloc: Ocloc) -> Self {
        Self { ocloc: Some(ocloc), ..self }
    }

    /// Changes the vISA text before it runs, to show that a fault is found.
    pub fn tampered(self, tamper: fn(String) -> String) -> Self {
        Self { tamper, ..self }
    }

    pub fn source(&self) -> String {
        print::print(&self.program, &[])
    }

    pub fn run(&self) -> Result<Counts, Failure> {
        self.check(&self.program, &self.expected)
    }

    /// A small MLIR file that fails in the same way. Its comments say how, and give the first thread's values.
    pub fn shrink(&self, mut failure: Failure) -> String {
        let cause = failure.cause();
        let (program, expected) = shrink::shrink((self.program.clone(), self.expected.clone()), |program, expected| {
            let same = self.check(program, expected).err().filter(|other| other.cause() == cause);
            same.map(|same| failure = same).is_some()
        });
        let Self { seed, device: Device { name, .. }, .. } = self;
        let option = if self.ocloc.is_some() { " --ocloc 1" } else { "" };
        let header = format!(
            "Seed {seed} on {name}, shrunk. Groups {:?}, threads {:?}.\n{failure}\n\
             To repeat: genx-differential --first {seed} --count 1 --device {name}{option}",
            program.groups, program.threads,
        );
        header.lines().map(|line| format!("// {line}\n")).chain([print::print(&program, &expected.values)]).collect()
    }
}
