use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;

use genx_visa::{Device, Kernel, Operation, Program, verify};

use crate::argument::Arguments;
use crate::group::{Group, Undefined};
use crate::layout::Code;
use crate::printed::takes_print_buffer;
use crate::watch::Watcher;
use crate::{Buffer, Checks, Error, Memory, Observer, Traced, limits, schedule};

const DEFAULT_STACK_BYTES: u32 = 8 << 10;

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
    /// The most host threads that run groups; by default, one for each core. No result depends on it.
    pub jobs: Option<NonZeroUsize>,
    /// Whether common instructions take their fast paths, as by default. No result depends on it.
    pub fast_paths: bool,
    /// From [`Memory::empty_print_buffer`].
    pub print_buffer: Option<Buffer>,
    /// The bytes of shared local memory that an argument points to, by its index. Only the checks ask.
    pub shared_arrays: BTreeMap<usize, Range<u32>>,
    /// What [`run_observed`] looks for; by default nothing. No result depends on it.
    pub checks: Checks,
    /// The threads whose every instruction [`run_observed`] tells of.
    pub trace: Option<Traced>,
}

impl Launch {
    pub const DEFAULT_STEP_LIMIT: u64 = 100_000_000;
    /// The most calls that a thread can be in at once.
    pub const MAX_CALL_DEPTH: usize = 1024;

    pub fn new(kernel: impl Into<String>, groups: [u32; 3], threads: [u32; 3], arguments: Vec<Argument>) -> Self {
        Self {
            kernel: kernel.into(),
            groups,
            threads,
            arguments,
            step_limit: Self::DEFAULT_STEP_LIMIT,
            jobs: None,
            fast_paths: true,
            print_buffer: None,
            shared_arrays: BTreeMap::new(),
            checks: Checks::NONE,
            trace: None,
        }
    }
}

/// The value of one `.input`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// The buffer's address, or for a surface its index in the binding table. Several arguments may name one buffer.
    Buffer(Buffer),
    /// Little-endian bytes, as many as the input has.
    Value(Vec<u8>),
}

/// What a launch executed, summed over its threads. Labels and lifetime marks do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    pub instructions: u64,
    /// A count for each of the kernel's [`instructions`](Kernel::instructions), then for those of each of the
    /// program's functions.
    pub per_instruction: Vec<u64>,
}

/// Verifies `program` for `device`, and runs one of its kernels on `memory`. Globals that have not been
/// [loaded](crate::load) get new memory.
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
    if !program.globals.is_empty() {
        let mut loaded = program.clone();
        crate::load(&mut loaded, device, memory)?;
        return run_observed(&loaded, device, launch, memory, observer);
    }
    verify(program, device).map_err(|error| Error::Illegal(error.into()))?;
    let kernel = program.kernel(&launch.kernel).ok_or_else(|| {
        let names: Vec<_> = program.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
        Error::Launch(format!("there is no kernel '{}'; the kernels are: {}", launch.kernel, names.join(", ")))
    })?;
    let (code, private_bytes) = (&Code::new(program, kernel, device, launch.fast_paths), private_bytes(kernel));
    limits::check_launch(&code.kernel, private_bytes, launch).map_err(Error::Launch)?;
    if launch.print_buffer.is_none() && takes_print_buffer(kernel) {
        return Err(Error::Launch(format!("kernel '{}' needs a print buffer", kernel.name)));
    }
    let arguments = &Arguments::bind(code, &launch.arguments, memory).map_err(Error::Launch)?;

    let undefined = &Undefined::new(&code.kernel, private_bytes, volume(launch.threads) as usize);
    let mut unwritten = memory.take_unwritten();
    let mut watcher = Watcher::new(code, launch, private_bytes as usize, &mut unwritten, observer);
    let first = Group { code, undefined, launch, arguments, number: 0 };
    let counts = schedule::run_groups(first, memory, &mut watcher);
    let has_seen_all = launch.checks.undefined && !watcher.has_skipped_groups;
    memory.return_unwritten(unwritten, has_seen_all);
    memory.lost_output(launch).into_iter().for_each(|finding| observer.finding(finding));
    let per_instruction = counts?;
    Ok(Statistics { instructions: per_instruction.iter().sum(), per_instruction })
}

/// Every id within `sizes`, with x changing fastest.
pub(crate) fn grid([xs, ys, zs]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..zs).flat_map(move |z| (0..ys).flat_map(move |y| (0..xs).map(move |x| [x, y, z])))
}

/// The id of the one with that number in [`grid`].
pub(crate) fn id_in(sizes: [u32; 3], number: u64) -> [u32; 3] {
    let [xs, ys, _] = sizes.map(u64::from);
    [number % xs, number / xs % ys, number / xs / ys].map(|id| id as u32)
}

/// How many ids there are within `sizes`.
pub(crate) fn volume(sizes: [u32; 3]) -> u64 {
    sizes.into_iter().map(u64::from).fold(1, u64::saturating_mul)
}

/// Intel's compiler gives the size of the stack only outside the vISA text.
fn private_bytes(kernel: &Kernel) -> u32 {
    let has_stack = kernel.instructions.iter().any(|each| matches!(each.operation, Operation::StackCall(..)));
    kernel.private_bytes.max(if has_stack { DEFAULT_STACK_BYTES } else { 0 })
}
