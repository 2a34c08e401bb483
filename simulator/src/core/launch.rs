//! What a caller asks for, and what it is told.

use std::num::NonZeroUsize;

use genx_diagnostics::{Checked, require};

use crate::core::watch::Sample;
use crate::core::{Buffer, Checks, Traced};

/// Which kernel to run, on how many threads, with what.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    pub kernel: String,
    pub groups: [u32; 3],
    /// Hardware threads in each group. For a kernel that runs a work-item in each lane, work-items.
    pub threads: [u32; 3],
    /// One for each input of the kernel, in order.
    pub arguments: Vec<Argument>,
    /// The most instructions that the threads of one group may execute between them.
    pub step_limit: u64,
    /// The most host threads that run groups; by default, one for each core. No result depends on it.
    pub jobs: Option<NonZeroUsize>,
    /// Whether common instructions take their fast paths, as by default. No result depends on it.
    pub fast_paths: bool,
    /// What the [`Observer`](crate::Observer) is to be told of; by default nothing. No result depends on it.
    pub checks: Checks,
    /// The threads whose every instruction it is told of.
    pub trace: Option<Traced>,
    /// Whether to keep the paths of the first threads, from which the cycles of machine code are estimated.
    pub timed: bool,
    /// Once `threads` counts hardware threads: the work-items that they run.
    pub(crate) work_items: Option<WorkItems>,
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
            checks: Checks::NONE,
            trace: None,
            timed: false,
            work_items: None,
        }
    }

    /// The same in hardware threads, for a kernel that has so many `lanes` and may have `required` a size of group.
    pub(crate) fn in_threads(&self, lanes: u32, required: Option<[u32; 3]>) -> Checked<Self> {
        let (name, size) = (&self.kernel, self.threads);
        require!(volume(size) > 0, "the numbers of groups and threads must be at least 1");
        if let Some(required) = required.filter(|&required| required != size) {
            return Err(format!("kernel '{name}' needs groups of {required:?}, not {size:?}").into());
        }
        let threads = [volume(size).div_ceil(lanes.into()).try_into().unwrap_or(u32::MAX), 1, 1];
        let packed = || Self { threads, work_items: Some(WorkItems { size, lanes }), ..self.clone() };
        Ok(if lanes == 1 { self.clone() } else { packed() })
    }
}

/// Those of a group. They fill its threads one after another, with x changing fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WorkItems {
    pub size: [u32; 3],
    pub lanes: u32,
}

impl WorkItems {
    /// The ids of those in the thread with that index.
    pub fn of_thread(self, thread: usize) -> impl Iterator<Item = [u32; 3]> + Clone {
        let first = thread as u64 * u64::from(self.lanes);
        (first..volume(self.size).min(first + u64::from(self.lanes))).map(move |number| id_in(self.size, number))
    }
}

/// The value of one input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// The buffer's address, or for a surface its index in the binding table. Several arguments may name one buffer.
    Buffer(Buffer),
    /// Little-endian bytes, as many as the input has.
    Value(Vec<u8>),
    /// The 32-bit address of so many more bytes of each group's shared local memory.
    Shared { bytes: u32 },
}

/// What a launch executed, summed over its threads. Labels and lifetime marks do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    pub instructions: u64,
    /// A count for each of the kernel's instructions, then for those of each of the program's functions.
    pub per_instruction: Vec<u64>,
    /// Empty unless the launch was [timed](Launch::timed).
    pub(crate) sample: Sample,
}

genx_device::keywords! {
    /// A kind of instruction that has a faster way than the general one.
    #[non_exhaustive]
    pub enum FastPath {
        Copy = "copy",
        Integer = "integer arithmetic",
        Float = "float arithmetic",
        FloatComparison = "float comparison",
        FloatToFloat = "float to float",
        FloatToInteger = "float to integer",
        IntegerToFloat = "integer to float",
        FloatDpas = "float dpas",
        IntegerDpas = "integer dpas",
        Block2d = "2D block",
        TransposedMessage = "transposed message",
    }
}

impl FastPath {
    pub(crate) fn bit(self) -> u16 {
        1 << self as u16
    }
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
