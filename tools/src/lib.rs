//! What the programs share, and their plumbing. This is no library for other programs.
#![doc(hidden)]

pub mod argument;
pub mod debugging;
pub mod files;
pub mod help;
pub mod interrupt;
pub mod npy;
pub mod program;
mod registers;
mod runtime;
mod stats;

use std::{cell::OnceCell, fmt::Display, io, path::PathBuf, process::ExitCode};

use clap::{
    ArgAction, Args, CommandFactory,
    builder::{PossibleValuesParser, TypedValueParser},
    error::ErrorKind,
};
use genx_driver::{Compiled, Device, Diagnostics, Memrefs, OpLevel, Severity, Target, Zebin};
use tracing::Level;

pub use self::help::start;

/// MLIR's ops come from it too. It keeps objects of one size together, so a walk over a large kernel misses fewer caches.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub type Result<T = ()> = std::result::Result<T, Diagnostics>;

/// What to compile, and for what.
#[derive(Args)]
pub struct Source {
    /// MLIR (.mlir, .mlirbc) or LLVM IR (.ll, .bc); `-` is standard input
    pub file: PathBuf,

    /// skl, tgllp, dg2, mtl, pvc, bmg, lnl, ptl, or a name that ocloc has for one [default: the chip of the file's #xevm.target]
    #[arg(long, value_name = "D", value_parser = Device::by_name)]
    device: Option<&'static Device>,

    /// What a kernel describes. At subgroup and workgroup level, launch sizes count lanes, 16 to a thread
    #[arg(long, value_name = "LEVEL", default_value = "thread", value_parser = choice_parser(OpLevel::ALL))]
    pub xegpu_op_level: OpLevel,

    /// How the host passes memrefs. `auto` is `bare` for static sizes with the identity layout
    #[arg(long, value_name = "HOW", default_value = "auto", value_parser = choice_parser(Memrefs::ALL))]
    memrefs: Memrefs,

    #[command(flatten)]
    pub registers: registers::Registers,

    /// The most lanes in one instruction: 16 or 32 [default: 32]
    #[arg(long, value_name = "N")]
    max_lanes: Option<u32>,

    /// Of every 128 registers, how many one private array may take [default: 48]
    #[arg(long, value_name = "N")]
    promote_array_registers: Option<u32>,

    /// Of every 128 registers, how many may be in use where a private array is promoted [default: 90]
    #[arg(long, value_name = "N")]
    promote_total_registers: Option<u32>,

    /// Bytes of stack per thread for recursive calls [default: 8192]
    #[arg(long, value_name = "N")]
    stack_bytes: Option<u32>,

    /// Fuse floating-point products into sums even without the `contract` flag
    #[arg(long)]
    always_fuse: bool,

    /// Lay out the arguments for the CM runtime, which takes only vISA
    #[arg(long)]
    cm_runtime: bool,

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

fn choice_parser<T: Copy + Send + Sync>(all: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    let named = move |name: String| all.iter().find(|row| row.0 == name).map(|row| row.1).ok_or("no such choice");
    PossibleValuesParser::new(all.iter().map(|row| row.0)).try_map(named)
}

impl Source {
    /// Checks what clap cannot, starts the log, and gives the exit status of `work`.
    pub fn main<Program: CommandFactory>(&self, work: impl FnOnce() -> Result) -> ExitCode {
        if let Some(Device { name, register_counts: counts, .. }) = self.device
            && let Some(count) = self.registers.count().filter(|count| !counts.contains(count))
        {
            wrong_usage::<Program>(format_args!(
                "{name} cannot give a thread {count} registers, only one of {counts:?}"
            ));
        }
        let level = [Level::WARN, Level::INFO, Level::DEBUG][usize::from(self.verbose.min(2))];
        tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).log_internal_errors(false).init();
        match interrupt::guard(work) {
            Ok(()) => ExitCode::SUCCESS,
            Err(diagnostics) => {
                self.show(&diagnostics.0);
                ExitCode::FAILURE
            }
        }
    }

