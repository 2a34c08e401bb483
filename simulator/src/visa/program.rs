//! From a program and a launch to a run of the core.

use std::borrow::Cow;

use genx_diagnostics::Refusal;
use genx_visa::{Alu, Destination, Device, Opcode, Operation, Program, Source, Type, VerifyError, verify};

use super::argument;
use super::routine::DecodedKernel;
use super::start::Starter;
use crate::core::dispatch::Dispatch;
use crate::core::load::LoadedGlobals;
use crate::core::{Error, IllegalCode, Launch, Memory, Observer, Statistics};

/// Verifies `program` for `device`, and runs one of its kernels on `memory`. Its globals get new memory.
pub fn run(program: &Program, device: &Device, launch: &Launch, memory: &mut Memory) -> Result<Statistics, Error> {
    run_observed(program, device, launch, memory, &mut Vec::new())
}

/// As [`run`], and tells `observer` of findings, traced instructions and progress as they come.
pub fn run_observed(
    program: &Program,
    device: &Device,
    launch: &Launch,
    memory: &mut Memory,
    observer: &mut dyn Observer,
) -> Result<Statistics, Error> {
    LoadedProgram::new(Cow::Borrowed(program), device, memory)?.run(launch, memory, observer)
}

/// A verified program whose globals are in a [`Memory`], where they last from launch to launch.
#[derive(Clone, Debug)]
pub struct LoadedProgram<'a> {
    program: Cow<'a, Program>,
    device: &'a Device,
    globals: LoadedGlobals,
}

impl<'a> LoadedProgram<'a> {
    pub fn new(mut program: Cow<'a, Program>, device: &'a Device, memory: &mut Memory) -> Result<Self, Error> {
        verify(&program, device)?;
        let globals = if program.globals.is_empty() { vec![] } else { std::mem::take(&mut program.to_mut().globals) };
        let globals = LoadedGlobals::new(globals, memory)?;
        if let Cow::Owned(program) = &mut program {
            relocate(program, &globals);
        }
        Ok(Self { program, device, globals })
    }

    /// The code as it runs, with the addresses of its globals in it.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Runs a kernel on the memory that the program was loaded into.
    pub fn run(&self, launch: &Launch, memory: &mut Memory, observer: &mut dyn Observer) -> Result<Statistics, Error> {
        let kernel = self.program.kernel(&launch.kernel).ok_or_else(|| {
            let names: Vec<_> = self.program.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
            Refusal::from(format!("there is no kernel '{}'; the kernels are: {}", launch.kernel, names.join(", ")))
        })?;
        let launch = &launch.in_threads(kernel.attributes.lanes(), kernel.attributes.group_size)?;
        let code = DecodedKernel::new(&self.program, kernel, self.device, launch.fast_paths);
        let (inputs, bindings) = argument::bind(&code, &launch.arguments, memory)?;
        let dispatch = Dispatch::new(launch, self.device, code.needs(), bindings, memory)?;
        dispatch.run(&Starter::new(&code, &dispatch, inputs), &self.globals, memory, observer)
    }
}

/// Turns each `faddr` of a global into a move of its address.
fn relocate(program: &mut Program, globals: &LoadedGlobals) {
    let addresses = globals.addresses();
    for instruction in program.bodies_mut().flat_map(|body| &mut body.instructions) {
        if let Operation::FunctionAddress { function, destination } = &instruction.operation
            && let Some(&address) = addresses.get(function.as_str())
        {
            let (destinations, sources) =
                (vec![Destination::direct(*destination, 1)], vec![Source::immediate(Type::UQ, address)]);
            instruction.operation = Operation::Alu(Alu { opcode: Opcode::Mov, saturate: false, destinations, sources });
        }
    }
}

impl From<VerifyError> for Error {
    fn from(error: VerifyError) -> Self {
        let refusal = Refusal { kind: error.kind, message: error.to_string() };
        Self::Illegal(Box::new(IllegalCode { refusal, line: error.line, location: error.location }))
    }
}
