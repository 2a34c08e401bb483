//! One launch, from its bound arguments to what it leaves behind.

use std::borrow::Cow;

use genx_simulator::{Binary, Error, Finding, Launch, LoadedBinary, LoadedProgram, Observer, Statistics};
use genx_visa::Program;

use super::{Code, Grid, Simulation, binder::Binder};
use crate::{Diagnostics, Profile};

/// A launch whose arguments fit its kernel.
pub struct Prepared<'a> {
    pub(super) simulation: &'a Simulation,
    pub(super) grid: Grid,
    pub(super) binder: Binder<'a>,
}

impl Prepared<'_> {
    pub fn run(self, observer: &mut dyn Observer) -> Result<Outcome, Diagnostics> {
        let Self { simulation, grid, binder } = self;
        let Binder { mut memory, inputs, buffers, kernel: name } = binder;
        let mut launch = Launch::new(name, grid.groups, grid.threads, inputs);
        (launch.step_limit, launch.jobs, launch.checks, launch.trace) =
            (grid.step_limit, grid.jobs, grid.checks, grid.trace);
        tracing::info!(kernel = name, ?grid, "simulating");

        let explain = |error: Error| error.diagnostics(simulation.visa_file());
        let (statistics, ran) = match &simulation.code {
            Code::Visa(program @ Program { functions, globals, .. }) => {
                let kernels = Vec::from_iter(program.kernel(name).cloned());
                let program = Program { kernels, functions: functions.clone(), globals: globals.clone() };
                let loaded =
                    LoadedProgram::new(Cow::Owned(program), simulation.device, &mut memory).map_err(explain)?;
                (loaded.run(&launch, &mut memory, observer), Ran::Visa(loaded))
            }
            Code::Machine(binary) => {
                launch.timed = grid.timed;
                let loaded = LoadedBinary::new(Cow::Owned(Binary::clone(binary)), &mut memory).map_err(explain)?;
                (loaded.run(&launch, &mut memory, observer), Ran::Machine((loaded, launch).into()))
            }
        };
        let printed = memory.take_printed();
        let statistics = statistics.map_err(|error| match String::from_utf8_lossy(&printed).trim_end() {
            "" => explain(error),
            text => explain(error).note(None, format_args!("the kernel had printed:\n{text}")),
        })?;
        let buffers = buffers.into_iter().map(|buffer| Some(buffer?.read(&memory))).collect();
        Ok(Outcome { buffers, printed, findings: vec![], ran, statistics })
    }
}

/// What a launch left behind.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// For each argument that is a buffer of its own, its bytes.
    pub buffers: Vec<Option<Vec<u8>>>,
    /// What `printf` gave, in the order in which the simulator ran the calls.
    pub printed: Vec<u8>,
    /// What the [checks](Grid::checks) found, and any loss of printed text, unless an observer was told.
    pub findings: Vec<Finding>,
    ran: Ran,
    statistics: Statistics,
}

#[derive(Clone, Debug)]
enum Ran {
    /// The kernel, and its functions.
    Visa(LoadedProgram<'static>),
    Machine(Box<(LoadedBinary<'static>, Launch)>),
}

impl Outcome {
    /// How many instructions the threads executed.
    pub fn instructions(&self) -> u64 {
        self.statistics.instructions
    }

    /// What the threads executed.
    pub fn profile(&self) -> Profile {
        match &self.ran {
            Ran::Visa(loaded) => {
                let Program { kernels, functions, .. } = loaded.program();
                Profile::of_launch(&kernels[0], functions, &self.statistics)
            }
            Ran::Machine(ran) => ran.0.profile(&ran.1, &self.statistics),
        }
    }
}
