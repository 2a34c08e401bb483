//! From source to verified vISA.

use genx_dialects::{
    ir::{Diagnostic, Module},
    melior, visa,
};
use genx_passes::{Exported, LinePressure, Target, export, export_functions, export_globals};
use genx_visa::{InputKind, Kernel, Program, SourceLocation};

use crate::{Diagnostics, Refusal, attributes, confine, declared, signature::Signature};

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
    tracing::info!(%target, "compiling");
    finish(confine::with_module(source, name, |module| lower(module, target))?, target)
}

/// As [`compile`], for bytecode that this process has written.
pub(crate) fn compile_trusted(bytecode: &[u8], name: &str, target: Target) -> Result<Compiled, Diagnostics> {
    finish(confine::with_bytecode(bytecode, name, |module| lower(module, target))?, target)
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
    compile_trusted(&confine::bytecode_of(module)?, "module.mlirbc", target)
}

/// The device, and the size of the register file, that the `#xevm.target` attributes in `source` ask for.
pub fn declared_target(source: &[u8], name: &str) -> Result<Option<Target>, Diagnostics> {
    let options = |module: &mut Module| Some(module.inspect(declared::target_of)?.map(|target| target.to_string()));
    let (options, _) = confine::with_module(source, name, options)?;
    Ok(options.map(|options| options.parse().expect("a target prints as its options")))
}

fn lower(module: &mut Module, mut target: Target) -> Option<Lowered> {
    // The payload is laid out after the passes.
    (target.note_pressure, target.cm_runtime) = (true, false);
    // The source, its import and the vISA are always verified. Between those, only a bug of ours makes invalid IR.
    let run = if cfg!(debug_assertions) { Module::run } else { Module::run_unverified };
    run(module, &format!("genx-pipeline{{{target}}}"))?;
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
