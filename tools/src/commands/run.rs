//! Source and arrays in; arrays out.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use genx_driver::{Console, Diagnostics, Ocloc, Simulation, Target};

use crate::{
    Result,
    application::Application,
    argument::{self, Given},
    files, help,
    launching::Launching,
    npy,
    program::Program,
    runtime::install_opencl,
    source::Source,
    stats::Measuring,
    wrong_usage,
};

/// Runs a kernel in the simulator, or with --entry a whole program. FILE may also be vISA assembly (.visaasm)
/// or a device binary. After --, it runs a SYCL or OpenCL executable
#[derive(Parser)]
#[command(name = "genx-run", version)]
#[command(mut_arg("file", |file| file.index(1).required(false).required_unless_present_any(["executable", "install_driver"])))]
struct Options {
    #[command(flatten)]
    source: Source,

    /// The kernel to run, if there are several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,

    /// The next argument: a buffer (a.npy), a scalar (f32:2.5), a vector (i16:1,2,3) or shared local memory (slm:1024).
    /// An array can also be an image (a.npy, image2d:a.npy or norm:a.npy), and a sampler is an index (sampler:0)
    #[arg(long = "arg", value_name = "ARG", value_parser = argument::given)]
    arguments: Vec<Given>,

    /// After the run, write the buffer that is argument INDEX, counted from 0
    #[arg(long = "out", value_name = "INDEX=FILE", value_parser = argument::output)]
    outputs: Vec<(usize, PathBuf)>,

    /// For vISA that Intel's compiler dumped: take the globals and printf's strings from its device binary
    #[arg(long, value_name = "ZEBIN")]
    globals: Option<PathBuf>,

    /// For --machine: Intel's offline compiler [default: $GENX_OCLOC, or ocloc on the PATH]
    #[arg(long, value_name = "PATH")]
    ocloc: Option<PathBuf>,

    #[command(flatten)]
    launching: Launching,

    #[command(flatten)]
    measuring: Measuring,

    #[command(flatten)]
    program: Program,
    /// A SYCL or OpenCL executable and its arguments. Its device is the simulator
    #[arg(index = 2, last = true, help_heading = "Executables", conflicts_with_all = ["file", "entry", "kernel", "groups", "threads", "arguments", "outputs", "globals", "jobs", "link", "spec_constant", "remarks"])]
    executable: Vec<OsString>,
    /// Have Intel's compiler build its kernels, for comparison, and run that machine code
    #[arg(long, help_heading = "Executables", conflicts_with = "file")]
    intel: bool,
    /// Write the OpenCL driver to FOLDER, for OCL_ICD_VENDORS to name
    #[arg(long, value_name = "FOLDER", help_heading = "Executables", exclusive = true)]
    install_driver: Option<PathBuf>,
}

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    let options = help::start::<Options>(help::RUN, arguments);
    for (index, _) in &options.outputs {
        if !matches!(options.arguments.get(*index), Some(Given::File(..))) {
            wrong_usage::<Options>(format_args!("--out names argument {index}, which is no .npy buffer"));
        }
    }
    options.source.main::<Options>(|| match &options.install_driver {
        Some(folder) => install_opencl(folder).map(|()| ExitCode::SUCCESS),
        None if options.executable.is_empty() => run(&options).map(|()| ExitCode::SUCCESS),
        None => {
            let (command, device, settings) =
                (&options.executable, options.source.device_of_executable()?, options.launching.environment());
            let (ocloc, uses_intels_compiler) = (options.ocloc.as_ref(), options.intel);
            Application { command, device, settings, ocloc, uses_intels_compiler }.run(&options.measuring)
        }
    })
}

fn run(options: &Options) -> Result {
    if let Some(entry) = &options.program.entry {
        if let Some(flag) = &options.source.compiling.flags.automatic_registers {
            wrong_usage::<Options>(format_args!(
                "--entry cannot go with {flag}, since the host code fixes the size of each group"
            ));
        }
        return options.program.run(&options.source, entry, options.launching.environment(), &options.measuring);
    }
    let (simulation, target) = load(options)?;
    let read = options.arguments.iter().map(|given| match given {
        Given::File(path, image) => npy::read(path, *image).map(|(storage, array)| (Some(storage), array)),
        Given::Literal(argument) => Ok((None, argument.clone())),
    });
    let (storages, arguments): (Vec<_>, Vec<_>) = read.collect::<Result<_>>()?;
    let mut grid = options.launching.grid(target)?;
    grid.timed = options.measuring.wants_files();

    let mut console = Console::new(options.launching.debugging.strict, simulation.visa_file().map(str::to_owned));
    let ran = simulation.run_observed(options.kernel.as_deref(), grid, &arguments, &mut console);
    let (checked, outcome) = (console.end_launch(), ran?);
    if let Err(verdict) = checked {
        files::write_all([(Path::new("-"), outcome.printed)])?;
        return Err(Diagnostics::error(verdict));
    }

    let arrays = options.outputs.iter().map(|&(index, ref path)| {
        let (storage, data) = storages[index].as_ref().zip(outcome.buffers[index].as_ref()).expect("it is a .npy file");
        (path.as_path(), storage.encode(data))
    });
    let profile = if options.measuring.wants_files() { outcome.profile() } else { Default::default() };
    let reports = options.measuring.files(options.source.read()?, profile, None)?;
    files::write_all([(Path::new("-"), outcome.printed.clone())].into_iter().chain(arrays).chain(reports))
}

fn load(Options { source, globals, ocloc, measuring, .. }: &Options) -> Result<(Simulation, Target)> {
    let ((name, bytes), ocloc) = (source.read()?, measuring.runs_machine_code().then(|| Ocloc::find(ocloc.clone())));
    let has_extension = |wanted: &str| source.file().extension().is_some_and(|extension| extension == wanted);
    let (mut simulation, target) = if bytes.starts_with(b"\x7fELF") || has_extension("zebin") {
        let simulation = Simulation::of_zebin(bytes.clone(), name)?;
        let target = source.target_of_binary(simulation.device())?;
        (simulation, target)
    } else if has_extension("visaasm") {
        let target = source.target_of_visa()?;
        let simulation = Simulation::of_visa(&String::from_utf8_lossy(bytes), name, target.device)?;
        (simulation.with_registers(target.registers), target)
    } else {
        let mut origins = vec![];
        let (compiled, zebin) = source.compile(|compiled| {
            let Some(ocloc) = &ocloc else { return Ok(None) };
            let (zebin, found) = ocloc.traced_zebin(&*compiled)?;
            origins = found;
            Ok(Some(zebin))
        })?;
        let machine_code = zebin.map(|zebin| Simulation::of_machine_code(&compiled, (zebin, origins)));
        (machine_code.unwrap_or_else(|| Simulation::of(&compiled))?, compiled.target())
    };
    if let Some(zebin) = globals {
        simulation.take_globals(&files::read(zebin)?)?;
    }
    Ok((if let Some(ocloc) = &ocloc { simulation.finished(ocloc)? } else { simulation }, target))
}
