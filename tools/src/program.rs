//! Running a whole program. The installed LLVM's own tools lower and run the host code, which keeps a JIT compiler and
//! most of MLIR's conversions out of ours.

use std::{
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
    process::Command,
};

use clap::{Args, ValueEnum};
use genx_driver::{Diagnostics, ObjectFormat};
use genx_environment::{BACKEND_VARIABLE, CHECKS_VARIABLE, STATS_VARIABLE};
use genx_system::Temporary;
use signal_hook::consts::SIGPIPE;

use crate::{
    Result, files, refuse, runtime,
    source::Source,
    stats::{Measuring, read_launches},
};

/// How LLVM's tools exit when their output is a closed pipe.
const CLOSED_PIPE: i32 = 74;

const UPSTREAM_LIBRARIES: [&str; 2] = ["lib/libmlir_runner_utils.so", "lib/libmlir_c_runner_utils.so"];

const HOST_PASSES: &str = "builtin.module(convert-vector-to-scf, expand-strided-metadata, lower-affine, \
    convert-scf-to-cf, convert-complex-to-standard, arith-expand, convert-vector-to-llvm, convert-math-to-llvm, \
    convert-math-to-libm, gpu-to-llvm, convert-to-llvm, reconcile-unrealized-casts)";

#[derive(Args)]
#[command(next_help_heading = "Whole programs")]
pub struct Program {
    /// Run this function of the host code, which launches the kernels itself
    #[arg(long, value_name = "NAME", conflicts_with_all = ["kernel", "groups", "threads", "arguments", "outputs", "globals", "jobs", "ocloc"])]
    pub entry: Option<String>,

    /// More libraries that the host code calls
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "entry")]
    shared_libs: Vec<PathBuf>,

    /// What runs the kernels
    #[arg(long, value_enum, default_value = "simulator", requires = "entry")]
    backend: Backend,

    /// The installation of LLVM 22 whose mlir-opt and mlir-runner run the host code
    #[arg(long, value_name = "DIR", default_value = genx_dialects::LLVM_PREFIX, requires = "entry")]
    llvm: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Backend {
    Simulator,
    /// A real GPU; needs ocloc
    LevelZero,
}

impl Program {
    /// `settings` are the simulator's environment variables.
    pub fn run(&self, source: &Source, entry: &str, settings: Vec<(&str, String)>, measuring: &Measuring) -> Result {
        let mut asked = settings.iter().filter(|(variable, value)| (*variable, &**value) != (CHECKS_VARIABLE, "none"));
        if let (Backend::LevelZero, Some(variable)) =
            (self.backend, asked.next().map(|setting| setting.0).or(measuring.stats.as_ref().map(|_| STATS_VARIABLE)))
        {
            let option = variable.trim_start_matches("GENX_").to_lowercase().replace('_', "-");
            refuse(format_args!("--{option} needs the simulator, and cannot go with --backend level-zero"));
        }
        let (backend, format) = match self.backend {
            Backend::LevelZero if measuring.runs_machine_code() => {
                refuse("--machine and --profile need the simulator, and cannot go with --backend level-zero")
            }
            Backend::Simulator if measuring.runs_machine_code() => ("machine", ObjectFormat::Machine),
            Backend::Simulator => ("simulator", ObjectFormat::Visa),
            Backend::LevelZero => ("level-zero", ObjectFormat::Zebin),
        };
        let read @ (name, bytes) = source.read()?;
        let program = genx_driver::compile_program(bytes, name, entry, source.target()?, format)?;
        source.show(&program.diagnostics);

        let folder = Temporary::folder_with("host.mlirbc", &program.bytecode)
            .map_err(|error| Diagnostics::error(format_args!("cannot write a temporary file: {error}")))?;
        let [host, lowered] = ["host.mlirbc", "lowered.mlirbc"].map(|name| folder.path().join(name));
        let mut lower = Command::new(self.llvm.join("bin/mlir-opt"));
        lower.arg(host).args([
            "--pass-pipeline",
            HOST_PASSES,
            "--mlir-print-op-on-diagnostic=false",
            "--emit-bytecode",
        ]);
        finish(lower.arg("-o").arg(&lowered))?;

        let mut run = Command::new(self.llvm.join("bin/mlir-runner"));
        run.arg(lowered).args(["-O3", &format!("-e={entry}"), "--entry-point-result", program.result]);
        for library in self.libraries(&folder)? {
            run.arg("--shared-libs").arg(library);
        }
        // Its JIT compiler leaves a file for `perf`, by default in the home folder.
        run.env("JITDUMPDIR", folder.path());
        run.env(BACKEND_VARIABLE, backend).envs(settings);
        if !measuring.wants_files() {
            return finish(&mut run);
        }
        let launches =
            folder.write("launches.jsonl", b"").map_err(|error| files::cannot("write", folder.path(), error))?;
        finish(run.env(STATS_VARIABLE, &launches))?;
        let (total, kernels) = read_launches(&launches)?;
        files::write_all(measuring.files(read, total, Some(kernels))?)
    }

    /// The user's come first, so that their definitions win. `mlir-runner` would go on without one that is missing.
    fn libraries(&self, folder: &Temporary) -> Result<Vec<PathBuf>> {
        let upstream = UPSTREAM_LIBRARIES.map(|library| self.llvm.join(library));
        let all = self.shared_libs.iter().cloned().chain([runtime::MGPU.place_in(folder)?]).chain(upstream);
        let check = |library: PathBuf| match library.to_string_lossy() {
            name if !library.is_file() => Err(Diagnostics::error(format_args!("there is no library '{name}'"))),
            name if name.contains(',') => {
                Err(Diagnostics::error(format_args!("mlir-runner cannot load '{name}', whose path holds a comma")))
            }
            // So that a name that starts with `@` is no file of options.
            _ => Ok(Path::new(".").join(&library)),
        };
        all.map(check).collect()
    }
}

/// A tool that exits with 1 has said why, and one whose reader has gone needs no message.
fn finish(command: &mut Command) -> Result {
    let status = genx_system::run(command);
    let tool = Path::new(command.get_program()).display();
    match status.map_err(|error| Diagnostics::error(format_args!("cannot run '{tool}': {error}")))? {
        status if status.success() => Ok(()),
        status if matches!(status.code(), Some(1 | CLOSED_PIPE)) || status.signal() == Some(SIGPIPE) => {
            Err(Diagnostics(vec![]))
        }
        status => Err(Diagnostics::error(format_args!("'{tool}' failed ({status})"))),
    }
}
