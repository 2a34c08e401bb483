//! The modules and allocations of a client, and the checks that both back ends share.
#![allow(unsafe_code)]

use std::collections::BTreeMap;

use genx_diagnostics::Refusal;
use genx_simulator::{Observer, Profile};
use genx_visa::Device;

use crate::{
    Address, KernelArgument, KernelLaunch, ModuleId, ModuleImage, Result, SessionError, SimulatorSettings,
    backend::Backend, level_zero::LevelZero, request::KernelFacts, simulator::Simulator,
};

/// Each operation is complete when it returns. Dropping the session releases all that it holds.
pub struct Session {
    backend: Box<dyn Backend>,
    modules: BTreeMap<ModuleId, ModuleFacts>,
    last_module: ModuleId,
    /// The size of the allocation at each address.
    allocations: BTreeMap<Address, usize>,
}

/// What a launch is checked against.
struct ModuleFacts {
    device: &'static Device,
    registers: u32,
    kernels: Vec<KernelFacts>,
}

impl ModuleFacts {
    fn kernel(&self, name: &str) -> Result<&KernelFacts> {
        let found = self.kernels.iter().find(|kernel| kernel.name == name);
        found.ok_or_else(|| SessionError::request(format!("has no kernel '{name}'")))
    }
}

impl Session {
    pub fn on_simulator(settings: SimulatorSettings) -> Self {
        Self::on(Simulator::new(settings))
    }

    /// Uses the GPUs of the first driver that has any.
    pub fn on_level_zero() -> Result<Self> {
        LevelZero::open().map(Self::on)
    }

    fn on(backend: impl Backend + 'static) -> Self {
        let (modules, last_module, allocations) = Default::default();
        Self { backend: Box::new(backend), modules, last_module, allocations }
    }

    /// Chooses the device for all that follows. At first it is number 0.
    pub fn select_device(&mut self, index: usize) -> Result {
        self.backend.select_device(index)
    }

    /// The module's globals keep their values from launch to launch.
    pub fn load(&mut self, image: ModuleImage) -> Result<ModuleId> {
        let facts = ModuleFacts { device: image.device, registers: image.registers, kernels: image.code.kernels() };
        self.last_module.0 += 1;
        self.backend.load(self.last_module, image)?;
        self.modules.insert(self.last_module, facts);
        Ok(self.last_module)
    }

    pub fn unload(&mut self, module: ModuleId) -> Result {
        self.module(module)?;
        self.modules.remove(&module);
        self.backend.unload(module)
    }

    fn module(&self, module: ModuleId) -> Result<&ModuleFacts> {
        self.modules.get(&module).ok_or_else(|| SessionError::request("is not loaded"))
    }

    /// The simulator tells `observer` what its checks find, and gives a profile if its settings ask for one. A launch
    /// with a size of 0 does nothing.
    pub fn launch(&mut self, launch: KernelLaunch, observer: &mut dyn Observer) -> Result<Option<Profile>> {
        let facts = self.module(launch.module)?;
        if launch.groups.contains(&0) || launch.threads.contains(&0) {
            return Ok(None);
        }
        let lanes = facts.kernel(launch.kernel)?.lanes;
        facts.device.check_group(launch.threads, lanes, facts.registers).map_err(SessionError::GroupSize)?;
        let shared =
            |argument: &KernelArgument| if let &KernelArgument::Shared { bytes } = argument { bytes } else { 0 };
        let shared_bytes = launch.arguments.iter().map(shared).fold(0, u32::saturating_add);
        self.check_shared_memory(launch.module, launch.kernel, shared_bytes)?;
        self.backend.launch(launch, observer)
    }

    /// Refuses more dynamic shared memory than is left after the kernel's own, which takes whole KB.
    pub fn check_shared_memory(&self, module: ModuleId, kernel: &str, bytes: u32) -> Result {
        let facts = self.module(module)?;
        let (own, device) = (facts.kernel(kernel)?.slm_bytes, facts.device);
        let (own, device, most) = (u64::from(own).next_multiple_of(1024), device.name, device.slm_bytes);
        if own + u64::from(bytes) <= most.into() {
            return Ok(());
        }
        let needs = format_args!("{own} bytes of shared local memory and {bytes} dynamic ones");
        Err(Refusal::limit(format_args!("kernel '{kernel}' needs {needs}, and {device} has {most}")).into())
    }

