//! From source to verified vISA.

use std::{panic::resume_unwind, thread};

use genx_dialects::{
    Language,
    ir::{Context, Diagnostic, Module, Position, Severity, bytecode_of},
    melior, visa,
};
use genx_passes::{Exported, LinePressure, Target, export, export_functions, export_globals};
use genx_visa::{InputKind, Kernel, Program, SourceLocation};

use crate::{Diagnostics, Refusal, attributes, declared, signature::Signature};

/// The stack of a thread that runs MLIR's and LLVM's parsers, which recurse once per level of nesting. Only the pages
/// that they touch cost memory.
pub const STACK_BYTES: usize = 1 << 30;

/// Some editors start a text file with it.
pub(crate) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The kernels of one source file, as verified vISA.
#[derive(Clone, Debug)]
pub struct Compiled {
    pub(crate) target: Target,
    pub(crate) program: Program,
    /// These two have one for each kernel of the program.
    pub(crate) signatures: Vec<Signature>,
    pub(crate) pressures: Vec<Vec<LinePressure>>,
    pub(crate) finalizer_flags: Vec<String>,
    diagnostics: Vec<Diagnostic>,
}

impl Compiled {
    /// The vISA assembly of all kernels.
    pub fn visa(&self) -> String {
        self.program.to_string()
    }

    /// The warnings and remarks, with their notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub(crate) fn kernels(&self) -> impl Iterator<Item = (&Kernel, &Signature)> {
        self.program.kernels.iter().zip(&self.signatures)
    }
}

/// Compiles MLIR or LLVM IR, as text or in binary form. `name` is the file name in messages.
pub fn compile(source: &[u8], name: &str, target: Target) -> Result<Compiled, Diagnostics> {
    finish(with_module(source, name, |module| lower(module, target))?, target)
}

/// As [`compile`], for bytecode that this process has written.
pub(crate) fn compile_trusted(bytecode: &[u8], name: &str, target: Target) -> Result<Compiled, Diagnostics> {
    finish(with_context(name, |context| lower(context.parse_trusted(bytecode, name)?, target))?, target)
}

/// The kernels with their signatures, and the rest of the program.
type Lowered = (Vec<(Exported, Signature)>, Program);

fn finish((lowered, diagnostics): (Lowered, Vec<Diagnostic>), target: Target) -> Result<Compiled, Diagnostics> {
    let (exported, mut program) = lowered;
    let pressures = exported.iter().map(|(each, _)| each.pressure.clone()).collect();
    let signatures;
    (program.kernels, signatures) = exported.into_iter().map(|(each, signature)| (each.kernel, signature)).unzip();
    attributes::describe(&mut program, target)?;
    genx_visa::verify(&program, target.device).map_err(|error| {
        let is_bound = |kernel: &&Kernel| kernel.takes(InputKind::Bound);
        if let Some(kernel) = program.kernel(&error.kernel).filter(is_bound).filter(|_| error.instruction.is_none()) {
            let message = format_args!("a byte offset does not suit kernel '{}': {}", kernel.name, error.message);
            return kernel.error(message);
        }
        let position = error.location.as_ref().map(SourceLocation::position);
        Diagnostics::error_at(position, Refusal::bug(&error))
    })?;
    genx_ocloc::apply_workarounds(&mut program, target.device)?;
    Ok(Compiled { target, program, signatures, pressures, finalizer_flags: vec![], diagnostics })
}

/// Compiles a module in the caller's own context, and leaves it as it is. Diagnostics have the module's locations.
pub fn compile_module(module: &melior::ir::Module, target: Target) -> Result<Compiled, Diagnostics> {
    compile_trusted(&bytecode_of(module).map_err(Diagnostics)?, "module.mlirbc", target)
}

/// The device, and the size of the register file, that the `#xevm.target` attributes in `source` ask for.
pub fn declared_target(source: &[u8], name: &str) -> Result<Option<Target>, Diagnostics> {
    Ok(with_module(source, name, |module| module.inspect(declared::target_of))?.0)
}

/// Refuses a source that is past the [limits](genx_diagnostics::limits), for a program that reads it by other means.
pub fn check_limits(source: &[u8], name: &str) -> Result<(), Diagnostics> {
    with_context(name, |context| context.admit(source, name, Language::of(source, name))).map(drop)
}

/// Reads `source`, and gives what `work` makes of it, with the warnings and remarks.
pub(crate) fn with_module<T: Send>(
    source: &[u8],
    name: &str,
    work: impl FnOnce(Module) -> Option<T> + Send,
) -> Result<(T, Vec<Diagnostic>), Diagnostics> {
    with_context(name, |context| read(context, source, name).and_then(work))
}

/// Runs `work` on a thread with a stack of [`STACK_BYTES`].
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostics> {
    thread::scope(|scope| {
        let running = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        running.map(|running| running.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
    .map_err(|error| Diagnostics::error(Refusal::limit(format_args!("cannot start the compiler's thread: {error}"))))
}

/// An error that has no place is put in the file of this `name`.
fn with_context<T: Send>(
    name: &str,
    work: impl FnOnce(&Context) -> Option<T> + Send,
) -> Result<(T, Vec<Diagnostic>), Diagnostics> {
    let (made, mut diagnostics) = on_large_stack(|| {
        let context = Context::default();
        (work(&context), context.take_diagnostics())
    })?;
    for error in diagnostics.iter_mut().filter(|each| each.severity == Severity::Error) {
        error.position.get_or_insert_with(|| Position { file: name.to_owned(), line: 0, column: 0 });
    }
    match made {
        Some(made) => Ok((made, diagnostics)),
        None => Err(Diagnostics(diagnostics)),
    }
}

fn read<'x>(context: &'x Context, source: &[u8], name: &str) -> Option<Module<'x>> {
    let source = source.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(source);
    tracing::info!(name, bytes = source.len(), "reading");
    match Language::of(source, name) {
        Language::Llvm => context.import_llvm(source, name),
        Language::Mlir => context.parse(source, name),
    }
}

fn lower(mut module: Module, mut target: Target) -> Option<Lowered> {
    crate::register_passes();
    // The payload is laid out after the passes.
    (target.note_pressure, target.cm_runtime) = (true, false);
    tracing::info!(%target, "lowering");
    // The source, its import and the vISA are always verified. Between those, only a bug of ours makes invalid IR.
    let run = if cfg!(debug_assertions) { Module::run } else { Module::run_unverified };
    run(&mut module, &format!("genx-pipeline{{{target}}}"))?;
    module.inspect(|module| {
        let (functions, globals) = (export_functions(module, target.device)?, export_globals(module)?);
        let ops = module.children().into_iter().filter(|op| op.get::<visa::Kernel>().is_some());
        let kernels = export(module, target.device)?.into_iter().zip(ops).map(|(kernel, op)| {
            let signature = Signature::of(op, kernel.signature.clone());
            (kernel, signature)
        });
        Ok((kernels.collect(), Program { kernels: vec![], functions, globals }))
    })
}
