//! Takes one program through the compiler and the simulator.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{fmt, iter, ops};

use genx_driver::{Argument, Checks, Compiled, Element, Finding, Grid, OpLevel, Severity, Simulation, Target};
use itertools::Itertools;

use crate::Case;
use crate::evaluate::{Byte, Evaluation, decode};
use crate::meaning::float;
use crate::print::print;
use crate::program::{self, Program};

/// Far more instructions than a group of any program executes.
const STEP_LIMIT: u64 = 20_000_000;
const SHOWN_BYTES: usize = 32;

/// What passing programs have covered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub executed_instructions: u64,
    /// The programs that ran as machine code, and the instructions of that.
    pub binaries: u64,
    pub native_instructions: u64,
    pub compared_bytes: usize,
    /// The bytes of buffers that may hold anything.
    pub unspecified_bytes: usize,
}

impl ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.executed_instructions += other.executed_instructions;
        self.binaries += other.binaries;
        self.native_instructions += other.native_instructions;
        self.compared_bytes += other.compared_bytes;
        self.unspecified_bytes += other.unspecified_bytes;
    }
}

#[derive(Clone, Debug)]
pub struct Failure {
    kind: &'static str,
    is_native: bool,
    message: String,
}

impl Failure {
    pub(crate) fn of<E: fmt::Display>(kind: &'static str) -> impl Fn(E) -> Self {
        move |error| Self { kind, is_native: false, message: error.to_string().trim_end().to_owned() }
    }

    /// What failures from one fault are likely to have in common: their words, without places, names and numbers.
    pub fn cause(&self) -> String {
        let line = self.message.lines().rfind(|line| line.contains("error:")).or(self.message.lines().next());
        let words = line.unwrap_or_default().split_whitespace();
        let mut plain = words.filter(|word| !word.contains(|letter: char| letter.is_ascii_digit())).take(12);
        Self { message: plain.join(" "), ..*self }.to_string()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}: {}", self.kind, if self.is_native { " in machine code" } else { "" }, self.message)
    }
}

pub(crate) fn without_panic<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::of("panic")(text.unwrap_or_default()))
    })
}

impl Case {
    pub(crate) fn check(&self, program: &Program, expected: &Evaluation) -> Result<Counts, Failure> {
        without_panic(|| {
            let (compiled, mut counts) = self.check_visa(program, expected)?;
            let Some(ocloc) = &self.ocloc else { return Ok(counts) };
            let built = ocloc.traced_zebin(&compiled).map_err(Failure::of("ocloc error"))?;
            counts += self.check_binary(program, expected, &compiled, built)?;
            Ok(counts)
        })
    }

    pub(crate) fn check_visa(&self, program: &Program, expected: &Evaluation) -> Result<(Compiled, Counts), Failure> {
        let source = print(program, &self.kernel(), &[]);
        let mut target = Target::new(self.device);
        target.conventions.op_level = if program.work_items.is_some() { OpLevel::Lane } else { OpLevel::Thread };
        let compiled = genx_driver::compile(source.as_bytes(), "test", target).map_err(|mut diagnostics| {
            diagnostics.0.retain(|diagnostic| diagnostic.severity == Severity::Error);
            Failure::of("compile error")(diagnostics)
        })?;
        let tampered = self.tamper.map(|tamper| Simulation::of_visa(&tamper(compiled.visa()), "tampered", self.device));
        let simulation =
            tampered.unwrap_or_else(|| Simulation::of(&compiled)).map_err(Failure::of("unreadable vISA"))?;
        let (executed_instructions, counts) = self.simulate(program, expected, &simulation, Checks::ALL)?;
        Ok((compiled, Counts { executed_instructions, ..counts }))
    }

    /// Without the origins of its instructions, the checks would take what a program may leave undefined for a fault.
    pub(crate) fn check_binary(
        &self,
        program: &Program,
        expected: &Evaluation,
        compiled: &Compiled,
        built: (genx_driver::Zebin, Vec<genx_driver::NativeOrigin>),
    ) -> Result<Counts, Failure> {
        let mut checks = Checks::ALL;
        (checks.undefined, checks.races) = (!built.1.is_empty(), !built.1.is_empty());
        let simulation = match Simulation::of_machine_code(compiled, built) {
            Err(_) if self.device.generation == genx_visa::Generation::Gen9 => return Ok(Counts::default()),
            simulation => simulation.map_err(Failure::of("unreadable binary"))?,
        };
        let ran = self.simulate(program, expected, &simulation, checks);
        let (native_instructions, _) = ran.map_err(|failure| Failure { is_native: true, ..failure })?;
        Ok(Counts { binaries: 1, native_instructions, ..Counts::default() })
    }

