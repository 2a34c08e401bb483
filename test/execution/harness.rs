//! What execution tests are written with. A test that fails prints the device and the vISA of its live kernels.
//!
//! A test [compiles](compile) a source for each of the [`devices`], [runs](Kernel::run) the kernel on its arguments, and
//! [gets](Results::get) what it left in a buffer. Some kernels [also run](crate::machine::Shipped) as machine code.

use std::{env, fmt::Debug, rc::Rc, thread};

use bytemuck::{NoUninit, Pod};
pub use genx_driver::{Argument, Device, Target};
use genx_driver::{Checks, Compiled, Diagnostics, Element, Finding, Grid, Linking, Outcome, Simulation};
pub use half::{bf16, f16};

use crate::machine::Shipped;

pub fn devices() -> impl Iterator<Item = &'static Device> {
    Device::all().iter()
}

pub fn device(name: &str) -> &'static Device {
    Device::by_name(name).unwrap()
}

/// Whether the tests that save time by leaving out devices are to take them all.
pub fn tests_all() -> bool {
    env::var_os("GENX_TEST_ALL").is_some()
}

/// How many random cases a test makes: the `usual` number, or that in `GENX_TEST_SEEDS`.
pub fn seeds(usual: u64) -> u64 {
    env::var("GENX_TEST_SEEDS").map_or(usual, |count| count.parse().expect("a number"))
}

/// Compiles MLIR or LLVM IR, as a file named `source`.
#[track_caller]
pub fn compile(source: &str, device: &'static Device) -> TestKernel {
    compile_for(source, Target::new(device))
}

#[track_caller]
pub fn compile_for(source: &str, target: Target) -> TestKernel {
    match try_compile(source, target) {
        Ok(kernel) => kernel,
        Err(diagnostics) => panic!("on {}:\n{diagnostics}\n{}", target.device.name, numbered(source)),
    }
}

pub fn try_compile(source: &str, target: Target) -> Result<TestKernel, Diagnostics> {
    try_link(source.as_bytes(), &Linking::default(), target).inspect(|_| crate::fuzz::offer_to_corpus(source))
}

/// For a source in any format.
pub fn try_link(source: &[u8], linking: &Linking, target: Target) -> Result<TestKernel, Diagnostics> {
    let compiled = genx_driver::compile_linked(source, "source", linking, target)?;
    let simulation = Simulation::of(&compiled)?;
    let (visa, shipped) = (compiled.visa(), Shipped::sometimes(&String::from_utf8_lossy(source), target));
    Ok(TestKernel::of(Program { visa, compiled: Some(compiled), simulation, shipped, device: target.device }))
}

/// Reads vISA text that our compiler did not write.
#[track_caller]
pub fn assemble(visa: &str, device: &'static Device) -> TestKernel {
    assemble_with_globals(visa, None, device)
}

/// As [`assemble`], with the globals of a device binary.
#[track_caller]
pub fn assemble_with_globals(visa: &str, zebin: Option<&[u8]>, device: &'static Device) -> TestKernel {
    let link =
        |mut simulation: Simulation| zebin.map_or(Ok(()), |zebin| simulation.take_globals(zebin)).map(|()| simulation);
    match Simulation::of_visa(visa, "visa", device).and_then(link) {
        Ok(simulation) => {
            TestKernel::of(Program { visa: visa.to_owned(), compiled: None, simulation, shipped: None, device })
        }
        Err(diagnostics) => panic!("on {}:\n{diagnostics}\n{}", device.name, numbered(visa)),
    }
}

/// Checks the last buffer after one thread has run `source`, on each of `devices`.
#[track_caller]
pub fn assert_computes<T: Pod + PartialEq + Debug>(
    devices: impl IntoIterator<Item = &'static Device>,
    source: &str,
    arguments: &[Argument],
    expected: &[T],
) {
    for device in devices {
        let results = compile(source, device).run(arguments);
        assert_eq!(results.get::<T>(arguments.len() - 1), expected, "on {}:\n{source}", device.name);
    }
}

/// Checks that `source` does not compile, and that the messages contain `expected`.
#[track_caller]
pub fn assert_refused(source: &str, device: &'static Device, expected: &str) {
    let Err(diagnostics) = try_compile(source, Target::new(device)) else {
        panic!("on {}, this compiles:\n{}", device.name, numbered(source))
    };
    assert_contains(&diagnostics.to_string(), expected);
}

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "no `{expected}` in:\n{text}");
}

pub fn numbered(source: &str) -> String {
    source.lines().zip(1..).map(|(line, number)| format!("{number:4} {line}\n")).collect()
}

struct Program {
    visa: String,
    compiled: Option<Compiled>,
    simulation: Simulation,
    shipped: Option<Shipped>,
    device: &'static Device,
}

impl Drop for Program {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("The vISA for {}:\n{}", self.device.name, self.visa);
        }
    }
}

/// A compiled kernel, which runs on one thread unless told otherwise.
#[derive(Clone)]
pub struct TestKernel {
    program: Rc<Program>,
    name: Option<String>,
    grid: Grid,
}

impl TestKernel {
    fn of(program: Program) -> Self {
        Self { program: Rc::new(program), name: None, grid: Grid::default() }
    }

    /// Picks one kernel of several.
    pub fn named(mut self, name: &str) -> Self {
        self.name = Some(name.to_owned());
        self
    }

    pub fn groups(mut self, groups: [u32; 3]) -> Self {
        self.grid.groups = groups;
        self
    }

    pub fn threads(mut self, threads: [u32; 3]) -> Self {
        self.grid.threads = threads;
        self
    }

