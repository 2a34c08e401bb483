//! Launches in the simulator, with arguments as the source declares them.

mod argument;
mod binder;

use std::{borrow::Cow, num::NonZeroUsize};

use genx_diagnostics::{Checked, Position};
use genx_simulator::{Checks, Error, Finding, Launch, LoadedProgram, Observer, Statistics, Traced};
use genx_visa::{Device, Program};

pub use self::argument::Argument;
use self::binder::Binder;
use crate::{Compiled, Diagnostics, Profile, Zebin, confine::BYTE_ORDER_MARK, signature::Signature};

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
    loaded: LoadedProgram<'static>,
    statistics: Statistics,
}

impl Outcome {
    /// What the threads executed.
    pub fn profile(&self) -> Profile {
        let Program { kernels, functions, .. } = self.loaded.program();
        Profile::of_launch(&kernels[0], functions, &self.statistics)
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
        let (index, Program { kernels, functions, globals }) = (self.find(kernel)?, &self.program);
        self.device.check_group(grid.threads, self.registers)?;
        let kernel = &kernels[index];
        let mut binder = Binder::new(&kernel.name);
        match &self.origin {
            Origin::Source(signatures) => binder.bind_all(arguments, &signatures[index])?,
            Origin::Assembly(_) => arguments.iter().try_for_each(|argument| binder.bind_untyped(argument))?,
        }
        let Binder { mut memory, inputs, buffers, .. } = binder;
        let mut launch = Launch::new(&kernel.name, grid.groups, grid.threads, inputs);
        (launch.step_limit, launch.jobs, launch.checks, launch.trace) =
            (grid.step_limit, grid.jobs, grid.checks, grid.trace);

        tracing::info!(kernel = kernel.name, ?grid, "simulating");
        let explain = |error: Error| error.diagnostics(self.visa_file());
        let program = Program { kernels: vec![kernel.clone()], functions: functions.clone(), globals: globals.clone() };
        let loaded = LoadedProgram::new(Cow::Owned(program), self.device, &mut memory).map_err(explain)?;
        let (ran, printed) = (loaded.run(&launch, &mut memory, observer), memory.take_printed());
        let statistics = ran.map_err(|error| match String::from_utf8_lossy(&printed).trim_end() {
            "" => explain(error),
            text => explain(error).note(None, format_args!("the kernel had printed:\n{text}")),
        })?;
        let buffers = buffers.into_iter().map(|buffer| Some(buffer?.read(&memory))).collect();
        Ok(Outcome { buffers, printed, findings: vec![], loaded, statistics })
    }

    fn find(&self, wanted: Option<&str>) -> Checked<usize> {
        let names: Vec<_> = self.program.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
        let found = match wanted {
            _ if names.is_empty() => return Err("there is no kernel to run".into()),
            Some(wanted) => {
                names.iter().position(|&name| name == wanted).ok_or(format!("there is no kernel '{wanted}'"))
            }
            None => (names.len() == 1).then_some(0).ok_or("name the kernel to run".to_owned()),
        };
        found.map_err(|fault| format!("{fault}; the kernels are: {}", names.join(", ")).into())
    }
}
