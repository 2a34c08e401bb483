//! Source in; vISA, SPIR-V, a device binary or a native listing out.

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, Parser, ValueEnum};
use genx::{Result, Source, files, wrong_usage};
use genx_driver::{Compiled, Ocloc};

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

    /// In the vISA, have the finalizer name each kernel's files STEM_0, STEM_1, ... [default: the kernel's name]
    #[arg(long, value_name = "STEM")]
    asm_name: Option<String>,

    /// Count those names from the last kernel
    #[arg(long, requires = "asm_name")]
    reverse_kernels: bool,

    /// Intel's offline compiler [default: $GENX_OCLOC, or ocloc on the PATH]
    #[arg(long, value_name = "PROGRAM")]
    ocloc: Option<PathBuf>,

    /// Kill ocloc if one run takes longer; 0 is no limit [default: $GENX_OCLOC_TIMEOUT, or 300]
    #[arg(long, value_name = "SECONDS")]
    ocloc_timeout: Option<u64>,

    #[command(flatten)]
    finalizer: Finalizer,
}

#[derive(Args)]
#[command(next_help_heading = "Intel's finalizer")]
struct Finalizer {
    /// Flags to pass on, apart by spaces; may be repeated
    #[arg(long, visible_alias = "Xfinalizer", value_name = "FLAGS", allow_hyphen_values = true)]
    finalizer_option: Vec<String>,

    /// Start each kernel with its id and a breakpoint, for a debugger
    #[arg(long)]
    debuggable: bool,

    /// Leave out the workaround for NoMask instructions in divergent code on fused EUs
    #[arg(long)]
    no_mask_workaround: bool,

    /// Let it widen byte variables even where registers are short
    #[arg(long)]
    no_widening_hints: bool,

    /// Show all the flags that it runs with; needs ocloc
    #[arg(long)]
    print_finalizer_options: bool,

    /// Keep its vISA, listing and other intermediate files here; needs ocloc
    #[arg(long, value_name = "FOLDER")]
    dump: Option<PathBuf>,
}

impl Finalizer {
    fn apply(&self, compiled: &mut Compiled, ocloc: &mut Ocloc) -> Result {
        let debugging = self.debuggable.then_some("-addKernelID -setstartbp");
        let mut flags = debugging.into_iter().chain(self.finalizer_option.iter().map(String::as_str));
        flags.try_for_each(|flags| compiled.pass_to_finalizer(flags))?;
        self.dump.iter().for_each(|folder| ocloc.dump_to(folder.clone()));
        if self.no_widening_hints {
            compiled.drop_widening_hints();
        }
        if self.no_mask_workaround {
            ocloc.drop_mask_workaround();
        }
        Ok(())
    }

    fn show_flags(&self, compiled: &Compiled, ocloc: &Ocloc) -> Result {
        if self.print_finalizer_options {
            let listing = String::from_utf8_lossy(&ocloc.listing(compiled)?).into_owned();
            let flags = listing.lines().find_map(|line| line.strip_prefix("//.full_options")).unwrap_or_default();
            files::say(format_args!("finalizer options: {}", flags.trim_matches([' ', '"'])));
        }
        Ok(())
    }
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

fn main() {
    let options = genx::start::<Options>(genx::help::TRANSLATE);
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
        let Finalizer { finalizer_option, debuggable, no_mask_workaround, print_finalizer_options, dump, .. } =
            &self.finalizer;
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
    let mut ocloc = Ocloc::find(options.ocloc.clone());
    options.ocloc_timeout.into_iter().for_each(|seconds| ocloc.set_timeout(seconds));
    let wants_figures = options.report.is_some() || options.source.flags.automatic_registers.is_some();
    let is_measured = matches!(options.emit, Emit::Asm) && wants_figures;
    let needs_zebin = matches!(options.emit, Emit::Zebin) || is_measured || options.finalizer.dump.is_some();
    let (compiled, zebin) = options.source.compile(|compiled| {
        if let Some(stem) = &options.asm_name {
            compiled.name_assembly(stem, options.reverse_kernels);
        }
        options.finalizer.apply(compiled, &mut ocloc)?;
        needs_zebin.then(|| ocloc.zebin(&*compiled)).transpose()
    })?;
    options.finalizer.show_flags(&compiled, &ocloc)?;
    let bytes = match options.emit {
        Emit::Visa => compiled.visa().into_bytes(),
        Emit::Spirv => compiled.spirv()?,
        Emit::Zebin => zebin.as_ref().expect("it was built above").bytes().to_vec(),
        Emit::Asm => ocloc.listing(&compiled)?,
    };
    let report = options.report.as_deref().map(|path| (path, files::json(&compiled.report(zebin.as_ref()))));
    files::write_all([(options.output.as_path(), bytes)].into_iter().chain(report))
}
