//! What a client hands to a session.

use genx_simulator::{Binary, Image};
use genx_visa::{Device, Program};
use genx_zebin::{KernelInfo, Zebin};

/// An address that the host or the device can use.
pub type Address = usize;

/// A module that a session has loaded. The session never gives the same one again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModuleId(pub(crate) u64);

/// Kernels that were compiled together.
#[derive(Clone, Debug)]
pub struct ModuleImage {
    pub device: &'static Device,
    /// The registers of each thread.
    pub registers: u32,
    pub code: ModuleCode,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ModuleCode {
    /// For the simulator.
    Visa(Program),
    /// For Level Zero or the simulator.
    Binary(Box<Zebin>),
    /// For the simulator, which it may tell what the instructions were made from.
    Simulated(Box<Binary>),
}

/// What a launch is checked against.
pub(crate) struct KernelFacts {
    pub name: String,
    pub slm_bytes: u32,
    /// The work-items in a thread.
    pub lanes: u32,
}

impl ModuleCode {
    pub(crate) fn kernels(&self) -> Vec<KernelFacts> {
        let facts = |name: &str, slm_bytes, lanes| KernelFacts { name: name.to_owned(), slm_bytes, lanes };
        let describe =
            |kernel: &KernelInfo| facts(&kernel.name, kernel.execution_env.slm_size, kernel.execution_env.simd_size);
        match self {
            Self::Visa(program) => program
                .kernels
                .iter()
                .map(|kernel| facts(&kernel.name, kernel.slm_bytes, kernel.attributes.lanes()))
                .collect(),
            Self::Binary(zebin) => zebin.module().info.kernels.iter().map(describe).collect(),
            Self::Simulated(binary) => binary.kernels().map(describe).collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct KernelLaunch<'a> {
    pub module: ModuleId,
    pub kernel: &'a str,
    pub groups: [u32; 3],
    /// Hardware threads in each group.
    pub threads: [u32; 3],
    /// One for each of the kernel's explicit inputs.
    pub arguments: Vec<KernelArgument>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KernelArgument {
    /// Little-endian bytes, as many as the input has. An [`Address`] is passed in this way.
    Value(Vec<u8>),
    /// An address in an allocation, for a pointer or a surface. Only the simulator takes an `image`, or a surface.
    Memory { address: Address, image: Option<Image> },
    /// The address of so many more bytes of each group's shared local memory.
    Shared { bytes: u32 },
}
