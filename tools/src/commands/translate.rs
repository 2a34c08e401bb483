//! Source in; vISA, SPIR-V, a device binary or a native listing out.

use std::{ffi::OsString, path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};

use crate::{Result, files, finishing::Finishing, help, source::Source, wrong_usage};

/// Compiles kernels in MLIR, LLVM IR or SPIR-V for an Intel GPU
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

    /// In the vISA, have the finalizer name each kernel's files STEM_0, STEM_1, ... [default: the kernel's name]
    #[arg(long, value_name = "STEM")]
    asm_name: Option<String>,

    /// Count those names from the last kernel
    #[arg(long, requires = "asm_name")]
    reverse_kernels: bool,

    #[command(flatten)]
    finishing: Finishing,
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

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    let options = help::start::<Options>(help::TRANSLATE, arguments);
    if let Some(fault) = options.unheeded() {
        wrong_usage::<Options>(fault);
    }
    let status = options.source.main::<Options>(|| translate(&options).map(|()| ExitCode::SUCCESS));
    // All output is flushed, and LLVM's static destructors would add to the time of every small kernel.
    signal_hook::low_level::exit((status != ExitCode::SUCCESS).into())
}

impl Options {
    /// Names an option that would change none of the outputs.
    fn unheeded(&self) -> Option<String> {
        let Finishing { finalizer_option, debuggable, no_mask_workaround, print_finalizer_options, dump, .. } =
            &self.finishing;
        let runs_ocloc = matches!(self.emit, Emit::Zebin | Emit::Asm) || dump.is_some() || *print_finalizer_options;
        let passes_flags =
            (runs_ocloc || self.report.is_some(), "--emit zebin or asm, or a --report for its build_options");
        let rules = [
            ("asm-name", self.asm_name.is_some(), (matches!(self.emit, Emit::Visa), "--emit visa")),
            ("finalizer-option", !finalizer_option.is_empty(), passes_flags),
            ("debuggable", *debuggable, passes_flags),
            ("no-mask-workaround", *no_mask_workaround, (runs_ocloc, "--emit zebin or asm")),
        ];
        let (name, _, (_, need)) = rules.into_iter().find(|&(_, is_given, (is_heeded, _))| is_given && !is_heeded)?;
        Some(format!("--{name} has no effect without {need}"))
    }
}

fn translate(options: &Options) -> Result {
    let ocloc = options.finishing.ocloc();
    let wants_figures = options.report.is_some() || options.source.compiling.flags.automatic_registers.is_some();
    let is_measured = matches!(options.emit, Emit::Asm) && wants_figures;
    let needs_zebin = matches!(options.emit, Emit::Zebin) || is_measured || options.finishing.dump.is_some();
    let (compiled, zebin) = options.source.compile(|compiled| {
        if let Some(stem) = &options.asm_name {
            compiled.name_assembly(stem, options.reverse_kernels);
        }
        options.finishing.apply(compiled)?;
        needs_zebin.then(|| ocloc.zebin(&*compiled)).transpose()
    })?;
    options.finishing.show_flags(&compiled)?;
    let bytes = match options.emit {
        Emit::Visa => compiled.visa().into_bytes(),
        Emit::Spirv => compiled.spirv()?,
        Emit::Zebin => zebin.as_ref().expect("it was built above").bytes().to_vec(),
        Emit::Asm => ocloc.listing(&compiled)?,
    };
    let report = options.report.as_deref().map(|path| (path, files::json(&compiled.report(zebin.as_ref()))));
    files::write_all([(options.output.as_path(), bytes)].into_iter().chain(report))
}
