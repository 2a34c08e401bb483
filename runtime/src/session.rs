//! The modules and allocations of a program, and the checks that both back ends share.

use std::{collections::BTreeMap, env};

use crate::{
    BACKEND_VARIABLE, Object, Result,
    backend::{Address, Backend, Launch, ModuleId},
    level_zero::LevelZero,
    simulator::Simulator,
};

/// A module, and the index of one of its kernels.
#[derive(Clone, Copy)]
pub struct Function(pub ModuleId, pub u32);

pub struct Session {
    pub backend: Box<dyn Backend>,
    modules: BTreeMap<ModuleId, Object>,
    /// The size of the allocation at each address.
    allocations: BTreeMap<Address, usize>,
}

impl Session {
    pub fn open() -> Result<Self> {
        let backend: Box<dyn Backend> = match &*env::var_os(BACKEND_VARIABLE).unwrap_or_default().to_string_lossy() {
            "" | "simulator" => Box::new(Simulator::open()?),
            "level-zero" => Box::new(LevelZero::open()?),
            other => return Err(format!("{BACKEND_VARIABLE} is '{other}', not 'simulator' or 'level-zero'").into()),
        };
        Ok(Self { backend, modules: BTreeMap::new(), allocations: BTreeMap::new() })
    }

    pub fn holds_nothing(&self) -> bool {
        self.modules.is_empty() && self.allocations.is_empty()
    }

    pub fn load(&mut self, bytes: &[u8]) -> Result<ModuleId> {
        let object = Object::from_bytes(bytes)
            .ok_or("a gpu.binary was not made by this version of genx-opt --genx-gpu-module-to-binary")?;
        let module = self.modules.keys().next_back().map_or(1, |last| last + 1);
        self.modules.insert(module, object);
        Ok(module)
    }

    pub fn unload(&mut self, module: ModuleId) -> Result {
        self.modules.remove(&module);
        self.backend.unload(module)
    }

    pub fn function(&self, module: ModuleId, name: &str) -> Result<Function> {
        let kernels = &self.modules.get(&module).ok_or("the kernel's module is not loaded")?.kernels;
        let index = kernels.iter().position(|kernel| kernel.name == name).ok_or_else(|| {
            let names: Vec<_> = kernels.iter().map(|kernel| kernel.name.as_str()).collect();
            format!("there is no kernel '{name}'; the kernels are: {}", names.join(", "))
        })?;
        Ok(Function(module, index as u32))
    }

    /// `count` and `read` give the parameters, as for [`Kernel::inputs`](crate::Kernel::inputs).
    pub fn launch(
        &mut self,
        Function(module, index): Function,
        [grid, block]: [[i64; 3]; 2],
        shared_bytes: u32,
        count: usize,
        read: impl Fn(usize, usize) -> Vec<u8>,
    ) -> Result {
        let object = self.modules.get(&module).ok_or("the kernel's module is not loaded")?;
        let kernel = &object.kernels[index as usize];
        let refuse = |why: &str| {
            format!("kernel '{}' cannot be launched in {grid:?} blocks of {block:?} threads: {why}", kernel.name)
        };
        if grid.iter().chain(&block).any(|&size| u32::try_from(size).is_err()) {
            return Err(refuse("a size is negative or too large").into());
        }
        let (groups, block) = (grid.map(|size| size as u32), block.map(|size| size as u32));
        if groups.contains(&0) || block.contains(&0) {
            return Ok(());
        }
        let lanes = kernel.lanes_per_thread;
        if !block[0].is_multiple_of(lanes) {
            return Err(refuse(&format!("its threads count lanes, so x must be a multiple of {lanes}")).into());
        }
        let (threads, inputs) = ([block[0] / lanes, block[1], block[2]], kernel.inputs(count, read)?);
        let device = genx_visa::Device::by_name(&object.device).map_err(|unknown| refuse(&unknown.to_string()))?;
        device.check_group(threads, object.registers).map_err(|fault| refuse(&fault.message))?;
        kernel.check_shared_memory(shared_bytes, device)?;
        let shared_bytes = kernel.takes_shared_memory.then_some(shared_bytes);
        self.backend.launch(Launch { module, object, kernel: &kernel.name, groups, threads, inputs, shared_bytes })
    }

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
            // Programs in use do this to the host's own memory, and leaving it alone is harmless.
            None => {
                crate::process::say(
                    "warning: gpu.dealloc is given memory that is not from gpu.alloc, or is already freed",
                );
                Ok(())
            }
        }
    }

    pub fn copy(&mut self, to: Address, from: Address, bytes: usize) -> Result {
        self.check("gpu.memcpy writes", to, bytes)?;
        self.check("gpu.memcpy reads", from, bytes)?;
        if bytes == 0 { Ok(()) } else { self.backend.copy(to, from, bytes) }
    }

    pub fn fill(&mut self, to: Address, pattern: &[u8], count: usize) -> Result {
        let bytes = count.saturating_mul(pattern.len());
        self.check("gpu.memset writes", to, bytes)?;
        if bytes == 0 { Ok(()) } else { self.backend.fill(to, pattern, bytes) }
    }

    /// A range that starts in an allocation must end in it. Any other is the host's own.
    fn check(&self, action: &str, address: Address, bytes: usize) -> Result {
        let nearest = self.allocations.range(..=address).next_back().map(|(start, &size)| (address - start, size));
        match nearest {
            Some((offset, size)) if offset < size && bytes > size - offset => {
                Err(format!("{action} {bytes} bytes at offset {offset} of an allocation of {size} bytes").into())
            }
            _ => Ok(()),
        }
    }
}
