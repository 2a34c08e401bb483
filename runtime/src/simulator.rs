//! The default back end. Device memory is the host's own, and the simulator works on it in place.
#![allow(unsafe_code)]

use std::{
    borrow::Cow,
    collections::{BTreeMap, btree_map::Entry},
    env, ptr, slice,
};

use genx_simulator::{self as simulator, Buffer, Checks, Console, Memory};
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
}

impl Simulator {
    pub fn open() -> Result<Self> {
        Ok(Self {
            console: Console::new(setting(STRICT_VARIABLE, is_one)?.unwrap_or(false), None),
            step_limit: setting(STEP_LIMIT_VARIABLE, number)?.unwrap_or(simulator::Launch::DEFAULT_STEP_LIMIT),
            checks: setting(CHECKS_VARIABLE, str::parse)?.unwrap_or(Checks::QUICK),
            trace: setting(TRACE_VARIABLE, str::parse)?,
            memory: Memory::new(),
            ranges: BTreeMap::new(),
            programs: BTreeMap::new(),
        })
    }

    fn map(&mut self, address: Address, bytes: usize, storage: Vec<u8>) {
        // The simulator looks at the bytes only during a launch, while the host waits.
        let buffer = self.memory.map(unsafe { slice::from_raw_parts_mut(address as *mut u8, bytes) });
        self.ranges.insert(address, Range { buffer, bytes, storage });
    }
}

impl Backend for Simulator {
    fn select_device(&mut self, index: usize) -> Result {
        if index == 0 { Ok(()) } else { Err(format!("there is no device {index}; the simulator has one").into()) }
    }

    fn allocate(&mut self, bytes: usize, _: bool) -> Result<Address> {
        // A gap on either side keeps a small overrun from landing in another allocation.
        let storage = bytemuck::try_zeroed_vec(bytes.saturating_add(3 * ALIGNMENT));
        let mut storage: Vec<u8> = storage.map_err(|()| format!("gpu.alloc cannot allocate {bytes} bytes"))?;
        let address = (storage.as_mut_ptr() as Address + ALIGNMENT).next_multiple_of(ALIGNMENT);
        self.map(address, bytes, storage);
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
        self.map(address, bytes, vec![]);
        Ok(())
    }

    fn unregister(&mut self, address: Address) -> Result {
        match self.ranges.get(&address) {
            Some(range) if range.storage.is_empty() => self.free(address),
            _ => Err("gpu.host_unregister is given memory that is not registered".into()),
        }
    }

    fn copy(&mut self, to: Address, from: Address, bytes: usize) -> Result {
        unsafe { ptr::copy(from as *const u8, to as *mut u8, bytes) };
        Ok(())
    }

    fn fill(&mut self, to: Address, pattern: &[u8], bytes: usize) -> Result {
        let filled = unsafe { slice::from_raw_parts_mut(to as *mut u8, bytes) };
        filled.chunks_exact_mut(pattern.len()).for_each(|element| element.copy_from_slice(pattern));
        Ok(())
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
        let (mut program, mut inputs) = (Cow::Borrowed(&*program), launch.inputs);
        if let Some(bytes) = launch.shared_bytes {
            inputs.push(add_shared_memory(program.to_mut(), launch.kernel, bytes).to_le_bytes().into());
        }
        let inputs = inputs.into_iter().map(simulator::Argument::Value).collect();
        let mut run = simulator::Launch::new(launch.kernel, launch.groups, launch.threads, inputs);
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

/// Gives the address of so many more bytes, after the kernel's own, which are whole KB.
fn add_shared_memory(program: &mut Program, kernel: &str, bytes: u32) -> u32 {
    let kernel = program.kernels.iter_mut().find(|each| each.name == kernel).expect("the object lists its kernels");
    let start = kernel.slm_bytes;
    kernel.slm_bytes = start.saturating_add(bytes);
    start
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
