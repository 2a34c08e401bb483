//! What `ocloc` is to build.

use genx_visa::{Device, Input, InputKind, Kernel, Program, VariableKind};
use genx_zebin::{AccessType, AddressSpace};

/// A verified program, with what the binary must say of it and vISA does not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job<'a> {
    pub program: &'a Program,
    pub device: &'a Device,
    /// For each kernel, the type of each input that is an argument.
    pub parameters: Vec<Vec<ParameterType>>,
    /// The registers of each thread.
    pub registers: u32,
    /// How many of them no kernel needs, so that the headers of 2D block messages can stay there.
    pub spare_registers: u32,
    /// From [`finalizer_flags`](crate::finalizer_flags).
    pub finalizer_flags: &'a [String],
    /// Whether the inputs are laid out for the CM runtime, which no binary can say.
    pub is_for_cm_runtime: bool,
    /// `program` before it was restated for the finalizer.
    pub(crate) written: &'a Program,
}

impl<'a> Job<'a> {
    /// # Panics
    /// Unless there is a list of parameters for each kernel.
    pub fn new(program: &'a Program, device: &'a Device, parameters: Vec<Vec<ParameterType>>) -> Self {
        assert_eq!(parameters.len(), program.kernels.len(), "each kernel needs its parameters");
        let registers = device.default_registers;
        Self {
            program,
            device,
            parameters,
            registers,
            spare_registers: 0,
            finalizer_flags: &[],
            is_for_cm_runtime: false,
            written: program,
        }
    }

    /// For a program that was read as assembly: each input is a surface, a sampler or a value.
    pub fn untyped(program: &'a Program, device: &'a Device) -> Self {
        let parameters = |kernel: &Kernel| {
            let arguments = kernel.inputs.iter().filter(|input| input.kind == InputKind::Argument);
            let parameter = |input: &Input| match (kernel.shape(input.variable), kernel.state(input.variable)) {
                (Some((ty, lanes)), _) => ParameterType::Value { bits: 8 * ty.bytes(), lanes },
                (_, Some(VariableKind::Sampler { .. })) => ParameterType::Sampler,
                _ => ParameterType::Buffer(AccessType::ReadWrite),
            };
            arguments.map(parameter).collect()
        };
        Self::new(program, device, program.kernels.iter().map(parameters).collect())
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = EntryPoint<'_>> {
        self.program.kernels.iter().zip(self.parameters.iter().map(Vec::as_slice))
    }
}

/// A kernel and its parameters.
pub(crate) type EntryPoint<'a> = (&'a Kernel, &'a [ParameterType]);

/// What the host passes for an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParameterType {
    /// A scalar or a vector that the source declares, and that may hide an address.
    Value {
        bits: u32,
        lanes: u32,
    },
    /// An offset, a size or a stride that goes with a pointer.
    Extent {
        bits: u32,
    },
    Pointer(AddressSpace),
    Buffer(AccessType),
    Image(ImageShape, AccessType),
    Sampler,
}

/// The images that the wrapper can declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageShape {
    Line {
        is_array: bool,
    },
    /// A line of pixels in a buffer.
    Buffer,
    Plane {
        is_array: bool,
    },
    /// A plane that media block messages reach.
    MediaBlock,
    Volume,
}