    /// What kernels have printed since the last call, also those that failed. A GPU's driver prints that itself.
    pub fn take_printed(&mut self) -> Vec<u8> {
        self.backend.take_printed()
    }

    /// The host may load from and store to memory only if it `is_host_shared`. No bytes are at address 0.
    pub fn allocate(&mut self, bytes: usize, is_host_shared: bool) -> Result<Address> {
        if bytes == 0 {
            return Ok(0);
        }
        let address = self.backend.allocate(bytes, is_host_shared)?;
        self.allocations.insert(address, bytes);
        Ok(address)
    }

    pub fn free(&mut self, address: Address) -> Result {
        match self.allocations.remove(&address) {
            Some(_) => self.backend.free(address),
            None if address == 0 => Ok(()),
            None => Err(SessionError::request("is given memory that is not allocated")),
        }
    }

    pub fn has_allocations(&self) -> bool {
        !self.allocations.is_empty()
    }

    /// Lets kernels use memory that the host owns. Only the simulator can.
    ///
    /// # Safety
    /// The bytes stay valid until they are unregistered, and nothing else uses them during a call of the session.
    pub unsafe fn register(&mut self, address: Address, bytes: usize) -> Result {
        // SAFETY: the caller promises what the back end asks.
        if bytes == 0 { Ok(()) } else { unsafe { self.backend.register(address, bytes) } }
    }

    pub fn unregister(&mut self, address: Address) -> Result {
        self.backend.unregister(address)
    }

    /// # Safety
    /// Each range starts in an allocation of this session, or else is valid memory of the host. Nothing else uses them.
    pub unsafe fn copy(&mut self, to: Address, from: Address, bytes: usize) -> Result {
        self.check("writes", to, bytes)?;
        self.check("reads", from, bytes)?;
        // SAFETY: a range in an allocation was checked above, and the caller answers for any other.
        if bytes == 0 { Ok(()) } else { unsafe { self.backend.copy(to, from, bytes) } }
    }

    /// Writes `count` copies of `pattern`.
    ///
    /// # Safety
    /// As for [`Self::copy`].
    pub unsafe fn fill(&mut self, to: Address, pattern: &[u8], count: usize) -> Result {
        let bytes = count.saturating_mul(pattern.len());
        self.check("writes", to, bytes)?;
        // SAFETY: a range in an allocation was checked above, and the caller answers for any other.
        if bytes == 0 { Ok(()) } else { unsafe { self.backend.fill(to, pattern, bytes) } }
    }

    /// A range that starts in an allocation must end in it. Any other is the host's own.
    fn check(&self, action: &str, address: Address, bytes: usize) -> Result {
        let nearest = self.allocations.range(..=address).next_back().map(|(start, &size)| (address - start, size));
        match nearest {
            Some((offset, size)) if offset < size && bytes > size - offset => Err(SessionError::request(format!(
                "{action} {bytes} bytes at offset {offset} of an allocation of {size} bytes"
            ))),
            _ => Ok(()),
        }
    }

    /// Whether nothing has written any of these bytes since they were allocated. Only the simulator knows.
    pub fn is_unwritten(&self, address: Address, bytes: usize) -> bool {
        bytes > 0 && self.backend.is_unwritten(address, bytes)
    }

    /// Tells that the host is about to load from or store to `address`. It gives `false` if the simulator knows that
    /// only the device can reach that.
    pub fn note_host_access(&mut self, address: Address) -> bool {
        self.backend.note_host_access(address)
    }
}

/// All work is done, so a failure here loses nothing.
impl Drop for Session {
    fn drop(&mut self) {
        self.modules.keys().for_each(|&module| _ = self.backend.unload(module));
        self.allocations.keys().for_each(|&address| _ = self.backend.free(address));
    }
}
