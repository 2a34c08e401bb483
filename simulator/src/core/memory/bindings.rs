//! What the arguments of a launch give a kernel besides addresses in global memory.

use std::collections::BTreeMap;
use std::ops::Range;

use genx_device::{SHARED_INDEX, STATELESS_INDICES};

use super::{Buffer, Memory, MemoryTarget};
use crate::core::FaultKind;
use crate::core::error::Trap;

/// Intel's compiler numbers surfaces in the order of the arguments, and leaves index 0 to the debugger.
const FIRST_BINDING: u32 = 1;

/// An array in shared local memory starts at a multiple of this, as a buffer does.
const SHARED_ALIGNMENT: u32 = 64;

#[derive(Default)]
pub(crate) struct Bindings {
    /// The binding table.
    surfaces: Vec<Option<Buffer>>,
    /// The buffers that have a 32-bit address, which is also the offset of their bindless surface state.
    handles: Vec<(u32, Buffer)>,
    /// The bytes of shared local memory that an argument points to, by its index.
    pub shared_arrays: BTreeMap<usize, Range<u32>>,
    /// The shared local memory of a group, with those arrays.
    pub shared_bytes: u32,
    /// The two slots of scratch memory, which machine code has behind each thread's private memory.
    pub scratch: Option<[Range<u32>; 2]>,
}

impl Bindings {
    /// `shared_bytes` are those that the kernel itself declares.
    pub fn new(shared_bytes: u32) -> Self {
        Self { shared_bytes, ..Self::default() }
    }

    /// Gives its index in the binding table.
    pub fn add_surface(&mut self, buffer: Buffer) -> u32 {
        let index = FIRST_BINDING.max(self.surfaces.len() as u32);
        self.bind(index as usize, buffer);
        index
    }

    pub fn bind(&mut self, index: usize, buffer: Buffer) {
        self.surfaces.resize(self.surfaces.len().max(index + 1), None);
        self.surfaces[index] = Some(buffer);
    }

    /// Gives its 32-bit address, if it fits the first 4 GB.
    pub fn add_handle(&mut self, buffer: Buffer, memory: &Memory) -> Option<u32> {
        Some(self.handles.push_mut((memory.stateless_address(buffer)?, buffer)).0)
    }

    /// Gives the address of the array for the argument with that index.
    pub fn add_shared_array(&mut self, argument: usize, bytes: u32) -> u32 {
        let start = self.shared_bytes.checked_next_multiple_of(SHARED_ALIGNMENT).unwrap_or(u32::MAX);
        self.shared_bytes = start.saturating_add(bytes);
        self.shared_arrays.insert(argument, start..self.shared_bytes);
        start
    }

    /// What an index of the binding table stands for.
    pub fn bound(&self, index: u64) -> Result<MemoryTarget, Trap> {
        match self.surfaces.get(index as usize).copied().flatten() {
            Some(buffer) => Ok(MemoryTarget::Surface(buffer)),
            None if index == SHARED_INDEX.into() => Ok(MemoryTarget::Shared),
            None if STATELESS_INDICES.map(u64::from).contains(&index) => Ok(MemoryTarget::Stateless),
            None => Err(FaultKind::BadSurface.trap(format!(
                "no buffer has binding table index {index}; the kernel's surface inputs count from {FIRST_BINDING}"
            ))),
        }
    }

    /// What the offset of a bindless surface state stands for.
    pub fn bindless(&self, offset: u64) -> Result<MemoryTarget, Trap> {
        let found = self.handles.iter().find(|&&(handle, _)| u64::from(handle) == offset);
        let unknown = || FaultKind::BadSurface.trap(format!("no buffer has the bindless surface state {offset:#x}"));
        found.map(|&(_, buffer)| MemoryTarget::Surface(buffer)).ok_or_else(unknown)
    }
}
