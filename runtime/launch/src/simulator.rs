//! The back end without a GPU. Device memory is the host's own, and the simulator works on it in place.
#![allow(unsafe_code)]

use std::{
    borrow::Cow,
    collections::BTreeMap,
    convert::identity,
    ops::{Deref, DerefMut},
    ptr, slice,
};

use genx_diagnostics::Refusal;
use genx_simulator::{
    Argument, Binary, Buffer, Checks, Launch, LoadedBinary, LoadedProgram, Memory, Observer, Profile, Traced,
};

use crate::{
    Address, KernelArgument, KernelLaunch, ModuleCode, ModuleId, ModuleImage, Result, SessionError,
    backend::{ALIGNMENT, Backend},
};

/// How the simulator runs each launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SimulatorSettings {
    /// The most instructions that the threads of one group may execute between them.
    pub step_limit: u64,
    /// What to look for; by default nothing.
    pub checks: Checks,
    pub trace: Option<Traced>,
    /// Whether a launch gives its [`Profile`].
    pub profiles: bool,
}

impl Default for SimulatorSettings {
    fn default() -> Self {
        Self { step_limit: Launch::DEFAULT_STEP_LIMIT, checks: Checks::NONE, trace: None, profiles: false }
    }
}

pub(crate) struct Simulator {
    settings: SimulatorSettings,
    memory: Memory,
    /// What kernels can reach, by its first address.
    mappings: BTreeMap<Address, Mapping>,
    programs: BTreeMap<ModuleId, Loaded>,
}

enum Loaded {
    Visa(LoadedProgram<'static>),
    Machine(Box<LoadedBinary<'static>>),
}

struct Mapping {
    buffer: Buffer,
    bytes: usize,
    /// Holds an allocation. It is empty for registered memory.
    storage: Vec<u8>,
    /// Whether host code may load from it and store to it.
    is_host_shared: bool,
}

/// Bytes that the host reaches by raw pointers, so that no reference to them may outlast a call of the session. They
/// are valid for as long as they are mapped.
struct HostBytes(Address, usize);

impl Deref for HostBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the bytes are mapped, and the host leaves them alone during a call of the session.
        unsafe { slice::from_raw_parts(self.0 as *const u8, self.1) }
    }
}

impl DerefMut for HostBytes {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and no two mappings overlap.
        unsafe { slice::from_raw_parts_mut(self.0 as *mut u8, self.1) }
    }
}

impl Simulator {
    pub fn new(settings: SimulatorSettings) -> Self {
        Self { settings, memory: Memory::new(), mappings: BTreeMap::new(), programs: BTreeMap::new() }
    }

    fn map(&mut self, address: Address, bytes: usize, storage: Vec<u8>, is_host_shared: bool) -> Buffer {
        let buffer = self.memory.map(HostBytes(address, bytes));
        self.mappings.insert(address, Mapping { buffer, bytes, storage, is_host_shared });
        buffer
    }

    /// The mapping that `address` is in, and the distance from its start.
    fn find(&self, address: Address) -> Option<(&Mapping, usize)> {
        let (start, mapping) = self.mappings.range(..=address).next_back()?;
        (address - start < mapping.bytes).then_some((mapping, address - start))
    }

    /// For each of so many `bytes`, whether nothing has written it; `None` if that is true of none.
    fn unwritten(&self, address: Address, bytes: usize) -> Option<impl Iterator<Item = bool>> {
        let (mapping, offset) = self.find(address)?;
        self.memory.unwritten(mapping.buffer, offset..offset.saturating_add(bytes))
    }

    fn note_written(&mut self, address: Address, bytes: usize) {
        if let Some((&Mapping { buffer, .. }, offset)) = self.find(address) {
            self.memory.note_written(buffer, offset..offset + bytes);
        }
    }
}

impl Backend for Simulator {
    fn select_device(&mut self, index: usize) -> Result {
        let absent = || Refusal::bad_input(format_args!("there is no device {index}; the simulator has one")).into();
        (index == 0).then_some(()).ok_or_else(absent)
    }

    fn allocate(&mut self, bytes: usize, is_host_shared: bool) -> Result<Address> {
        // A gap on either side keeps a small overrun from landing in another allocation.
        let storage = bytemuck::try_zeroed_vec(bytes.saturating_add(3 * ALIGNMENT));
        let too_much = |()| SessionError::Request(Refusal::limit(format_args!("cannot allocate {bytes} bytes")));
        let mut storage: Vec<u8> = storage.map_err(too_much)?;
        let address = (storage.as_mut_ptr() as Address + ALIGNMENT).next_multiple_of(ALIGNMENT);
        let buffer = self.map(address, bytes, storage, is_host_shared);
        self.memory.leave_unwritten(buffer, is_host_shared);
        Ok(address)
    }

    fn free(&mut self, address: Address) -> Result {
        self.mappings.remove(&address).into_iter().for_each(|mapping| self.memory.unmap(mapping.buffer));
        Ok(())
    }

