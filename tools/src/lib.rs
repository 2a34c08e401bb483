//! What the programs share, and their plumbing. This is no library for other programs.
#![doc(hidden)]

pub mod application;
pub mod argument;
pub mod build_options;
pub mod debugging;
pub mod files;
mod flags;
pub mod help;
pub mod interrupt;
pub mod npy;
mod profile;
pub mod program;
pub mod runtime;
pub mod stats;

use std::{
    cell::OnceCell,
    fmt::Display,
    io,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{ArgAction, Args, CommandFactory, error::ErrorKind};
use genx_dialects::Language;
use genx_driver::{Compiled, Device, Diagnostic, Diagnostics, Linking, Options, Severity, Target, Zebin};
use tracing::Level;

pub use self::help::start;

/// MLIR's ops come from it too. It keeps objects of one size together, so a walk over a large kernel misses fewer caches.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub type Result<T = ()> = std::result::Result<T, Diagnostics>;

/// What to compile, and for what.
#[derive(Args)]
pub struct Source {
    /// MLIR (.mlir, .mlirbc), also from after any stage, LLVM IR (.ll, .bc) or SPIR-V (.spv); `-` is standard input
    #[arg(required = true)]
    file: Option<PathBuf>,

    #[command(flatten)]
    pub flags: flags::TargetFlags,

    /// Another SPIR-V module to link with FILE; may be repeated
    #[arg(long, value_name = "FILE")]
    link: Vec<PathBuf>,
    /// The value of a specialization constant of SPIR-V, such as 3=i32:16 or 4=f32:0.5; may be repeated
    #[arg(long, value_name = "ID=VALUE", value_parser = argument::specialization)]
    spec_constant: Vec<(u32, u64)>,
    /// Show the compiler's remarks, such as where each private array lives
    #[arg(long)]
    remarks: bool,

    /// Log each step to standard error; twice for more
    #[arg(short, long, action = ArgAction::Count)]
    verbose: u8,

    /// The file's bytes, since standard input can be read only once.
    #[arg(skip)]
    bytes: OnceCell<Vec<u8>>,
}

impl Source {
    /// Checks what clap cannot, starts the log, and gives the exit status of `work`.
    pub fn main<Program: CommandFactory>(&self, work: impl FnOnce() -> Result<ExitCode>) -> ExitCode {
        if let (Some(_), Err(fault)) = (self.flags.given.device, self.flags.given.target()) {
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

    /// The file's name in messages, and its bytes.
    pub fn read(&self) -> Result<(String, Vec<u8>)> {
        let bytes = self.bytes.get().cloned().map_or_else(|| files::read_source(self.file()), Ok)?;
        Ok((files::name(self.file()), self.bytes.get_or_init(|| bytes).clone()))
    }

    /// What the options ask for. Without `--device`, it starts from what the file asks for.
    pub fn target(&self) -> Result<Target> {
        let declared = || {
            let (name, bytes) = self.read()?;
            if name.ends_with(".visaasm") || Language::of(&bytes, &name) == Language::Spirv {
                Ok(None)
            } else {
                genx_driver::declared_target(&bytes, &name)
            }
        };
        let mut options = self.flags.given;
        if options.device.is_none() {
            let declared =
                declared()?.unwrap_or_else(|| refuse("--device is required, since the file has no #xevm.target"));
            options = options.or(declared.chosen());
        }
        options.target().map_err(Diagnostics::error)
    }

    /// The same for vISA assembly. Refuses every option that only the compiler would heed.
    pub fn target_of_visa(&self) -> Result<Target> {
        Ok(self.already_compiled(self.target()?, "vISA assembly"))
    }

    /// The same for a device binary, which says itself that it is for `device`.
    pub fn target_of_binary(&self, device: &'static Device) -> Result<Target> {
        if let Some(given) = self.flags.given.device.filter(|given| given.name != device.name) {
            return Err(Diagnostics::error(format_args!("the binary is for {}, not for {}", device.name, given.name)));
        }
        let target = self.flags.given.or(Target::new(device).chosen()).target().map_err(Diagnostics::error)?;
        if target.registers != device.default_registers {
            refuse("--registers cannot apply to a device binary, which is already compiled");
        }
        Ok(self.already_compiled(target, "a device binary"))
    }

    /// The device for an executable, whose own build options say all else.
    pub fn device_of_executable(&self) -> Result<&'static Device> {
        let device = self.flags.given.device.unwrap_or_else(|| refuse("--device is required to run an executable"));
        let asked = Options::from(self.flags.given.target().map_err(Diagnostics::error)?);
        let unheeded = asked.conflict(Target::new(device).into()).map(|(name, _)| format!("--{name}"));
        if let Some(flag) = unheeded.as_ref().or(self.flags.automatic_registers.as_ref()) {
            refuse(format_args!("{flag} cannot apply to an executable, which has its own build options"));
        }
        Ok(device)
    }

    fn already_compiled(&self, target: Target, what: &str) -> Target {
        let mut heeded = Target::new(target.device);
        (heeded.registers, heeded.conventions.op_level) = (target.registers, target.conventions.op_level);
        let unheeded = Options::from(target).conflict(heeded.into()).map(|(name, _)| format!("--{name}"));
        if let Some(flag) = unheeded.as_ref().or(self.flags.automatic_registers.as_ref()) {
            refuse(format_args!("{flag} cannot apply to {what}, which is already compiled"));
        }
        target
    }

    /// Compiles the file, lets `finish` make the binary if one is wanted, and shows the warnings.
    pub fn compile(
        &self,
        mut finish: impl FnMut(&mut Compiled) -> Result<Option<Zebin>>,
    ) -> Result<(Compiled, Option<Zebin>)> {
        let ((name, bytes), target) = (self.read()?, self.target()?);
        let mut linking = Linking::default();
        linking.specialization.extend(self.spec_constant.iter().copied());
        for path in &self.link {
            linking.modules.push((files::name(path), files::read_source(path)?));
        }
        compile_with_room(target, self.flags.automatic_registers.is_some(), self.remarks, |target| {
            let mut compiled = genx_driver::compile_linked(&bytes, &name, &linking, target)?;
            let zebin = finish(&mut compiled).inspect_err(|_| self.show(compiled.diagnostics()))?;
            Ok((compiled, zebin))
        })
    }

    fn show(&self, diagnostics: &[Diagnostic]) {
        show(diagnostics, self.remarks);
    }
}

/// Compiles, and shows the warnings. If it `may_grow`, it starts again with more registers while a kernel spills.
pub fn compile_with_room(
    mut target: Target,
    may_grow: bool,
    shows_remarks: bool,
    mut compile: impl FnMut(Target) -> Result<(Compiled, Option<Zebin>)>,
) -> Result<(Compiled, Option<Zebin>)> {
    loop {
        let (compiled, zebin) = compile(target)?;
        let spills = compiled.spill_warnings(zebin.as_ref());
        match compiled.target().with_more_registers() {
            Some(larger) if may_grow && !spills.is_empty() => target = larger,
            _ => {
                show(&[compiled.diagnostics(), &spills].concat(), shows_remarks);
                return Ok((compiled, zebin));
            }
        }
    }
}

pub fn show(diagnostics: &[Diagnostic], shows_remarks: bool) {
    let with_notes = diagnostics.chunk_by(|_, next| next.severity == Severity::Note);
    with_notes.filter(|group| shows_remarks || group[0].severity != Severity::Remark).flatten().for_each(files::say);
}

/// As [`wrong_usage`], without showing the usage.
fn refuse(message: impl Display) -> ! {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}

/// Exits as clap does for a command line that it cannot parse.
pub fn wrong_usage<Program: CommandFactory>(message: impl Display) -> ! {
    Program::command().error(ErrorKind::InvalidValue, message).exit()
}
