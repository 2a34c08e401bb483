//! What runs the kernels.
#![allow(unsafe_code)]

use genx_simulator::{Observer, Profile};

use crate::{Address, KernelLaunch, ModuleId, ModuleImage, Result};

/// Every allocation starts at a multiple of this.
pub const ALIGNMENT: usize = 4096;

/// The methods of a [`Session`](crate::Session), which says what each does and what the unsafe ones ask. No size is 0,
/// and the session has checked each module, each kernel, and each range that starts in an allocation.
pub trait Backend: Send {
    fn select_device(&mut self, index: usize) -> Result;

    fn allocate(&mut self, bytes: usize, is_host_shared: bool) -> Result<Address>;
    fn free(&mut self, address: Address) -> Result;
    unsafe fn register(&mut self, address: Address, bytes: usize) -> Result;
    fn unregister(&mut self, address: Address) -> Result;

    unsafe fn copy(&mut self, to: Address, from: Address, bytes: usize) -> Result;
    unsafe fn fill(&mut self, to: Address, pattern: &[u8], bytes: usize) -> Result;

    fn load(&mut self, module: ModuleId, image: ModuleImage) -> Result;
    fn unload(&mut self, module: ModuleId) -> Result;
    fn launch(&mut self, launch: KernelLaunch, observer: &mut dyn Observer) -> Result<Option<Profile>>;

    // Only the simulator knows these.

    fn take_printed(&mut self) -> Vec<u8> {
        vec![]
    }

    fn is_unwritten(&self, _address: Address, _bytes: usize) -> bool {
        false
    }

    fn note_host_access(&mut self, _address: Address) -> bool {
        true
    }
}
