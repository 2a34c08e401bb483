//! Hand-written vISA, with results known from the specification or from plain Rust.

mod arithmetic;
mod barriers;
mod boundary;
mod calls;
mod divergence;
mod fast;
mod launch;
mod limits;
mod matrix;
mod messages;
mod parallel;
mod races;
mod regions;
mod special;
mod surfaces;
mod trace;
mod undefined;

use genx_simulator::{
    Argument, Checks, Error, Fault, FaultKind, Finding, Launch, Memory, Observer, Statistics, run_observed,
};
use genx_visa::{Device, Type, parse};

/// A kernel around some lines. They have the 1 KB variables `x`, `y` and `r`, each with views such as `x_uw`;
/// predicates `p` and `q` of 32 lanes; addresses `a`; 1 KB of shared local memory; and the address `buffer`.
/// Subroutines and functions can follow a line `---`.
struct Test {
    device: &'static str,
    x: Vec<u8>,
    y: Vec<u8>,
    buffer: Vec<u8>,
    groups: [u32; 3],
    threads: [u32; 3],
    /// Whether the buffer is also the surface `t`.
    surface: bool,
}

/// What `r` held when the last thread ended, and what the buffer holds.
#[derive(Debug, PartialEq)]
struct Outcome {
    r: Vec<u8>,
    buffer: Vec<u8>,
    statistics: Statistics,
}

/// `x` and the buffer count up in dwords, from 0 and from 1000.
fn on(device: &'static str) -> Test {
    Test {
        device,
        x: dwords(0..256),
        y: Vec::new(),
        buffer: dwords(1000..1256),
        groups: [1; 3],
        threads: [1; 3],
        surface: false,
    }
}

const STEP_LIMIT: u64 = 100_000;

fn kernel(lines: &str) -> String {
    let (lines, functions) = lines.split_once("---").unwrap_or((lines, ""));
    let mut text = String::from(".kernel k\n");
    for name in ["x", "y", "r"] {
        text += &format!(".decl {name} v_type=G type=ud num_elts=256 align=GRF\n");
        for ty in Type::ALL.iter().filter(|ty| ty.suits_variables()) {
            text += &format!(".decl {name}_{ty} v_type=G type={ty} num_elts={} alias=<{name}, 0>\n", 1024 / ty.bytes());
        }
    }
    format!(
        "{text}.decl buffer v_type=G type=uq num_elts=1 align=GRF
.decl out v_type=G type=uq num_elts=1 align=qword
.decl id v_type=G type=uw num_elts=3 align=word
.decl p v_type=P num_elts=32
.decl q v_type=P num_elts=32
.decl a v_type=A num_elts=8
.implicit_LOCAL_ID id offset=64 size=6
.input buffer offset=128 size=8
.input out offset=136 size=8
.input x offset=192 size=1024
.input y offset=1216 size=1024
.kernel_attr SLMSize=1
{lines}
svm_block_st (8) out(0,0)<0;1,0> r.0
ret (M1, 1)
{functions}"
    )
}

impl Test {
    fn try_run(&self, lines: &str) -> Result<Outcome, Error> {
        self.observe(lines, &mut vec![], |_| ())
    }

    fn observe(
        &self,
        lines: &str,
        observer: &mut dyn Observer,
        adjust: impl Fn(&mut Launch),
    ) -> Result<Outcome, Error> {
        let surface = if self.surface { ".decl t v_type=T num_elts=1\n.input t offset=176 size=4\n" } else { "" };
        let program = parse(&kernel(&format!("{surface}{lines}"))).unwrap_or_else(|error| panic!("{lines}: {error}"));
        let mut memory = Memory::new();
        let (buffer, out) = (memory.add(&self.buffer), memory.add(&[0; 128]));
        let value = |bytes: &[u8]| Argument::Value(bytes.iter().copied().chain([0; 1024]).take(1024).collect());
        let mut arguments = vec![Argument::Buffer(buffer), Argument::Buffer(out), value(&self.x), value(&self.y)];
        arguments.extend(self.surface.then_some(Argument::Buffer(buffer)));
        let mut launch = Launch::new("k", self.groups, self.threads, arguments);
        launch.step_limit = STEP_LIMIT;
        adjust(&mut launch);
        let statistics = run_observed(&program, Device::by_name(self.device).unwrap(), &launch, &mut memory, observer)?;
        Ok(Outcome { r: memory.read(out), buffer: memory.read(buffer), statistics })
    }

    #[track_caller]
    fn run(&self, lines: &str) -> Outcome {
        self.try_run(lines).unwrap_or_else(|error| panic!("{lines}: {error}"))
    }

    /// What all checks find in the lines, which end the kernel before it stores `r`. Neither the checks nor the fast
    /// paths may change a result.
    #[track_caller]
    fn findings(&self, lines: &str) -> Vec<Finding> {
        let (code, functions) = lines.split_once("---").unwrap_or((lines, ""));
        let lines = &format!("{code}\nret (1)\n---{functions}");
        let unchecked = self.run(lines);
        let [general, fast] = [false, true].map(|fast_paths| {
            let mut findings = vec![];
            let checked =
                self.observe(lines, &mut findings, |it| (it.checks, it.fast_paths) = (Checks::ALL, fast_paths));
            assert_eq!(checked.as_ref(), Ok(&unchecked), "{lines}");
            findings
        });
        assert_eq!(general, fast, "{lines}");
        fast
    }

    #[track_caller]
    fn is_clean(&self, lines: &str) {
        assert_eq!(self.findings(lines), [], "{lines}");
    }

    /// The only finding, and its notes, a line each.
    #[track_caller]
    fn finds(&self, lines: &str, expected: &[&str]) {
        let findings = self.findings(lines);
        let [finding] = &findings[..] else { panic!("{lines}: {findings:#?}") };
        let text = finding.notes.iter().fold(finding.to_string(), |text, note| format!("{text}\n{note}"));
        assert!(expected.iter().all(|part| text.contains(part)), "{lines}: {expected:?} in {text}");
    }

    /// Checks the first dwords of `r`.
    #[track_caller]
    fn gives(&self, lines: &str, expected: &[u32]) {
        assert_eq!(&from_dwords(&self.run(lines).r)[..expected.len()], expected, "{lines}");
    }

    #[track_caller]
    fn faults(&self, lines: &str, kind: FaultKind) -> Fault {
        match self.try_run(lines) {
            Err(Error::Fault(fault)) if fault.kind == kind => *fault,
            other => panic!("{lines}: expected {kind:?}, got {:?}", other.map(drop)),
        }
    }
}

fn dwords(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn from_dwords(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

fn floats(values: impl IntoIterator<Item = f32>) -> Vec<u32> {
    values.into_iter().map(f32::to_bits).collect()
}
