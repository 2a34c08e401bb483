//! What `genx-translate` and `genx-run` share, and their plumbing. This is no library for other programs.
#![doc(hidden)]

pub mod argument;
pub mod files;
pub mod npy;

use std::{fmt::Display, io, path::PathBuf, process::ExitCode};

use clap::{
    ArgAction, Args, CommandFactory,
    builder::{PossibleValuesParser, TypedValueParser},
    error::ErrorKind,
};
use genx_driver::{Compiled, Device, Diagnostics, Severity, Target};
use tracing::Level;

pub type Result<T = ()> = std::result::Result<T, Diagnostics>;

/// What to compile, and for what.
#[derive(Args)]
pub struct Source {
    /// MLIR (.mlir, .mlirbc) or LLVM IR (.ll, .bc); `-` is standard input
    pub file: PathBuf,

    /// The GPU to compile for
    #[arg(long, value_name = "D", value_parser = device_parser())]
    pub device: &'static Device,

    /// Registers per thread [default: 128]
    #[arg(long, value_name = "N")]
    registers: Option<u32>,

    /// The most lanes in one instruction: 16 or 32 [default: 32]
    #[arg(long, value_name = "N")]
    max_lanes: Option<u32>,

    /// Of every 128 registers, how many one private array may take [default: 48]
    #[arg(long, value_name = "N")]
    promote_array_registers: Option<u32>,

    /// Of every 128 registers, how many may be in use where a private array is promoted [default: 90]
    #[arg(long, value_name = "N")]
    promote_total_registers: Option<u32>,

    /// Show the compiler's remarks, such as where each private array lives
    #[arg(long)]
    remarks: bool,

    /// Log each step to standard error; twice for more
    #[arg(short, long, action = ArgAction::Count)]
    verbose: u8,
}

fn device_parser() -> impl TypedValueParser<Value = &'static Device> {
    PossibleValuesParser::new(Device::all().iter().map(|device| device.name)).try_map(|name| Device::by_name(&name))
}

impl Source {
    /// Checks what clap cannot, starts the log, and gives the exit status of `work`.
    pub fn main<Program: CommandFactory>(&self, work: impl FnOnce() -> Result) -> ExitCode {
        let Device { name, register_counts: counts, .. } = self.device;
        if let Some(count) = self.registers.filter(|count| !counts.contains(count)) {
            wrong_usage::<Program>(format_args!(
                "{name} cannot give a thread {count} registers, only one of {counts:?}"
            ));
        }
        let level = [Level::WARN, Level::INFO, Level::DEBUG][usize::from(self.verbose.min(2))];
        tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).init();
        match work() {
            Ok(()) => ExitCode::SUCCESS,
            Err(diagnostics) => {
                self.show(&diagnostics.0);
                ExitCode::FAILURE
            }
        }
    }

    /// The file's name in messages, and its bytes.
    pub fn read(&self) -> Result<(String, Vec<u8>)> {
        let name = if files::is_standard(&self.file) { "<stdin>".into() } else { self.file.to_string_lossy() };
        Ok((name.into_owned(), files::read(&self.file)?))
    }

    /// Compiles the file and shows its warnings.
    pub fn compile(&self) -> Result<Compiled> {
        let mut target = Target::new(self.device);
        target.registers = self.registers.unwrap_or(target.registers);
        target.max_lanes = self.max_lanes.unwrap_or(target.max_lanes);
        target.promote_array_registers = self.promote_array_registers.unwrap_or(target.promote_array_registers);
        target.promote_total_registers = self.promote_total_registers.unwrap_or(target.promote_total_registers);
        let (name, bytes) = self.read()?;
        genx_driver::compile(&bytes, &name, target).inspect(|compiled| self.show(compiled.diagnostics()))
    }

    fn show(&self, diagnostics: &[genx_driver::Diagnostic]) {
        let with_notes = diagnostics.chunk_by(|_, next| next.severity == Severity::Note);
        for diagnostic in with_notes.filter(|group| self.remarks || group[0].severity != Severity::Remark).flatten() {
            eprintln!("{diagnostic}");
        }
    }
}

/// Exits as clap does for a command line that it cannot parse.
pub fn wrong_usage<Program: CommandFactory>(message: impl Display) -> ! {
    Program::command().error(ErrorKind::InvalidValue, message).exit()
}
