//! Intel's offline compiler, run as a subprocess: it holds the finalizer that turns vISA into native code.

use std::{
    env, fs,
    io::{self, ErrorKind},
    path::{self, Path, PathBuf},
    process::{Command, Output, Stdio},
};

use genx_visa::Kernel;
use tempfile::TempDir;

use crate::{Compiled, Diagnostics, Zebin, sections, signature::Signature, spirv};

const HOW_TO_GET: &str = "Debian 12's package intel-opencl-icd has an ocloc for skl, tgllp, dg2 and pvc. For a newer \
    one, run scripts/current-ocloc in genx's source, or install intel-ocloc from \
    https://github.com/intel/compute-runtime/releases. Name it with --ocloc or GENX_OCLOC";

/// ocloc's `INVALID_DEVICE`, -33, as an exit status.
const UNKNOWN_DEVICE: i32 = 223;

/// The environment in which ocloc leaves its intermediate files where it runs.
const DUMP: [(&str, &str); 2] = [("IGC_ShaderDumpEnable", "1"), ("IGC_DumpToCurrentDir", "1")];

/// The `ocloc` program.
#[derive(Clone, Debug)]
pub struct Ocloc {
    program: PathBuf,
    dump_folder: Option<PathBuf>,
    has_mask_workaround: bool,
}

impl Ocloc {
    /// The program that is named, or else the one in `GENX_OCLOC`, or else `ocloc` on the `PATH`.
    pub fn find(named: Option<PathBuf>) -> Self {
        let from_environment = || env::var_os("GENX_OCLOC").filter(|path| !path.is_empty()).map(PathBuf::from);
        let program = named.or_else(from_environment).unwrap_or_else(|| "ocloc".into());
        Self { program, dump_folder: None, has_mask_workaround: true }
    }

    /// Has [`Self::zebin`] keep the intermediate files of Intel's compiler in `folder`.
    pub fn dump_to(&mut self, folder: PathBuf) {
        self.dump_folder = Some(folder);
    }

    /// Leaves out the finalizer's workaround for NoMask instructions in divergent code on fused EUs.
    pub fn drop_mask_workaround(&mut self) {
        self.has_mask_workaround = false;
    }

    /// The device binary with all kernels.
    pub fn zebin(&self, compiled: &Compiled) -> Result<Zebin, Diagnostics> {
        let environment: &[_] = if self.dump_folder.is_some() { &DUMP } else { &[] };
        let folder = compiled.readable()?.in_either_form(|compiled| {
            self.wrap_and_build(compiled, &Vec::from_iter(compiled.kernels()), environment)
        })?;
        if let Some(kept) = &self.dump_folder {
            let fault = |error| Diagnostics::error(format_args!("cannot write to '{}': {error}", kept.display()));
            copy_files(folder.path(), kept).map_err(fault)?;
        }
        // Newer versions add a suffix although they are told not to.
        let bytes = self.collect(&folder, "binary", |path| path.ends_with("out") || path.ends_with("out.bin"))?;
        let zebin = Zebin::read(bytes).map_err(|why| self.error(format_args!("wrote no valid zebin: {why}")))?;
        for (kernel, signature) in compiled.kernels() {
            let name = &kernel.name;
            let built = zebin.kernel(name).ok_or_else(|| self.error(format_args!("left out kernel '{name}'")))?;
            if let Some(need) = built.unmet_need(kernel, signature) {
                return Err(self
                    .error(format_args!("is too old for kernel '{name}', which {need}"))
                    .note(None, HOW_TO_GET));
            }
        }
        if let Some(global) = sections::missing(&compiled.program.globals, &zebin.globals) {
            return Err(self.error(format_args!("did not place the global '{}' as asked", global.name)));
        }
        Ok(zebin)
    }

    /// The finalizer's listing of each kernel's native code.
    pub fn listing(&self, compiled: &Compiled) -> Result<Vec<u8>, Diagnostics> {
        compiled.readable()?.in_either_form(|compiled| self.dump(compiled))
    }

    fn dump(&self, compiled: &Compiled) -> Result<Vec<u8>, Diagnostics> {
        // One at a time, because kernels with similar names are dumped over one another.
        let listings = compiled.kernels().map(|kernel| {
            let folder = self.wrap_and_build(compiled, &[kernel], &DUMP)?;
            self.collect(&folder, "listing", |path| path.extension().is_some_and(|extension| extension == "asm"))
        });
        Ok(listings.collect::<Result<Vec<_>, _>>()?.join(&b'\n'))
    }

