//! What runs the kernels.

use genx_visa::SourceLocation;

use crate::{Object, Result};

/// An address that the host or the device can use.
pub type Address = usize;
/// Counts from 1, since the host keeps it as a pointer.
pub type ModuleId = u32;

/// Every allocation starts at a multiple of this.
pub const ALIGNMENT: usize = 4096;

pub struct Launch<'a> {
    pub module: ModuleId,
    pub object: &'a Object,
    pub kernel: &'a str,
    pub groups: [u32; 3],
    /// Hardware threads in each group.
    pub threads: [u32; 3],
    /// The bytes of each of the kernel's explicit inputs.
    pub inputs: Vec<Vec<u8>>,
    /// The size of the dynamic shared memory, if the kernel takes its address as one more input.
    pub shared_bytes: Option<u32>,
}

/// Each operation is complete when it returns. No size is 0, and the session has checked each range that starts in an
/// allocation.
pub trait Backend: Send {
    fn select_device(&mut self, index: usize) -> Result;

    fn allocate(&mut self, bytes: usize, is_host_shared: bool) -> Result<Address>;
    fn free(&mut self, address: Address) -> Result;
    /// Lets kernels use memory that the host owns.
    fn register(&mut self, address: Address, bytes: usize) -> Result;
    fn unregister(&mut self, address: Address) -> Result;

    fn copy(&mut self, to: Address, from: Address, bytes: usize) -> Result;
    /// Repeats `pattern` over so many bytes.
    fn fill(&mut self, to: Address, pattern: &[u8], bytes: usize) -> Result;

    /// Host code at that `place` is about to load from or store to the memref at `address`.
    fn check_host_access(&mut self, address: Address, place: &dyn Fn() -> Option<SourceLocation>) -> Result {
        let _ = (address, place);
        Ok(())
    }

    /// The first launch from a module loads it.
    fn launch(&mut self, launch: Launch) -> Result;
    fn unload(&mut self, module: ModuleId) -> Result;
}
