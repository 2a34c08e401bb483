//! Launches in the simulator, with arguments as the source declares them.

use std::{fmt, num::NonZeroUsize};

use genx_dialects::{Element, ParameterRole, Shape, ir::Position};
use genx_simulator::{self as simulator, Buffer, Launch, Memory, Statistics};
use genx_visa::{Device, Kernel, Program};

use crate::{
    Compiled, Diagnostics, ImageFormat, Profile,
    compile::BYTE_ORDER_MARK,
    diagnostics::{line_position, source_position},
    sections,
    signature::{self, Field, Signature},
};

/// Where an [`Argument::Shared`] starts, at least: as a buffer in global memory does.
const SHARED_ALIGNMENT: u32 = 64;

/// What is passed for one source-level argument.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// A row-major array in global memory. Its dimensions fill the descriptor of a memref that has one.
    Buffer { bytes: Vec<u8>, dimensions: Vec<u64> },
    /// Such an array that is also an image. Where the kernel takes a buffer, it is one.
    Image { bytes: Vec<u8>, dimensions: Vec<u64>, format: ImageFormat },
    /// A scalar or a vector, in little-endian bytes.
    Value { shape: Shape, bytes: Vec<u8> },
    /// Room in each group's shared local memory, for a pointer into it.
    Shared { bytes: u32 },
}

impl Argument {
    /// The bytes and the dimensions of a buffer or an image.
    fn array(&self) -> Option<(&[u8], &[u64])> {
        match self {
            Self::Buffer { bytes, dimensions } | Self::Image { bytes, dimensions, .. } => Some((bytes, dimensions)),
            _ => None,
        }
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Buffer { dimensions, .. } | Self::Image { dimensions, .. } => {
                write!(f, "a buffer of shape {dimensions:?}")
            }
            Self::Value { shape, .. } => write!(f, "a value of type {shape}"),
            Self::Shared { bytes } => write!(f, "{bytes} bytes of shared local memory"),
        }
    }
}

/// How many threads to run, and for how long.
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
}

impl Default for Grid {
    fn default() -> Self {
        Self { groups: [1; 3], threads: [1; 3], step_limit: Launch::DEFAULT_STEP_LIMIT, jobs: None }
    }
}

/// What a launch left behind.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// For each argument that is a buffer, its bytes.
    pub buffers: Vec<Option<Vec<u8>>>,
    /// What `printf` gave, in the order in which the simulator ran the calls.
    pub printed: Vec<u8>,
    /// The kernel that ran, and its functions.
    program: Program,
    statistics: Statistics,
}

impl Outcome {
    /// What the threads executed.
    pub fn profile(&self) -> Profile {
        let functions = self.program.functions.iter().map(|function| &function.body);
        let (bodies, counts) = (self.program.kernels.iter().chain(functions), &self.statistics.per_instruction);
        let executed = bodies.clone().flat_map(|body| &body.instructions).zip(counts).filter(|&(_, &count)| count > 0);
        let by_visa_line = executed.filter_map(|(instruction, &count)| Some((instruction.line?, count))).collect();
        Profile { by_visa_line, ..Profile::of(bodies, counts) }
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
            Diagnostics::error(format_args!("internal compiler error: the vISA does not parse back: {error}"))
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
            Diagnostics::error_at(Some(position), error.message)
        })?;
        Ok(Self { device, registers: device.default_registers, program, origin: Origin::Assembly(name.to_owned()) })
    }

    /// Takes the globals from a device binary of the same program, since the vISA that Intel's compiler dumps has none.
    pub fn take_globals(&mut self, zebin: &[u8]) -> Result<(), Diagnostics> {
        self.program.globals = sections::globals(zebin)
            .map_err(|why| Diagnostics::error(format_args!("cannot read the globals of the binary: {why}")))?;
        Ok(())
    }

    /// Runs the kernel of that name, or the only one.
    pub fn run(&self, kernel: Option<&str>, grid: Grid, arguments: &[Argument]) -> Result<Outcome, Diagnostics> {
        let index = self.find(kernel).map_err(Diagnostics::error)?;
        self.device.check_group(grid.threads, self.registers).map_err(Diagnostics::error)?;
        let mut binder = Binder::new(self.program.kernels[index].clone());
        match &self.origin {
            Origin::Source(signatures) => binder.bind_all(arguments, &signatures[index]).map_err(Diagnostics::error)?,
            Origin::Assembly(_) => {
                arguments.iter().try_for_each(|argument| binder.bind_untyped(argument)).map_err(Diagnostics::error)?
            }
        }
        let Binder { kernel, mut memory, inputs, buffers } = binder;
        let mut launch = Launch::new(&kernel.name, grid.groups, grid.threads, inputs);
        (launch.step_limit, launch.jobs) = (grid.step_limit, grid.jobs);

        tracing::info!(kernel = kernel.name, ?grid, "simulating");
        launch.print_buffer = memory.empty_print_buffer(&kernel);
        let Program { functions, globals, .. } = &self.program;
        let mut program = Program { kernels: vec![kernel], functions: functions.clone(), globals: globals.clone() };
        let globals = simulator::load(&mut program, self.device, &mut memory).map_err(|error| self.explain(&error))?;
        let ran = simulator::run(&program, self.device, &launch, &mut memory);
        let (printed, decoded) = memory.printed(&launch, &globals);
        let statistics = ran.map_err(|error| match String::from_utf8_lossy(&printed).trim_end() {
            "" => self.explain(&error),
            text => self.explain(&error).note(None, format_args!("the kernel had printed:\n{text}")),
        })?;
        decoded.map_err(Diagnostics::error)?;
        let buffers = buffers.into_iter().map(|buffer| Some(memory.read(buffer?))).collect();
        Ok(Outcome { buffers, printed, program, statistics })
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
        let source = source_position(error.location());
        let Origin::Assembly(name) = &self.origin else { return Diagnostics::error_at(source, error) };
        let diagnostics = Diagnostics::error_at(error.line().map(|line| line_position(name, line)), error);
        if source.is_some() { diagnostics.note(source, "the instruction comes from here") } else { diagnostics }
    }
}

