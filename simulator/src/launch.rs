use genx_visa::{Device, InputKind, Kernel, Program, verify};

use crate::group::Group;
use crate::layout::Layout;
use crate::{Buffer, Error, Memory};

/// More private memory per thread than any device gives.
const MAX_PRIVATE_BYTES: u32 = 16 << 20;

/// Which kernel to run, on how many threads, with what.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    pub kernel: String,
    pub groups: [u32; 3],
    /// Hardware threads in each group.
    pub threads: [u32; 3],
    /// One for each `.input`, in order.
    pub arguments: Vec<Argument>,
    /// The most instructions that the threads of one group may execute between them.
    pub step_limit: u64,
}

impl Launch {
    pub const DEFAULT_STEP_LIMIT: u64 = 100_000_000;

    pub fn new(kernel: impl Into<String>, groups: [u32; 3], threads: [u32; 3], arguments: Vec<Argument>) -> Self {
        Self { kernel: kernel.into(), groups, threads, arguments, step_limit: Self::DEFAULT_STEP_LIMIT }
    }
}

/// The value of one `.input`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// The buffer's address. Several arguments may name one buffer.
    Buffer(Buffer),
    /// Little-endian bytes, as many as the input has.
    Value(Vec<u8>),
}

/// What a launch executed, summed over its threads. Labels and lifetime marks do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    pub instructions: u64,
    /// A count for each of the kernel's [`instructions`](Kernel::instructions).
    pub per_instruction: Vec<u64>,
}

/// Verifies `program` for `device`, and runs one of its kernels on `memory`.
pub fn run(program: &Program, device: &Device, launch: &Launch, memory: &mut Memory) -> Result<Statistics, Error> {
    verify(program, device).map_err(|error| Error::Illegal(error.into()))?;
    let kernel = program.kernel(&launch.kernel).ok_or_else(|| {
        let names: Vec<_> = program.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
        Error::Launch(format!("there is no kernel '{}'; the kernels are: {}", launch.kernel, names.join(", ")))
    })?;
    check_sizes(kernel, device, launch).map_err(Error::Launch)?;
    let arguments = argument_bytes(kernel, &launch.arguments).map_err(Error::Launch)?;

    let layout = Layout::new(kernel, device);
    let mut per_instruction = vec![0; kernel.instructions.len()];
    for id in grid(launch.groups) {
        Group { layout: &layout, launch, arguments: &arguments, memory, id }.run(&mut per_instruction)?;
    }
    Ok(Statistics { instructions: per_instruction.iter().sum(), per_instruction })
}

/// Every id within `sizes`, with x changing fastest.
pub(crate) fn grid([xs, ys, zs]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..zs).flat_map(move |z| (0..ys).flat_map(move |y| (0..xs).map(move |x| [x, y, z])))
}

fn check_sizes(kernel: &Kernel, device: &Device, launch: &Launch) -> Result<(), String> {
    let threads = launch.threads.into_iter().fold(1, u32::saturating_mul);
    let most = device.max_threads_per_group;
    if threads == 0 || launch.groups.contains(&0) {
        Err("the numbers of groups and threads must be at least 1".to_owned())
    } else if threads > most {
        Err(format!("a group on {} has at most {most} threads, not {threads}", device.name))
    } else if kernel.private_bytes > MAX_PRIVATE_BYTES {
        Err(format!("a thread has at most {MAX_PRIVATE_BYTES} bytes of private memory, not {}", kernel.private_bytes))
    } else {
        Ok(())
    }
}

fn argument_bytes(kernel: &Kernel, arguments: &[Argument]) -> Result<Vec<Vec<u8>>, String> {
    let inputs: Vec<_> = kernel.inputs.iter().filter(|input| input.kind == InputKind::Argument).collect();
    if inputs.len() != arguments.len() {
        return Err(format!("kernel '{}' takes {} arguments, not {}", kernel.name, inputs.len(), arguments.len()));
    }
    let sized = arguments.iter().zip(inputs).enumerate().map(|(index, (argument, input))| {
        let (bytes, what) = match argument {
            Argument::Buffer(buffer) => (buffer.address().to_le_bytes().to_vec(), "a buffer's address"),
            Argument::Value(bytes) => (bytes.clone(), "the value"),
        };
        if bytes.len() != input.bytes as usize {
            return Err(format!("argument {index} takes {} bytes, and {what} has {}", input.bytes, bytes.len()));
        }
        Ok(bytes)
    });
    sized.collect()
}
