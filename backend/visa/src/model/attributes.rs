//! What a kernel tells the finalizer and the runtime about itself.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::VarId;

/// What a kernel states of itself, besides the memory that it needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attributes {
    /// `OutputAsmPath`: the finalizer names its files after it.
    pub assembly_path: Option<String>,
    /// `PerThreadInputSize`: the bytes of the payload that differ from thread to thread.
    pub per_thread_bytes: Option<u32>,
    /// `SimdSize`: the lanes of the `goto` that a jump becomes on fused EUs.
    pub simd_size: Option<u32>,
    /// `WorkItemLanes`, which is our own: each of so many lanes has a work-item, and a launch counts those.
    pub work_item_lanes: Option<u32>,
    /// `GroupSize`, which is our own: the work-items that each group must have.
    pub group_size: Option<[u32; 3]>,
    pub flags: BTreeSet<KernelFlag>,
    /// The inputs whose registers the kernels of a fast composite share.
    pub shared: BTreeMap<VarId, Sharing>,
}

keywords! {
    /// An attribute without a value.
    #[non_exhaustive]
    pub enum KernelFlag {
        /// Neither the kernel nor a function that it may call has a barrier.
        NoBarrier = "NoBarrier",
        /// It shares registers with the other kernels of a fast composite.
        Composable = "Composable",
        /// It has an `fccall`.
        Caller = "Caller",
        /// An `fccall` may enter it.
        Callable = "Callable",
        /// A fast composite starts with it.
        Entry = "Entry",
    }
}

keywords! {
    /// Whether a variable holds something of use when the kernel starts, when it ends, or both.
    pub enum Sharing {
        Input = "Input",
        Output = "Output",
        InputOutput = "Input_Output",
    }
}

impl Attributes {
    /// How many of what a launch counts in a group make one thread.
    pub fn lanes(&self) -> u32 {
        self.work_item_lanes.unwrap_or(1)
    }

    /// Whether the kernel is a part of a fast composite.
    pub fn is_composite(&self) -> bool {
        self.flags.iter().any(|&flag| flag != KernelFlag::NoBarrier)
    }
}