/// Turns source-level arguments into a kernel's inputs.
struct Binder {
    /// Its shared local memory grows with each [`Argument::Shared`].
    kernel: Kernel,
    memory: Memory,
    inputs: Vec<simulator::Argument>,
    buffers: Vec<Option<Buffer>>,
}

impl Binder {
    fn new(kernel: Kernel) -> Self {
        Self { kernel, memory: Memory::new(), inputs: vec![], buffers: vec![] }
    }

    fn bind_all(&mut self, arguments: &[Argument], signature: &Signature) -> Result<(), String> {
        let name = self.kernel.name.clone();
        let declared: Vec<_> = signature.arguments().collect();
        if declared.len() != arguments.len() {
            let list: String = declared.iter().map(|fields| format!("\n  {}", signature::describe(fields))).collect();
            return Err(format!("kernel '{name}' takes {} arguments, not {}{list}", declared.len(), arguments.len()));
        }
        for (index, (argument, fields)) in arguments.iter().zip(declared).enumerate() {
            if !fits(argument, fields) {
                let wanted = signature::describe(fields);
                return Err(format!("argument {index} of kernel '{name}' must be {wanted}, not {argument}"));
            }
            self.bind(argument, fields)?;
        }
        Ok(())
    }

    fn bind(&mut self, argument: &Argument, fields: &[Field]) -> Result<(), String> {
        let align = fields.iter().map(|field| field.1.align).fold(1, u32::max);
        let first = self.allocate(argument, align, Some(fields[0].1.role))?;
        let dimensions = argument.array().unwrap_or_default().1;
        let mut sizes = dimensions.iter().copied();
        let mut strides = (1..=dimensions.len()).map(|inner| dimensions[inner..].iter().product());
        for &(shape, parameter) in fields {
            let number = match parameter.role {
                ParameterRole::MemrefOffset => Some(0_u64),
                ParameterRole::MemrefSize => sizes.next(),
                ParameterRole::MemrefStride => strides.next(),
                _ => None,
            };
            let input = |number: u64| simulator::Argument::Value(number.to_le_bytes()[..shape.bytes() as usize].into());
            self.inputs.push(number.map_or_else(|| first.clone(), input));
        }
        Ok(())
    }

    fn bind_untyped(&mut self, argument: &Argument) -> Result<(), String> {
        self.allocate(argument, 1, None).map(|input| self.inputs.push(input))
    }

    /// Finds room for an argument, and returns its address, or its value.
    fn allocate(
        &mut self,
        argument: &Argument,
        align: u32,
        role: Option<ParameterRole>,
    ) -> Result<simulator::Argument, String> {
        let contents = argument.array().map(|array| array.0);
        // Other arguments get an empty one, so that the number of a buffer in a fault is that of its argument.
        let buffer = self.memory.add_aligned(contents.unwrap_or_default(), align);
        self.buffers.push(contents.map(|_| buffer));
        Ok(match argument {
            Argument::Buffer { .. } => simulator::Argument::Buffer(buffer),
            Argument::Image { bytes, dimensions, format } => {
                let explain =
                    |why| format!("argument {} of kernel '{}': {why}", self.buffers.len() - 1, self.kernel.name);
                let image = format.image_if_any(bytes.len(), dimensions, role).map_err(explain)?;
                simulator::Argument::Buffer(image.map_or(buffer, |image| buffer.as_image(image)))
            }
            Argument::Value { bytes, .. } => simulator::Argument::Value(bytes.clone()),
            Argument::Shared { bytes } => {
                let start = self.kernel.slm_bytes.checked_next_multiple_of(SHARED_ALIGNMENT).unwrap_or(u32::MAX);
                self.kernel.slm_bytes = start.saturating_add(*bytes);
                simulator::Argument::Value(start.to_le_bytes().into())
            }
        })
    }
}

fn fits(argument: &Argument, fields: &[Field]) -> bool {
    let (declared, parameter) = fields[0];
    let is_shared = signature::is_shared_address(parameter);
    match (argument, parameter.role) {
        (Argument::Value { shape, .. }, ParameterRole::Value | ParameterRole::Sampler) => *shape == declared,
        (Argument::Value { .. }, _) => false,
        (Argument::Shared { .. }, role) => is_shared && role == ParameterRole::Pointer,
        // Explicit-SIMD code often takes an address or a bindless surface as a plain integer.
        (_, ParameterRole::Value) => [Element::I64.scalar(), Element::I32.scalar()].contains(&declared),
        (Argument::Image { .. }, role) if role.is_image() => true,
        (_, role) if role.state().is_some() => role == ParameterRole::Buffer,
        (_, ParameterRole::Pointer) => !is_shared,
        (Argument::Buffer { dimensions, .. } | Argument::Image { dimensions, .. }, _) => {
            !is_shared && dimensions.len() == signature::rank(fields)
        }
    }
}
