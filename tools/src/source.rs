//! The file that `genx-translate` and `genx-run` are given, and the target that their options ask for.

use std::{
    cell::OnceCell,
    io,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{ArgAction, Args, CommandFactory};
use genx_driver::{Compiled, Device, Diagnostic, Diagnostics, Options, Target, Zebin};
use tracing::Level;

use crate::{
    Result,
    compiling::{Built, Compiling, Named, diagnostics_of},
    files, interrupt, refuse, wrong_usage,
};

/// What to compile, and for what.
#[derive(Args)]
pub struct Source {
    /// MLIR (.mlir, .mlirbc), also from after any stage, LLVM IR (.ll, .bc) or SPIR-V (.spv); `-` is standard input
    #[arg(required = true)]
    file: Option<PathBuf>,

    #[command(flatten)]
    pub compiling: Compiling,

    /// Another SPIR-V module to link with FILE; may be repeated
    #[arg(long, value_name = "FILE")]
    link: Vec<PathBuf>,

    /// Log each step to standard error; twice for more
    #[arg(short, long, action = ArgAction::Count)]
    verbose: u8,

    /// Standard input can be read only once.
    #[arg(skip)]
    read: OnceCell<Named>,
}

impl Source {
    /// Checks what clap cannot, starts the log, and gives the exit status of `work`.
    pub fn main<Program: CommandFactory>(&self, work: impl FnOnce() -> Result<ExitCode>) -> ExitCode {
        if let Err(fault) = self.compiling.flags.check() {
            wrong_usage::<Program>(fault);
        }
        let level = [Level::WARN, Level::INFO, Level::DEBUG][usize::from(self.verbose.min(2))];
        tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).log_internal_errors(false).init();
        match interrupt::guard(work) {
            Ok(status) => status,
            Err(diagnostics) => {
                self.show(&diagnostics.0);
                ExitCode::FAILURE
            }
        }
    }

    pub fn file(&self) -> &Path {
        self.file.as_deref().expect("only an executable is run without one")
    }

    pub fn read(&self) -> Result<&Named> {
        if let Some(read) = self.read.get() {
            return Ok(read);
        }
        files::read_named(self.file()).map(|read| self.read.get_or_init(|| read))
    }

    /// What the options and the file ask for.
    pub fn target(&self) -> Result<Target> {
        let target = self.compiling.target(self.read()?)?;
        Ok(target.unwrap_or_else(|| refuse("--device is required, since the file has no #xevm.target")))
    }

    /// The same for vISA assembly. Refuses every option that only the compiler would heed.
    pub fn target_of_visa(&self) -> Result<Target> {
        Ok(self.already_compiled(self.target()?, "vISA assembly"))
    }

    /// The same for a device binary, which says itself that it is for `device`.
    pub fn target_of_binary(&self, device: &'static Device) -> Result<Target> {
        if let Some(given) = self.compiling.flags.given.device.filter(|given| given.name != device.name) {
            return Err(Diagnostics::error(format_args!("the binary is for {}, not for {}", device.name, given.name)));
        }
        let target =
            self.compiling.flags.given.or(Target::new(device).chosen()).target().map_err(Diagnostics::error)?;
        if target.registers != device.default_registers {
            refuse("--registers cannot apply to a device binary, which is already compiled");
        }
        Ok(self.already_compiled(target, "a device binary"))
    }

    /// The device for an executable, whose own build options say all else.
    pub fn device_of_executable(&self) -> Result<&'static Device> {
        let device =
            self.compiling.flags.given.device.unwrap_or_else(|| refuse("--device is required to run an executable"));
        let asked = Options::from(self.compiling.flags.given.target().map_err(Diagnostics::error)?);
        let unheeded = asked.conflict(Target::new(device).into()).map(|(name, _)| format!("--{name}"));
        if let Some(flag) = unheeded.as_ref().or(self.compiling.flags.automatic_registers.as_ref()) {
            refuse(format_args!("{flag} cannot apply to an executable, which has its own build options"));
        }
        Ok(device)
    }

    fn already_compiled(&self, target: Target, what: &str) -> Target {
        let mut heeded = Target::new(target.device);
        (heeded.registers, heeded.conventions.op_level) = (target.registers, target.conventions.op_level);
        let unheeded = Options::from(target).conflict(heeded.into()).map(|(name, _)| format!("--{name}"));
        if let Some(flag) = unheeded.as_ref().or(self.compiling.flags.automatic_registers.as_ref()) {
            refuse(format_args!("{flag} cannot apply to {what}, which is already compiled"));
        }
        target
    }

    /// Compiles the file, lets `finish` make the binary if one is wanted, and shows the warnings.
    pub fn compile(&self, finish: impl FnMut(&mut Compiled) -> Result<Option<Zebin>>) -> Result<Built> {
        let (source, target) = (self.read()?, self.target()?);
        let linked = self.link.iter().map(|path| files::read_named(path)).collect::<Result<_>>()?;
        self.compiling.compile(source, linked, target, finish).inspect(|built| self.show(&diagnostics_of(built)))
    }

    pub fn show(&self, diagnostics: &[Diagnostic]) {
        self.compiling.wanted(diagnostics).iter().for_each(files::say);
    }
}
