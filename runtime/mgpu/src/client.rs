//! The process's one session, in the terms of upstream's `gpu` dialect.
#![allow(unsafe_code)]

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use genx_diagnostics::{Checked, Diagnostics, Refusal, SourceLocation};
use genx_launch::{Address, KernelArgument, KernelLaunch, ModuleCode, ModuleId, ModuleImage, Session, SessionError};
use genx_simulator::{Binary, Checks, Console, Finding, FindingKind, Observer};
use genx_visa::Device;
use genx_zebin::Zebin;

use genx_environment::{self as environment, LaunchProfile, output};

use crate::{Object, Result, or_exit};

const BINARY: &str = "the gpu.binary";
const NOT_LOADED: &str = "the kernel's module is not loaded";

static CLIENT: Mutex<Option<Client>> = Mutex::new(None);

/// The lock is released before a fault ends the program, whose destructors unload modules.
fn in_slot<T>(work: impl FnOnce(&mut Option<Client>) -> Result<T>) -> T {
    let outcome = work(&mut CLIENT.lock().unwrap_or_else(PoisonError::into_inner));
    or_exit(outcome)
}

pub fn with_client<T>(work: impl FnOnce(&mut Client) -> Result<T>) -> T {
    in_slot(|slot| match slot {
        Some(client) => work(client),
        None => work(slot.insert(Client::open()?)),
    })
}

/// A program ends by unloading its modules, so this is where the device is released.
pub fn unload(binary: u32) {
    in_slot(|slot| {
        let Some(client) = slot else { return Ok(()) };
        let module = client.binaries.remove(&binary).and_then(|(_, module)| module);
        module.map_or(Ok(()), |module| client.session.unload(module)).map_err(|error| error.told_of(BINARY))?;
        slot.take_if(|client| client.binaries.is_empty() && !client.session.has_allocations());
        Ok(())
    });
}

pub struct Client {
    pub session: Session,
    /// By a number that counts from 1, since the host keeps it as a pointer. The first launch from one loads it.
    binaries: BTreeMap<u32, (Object, Option<ModuleId>)>,
    is_simulated: bool,
    checks: Checks,
    console: Console,
}

/// What `gpu.launch_func` passes besides its parameters.
pub struct LaunchSizes {
    pub grid: [i64; 3],
    pub block: [i64; 3],
    pub shared_bytes: u32,
}

impl Client {
    fn open() -> Result<Self> {
        let simulated = environment::simulator_settings()?;
        let session = match simulated {
            Some((settings, _)) => Session::on_simulator(settings),
            None => Session::on_level_zero().map_err(|error| error.told_of("Level Zero"))?,
        };
        let (settings, is_strict) = simulated.unwrap_or_default();
        let (is_simulated, console) = (simulated.is_some(), Console::new(is_strict, None));
        Ok(Self { session, binaries: BTreeMap::new(), is_simulated, checks: settings.checks, console })
    }

    pub fn add_binary(&mut self, bytes: &[u8]) -> Result<u32> {
        let foreign = "a gpu.binary was not made by this version of genx-opt --genx-gpu-module-to-binary";
        let object = Object::from_bytes(bytes).ok_or_else(|| Diagnostics::error(foreign))?;
        let binary = self.binaries.keys().next_back().map_or(1, |last| last + 1);
        self.binaries.insert(binary, (object, None));
        Ok(binary)
    }

    /// The index of a kernel in its binary.
    pub fn find_kernel(&self, binary: u32, name: &str) -> Checked<u32> {
        let kernels = &self.binaries.get(&binary).ok_or(NOT_LOADED)?.0.kernels;
        let index = kernels.iter().position(|kernel| kernel.name == name).ok_or_else(|| {
            let names: Vec<_> = kernels.iter().map(|kernel| kernel.name.as_str()).collect();
            format!("there is no kernel '{name}'; the kernels are: {}", names.join(", "))
        })?;
        Ok(index as u32)
    }