    /// A kernel that prints may need two tries. The old name for the print buffer goes first: current compilers refuse
    /// it, whereas old ones take the current name for a function of another module.
    fn wrap_and_build(
        &self,
        compiled: &Compiled,
        kernels: &[(&Kernel, &Signature)],
        environment: &[(&str, &str)],
    ) -> Result<TempDir, Diagnostics> {
        let wrap = |print_buffer| spirv::module(kernels.iter().copied(), compiled, print_buffer);
        let old = wrap(spirv::OLD_PRINT_BUFFER)?;
        self.build(compiled, &old, environment).or_else(|failure| match wrap(spirv::PRINT_BUFFER)? {
            current if current == old => Err(failure),
            current => self.build(compiled, &current, environment),
        })
    }

    /// Compiles `spirv` in a folder of its own, since ocloc and the finalizer leave files wherever they run.
    fn build(&self, compiled: &Compiled, spirv: &[u8], environment: &[(&str, &str)]) -> Result<TempDir, Diagnostics> {
        let device = compiled.target.device;
        let folder = TempDir::with_prefix("genx-")
            .and_then(|folder| fs::write(folder.path().join("in.spv"), spirv).map(|()| folder))
            .map_err(|error| Diagnostics::error(format_args!("cannot write a temporary file for ocloc: {error}")))?;
        let run = |mut command: Command| {
            command
                .args(["compile", "-spirv_input", "-file", "in.spv", "-device", device.ocloc_name])
                .args(["-options", &compiled.build_options()])
                .args(["--format", "zebin", "-output", "out", "-output_no_suffix"])
                .envs(environment.iter().copied())
                .current_dir(folder.path())
                .stdin(Stdio::null());
            if !self.has_mask_workaround {
                command.args(["-internal_options", "-llvm-options=-vc-cg-disable-no-mask-wa"]);
            }
            tracing::info!(?command, "running");
            command.output()
        };
        let output = self.command().and_then(run).map_err(|error| match error.kind() {
            ErrorKind::NotFound => self.error("is not found, and native code needs it").note(None, HOW_TO_GET),
            _ => self.error(format_args!("cannot be run: {error}")),
        })?;
        match output.status.code() {
            Some(0) => {
                tracing::debug!("{}", log(&output));
                Ok(folder)
            }
            Some(UNKNOWN_DEVICE) => Err(self
                .error(format_args!(
                    "does not know {}: it is too old for that device, or has dropped it",
                    device.ocloc_name
                ))
                .note(None, HOW_TO_GET)),
            _ => {
                let error = self.error(format_args!("failed ({})", output.status)).note(None, log(&output));
                let has_named = compiled.kernels().any(|(kernel, _)| kernel.barriers_in_use() > 1);
                Err(if has_named {
                    error.note(None, "named barriers need a newer ocloc than Debian 12's")
                } else {
                    error
                })
            }
        }
    }

    fn command(&self) -> io::Result<Command> {
        // A relative path would be looked up in the folder that ocloc runs in.
        let is_bare_name = self.program.components().count() == 1;
        Ok(Command::new(if is_bare_name { self.program.clone() } else { path::absolute(&self.program)? }))
    }

    /// Reads the file that ocloc should have left in `folder`.
    fn collect(&self, folder: &TempDir, what: &str, is_wanted: fn(&Path) -> bool) -> Result<Vec<u8>, Diagnostics> {
        let mut files = fs::read_dir(folder.path()).into_iter().flatten().flatten().map(|entry| entry.path());
        let file = files.find(|file| is_wanted(file)).ok_or_else(|| self.error(format_args!("wrote no {what}")))?;
        fs::read(file).map_err(|error| self.error(format_args!("wrote a {what} that cannot be read: {error}")))
    }

    fn error(&self, fault: impl std::fmt::Display) -> Diagnostics {
        Diagnostics::error(format_args!("ocloc ('{}') {fault}", self.program.display()))
    }
}

fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    fs::read_dir(from)?
        .try_for_each(|file| file.and_then(|file| fs::copy(file.path(), to.join(file.file_name()))).map(drop))
}

fn log(output: &Output) -> String {
    let text = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    format!("ocloc's log:\n{}", text.trim_end())
}
