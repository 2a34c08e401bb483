//! What a front end and the host that launches its kernels have agreed on.

use std::fmt;

use crate::{Conventions, Options, progress::Lowering};

/// What the body of a kernel describes. All but the first are upstream's `xegpu-op-level`s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OpLevel {
    /// One hardware thread, and launch sizes count hardware threads.
    #[default]
    Thread,
    /// One hardware thread, but launch sizes count lanes.
    Subgroup,
    /// A whole group, which layouts deal out to its threads. Launch sizes count lanes.
    Workgroup,
    /// One work-item, unless the kernel is marked as vector code. Launch sizes count work-items.
    Lane,
}

/// How the host passes a memref.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Memrefs {
    /// As an address if it has static sizes and the identity layout, and else as a descriptor.
    #[default]
    Auto,
    /// As the address of its buffer. Its type must give its sizes, strides and offset.
    Bare,
    /// As upstream's expanded descriptor.
    Descriptor,
}

impl Memrefs {
    pub const ALL: &[(&str, Self)] = &[("auto", Self::Auto), ("bare", Self::Bare), ("descriptor", Self::Descriptor)];
}

impl OpLevel {
    pub const ALL: &[(&str, Self)] =
        &[("thread", Self::Thread), ("subgroup", Self::Subgroup), ("workgroup", Self::Workgroup), ("lane", Self::Lane)];

    /// How many of the threads that a launch counts along x make one of those that a kernel is launched with.
    pub fn lanes_per_thread(self) -> u32 {
        if matches!(self, Self::Thread | Self::Lane) { 1 } else { 16 }
    }

    /// The hardware threads of a group that a launch gives these sizes.
    pub fn hardware_threads(self, [x, y, z]: [u32; 3]) -> Result<[u32; 3], String> {
        let lanes = self.lanes_per_thread();
        if !x.is_multiple_of(lanes) {
            return Err(format!(
                "with `xegpu-op-level`, a group's size counts lanes, {lanes} to a thread, so along x it cannot be {x}"
            ));
        }
        Ok([x / lanes, y, z])
    }
}

impl Conventions {
    /// Those of the running pass.
    pub(crate) fn current() -> Self {
        Lowering::current().options.conventions()
    }
}

impl Default for Conventions {
    fn default() -> Self {
        Options::default().conventions()
    }
}

impl fmt::Display for Conventions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Options::from(*self).fmt(f)
    }
}