    pub fn step_limit(mut self, steps: u64) -> Self {
        self.grid.step_limit = steps;
        self
    }

    /// Runs its machine code too, whether or not that is its turn.
    pub fn shipped(self) -> Self {
        self.with_shipped(Some(Shipped::default()))
    }

    /// Never runs its machine code: for a result that means nothing to the vISA of a later run.
    pub fn visa_only(self) -> Self {
        self.with_shipped(None)
    }

    fn with_shipped(self, shipped: Option<Shipped>) -> Self {
        let Program { visa, compiled, simulation, device, .. } = &*self.program;
        let (visa, compiled, simulation) = (visa.clone(), compiled.clone(), simulation.clone());
        Self { program: Rc::new(Program { visa, compiled, simulation, shipped, device }), ..self }
    }

    /// Turns on all of the simulator's checks. A run then fails at a finding, unless it is by [`Self::findings`].
    pub fn checked(mut self) -> Self {
        self.grid.checks = Checks::ALL;
        self
    }

    #[track_caller]
    pub fn findings(&self, arguments: &[Argument]) -> Vec<Finding> {
        self.clone().checked().try_run(arguments).unwrap_or_else(|diagnostics| panic!("{diagnostics}")).outcome.findings
    }

    pub fn compiled(&self) -> &Compiled {
        self.program.compiled.as_ref().expect("our compiler made the kernel")
    }

    pub fn visa(&self) -> String {
        self.program.visa.clone()
    }

    /// The warnings and remarks, a line each.
    pub fn remarks(&self) -> String {
        Diagnostics(self.compiled().diagnostics().to_vec()).to_string()
    }

    #[track_caller]
    pub fn run(&self, arguments: &[Argument]) -> Results {
        match self.try_run(arguments) {
            Ok(results) if results.outcome.findings.is_empty() => results,
            Ok(results) => panic!("{:#?}", results.outcome.findings),
            Err(diagnostics) => panic!("{diagnostics}"),
        }
    }

    /// The messages of a run that must fail.
    #[track_caller]
    pub fn fault(&self, arguments: &[Argument]) -> String {
        let Err(diagnostics) = self.try_run(arguments) else { panic!("the kernel runs without a fault") };
        diagnostics.to_string()
    }

    pub fn try_run(&self, arguments: &[Argument]) -> Result<Results, Diagnostics> {
        let mut outcome = self.program.simulation.run(self.name.as_deref(), self.grid, arguments)?;
        let shipped = self.program.shipped.as_ref().filter(|_| outcome.findings.is_empty());
        // The two may differ in bytes that are undefined, so it is for the test to judge the machine code's.
        if let Some(machine) =
            shipped.and_then(|it| it.run(self.compiled(), self.name.as_deref(), self.grid, arguments))
        {
            (outcome.buffers, outcome.printed) = (machine.buffers, machine.printed);
        }
        Ok(Results { outcome, _program: Rc::clone(&self.program) })
    }
}

/// The buffers after a run.
pub struct Results {
    outcome: Outcome,
    /// Kept so that a failed check of these results prints the vISA.
    _program: Rc<Program>,
}

impl Results {
    /// The buffer that was argument `index`.
    #[track_caller]
    pub fn get<T: Pod>(&self, index: usize) -> Vec<T> {
        bytemuck::pod_collect_to_vec(self.outcome.buffers[index].as_deref().expect("that argument is no buffer"))
    }

    pub fn findings(&self) -> &[Finding] {
        &self.outcome.findings
    }

    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&self.outcome.printed).into_owned()
    }

    /// How many vISA instructions all threads executed.
    pub fn instructions(&self) -> u64 {
        self.outcome.profile().instructions
    }
}

/// A Rust type that can be a lane of a kernel's argument.
pub trait Lane: NoUninit {
    const ELEMENT: Element;
}

macro_rules! lanes {
    ($($element:ident: $($ty:ty),*;)*) => { $($(impl Lane for $ty { const ELEMENT: Element = Element::$element; })*)* };
}

lanes! { I1: bool; I8: i8, u8; I16: i16, u16; I32: i32, u32; I64: i64, u64; F16: f16; BF16: bf16; F32: f32; F64: f64; }

/// Distinct dwords in no order.
pub fn dwords(count: usize) -> Vec<u32> {
    (1..=count as u32).map(|index| index.wrapping_mul(0x9e37_79b9)).collect()
}

/// The low `size` bytes of each lane, as they lie in memory.
pub fn bytes_of(lanes: impl IntoIterator<Item = u64>, size: usize) -> Vec<u8> {
    lanes.into_iter().flat_map(|lane| lane.to_le_bytes().into_iter().take(size)).collect()
}

/// The lane that has these bytes in memory.
pub fn lane_of(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

pub fn buffer<T: NoUninit>(elements: &[T]) -> Argument {
    array(elements, &[elements.len() as u64])
}

/// A buffer of `count` zeros.
pub fn zeros<T: Pod>(count: usize) -> Argument {
    buffer(&vec![T::zeroed(); count])
}

/// A buffer of any rank, for a memref with a descriptor.
pub fn array<T: NoUninit>(elements: &[T], dimensions: &[u64]) -> Argument {
    Argument::Buffer { bytes: bytemuck::cast_slice(elements).into(), dimensions: dimensions.into() }
}

pub fn value<T: Lane>(value: T) -> Argument {
    vector(&[value])
}

/// A vector that is passed by value.
pub fn vector<T: Lane>(lanes: &[T]) -> Argument {
    Argument::Value { shape: T::ELEMENT.vector(lanes.len() as u32), bytes: bytemuck::cast_slice(lanes).into() }
}
