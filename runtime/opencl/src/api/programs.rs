//! Programs. Compiling only keeps the SPIR-V; building and linking run the compiler.

use std::collections::BTreeMap;

use genx_diagnostics::{Diagnostics, limits};
use genx_environment::output::say;
use genx_launch::ModuleId;

use super::{device::DEVICE, prelude::*};
use crate::{
    Executable, KernelInterface,
    compiler::{self, Sources},
};

#[derive(Default)]
pub struct Program {
    /// A program from a device binary has none.
    sources: Sources,
    binary: Vec<u8>,
    is_compiled: bool,
    options: String,
    /// It is `None` before a build.
    log: Option<String>,
    pub built: Option<Built>,
}

pub struct Built {
    pub module: ModuleId,
    /// Tells the modules apart in statistics.
    pub number: u32,
    pub kernels: Vec<KernelInterface>,
    pub left_out: BTreeMap<String, Diagnostics>,
}

impl Program {
    pub fn built(&self) -> Result<&Built> {
        self.built.as_ref().ok_or_else(|| error(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built"))
    }
}

impl Built {
    pub fn kernel_names(&self) -> Vec<String> {
        self.kernels.iter().map(|kernel| &kernel.name).chain(self.left_out.keys()).cloned().collect()
    }
}

fn read_file(bytes: In<u8>, length: usize) -> Result<Vec<u8>> {
    limits::SOURCE_BYTES.check(length).map_err(|limit| error(CL_INVALID_VALUE, limit))?;
    bytes.read(length)
}

fn add(driver: &mut Driver, context: Handle, program: Program) -> Result<Handle> {
    driver.objects.get::<Context>(context)?;
    Ok(driver.objects.add(program, Some(context)))
}

fn of_spirv(module: Vec<u8>) -> Program {
    Program { sources: Sources { modules: vec![module], ..Sources::default() }, ..Program::default() }
}

pub fn create(driver: &mut Driver, context: Handle, bytes: In<u8>, length: usize) -> Result<Handle> {
    let module = read_file(bytes, length)?;
    require(genx_spirv::is_spirv(&module), CL_INVALID_VALUE, "this is not SPIR-V")?;
    add(driver, context, of_spirv(module))
}

pub fn create_from_binary(
    driver: &mut Driver,
    context: Handle,
    devices: List<Handle>,
    lengths: In<usize>,
    binaries: In<usize>,
    status: Out<cl_int>,
) -> Result<Handle> {
    require(devices.read(CL_INVALID_VALUE)? == [*DEVICE], CL_INVALID_DEVICE, "a binary is for the one device")?;
    let bytes = read_file(binaries.first()?, lengths.get()?)?;
    let program = if genx_spirv::is_spirv(&bytes) {
        Ok(of_spirv(bytes))
    } else {
        let binary = Executable::choose(&bytes, driver.device);
        let binary = binary.map_err(|refusal| error(CL_INVALID_BINARY, refusal.about("cannot run the binary")));
        binary.map(|binary| Program { binary: binary.to_vec(), ..Program::default() })
    };
    status.set(program.as_ref().map_or(CL_INVALID_BINARY, |_| CL_SUCCESS));
    add(driver, context, program?)
}

pub fn specialize(driver: &mut Driver, program: Handle, id: u32, size: usize, value: In<u8>) -> Result {
    let sources = &mut driver.objects.get::<Program>(program)?.sources;
    let has_it = |bytes: &Vec<u8>| {
        genx_spirv::Module::read(bytes, "").is_ok_and(|it| it.specialization_ids().any(|own| own == id))
    };
    require(
        sources.modules.iter().any(has_it),
        CL_INVALID_SPEC_ID,
        format_args!("there is no specialization constant {id}"),
    )?;
    require(size <= size_of::<u64>(), CL_INVALID_VALUE, format_args!("no constant has {size} bytes"))?;
    let bits = value.read(size)?.into_iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(byte));
    sources.specialization.insert(id, bits);
    Ok(())
}

pub fn compile(
    driver: &mut Driver,
    handle: Handle,
    _devices: List<Handle>,
    options: Text,
    _headers: (List<Handle>, usize),
    callback: Callback,
) -> Result {
    let program = driver.objects.get::<Program>(handle)?;
    require(!program.sources.modules.is_empty(), CL_INVALID_OPERATION, "a binary cannot be compiled")?;
    (program.is_compiled, program.log) = (true, Some(String::new()));
    (program.sources.options, program.options) = (options.0.clone(), options.0);
    driver.notices.push(Notice::About(callback, handle));
    Ok(())
}

pub fn link(
    driver: &mut Driver,
    context: Handle,
    devices: List<Handle>,
    options: Text,
    inputs: List<Handle>,
    callback: Callback,
) -> Result<Handle> {
    let mut linked = Program { is_compiled: true, ..Program::default() };
    for input in inputs.read(CL_INVALID_VALUE)? {
        let Program { sources, is_compiled, .. } = driver.objects.get(input)?;
        require(*is_compiled, CL_INVALID_OPERATION, "only SPIR-V that has been compiled can be linked")?;
        linked.sources.modules.extend_from_slice(&sources.modules);
        linked.sources.specialization.extend(&sources.specialization);
        linked.sources.options += &format!(" {}", sources.options);
    }
    require(!linked.sources.modules.is_empty(), CL_INVALID_VALUE, "there is nothing to link")?;
    let handle = add(driver, context, linked)?;
    if options.0.contains("-create-library") {
        driver.notices.push(Notice::About(callback, handle));
    } else if let Err(fault) = build(driver, handle, devices, options, callback) {
        driver.objects.release(handle);
        return Err(error(CL_LINK_PROGRAM_FAILURE, fault.message));
    }
    Ok(handle)
}

pub fn build(driver: &mut Driver, handle: Handle, _devices: List<Handle>, options: Text, callback: Callback) -> Result {
    let has_kernels = driver.objects.has_children(handle);
    let program = driver.objects.get::<Program>(handle)?;
    require(!has_kernels, CL_INVALID_OPERATION, "the program has kernels, and cannot be built again")?;
    driver.notices.push(Notice::About(callback, handle));
    (program.built, program.log) = (None, Some(String::new()));
    if !program.sources.modules.is_empty() {
        let sources =
            Sources { options: format!("{} {}", program.sources.options, options.0), ..program.sources.clone() };
        let (binary, log) = compiler::build(&sources, driver.device);
        log.lines().filter(|line| !line.is_empty()).for_each(say);
        (program.binary, program.log) = (binary.unwrap_or_default(), Some(log));
    }
    program.options = options.0;
    require(!program.binary.is_empty(), CL_BUILD_PROGRAM_FAILURE, "the program does not compile")?;
    let refuse = |reason: String| error(CL_BUILD_PROGRAM_FAILURE, format_args!("cannot run the binary: {reason}"));
    let executable = Executable::from_bytes(&program.binary).map_err(|refusal| refuse(refusal.message))?;
    let (image, kernels) = executable.image().map_err(|refusal| refuse(refusal.message))?;
    let module = driver.session.load(image).map_err(|fault| refuse(fault.told_of("it").to_string()))?;
    driver.modules_loaded += 1;
    program.built = Some(Built { module, number: driver.modules_loaded, kernels, left_out: executable.left_out });
    Ok(())
}

pub fn describe(driver: &mut Driver, handle: Handle, query: Query) -> Result {
    let (references, context) =
        (driver.objects.entry::<Program>(handle)?.references, driver.objects.context_of(handle));
    let program = driver.objects.get::<Program>(handle)?;
    match query.name {
        CL_PROGRAM_REFERENCE_COUNT => query.give(references),
        CL_PROGRAM_CONTEXT => query.give(context),
        CL_PROGRAM_NUM_DEVICES => query.give(1_u32),
        CL_PROGRAM_DEVICES => query.give(*DEVICE),
        CL_PROGRAM_SOURCE => query.give_text(""),
        CL_PROGRAM_IL => query.give_all(program.sources.modules.first().map_or(&[][..], Vec::as_slice)),
        CL_PROGRAM_BINARY_SIZES => query.give(program.binary.len()),
        CL_PROGRAM_BINARIES => query.give_through_pointer(&program.binary),
        CL_PROGRAM_NUM_KERNELS => query.give(program.built()?.kernel_names().len()),
        CL_PROGRAM_KERNEL_NAMES => query.give_text(&program.built()?.kernel_names().join(";")),
        _ => query.unknown(),
    }
}

pub fn describe_build(driver: &mut Driver, program: Handle, _device: Handle, query: Query) -> Result {
    let program = driver.objects.get::<Program>(program)?;
    let kind = match program {
        Program { binary, .. } if !binary.is_empty() => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        Program { is_compiled: true, .. } => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        _ => CL_PROGRAM_BINARY_TYPE_NONE,
    };
    match query.name {
        CL_PROGRAM_BUILD_STATUS if program.log.is_none() => query.give(CL_BUILD_NONE),
        CL_PROGRAM_BUILD_STATUS if program.built.is_some() || program.is_compiled => query.give(CL_BUILD_SUCCESS),
        CL_PROGRAM_BUILD_STATUS => query.give(CL_BUILD_ERROR),
        CL_PROGRAM_BUILD_OPTIONS => query.give_text(&program.options),
        CL_PROGRAM_BUILD_LOG => query.give_text(program.log.as_deref().unwrap_or_default()),
        CL_PROGRAM_BINARY_TYPE => query.give(kind),
        _ => query.unknown(),
    }
}
