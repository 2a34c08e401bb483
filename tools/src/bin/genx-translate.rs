//! Source in; vISA, SPIR-V, a device binary or a native listing out.

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use genx::{Result, Source, files};
use genx_driver::Ocloc;

/// Compiles explicit-SIMD kernels in MLIR or LLVM IR for an Intel GPU
#[derive(Parser)]
#[command(name = "genx-translate", version)]
struct Options {
    #[command(flatten)]
    source: Source,

    /// What to write
    #[arg(long, value_enum, default_value = "visa")]
    emit: Emit,

    /// Where to write it; `-` is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,

    /// Also write figures about each kernel, as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// Intel's offline compiler [default: $GENX_OCLOC, or ocloc on the PATH]
    #[arg(long, value_name = "PROGRAM")]
    ocloc: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    /// vISA assembly
    Visa,
    /// SPIR-V that carries the vISA as inline assembly
    Spirv,
    /// A device binary; needs ocloc
    Zebin,
    /// A listing of the native code; needs ocloc
    Asm,
}

fn main() -> ExitCode {
    let options = Options::parse();
    options.source.main::<Options>(|| translate(&options))
}

fn translate(options: &Options) -> Result {
    let compiled = options.source.compile()?;
    let ocloc = Ocloc::find(options.ocloc.clone());
    let mut zebin = None;
    let bytes = match options.emit {
        Emit::Visa => compiled.visa().into_bytes(),
        Emit::Spirv => compiled.spirv()?,
        Emit::Zebin => zebin.insert(ocloc.zebin(&compiled)?).bytes().to_vec(),
        Emit::Asm => ocloc.listing(&compiled)?,
    };
    let report = options.report.as_deref().map(|path| (path, files::json(&compiled.report(zebin.as_ref()))));
    files::write_all([(options.output.as_path(), bytes)].into_iter().chain(report))
}