    /// `count` and `read` give the parameters, as for [`KernelInterface::inputs`](crate::KernelInterface::inputs).
    pub fn launch(
        &mut self,
        (binary, index): (u32, u32),
        LaunchSizes { grid, block, shared_bytes }: LaunchSizes,
        count: usize,
        read: impl Fn(usize, usize) -> Vec<u8>,
    ) -> Result {
        let (object, module) = self.binaries.get_mut(&binary).ok_or_else(|| Diagnostics::error(NOT_LOADED))?;
        let kernel = &object.kernels[index as usize];
        let (name, lanes) = (kernel.name.as_str(), kernel.lanes_per_thread);
        let refuse = |why: Refusal| {
            Diagnostics::error(
                why.about(format_args!("kernel '{name}' cannot be launched in {grid:?} blocks of {block:?} threads")),
            )
        };
        if grid.iter().chain(&block).any(|&size| u32::try_from(size).is_err()) {
            return Err(refuse("a size is negative or too large".into()));
        }
        let (groups, [x, y, z]) = (grid.map(|size| size as u32), block.map(|size| size as u32));
        if groups.contains(&0) || block.contains(&0) {
            return Ok(());
        }
        if !x.is_multiple_of(lanes) {
            return Err(refuse(format!("its threads count lanes, so x must be a multiple of {lanes}").into()));
        }
        let mut arguments: Vec<_> = kernel.inputs(count, read)?.into_iter().map(KernelArgument::Value).collect();

        let explain = |error| match error {
            SessionError::GroupSize(why) => refuse(why),
            error => error.told_of(BINARY),
        };
        let module = match *module {
            Some(module) => module,
            None => *module.insert(self.session.load(image_of(object, self.is_simulated)?).map_err(explain)?),
        };
        if kernel.takes_shared_memory {
            arguments.push(KernelArgument::Shared { bytes: shared_bytes });
        } else {
            self.session.check_shared_memory(module, name, shared_bytes).map_err(explain)?;
        }
        output::flush_host();
        let launch = KernelLaunch { module, kernel: name, groups, threads: [x / lanes, y, z], arguments };
        let (ran, checked) = (self.session.launch(launch, &mut self.console), self.console.end_launch());
        output::print(&self.session.take_printed());
        if let Some(executed) = ran.map_err(explain)? {
            LaunchProfile::record(binary, name, executed)?;
        }
        Ok(checked?)
    }

    pub fn free(&mut self, address: Address) -> Result {
        match self.session.free(address) {
            // Programs in use do this to the host's own memory, and leaving it alone is harmless.
            Err(SessionError::Request(_)) => {
                output::say("warning: gpu.dealloc is given memory that is not from gpu.alloc, or is already freed");
                Ok(())
            }
            freed => freed.map_err(|error| error.told_of("gpu.dealloc")),
        }
    }

    /// # Safety
    /// As for [`Session::copy`].
    pub unsafe fn copy(&mut self, to: Address, from: Address, bytes: usize) -> Result {
        // Copying a buffer that is written in part is no fault.
        let is_undefined = self.checks.undefined && self.session.is_unwritten(from, bytes);
        // SAFETY: the caller promises the same.
        unsafe { self.session.copy(to, from, bytes) }.map_err(|error| error.told_of("gpu.memcpy"))?;
        let message = || format!("gpu.memcpy reads {bytes} undefined bytes, which nothing has written since gpu.alloc");
        if is_undefined { self.blame_host(FindingKind::Undefined, message(), None) } else { Ok(()) }
    }

    /// The session, if it can use the host's own memory.
    pub fn registrar(&mut self) -> Checked<&mut Session> {
        let lack = || Refusal::unsupported("Level Zero has no gpu.host_register; use gpu.alloc host_shared");
        self.is_simulated.then_some(&mut self.session).ok_or_else(lack)
    }

    /// Host code at that `place` is about to load from or store to the memref at `address`.
    pub fn check_host_access(&mut self, address: Address, place: impl FnOnce() -> Option<SourceLocation>) -> Result {
        if self.session.note_host_access(address) || !self.checks.memory {
            return Ok(());
        }
        let message = "host code touches device memory; use gpu.memcpy, or gpu.alloc host_shared";
        self.blame_host(FindingKind::HostAccess, message.to_owned(), place())
    }

    fn blame_host(&mut self, kind: FindingKind, message: String, place: Option<SourceLocation>) -> Result {
        output::flush_host();
        self.console.finding(Finding::general(kind, message, place));
        Ok(self.console.verdict("the host code")?)
    }
}

/// The code that the back end runs.
fn image_of(object: &Object, is_simulated: bool) -> Checked<ModuleImage> {
    let code = if is_simulated && environment::backend() != "machine" {
        let unreadable = |error| format!("the vISA in {BINARY} cannot be read: {error}");
        ModuleCode::Visa(genx_visa::parse(&object.visa).map_err(unreadable)?)
    } else if object.zebin.is_empty() {
        return Err(format!("{BINARY} has no native code; make it with format=zebin").into());
    } else {
        let unreadable = |why: Refusal| why.about(format_args!("the zebin in {BINARY} cannot be read"));
        let zebin = Zebin::read(object.zebin.clone()).map_err(unreadable)?;
        if is_simulated {
            ModuleCode::Simulated(Binary::new(zebin.into_module())?.with_origins(object.origins.clone()).into())
        } else {
            ModuleCode::Binary(zebin.into())
        }
    };
    let device = Device::by_name(&object.device).map_err(Refusal::bad_input)?;
    Ok(ModuleImage { device, registers: object.registers, code })
}
