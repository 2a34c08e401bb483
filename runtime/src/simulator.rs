//! The default back end. Device memory is the host's own, and the simulator works on it in place.
#![allow(unsafe_code)]

use std::{
    borrow::Cow,
    collections::{BTreeMap, btree_map::Entry},
    convert::identity,
    env, ptr, slice,
};

use genx_simulator::{self as simulator, Buffer, Checks, Console, Finding, FindingKind, Memory, Observer};
use genx_visa::{Device, Global, Program, SourceLocation};

use crate::{
    CHECKS_VARIABLE, Fault, Result, STEP_LIMIT_VARIABLE, STRICT_VARIABLE, TRACE_VARIABLE,
    backend::{ALIGNMENT, Address, Backend, Launch, ModuleId},
};

pub struct Simulator {
    console: Console,
    step_limit: u64,
    checks: Checks,
    trace: Option<simulator::Traced>,
    memory: Memory,
    /// What kernels can reach, by its first address.
    ranges: BTreeMap<Address, Range>,
    /// Each with its globals, which last from launch to launch.
    programs: BTreeMap<ModuleId, (Program, Vec<(Global, Buffer)>)>,
}

struct Range {
    buffer: Buffer,
    bytes: usize,
    /// Holds an allocation. It is empty for registered memory.
    storage: Vec<u8>,
    /// Whether host code may load from it and store to it.
    is_host_shared: bool,
}

impl Simulator {
    pub fn open() -> Result<Self> {
        let is_strict = setting(STRICT_VARIABLE, is_one)?.unwrap_or(false);
        let checks = setting(CHECKS_VARIABLE, str::parse)?.unwrap_or(Checks::QUICK);
        Ok(Self {
            console: Console::new(is_strict, None),
            step_limit: setting(STEP_LIMIT_VARIABLE, number)?.unwrap_or(simulator::Launch::DEFAULT_STEP_LIMIT),
            checks: if is_strict { checks.throughout() } else { checks },
            trace: setting(TRACE_VARIABLE, str::parse)?,
            memory: Memory::new(),
            ranges: BTreeMap::new(),
            programs: BTreeMap::new(),
        })
    }

    fn map(&mut self, address: Address, bytes: usize, storage: Vec<u8>, is_host_shared: bool) -> Buffer {
        // The simulator looks at the bytes only during a call of the library, while the host waits.
        let buffer = self.memory.map(unsafe { slice::from_raw_parts_mut(address as *mut u8, bytes) });
        self.ranges.insert(address, Range { buffer, bytes, storage, is_host_shared });
        buffer
    }

    /// The range that `address` is in, and the distance from its start.
    fn find(&self, address: Address) -> Option<(&Range, usize)> {
        let (start, range) = self.ranges.range(..=address).next_back()?;
        (address - start < range.bytes).then_some((range, address - start))
    }

    /// For each of so many `bytes`, whether nothing has written it; `None` if that is true of none.
    fn unwritten(&self, address: Address, bytes: usize) -> Option<impl Iterator<Item = bool>> {
        let (range, offset) = self.find(address)?;
        self.memory.unwritten(range.buffer, offset..offset + bytes)
    }

    fn note_written(&mut self, address: Address, bytes: usize) {
        if let Some((&Range { buffer, .. }, offset)) = self.find(address) {
            self.memory.note_written(buffer, offset..offset + bytes);
        }
    }

    fn blame_host(&mut self, kind: FindingKind, message: &str, place: Option<SourceLocation>) -> Result {
        crate::process::flush_host();
        self.console.finding(Finding::general(kind, message.to_owned(), place));
        Ok(self.console.verdict("the host code")?)
    }
}

impl Backend for Simulator {
    fn select_device(&mut self, index: usize) -> Result {
        if index == 0 { Ok(()) } else { Err(format!("there is no device {index}; the simulator has one").into()) }
    }

    fn allocate(&mut self, bytes: usize, is_host_shared: bool) -> Result<Address> {
        // A gap on either side keeps a small overrun from landing in another allocation.
        let storage = bytemuck::try_zeroed_vec(bytes.saturating_add(3 * ALIGNMENT));
        let mut storage: Vec<u8> = storage.map_err(|()| format!("gpu.alloc cannot allocate {bytes} bytes"))?;
        let address = (storage.as_mut_ptr() as Address + ALIGNMENT).next_multiple_of(ALIGNMENT);
        let buffer = self.map(address, bytes, storage, is_host_shared);
        self.memory.leave_unwritten(buffer, is_host_shared);
        Ok(address)
    }

    fn free(&mut self, address: Address) -> Result {
        self.ranges.remove(&address).into_iter().for_each(|range| self.memory.unmap(range.buffer));
        Ok(())
    }

    fn register(&mut self, address: Address, bytes: usize) -> Result {
        if self.ranges.range(..address + bytes).next_back().is_some_and(|(start, range)| start + range.bytes > address)
        {
            return Err("gpu.host_register is given memory that the device can already reach".into());
        }
        self.map(address, bytes, vec![], true);
        Ok(())
    }

