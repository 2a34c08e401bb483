//! Launches in the simulator, with arguments as the source declares them.

mod argument;
mod binder;

use std::num::NonZeroUsize;

use genx_dialects::ir::Position;
use genx_simulator::{self as simulator, Checks, Finding, Launch, Observer, Statistics, Traced};
use genx_visa::{Device, Program};

pub use self::argument::Argument;
use self::binder::Binder;
use crate::{Compiled, Diagnostics, Profile, Zebin, compile::BYTE_ORDER_MARK, signature::Signature};

/// How many threads to run, for how long, and what to watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grid {
    pub groups: [u32; 3],
    /// Hardware threads in each group.
    pub threads: [u32; 3],
    /// The most instructions that the threads of one group may execute between them.
    pub step_limit: u64,
    /// The most host threads that run groups; by default, one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// What to look for; by default nothing.
    pub checks: Checks,
    /// The threads whose every instruction [`Simulation::run_observed`] tells of.
    pub trace: Option<Traced>,
}

impl Default for Grid {
    fn default() -> Self {
        let step_limit = Launch::DEFAULT_STEP_LIMIT;
        Self { groups: [1; 3], threads: [1; 3], step_limit, jobs: None, checks: Checks::NONE, trace: None }
    }
}

/// What a launch left behind.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// For each argument that is a buffer, its bytes.
    pub buffers: Vec<Option<Vec<u8>>>,
    /// What `printf` gave, in the order in which the simulator ran the calls.
    pub printed: Vec<u8>,
    /// What the [checks](Grid::checks) found, and any loss of printed text, unless an observer was told.
    pub findings: Vec<Finding>,
    /// The kernel that ran, and its functions.
    program: Program,
    statistics: Statistics,
}

impl Outcome {
    /// What the threads executed.
    pub fn profile(&self) -> Profile {
        Profile::of_launch(&self.program.kernels[0], &self.program.functions, &self.statistics)
    }
}

/// A program that is ready to run, always read from vISA text.
#[derive(Clone, Debug)]
pub struct Simulation {
    device: &'static Device,
    registers: u32,
    program: Program,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    /// Our compiler, which knows each kernel's signature.
    Source(Vec<Signature>),
    /// A vISA file of this name.
    Assembly(String),
}

impl Simulation {
    pub fn of(compiled: &Compiled) -> Result<Self, Diagnostics> {
        let program = genx_visa::parse(&compiled.visa()).map_err(|error| {
            Diagnostics::error(crate::Refusal::bug(format_args!("the vISA does not parse back: {error}")))
        })?;
        Ok(Self {
            device: compiled.target.device,
            registers: compiled.target.registers,
            program,
            origin: Origin::Source(compiled.signatures.clone()),
        })
    }

    /// Reads vISA assembly, ours or Intel's. It says nothing of types, so each `.input` takes any argument of its size.
    pub fn of_visa(text: &str, name: &str, device: &'static Device) -> Result<Self, Diagnostics> {
        let program = genx_visa::parse_for(text.trim_start_matches(BYTE_ORDER_MARK), device).map_err(|error| {
            let position = Position { file: name.to_owned(), line: error.line, column: error.column };
            Diagnostics::error_at(Some(position), crate::Refusal { kind: error.kind, message: error.message })
        })?;
        Ok(Self { device, registers: device.default_registers, program, origin: Origin::Assembly(name.to_owned()) })
    }

    /// Says how many registers each thread has, which vISA does not. It limits the size of a group.
    pub fn with_registers(self, registers: u32) -> Self {
        Self { registers, ..self }
    }

    /// The name of the vISA file that it was read from, if it was.
    pub fn visa_file(&self) -> Option<&str> {
        if let Origin::Assembly(name) = &self.origin { Some(name) } else { None }
    }

    /// Takes the globals from a device binary of the same program, since the vISA that Intel's compiler dumps has none.
    pub fn take_globals(&mut self, zebin: &[u8]) -> Result<(), Diagnostics> {
        let globals = Zebin::read(zebin.into()).and_then(|zebin| zebin.module().globals());
        self.program.globals = globals.map_err(|refusal| refusal.about("cannot read the globals of the binary"))?;
        Ok(())
    }

