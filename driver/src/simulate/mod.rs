//! Launches in the simulator, with arguments as the source declares them.

mod argument;
mod binder;
mod launch;

use std::{
    collections::{BTreeMap, HashMap},
    num::NonZeroUsize,
};

use genx_diagnostics::{Checked, Position, SourceLocation};
use genx_ocloc::Job;
use genx_simulator::{Binary, Checks, Error, Launch, Observer, Traced};
use genx_visa::{Device, NativeOrigin, Program};

use self::binder::Binder;
pub use self::{
    argument::Argument,
    launch::{Outcome, Prepared},
};
use crate::{
    Compiled, Diagnostics, Ocloc, Shape, Target, Zebin,
    confine::BYTE_ORDER_MARK,
    signature::{self, Signature},
};

/// How many threads to run, for how long, and what to watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grid {
    pub groups: [u32; 3],
    /// Hardware threads in each group. For a binary that runs a work-item in each lane, work-items.
    pub threads: [u32; 3],
    /// The most instructions that the threads of one group may execute between them.
    pub step_limit: u64,
    /// The most host threads that run groups; by default, one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// What to look for; by default nothing.
    pub checks: Checks,
    /// The threads whose every instruction [`Simulation::run_observed`] tells of.
    pub trace: Option<Traced>,
    /// Whether the [profile](Outcome::profile) of machine code is to have cycles.
    pub timed: bool,
}

impl Default for Grid {
    fn default() -> Self {
        let step_limit = Launch::DEFAULT_STEP_LIMIT;
        Self {
            groups: [1; 3],
            threads: [1; 3],
            step_limit,
            jobs: None,
            checks: Checks::NONE,
            trace: None,
            timed: false,
        }
    }
}

/// A program that is ready to run: vISA, always read from its text, or a device binary.
#[derive(Clone, Debug)]
pub struct Simulation {
    device: &'static Device,
    registers: u32,
    code: Code,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Code {
    Visa(Program),
    Machine(Box<Binary>),
}

#[derive(Clone, Debug)]
enum Origin {
    /// Our compiler, which knows the signature of each kernel, and why it has left out others.
    Source(HashMap<String, Signature>, BTreeMap<String, Diagnostics>),
    /// A vISA file of this name.
    Assembly(String),
    Binary,
}

impl Simulation {
    pub fn of(compiled: &Compiled) -> Result<Self, Diagnostics> {
        let program = genx_visa::parse(&compiled.visa()).map_err(|error| {
            Diagnostics::error(crate::Refusal::bug(format_args!("the vISA does not parse back: {error}")))
        })?;
        Ok(Self::of_source(compiled, Code::Visa(program)))
    }

    /// Runs what `ocloc` has [made](crate::Ocloc::traced_zebin) of it.
    pub fn of_machine_code(
        compiled: &Compiled,
        (zebin, origins): (Zebin, Vec<NativeOrigin>),
    ) -> Result<Self, Diagnostics> {
        let binary = Binary::new(zebin.into_module())?.with_origins(origins);
        Ok(Self::of_source(compiled, Code::Machine(binary.into())))
    }

    fn of_source(compiled: &Compiled, code: Code) -> Self {
        let signatures = compiled.kernels().map(|(kernel, signature)| (kernel.name.clone(), signature.clone()));
        let Target { device, registers, .. } = compiled.target;
        Self { device, registers, code, origin: Origin::Source(signatures.collect(), compiled.left_out.clone()) }
    }

    /// Reads a device binary, ours or Intel's. Each argument of a kernel takes any of its size.
    pub fn of_zebin(bytes: Vec<u8>, name: &str) -> Result<Self, Diagnostics> {
        let binary = Zebin::read(bytes).and_then(|zebin| Binary::new(zebin.into_module()));
        let binary = binary.map_err(|refusal| refusal.about(format_args!("cannot run '{name}'")))?;
        let device = binary.device();
        Ok(Self {
            device,
            registers: device.default_registers,
            code: Code::Machine(binary.into()),
            origin: Origin::Binary,
        })
    }