    fn unregister(&mut self, address: Address) -> Result {
        match self.ranges.get(&address) {
            Some(range) if range.storage.is_empty() => self.free(address),
            _ => Err("gpu.host_unregister is given memory that is not registered".into()),
        }
    }

    fn copy(&mut self, to: Address, from: Address, bytes: usize) -> Result {
        // Copying a buffer that is written in part is no fault.
        if self.checks.undefined && self.unwritten(from, bytes).is_some_and(|mut each| each.all(identity)) {
            let message =
                format!("gpu.memcpy reads {bytes} undefined bytes, which nothing has written since gpu.alloc");
            self.blame_host(FindingKind::Undefined, &message, None)?;
        }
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
        unsafe { ptr::copy(from as *const u8, to as *mut u8, bytes) };
        Ok(())
    }

    fn fill(&mut self, to: Address, pattern: &[u8], bytes: usize) -> Result {
        let filled = unsafe { slice::from_raw_parts_mut(to as *mut u8, bytes) };
        filled.chunks_exact_mut(pattern.len()).for_each(|element| element.copy_from_slice(pattern));
        self.note_written(to, bytes);
        Ok(())
    }

    fn check_host_access(&mut self, address: Address, place: &dyn Fn() -> Option<SourceLocation>) -> Result {
        let Some((&Range { buffer, bytes, is_host_shared: false, .. }, _)) = self.find(address) else { return Ok(()) };
        // It may be a store.
        self.memory.note_written(buffer, 0..bytes);
        let message = "host code touches device memory; use gpu.memcpy, or gpu.alloc host_shared";
        if self.checks.memory { self.blame_host(FindingKind::HostAccess, message, place()) } else { Ok(()) }
    }

    fn launch(&mut self, launch: Launch) -> Result {
        let device = Device::by_name(&launch.object.device).map_err(|unknown| unknown.to_string())?;
        let (program, globals) = match self.programs.entry(launch.module) {
            Entry::Occupied(loaded) => loaded.into_mut(),
            Entry::Vacant(slot) => {
                let mut program = genx_visa::parse(&launch.object.visa)
                    .map_err(|error| format!("the vISA in the gpu.binary cannot be read: {error}"))?;
                let globals =
                    simulator::load(&mut program, device, &mut self.memory).map_err(|error| explain(&error))?;
                slot.insert((program, globals))
            }
        };
        let mut program = Cow::Borrowed(&*program);
        let inputs = launch.inputs.into_iter().map(simulator::Argument::Value).collect();
        let mut run = simulator::Launch::new(launch.kernel, launch.groups, launch.threads, inputs);
        if let Some(bytes) = launch.shared_bytes {
            add_shared_memory(program.to_mut(), &mut run, bytes);
        }
        (run.step_limit, run.checks, run.trace) = (self.step_limit, self.checks, self.trace);
        run.print_buffer = program.kernel(launch.kernel).and_then(|kernel| self.memory.empty_print_buffer(kernel));
        crate::process::flush_host();
        let ran = simulator::run_observed(&program, device, &run, &mut self.memory, &mut self.console);
        let checked = self.console.end_launch();
        let (text, decoded) = self.memory.printed(&run, globals);
        crate::process::print(&text);
        crate::profile::record(launch.module, launch.kernel, &program, &ran.map_err(|error| explain(&error))?)?;
        Ok(decoded.and(checked)?)
    }

    fn unload(&mut self, module: ModuleId) -> Result {
        self.programs.remove(&module);
        Ok(())
    }
}

/// Passes the address of so many more bytes, after the kernel's own, which are whole KB.
fn add_shared_memory(program: &mut Program, run: &mut simulator::Launch, bytes: u32) {
    let kernel = program.kernels.iter_mut().find(|each| each.name == run.kernel).expect("the object lists its kernels");
    let start = kernel.slm_bytes;
    kernel.slm_bytes = start.saturating_add(bytes);
    run.shared_arrays.insert(run.arguments.len(), start..kernel.slm_bytes);
    run.arguments.push(simulator::Argument::Value(start.to_le_bytes().into()));
}

/// What an environment variable says, unless it is absent or empty.
fn setting<T>(variable: &str, parse: fn(&str) -> std::result::Result<T, String>) -> Result<Option<T>> {
    let text = env::var_os(variable).filter(|text| !text.is_empty());
    text.map(|text| parse(&text.to_string_lossy()).map_err(|why| format!("{variable}: {why}").into())).transpose()
}

fn number(text: &str) -> std::result::Result<u64, String> {
    text.parse().map_err(|_| format!("'{text}' is not a number"))
}

fn is_one(text: &str) -> std::result::Result<bool, String> {
    ["0", "1"].contains(&text).then_some(text == "1").ok_or_else(|| format!("'{text}' is neither 0 nor 1"))
}

fn explain(error: &simulator::Error) -> Fault {
    let place = |at: &SourceLocation| format!("{}:{}:1", at.file, at.line);
    let notes = error.notes().iter().map(|note| {
        format!("\n{}note: {note}", note.site.location.as_ref().map(|at| place(at) + ": ").unwrap_or_default())
    });
    Fault { place: error.location().map(place), message: error.to_string() + &notes.collect::<String>() }
}