    /// Also gives the number of executed instructions.
    fn simulate(
        &self,
        program: &Program,
        expected: &Evaluation,
        simulation: &Simulation,
        checks: Checks,
    ) -> Result<(u64, Counts), Failure> {
        let (mut grid, arguments) = (Grid::default(), Vec::from_iter(program.arguments.iter().map(argument)));
        (grid.groups, grid.threads, grid.step_limit, grid.checks) =
            (program.groups, program.threads, STEP_LIMIT, checks);
        let outcome = simulation.run(Some(&self.kernel()), grid, &arguments).map_err(Failure::of("simulator fault"))?;
        let mut counts = Counts::default();
        for ((source, actual), expected) in iter::zip(&program.arguments, &outcome.buffers).zip(&expected.arguments) {
            if let Some(actual) = actual {
                counts += compare(source.value.id, expected, actual).map_err(Failure::of("wrong result"))?;
            }
        }
        if let Some(finding) = outcome.findings.iter().find(|finding| !is_justified(finding, program, expected)) {
            return Err(Failure::of("false report")(format!("{finding}\n{}", finding.notes.iter().format("\n"))));
        }
        Ok((outcome.instructions(), counts))
    }
}

fn argument(program::Argument { value, space, bytes }: &program::Argument) -> Argument {
    use Element::*;
    let element = [I1, I8, I16, I32, I64, F16, BF16, F32, F64][value.ty.element as usize];
    match space {
        Some(_) => Argument::Buffer { bytes: bytes.clone(), dimensions: vec![bytes.len() as u64] },
        None => Argument::Value { shape: element.vector(value.ty.lanes), bytes: bytes.clone() },
    }
}

/// No program races or steers by an unspecified value, but some store such lanes.
fn is_justified(finding: &Finding, program: &Program, expected: &Evaluation) -> bool {
    expected.spoiled.iter().filter(|(argument, _)| *argument < program.arguments.len()).any(|&(argument, offset)| {
        // A division by zero has that as its note.
        let stored = format!("an undefined value is stored at offset {offset} of buffer {argument}");
        finding.message == stored || finding.notes.first().is_some_and(|note| note.message.ends_with(&stored))
    })
}

fn compare(buffer: usize, expected: &[Byte], actual: &[u8]) -> Result<Counts, String> {
    let Some(first) = (0..expected.len()).find(|&at| !agrees(&expected[at..], &actual[at..])) else {
        let unspecified_bytes = expected.iter().filter(|&&byte| byte == Byte::Unspecified).count();
        return Ok(Counts {
            compared_bytes: expected.len() - unspecified_bytes,
            unspecified_bytes,
            ..Counts::default()
        });
    };
    let start = first / 8 * 8;
    let shown = start..expected.len().min(start + SHOWN_BYTES);
    let expected = expected[shown.clone()].iter().map(|byte| match byte {
        Byte::Known(byte) => format!("{byte:02x}"),
        Byte::OfNan(..) => "nn".into(),
        Byte::Unspecified => "??".into(),
    });
    Err(format!(
        "a buffer differs\nat byte {first} of %v{buffer}. From byte {start}:\n  expected {}\n  actual   {:02x}",
        expected.format(" "),
        actual[shown].iter().format(" "),
    ))
}

/// Whether the first byte is right, and the rest of a NaN that starts there.
fn agrees(expected: &[Byte], actual: &[u8]) -> bool {
    match expected[0] {
        Byte::Known(byte) => byte == actual[0],
        Byte::OfNan(element, 0) => {
            let size = element.bytes() as usize;
            let is_nan = |bytes: &[Byte]| float::number(element, decode(element, bytes)).is_some_and(f64::is_nan);
            let actual: Vec<_> = actual[..size].iter().copied().map(Byte::Known).collect();
            !is_nan(&expected[..size]) || is_nan(&actual)
        }
        _ => true,
    }
}