    unsafe fn register(&mut self, address: Address, bytes: usize) -> Result {
        let last = self.mappings.range(..address + bytes).next_back();
        if last.is_some_and(|(start, mapping)| start + mapping.bytes > address) {
            return Err(SessionError::request("is given memory that the device can already reach"));
        }
        self.map(address, bytes, vec![], true);
        Ok(())
    }

    fn unregister(&mut self, address: Address) -> Result {
        match self.mappings.get(&address) {
            Some(mapping) if mapping.storage.is_empty() => self.free(address),
            _ => Err(SessionError::request("is given memory that is not registered")),
        }
    }

    unsafe fn copy(&mut self, to: Address, from: Address, bytes: usize) -> Result {
        match self.find(to).and(self.unwritten(from, bytes)).map(Vec::from_iter) {
            Some(unwritten) => {
                let mut start = to;
                for run in unwritten.chunk_by(PartialEq::eq) {
                    self.note_written(start, if run[0] { 0 } else { run.len() });
                    start += run.len();
                }
            }
            None => self.note_written(to, bytes),
        }
        // SAFETY: the caller answers for both ranges, and the simulator holds no reference into them now.
        unsafe { ptr::copy(from as *const u8, to as *mut u8, bytes) };
        Ok(())
    }

    unsafe fn fill(&mut self, to: Address, pattern: &[u8], bytes: usize) -> Result {
        // SAFETY: the caller answers for the range, and the simulator holds no reference into it now.
        let filled = unsafe { slice::from_raw_parts_mut(to as *mut u8, bytes) };
        filled.chunks_exact_mut(pattern.len()).for_each(|element| element.copy_from_slice(pattern));
        self.note_written(to, bytes);
        Ok(())
    }

    fn load(&mut self, module: ModuleId, ModuleImage { device, code, .. }: ModuleImage) -> Result {
        let memory = &mut self.memory;
        let mut machine =
            |binary| LoadedBinary::new(Cow::Owned(binary), memory).map(|loaded| Loaded::Machine(loaded.into()));
        let loaded = match code {
            ModuleCode::Binary(zebin) => machine(Binary::new(zebin.into_module()).map_err(SessionError::Request)?),
            ModuleCode::Simulated(binary) => machine(*binary),
            ModuleCode::Visa(program) => LoadedProgram::new(Cow::Owned(program), device, memory).map(Loaded::Visa),
        };
        self.programs.insert(module, loaded.map_err(|error| error.diagnostics(None))?);
        Ok(())
    }

    fn unload(&mut self, module: ModuleId) -> Result {
        self.programs.remove(&module);
        Ok(())
    }

    fn launch(&mut self, request: KernelLaunch, observer: &mut dyn Observer) -> Result<Option<Profile>> {
        let arguments = request.arguments.into_iter().map(|argument| match argument {
            KernelArgument::Value(bytes) => Argument::Value(bytes),
            KernelArgument::Memory { address, image } => match self.find(address) {
                Some((&Mapping { buffer, .. }, 0)) => {
                    Argument::Buffer(image.map_or(buffer, |image| buffer.as_image(image)))
                }
                _ => Argument::Value(address.to_le_bytes().into()),
            },
            KernelArgument::Shared { bytes } => Argument::Shared { bytes },
        });
        let mut launch = Launch::new(request.kernel, request.groups, request.threads, arguments.collect());
        let (SimulatorSettings { step_limit, checks, trace, profiles }, loaded) =
            (self.settings, &self.programs[&request.module]);
        (launch.step_limit, launch.checks, launch.trace) = (step_limit, checks, trace);
        let explain = |error: genx_simulator::Error| error.diagnostics(None);
        match loaded {
            Loaded::Visa(loaded) => {
                let statistics = loaded.run(&launch, &mut self.memory, observer).map_err(explain)?;
                let kernel = loaded.program().kernel(request.kernel).filter(|_| profiles);
                Ok(kernel.map(|kernel| Profile::of_launch(kernel, &loaded.program().functions, &statistics)))
            }
            Loaded::Machine(loaded) => {
                launch.timed = profiles;
                let statistics = loaded.run(&launch, &mut self.memory, observer).map_err(explain)?;
                Ok(profiles.then(|| loaded.profile(&launch, &statistics)))
            }
        }
    }

    fn take_printed(&mut self) -> Vec<u8> {
        self.memory.take_printed()
    }

    fn is_unwritten(&self, address: Address, bytes: usize) -> bool {
        self.unwritten(address, bytes).is_some_and(|mut each| each.all(identity))
    }

    fn note_host_access(&mut self, address: Address) -> bool {
        let Some((&Mapping { buffer, bytes, is_host_shared: false, .. }, _)) = self.find(address) else { return true };
        // It may be a store.
        self.memory.note_written(buffer, 0..bytes);
        false
    }
}