    /// Has `ocloc` make machine code of vISA that was [read](Self::of_visa), and runs that instead.
    pub fn finished(self, ocloc: &Ocloc) -> Result<Self, Diagnostics> {
        let Code::Visa(program) = &self.code else { return Ok(self) };
        let mut program = program.clone();
        genx_visa::verify(&program, self.device).map_err(|error| Error::from(error).diagnostics(self.visa_file()))?;
        genx_ocloc::apply_workarounds(&mut program, self.device)?;
        let mut job = Job::untyped(&program, self.device);
        job.registers = self.registers;
        let (zebin, mut origins) = ocloc.traced_zebin(job)?;
        for origin in origins.iter_mut().filter(|origin| origin.location.is_none()) {
            origin.location =
                self.visa_file().zip(origin.line).map(|(file, line)| SourceLocation { file: file.into(), line });
        }
        Ok(Self { code: Code::Machine(Binary::new(zebin.into_module())?.with_origins(origins).into()), ..self })
    }

    pub fn device(&self) -> &'static Device {
        self.device
    }

    /// Reads vISA assembly, ours or Intel's. It says nothing of types, so each `.input` takes any argument of its size.
    pub fn of_visa(text: &str, name: &str, device: &'static Device) -> Result<Self, Diagnostics> {
        let program = genx_visa::parse_for(text.trim_start_matches(BYTE_ORDER_MARK), device).map_err(|error| {
            let position = Position { file: name.to_owned(), line: error.line, column: error.column };
            Diagnostics::error_at(Some(position), crate::Refusal { kind: error.kind, message: error.message })
        })?;
        Ok(Self {
            device,
            registers: device.default_registers,
            code: Code::Visa(program),
            origin: Origin::Assembly(name.to_owned()),
        })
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
        let Code::Visa(program) = &mut self.code else {
            return Err(Diagnostics::error("machine code has its own globals"));
        };
        let globals = Zebin::read(zebin.into()).and_then(|zebin| zebin.module().globals());
        program.globals = globals.map_err(|refusal| refusal.about("cannot read the globals of the binary"))?;
        Ok(())
    }

    /// Runs the kernel of that name, or the only one.
    pub fn run(&self, kernel: Option<&str>, grid: Grid, arguments: &[Argument]) -> Result<Outcome, Diagnostics> {
        let mut findings = vec![];
        let mut outcome = self.run_observed(kernel, grid, arguments, &mut findings)?;
        outcome.findings = findings;
        Ok(outcome)
    }

    /// As [`Self::run`], and tells `observer` of findings, traced instructions and progress as they come.
    pub fn run_observed(
        &self,
        kernel: Option<&str>,
        grid: Grid,
        arguments: &[Argument],
        observer: &mut dyn Observer,
    ) -> Result<Outcome, Diagnostics> {
        self.prepare(kernel, grid, arguments)?.run(observer)
    }

    /// The first half of a run: checks the launch against the kernel, and copies the arguments.
    pub fn prepare(
        &self,
        kernel: Option<&str>,
        grid: Grid,
        arguments: &[Argument],
    ) -> Result<Prepared<'_>, Diagnostics> {
        if let Origin::Source(_, left_out) = &self.origin
            && let Some(reasons) = kernel.and_then(|name| left_out.get(name))
        {
            return Err(reasons.clone());
        }
        let name = self.find(kernel)?;
        let mut binder = Binder::new(name);
        if let Code::Visa(program) = &self.code {
            let lanes = program.kernel(name).map_or(1, |kernel| kernel.attributes.lanes());
            self.device.check_group(grid.threads, lanes, self.registers)?;
        }
        match &self.origin {
            Origin::Source(signatures, _) => binder.bind_all(arguments, &signatures[name])?,
            _ => binder.bind_untyped(arguments)?,
        }
        Ok(Prepared { simulation: self, grid, binder })
    }

    /// For each argument of a kernel that genx has compiled, its type if it is passed by value.
    pub fn value_types(&self, kernel: &str) -> Vec<Option<Shape>> {
        let Origin::Source(signatures, _) = &self.origin else { return vec![] };
        signatures.get(kernel).into_iter().flat_map(Signature::arguments).map(signature::value_type).collect()
    }

    fn find(&self, wanted: Option<&str>) -> Checked<&str> {
        let names: Vec<_> = match &self.code {
            Code::Visa(program) => program.kernels.iter().map(|kernel| kernel.name.as_str()).collect(),
            Code::Machine(binary) => binary.kernels().map(|kernel| kernel.name.as_str()).collect(),
        };
        let found = match wanted {
            _ if names.is_empty() => return Err("there is no kernel to run".into()),
            Some(wanted) => {
                names.iter().copied().find(|&name| name == wanted).ok_or(format!("there is no kernel '{wanted}'"))
            }
            None => (names.len() == 1).then_some(names[0]).ok_or("name the kernel to run".to_owned()),
        };
        found.map_err(|fault| format!("{fault}; the kernels are: {}", names.join(", ")).into())
    }
}