    /// Runs the kernel of that name, or the only one.
    pub fn run(&self, kernel: Option<&str>, grid: Grid, arguments: &[Argument]) -> Result<Outcome, Diagnostics> {
        let mut findings = vec![];
        self.run_observed(kernel, grid, arguments, &mut findings).map(|outcome| Outcome { findings, ..outcome })
    }

    /// As [`Self::run`], and tells `observer` of findings, traced instructions and progress as they come.
    pub fn run_observed(
        &self,
        kernel: Option<&str>,
        grid: Grid,
        arguments: &[Argument],
        observer: &mut dyn Observer,
    ) -> Result<Outcome, Diagnostics> {
        let index = self.find(kernel).map_err(Diagnostics::error)?;
        self.device.check_group(grid.threads, self.registers).map_err(Diagnostics::error)?;
        let mut binder = Binder::new(self.program.kernels[index].clone());
        match &self.origin {
            Origin::Source(signatures) => binder.bind_all(arguments, &signatures[index]).map_err(Diagnostics::error)?,
            Origin::Assembly(_) => {
                arguments.iter().try_for_each(|argument| binder.bind_untyped(argument)).map_err(Diagnostics::error)?
            }
        }
        let Binder { kernel, mut memory, inputs, buffers, shared_arrays } = binder;
        let mut launch = Launch::new(&kernel.name, grid.groups, grid.threads, inputs);
        (launch.step_limit, launch.jobs, launch.shared_arrays) = (grid.step_limit, grid.jobs, shared_arrays);
        (launch.checks, launch.trace) = (grid.checks, grid.trace);

        tracing::info!(kernel = kernel.name, ?grid, "simulating");
        launch.print_buffer = memory.empty_print_buffer(&kernel);
        let Program { functions, globals, .. } = &self.program;
        let mut program = Program { kernels: vec![kernel], functions: functions.clone(), globals: globals.clone() };
        let globals = simulator::load(&mut program, self.device, &mut memory).map_err(|error| self.explain(&error))?;
        let ran = simulator::run_observed(&program, self.device, &launch, &mut memory, observer);
        let (printed, decoded) = memory.printed(&launch, &globals);
        let statistics = ran.map_err(|error| match String::from_utf8_lossy(&printed).trim_end() {
            "" => self.explain(&error),
            text => self.explain(&error).note(None, format_args!("the kernel had printed:\n{text}")),
        })?;
        decoded.map_err(Diagnostics::error)?;
        let buffers = buffers.into_iter().map(|buffer| Some(buffer?.read(&memory))).collect();
        Ok(Outcome { buffers, printed, findings: vec![], program, statistics })
    }

    fn find(&self, wanted: Option<&str>) -> Result<usize, String> {
        let names: Vec<_> = self.program.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
        let found = match wanted {
            _ if names.is_empty() => return Err("there is no kernel to run".to_owned()),
            Some(wanted) => {
                names.iter().position(|&name| name == wanted).ok_or(format!("there is no kernel '{wanted}'"))
            }
            None => (names.len() == 1).then_some(0).ok_or("name the kernel to run".to_owned()),
        };
        found.map_err(|fault| format!("{fault}; the kernels are: {}", names.join(", ")))
    }

    fn explain(&self, error: &simulator::Error) -> Diagnostics {
        let position = |line: Option<u32>, location| match self.visa_file() {
            Some(name) => line.map(|line| line_position(name, line)),
            None => source_position(location),
        };
        let mut diagnostics = Diagnostics::error_at(position(error.line(), error.location()), error.to_string());
        if self.visa_file().is_some() && error.location().is_some() {
            diagnostics = diagnostics.note(source_position(error.location()), "the instruction comes from here");
        }
        let notes = error.notes().iter();
        notes.fold(diagnostics, |all, note| all.note(position(note.site.line, note.site.location.as_ref()), note))
    }
}

fn line_position(file: &str, line: u32) -> Position {
    Position { file: file.to_owned(), line, column: 1 }
}

fn source_position(location: Option<&genx_visa::SourceLocation>) -> Option<Position> {
    location.map(genx_visa::SourceLocation::position)
}