    /// The file's name in messages, and its bytes.
    pub fn read(&self) -> Result<(String, Vec<u8>)> {
        let bytes = self.bytes.get().cloned().map_or_else(|| files::read_source(&self.file), Ok)?;
        Ok((files::name(&self.file), self.bytes.get_or_init(|| bytes).clone()))
    }

    /// What the options ask for. Without `--device`, it starts from what the file asks for.
    pub fn target(&self) -> Result<Target> {
        let declared = || {
            let (name, bytes) = self.read()?;
            if name.ends_with(".visaasm") { Ok(None) } else { genx_driver::declared_target(&bytes, &name) }
        };
        let Some(mut target) = self.device.map_or_else(declared, |device| Ok(Some(Target::new(device))))? else {
            refuse("--device is required, since the file has no #xevm.target")
        };
        (target.conventions.op_level, target.conventions.memrefs) = (self.xegpu_op_level, self.memrefs);
        target.registers = self.registers.count().unwrap_or(target.registers);
        target.max_lanes = self.max_lanes.unwrap_or(target.max_lanes);
        target.promote_array_registers = self.promote_array_registers.unwrap_or(target.promote_array_registers);
        target.promote_total_registers = self.promote_total_registers.unwrap_or(target.promote_total_registers);
        target.stack_bytes = self.stack_bytes.unwrap_or(target.stack_bytes);
        target.always_fuse = self.always_fuse;
        target.cm_runtime = self.cm_runtime;
        Ok(target)
    }

    /// The same for vISA assembly. Refuses every option that only the compiler would heed.
    pub fn target_of_visa(&self) -> Result<Target> {
        let target = self.target()?;
        let mut heeded = Target::new(target.device);
        (heeded.registers, heeded.conventions.op_level) = (target.registers, target.conventions.op_level);
        let [asked, heeded] = [target, heeded].map(|target| target.to_string());
        let unheeded = asked.split(' ').find(|&option| !heeded.split(' ').any(|other| other == option));
        let name = unheeded.and_then(|option| option.split('=').next());
        if let Some(name) = name.or(self.registers.is_automatic().then_some("grf auto")) {
            refuse(format_args!("--{name} cannot apply to vISA assembly, which is already compiled"));
        }
        Ok(target)
    }

    /// Compiles the file, lets `finish` make the binary if one is wanted, and shows the warnings. With `--grf auto`, it
    /// starts again with more registers while a kernel spills.
    pub fn compile(
        &self,
        mut finish: impl FnMut(&mut Compiled) -> Result<Option<Zebin>>,
    ) -> Result<(Compiled, Option<Zebin>)> {
        let ((name, bytes), mut target) = (self.read()?, self.target()?);
        loop {
            let mut compiled = genx_driver::compile(&bytes, &name, target)?;
            let zebin = finish(&mut compiled).inspect_err(|_| self.show(compiled.diagnostics()))?;
            let spills = compiled.spill_warnings(zebin.as_ref());
            match target.with_more_registers() {
                Some(larger) if self.registers.is_automatic() && !spills.is_empty() => target = larger,
                _ => {
                    self.show(&[compiled.diagnostics(), &spills].concat());
                    return Ok((compiled, zebin));
                }
            }
        }
    }

    fn show(&self, diagnostics: &[genx_driver::Diagnostic]) {
        let with_notes = diagnostics.chunk_by(|_, next| next.severity == Severity::Note);
        for diagnostic in with_notes.filter(|group| self.remarks || group[0].severity != Severity::Remark).flatten() {
            files::say(diagnostic);
        }
    }
}

/// As [`wrong_usage`], without showing the usage.
fn refuse(message: impl Display) -> ! {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}

/// Exits as clap does for a command line that it cannot parse.
pub fn wrong_usage<Program: CommandFactory>(message: impl Display) -> ! {
    Program::command().error(ErrorKind::InvalidValue, message).exit()
}
