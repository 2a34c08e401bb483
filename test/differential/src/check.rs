//! Takes one program through the compiler and the simulator.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{fmt, iter, ops};

use genx_driver::{Severity, Target};
use genx_simulator::{Argument, Checks, Finding, Launch, Memory};
use itertools::Itertools;

use crate::Case;
use crate::evaluate::{Byte, Evaluation, decode};
use crate::meaning::float;
use crate::print::{KERNEL, print};
use crate::program::Program;

/// Far more instructions than a group of any program executes.
const STEP_LIMIT: u64 = 20_000_000;
const SHOWN_BYTES: usize = 32;

/// What passing programs have covered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub executed_instructions: u64,
    pub compared_bytes: usize,
    /// The bytes of buffers that may hold anything.
    pub unspecified_bytes: usize,
}

impl ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.executed_instructions += other.executed_instructions;
        self.compared_bytes += other.compared_bytes;
        self.unspecified_bytes += other.unspecified_bytes;
    }
}

#[derive(Clone, Debug)]
pub struct Failure {
    kind: &'static str,
    message: String,
}

impl Failure {
    fn of<E: fmt::Display>(kind: &'static str) -> impl Fn(E) -> Self {
        move |error| Self { kind, message: error.to_string().trim_end().to_owned() }
    }

    /// What failures from one fault are likely to have in common: their words, without places, names and numbers.
    pub fn cause(&self) -> String {
        let line = self.message.lines().rfind(|line| line.contains("error:")).or(self.message.lines().next());
        let words = line.unwrap_or_default().split_whitespace();
        let mut plain = words.filter(|word| !word.contains(|letter: char| letter.is_ascii_digit())).take(12);
        format!("{}: {}", self.kind, plain.join(" "))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.message)
    }
}

impl Case {
    pub(crate) fn check(&self, program: &Program, expected: &Evaluation) -> Result<Counts, Failure> {
        catch_unwind(AssertUnwindSafe(|| self.compile_and_run(program, expected))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Failure::of("panic")(text.unwrap_or_default()))
        })
    }

    fn compile_and_run(&self, program: &Program, expected: &Evaluation) -> Result<Counts, Failure> {
        let compiled = genx_driver::compile(print(program, &[]).as_bytes(), "test.mlir", Target::new(self.device))
            .map_err(|mut diagnostics| {
                diagnostics.0.retain(|diagnostic| diagnostic.severity == Severity::Error);
                Failure::of("compile error")(diagnostics)
            })?;
        let visa = genx_visa::parse(&(self.tamper)(compiled.visa())).map_err(Failure::of("unreadable vISA"))?;

        let mut memory = Memory::new();
        let arguments = program.arguments.iter().map(|argument| match argument.space {
            Some(_) => Argument::Buffer(memory.add(&argument.bytes)),
            None => Argument::Value(argument.bytes.clone()),
        });
        let mut launch = Launch::new(KERNEL, program.groups, program.threads, arguments.collect());
        (launch.step_limit, launch.checks) = (STEP_LIMIT, Checks::ALL);
        let mut findings = vec![];
        let statistics = genx_simulator::run_observed(&visa, self.device, &launch, &mut memory, &mut findings)
            .map_err(Failure::of("simulator fault"))?;

        let mut counts = Counts { executed_instructions: statistics.instructions, ..Counts::default() };
        for ((source, given), expected) in iter::zip(&program.arguments, &launch.arguments).zip(&expected.arguments) {
            if let Argument::Buffer(buffer) = *given {
                counts +=
                    compare(source.value.id, expected, &memory.read(buffer)).map_err(Failure::of("wrong result"))?;
            }
        }
        if let Some(finding) = findings.iter().find(|finding| !is_justified(finding, program, expected)) {
            let notes = finding.notes.iter().format("\n");
            return Err(Failure::of("false report")(format!("{finding}\n{notes}")));
        }
        if let Some(ocloc) = &self.ocloc {
            ocloc.zebin(&compiled).map_err(Failure::of("ocloc error"))?;
        }
        Ok(counts)
    }
}

/// No program races or steers by an unspecified value, but some store such lanes.
fn is_justified(finding: &Finding, program: &Program, expected: &Evaluation) -> bool {
    expected.spoiled.iter().filter(|(argument, _)| *argument < program.arguments.len()).any(|&(argument, offset)| {
        let buffer = program.arguments[..argument].iter().filter(|earlier| earlier.space.is_some()).count();
        // A division by zero has that as its note.
        let stored = format!("an undefined value is stored at offset {offset} of buffer {buffer}");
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
