//! The differential tester: it compiles seeded random programs, runs their vISA and their machine code in the simulator,
//! and compares every byte of every buffer with what a plain evaluator gives. The evaluator shares no code with either.

mod batch;
mod check;
mod evaluate;
mod generate;
mod meaning;
mod print;
mod program;
mod shrink;
mod types;

use genx_driver::{Device, Ocloc};

pub use batch::run_together;
pub use check::{Counts, Failure};
use evaluate::Evaluation;
use program::{Language, Program};

/// One random program, for one device.
pub struct Case {
    seed: u64,
    device: &'static Device,
    program: Program,
    expected: Evaluation,
    ocloc: Option<Ocloc>,
    tamper: Option<fn(String) -> String>,
}

impl Case {
    /// A kernel for a whole thread.
    pub fn new(seed: u64, device: &'static Device) -> Self {
        Self::of(seed, device, generate::generate(seed, device, false))
    }

    /// A kernel for one work-item. The evaluator runs each alone.
    pub fn for_work_items(seed: u64, device: &'static Device) -> Self {
        Self::of(seed, device, generate::generate(seed, device, true))
    }

    fn of(seed: u64, device: &'static Device, (program, expected): (Program, Evaluation)) -> Self {
        Self { seed, device, program, expected, ocloc: None, tamper: None }
    }

    /// Also has `ocloc` make a device binary, and runs that.
    pub fn through(self, ocloc: Ocloc) -> Self {
        Self { ocloc: Some(ocloc), ..self }
    }

    /// Changes the vISA text before it runs, to show that a fault is found.
    pub fn tampered(self, tamper: fn(String) -> String) -> Self {
        Self { tamper: Some(tamper), ..self }
    }

    pub fn source(&self) -> String {
        print::print(&self.program, &self.kernel(), &[])
    }

    /// The extension of a file with its [source](Self::source).
    pub fn extension(&self) -> &'static str {
        if self.program.language == Language::Llvm { "ll" } else { "mlir" }
    }

    fn kernel(&self) -> String {
        format!("test{}", self.seed)
    }

    pub fn run(&self) -> Result<Counts, Failure> {
        self.check(&self.program, &self.expected)
    }

    /// A small file that fails in the same way, and its extension. Its comments say how, and give the first thread's values.
    pub fn shrink(&self, mut failure: Failure) -> (String, &'static str) {
        let cause = failure.cause();
        let (program, expected) = shrink::shrink((self.program.clone(), self.expected.clone()), |program, expected| {
            let same = self.check(program, expected).err().filter(|other| other.cause() == cause);
            same.map(|same| failure = same).is_some()
        });
        let Self { seed, device: Device { name, .. }, .. } = self;
        let options = [(self.ocloc.is_some(), " --ocloc 1"), (program.work_items.is_some(), " --work-items")];
        let option: String = options.into_iter().filter_map(|(applies, option)| applies.then_some(option)).collect();
        let header = format!(
            "Seed {seed} on {name}, shrunk. Groups {:?}, threads {:?}.\n{failure}\n\
             To repeat: genx-differential --first {seed} --count 1 --device {name}{option}",
            program.groups, program.threads,
        );
        let (comment, extension) = if program.language == Language::Llvm { (";", "ll") } else { ("//", "mlir") };
        let source = print::print(&program, &self.kernel(), &expected.values);
        (header.lines().map(|line| format!("{comment} {line}\n")).chain([source]).collect(), extension)
    }
}
