//! From source to verified vISA.

use std::collections::{BTreeMap, BTreeSet};

use genx_dialects::{
    Language,
    ir::{Diagnostic, Module},
    melior, visa,
};
use genx_passes::{
    Exported, LEFT_OUT, LinePressure, Options, Progress, Stage, Target, export, export_functions, export_globals,
    source_kernels,
};
use genx_visa::{InputKind, Kernel, Program, SourceLocation, VerifyError};
use serde::{Deserialize, Serialize};

use crate::{
    Diagnostics, ErrorKind, Linking, Refusal, attributes, confine, declared,
    leave_out::{Failure, compile_what_runs},
    signature::Signature,
};

/// The kernels of one source file, as verified vISA.
///
/// It can be serialized, for another process of the same build of genx.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compiled {
    pub(crate) target: Target,
    pub(crate) program: Program,
    /// These two have one for each kernel of the program.
    pub(crate) signatures: Vec<Signature>,
    pub(crate) pressures: Vec<Vec<LinePressure>>,
    /// The most of any kernel.
    pub(crate) pressure_at_tiles: Option<u32>,
    pub(crate) finalizer_flags: Vec<String>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) left_out: BTreeMap<String, Diagnostics>,
}

impl Compiled {
    /// The vISA assembly of all kernels.
    pub fn visa(&self) -> String {
        self.program.to_string()
    }

    /// What it was compiled for: the target that was asked for, with the options that the IR had fixed.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The warnings and remarks, with their notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The kernels that the device cannot run, each with the error that a launch of it is.
    pub fn left_out(&self) -> &BTreeMap<String, Diagnostics> {
        &self.left_out
    }

    pub(crate) fn kernels(&self) -> impl Iterator<Item = (&Kernel, &Signature)> {
        self.program.kernels.iter().zip(&self.signatures)
    }
}

/// Compiles MLIR or LLVM IR, as text or in binary form, or SPIR-V. `name` is the file name in messages.
///
/// IR from after a stage goes on from there. Its options replace those that `target` has [not chosen](Target::chosen).
pub fn compile(source: &[u8], name: &str, target: Target) -> Result<Compiled, Diagnostics> {
    compile_linked(source, name, &Linking::default(), target)
}

/// As [`compile`], for SPIR-V that needs other modules, or values for its specialization constants.
pub fn compile_linked(source: &[u8], name: &str, linking: &Linking, target: Target) -> Result<Compiled, Diagnostics> {
    tracing::info!(%target, "compiling");
    let is_spirv = Language::of(source, name) == Language::Spirv;
    compile_what_runs(|left_out| {
        judge(confine::with_linked_module(source, name, linking, |module| attempt(module, target, left_out))?, is_spirv)
    })
}

/// As [`compile`], for bytecode that this process has written, all of whose kernels are launched.
pub(crate) fn compile_trusted(bytecode: &[u8], name: &str, target: Target) -> Result<Compiled, Diagnostics> {
    finish(confine::with_bytecode(bytecode, name, |module| lower(module, target))?)
}

#[derive(Serialize, Deserialize)]
struct Attempt {
    lowered: Option<Lowered>,
    /// Those of a source that had been through no stage.
    kernels: Vec<String>,
    is_imported: bool,
}

fn attempt(module: &mut Module, target: Target, left_out: &[String]) -> Option<Attempt> {
    let stage = |module: &Module| module.inspect(|module| Ok(Progress::of(module)?.stage));
    let mut kernels = vec![];
    if stage(module)?.is_none() {
        module.flag(LEFT_OUT, |module| {
            let (all, left_out) = (source_kernels(module), BTreeSet::from_iter(left_out));
            kernels.extend(all.iter().map(|(_, name)| name.clone()));
            all.into_iter().filter(|(_, name)| left_out.contains(name)).map(|(kernel, _)| kernel).collect()
        });
    }
    Some(Attempt { lowered: lower(module, target), kernels, is_imported: stage(module)?.is_some() })
}

/// Import knows no device, so what it refuses is the source's fault. But nobody edits SPIR-V to be rid of a kernel.
fn judge((attempt, diagnostics): (Attempt, Vec<Diagnostic>), is_spirv: bool) -> Result<Compiled, Failure> {
    let outcome = match attempt.lowered {
        Some(lowered) => finish((lowered, diagnostics)),
        None => Err(Diagnostics(diagnostics)),
    };
    outcome.map_err(|diagnostics| {
        let may_be_some = attempt.is_imported || is_spirv && diagnostics.kind() == ErrorKind::Unsupported;
        Failure { diagnostics, suspects: if may_be_some { attempt.kernels } else { vec![] } }
    })
}

#[derive(Serialize, Deserialize)]
struct Lowered {
    target: Target,
    /// Whether the input chose the instructions, so that an illegal one is not our fault.
    came_baled: bool,
    kernels: Vec<(Exported, Signature)>,
    /// Without the kernels.
    program: Program,
}

fn finish((lowered, diagnostics): (Lowered, Vec<Diagnostic>)) -> Result<Compiled, Diagnostics> {
    let Lowered { target, came_baled, kernels, mut program } = lowered;
    let pressures = kernels.iter().map(|(each, _)| each.pressure.clone()).collect();
    let pressure_at_tiles = kernels.iter().filter_map(|(each, _)| each.pressure_at_tiles).max();
    let signatures;
    (program.kernels, signatures) = kernels.into_iter().map(|(each, signature)| (each.kernel, signature)).unzip();
    attributes::describe(&mut program, target)?;
    genx_visa::verify(&program, target.device).map_err(|error| blame(&error, &program, target, came_baled))?;
    genx_ocloc::apply_workarounds(&mut program, target.device)?;
    Ok(Compiled {
        target,
        program,
        signatures,
        pressures,
        pressure_at_tiles,
        finalizer_flags: vec![],
        diagnostics,
        left_out: BTreeMap::new(),
    })
}

fn blame(error: &VerifyError, program: &Program, target: Target, came_baled: bool) -> Diagnostics {
    let kernel = program.kernel(&error.kernel);
    if let Some(kernel) = kernel.filter(|kernel| kernel.takes(InputKind::Bound) && error.instruction.is_none()) {
        return kernel.error(format_args!("a byte offset does not suit kernel '{}': {}", kernel.name, error.message));
    }
    let refusal = if came_baled {
        Refusal { kind: error.kind, message: format!("this IR is not legal on {}: {error}", target.device.name) }
    } else {
        Refusal::bug(error)
    };
    let location = error.location.as_ref().or_else(|| kernel?.location.as_ref());
    Diagnostics::error_at(location.map(SourceLocation::position), refusal)
}

/// Compiles a module in the caller's own context, and leaves it as it is. Diagnostics have the module's locations.
pub fn compile_module(module: &melior::ir::Module, target: Target) -> Result<Compiled, Diagnostics> {
    let bytecode = confine::bytecode_of(module)?;
    compile_what_runs(|left_out| {
        judge(confine::with_bytecode(&bytecode, "module.mlirbc", |module| attempt(module, target, left_out))?, false)
    })
}

/// The target that `source` was lowered for, or else the device and the register file that its `#xevm.target`s ask for.
pub fn declared_target(source: &[u8], name: &str) -> Result<Option<Target>, Diagnostics> {
    confine::with_module(source, name, |module| module.inspect(declared::target_of)).map(|(target, _)| target)
}

fn lower(module: &mut Module, target: Target) -> Option<Lowered> {
    let (target, progress) = module.inspect(|module| {
        let progress = Progress::of(module)?;
        let target = progress.resume(target.chosen()).and_then(Options::target).map_err(|fault| module.error(fault))?;
        Ok((target, progress))
    })?;
    // The payload is laid out after the passes.
    let mut options = target.chosen();
    (options.note_pressure, options.cm_runtime) = (Some(true), None);
    // The source, its import and the vISA are always verified. Between those, only a bug of ours makes invalid IR.
    let run = if cfg!(debug_assertions) { Module::run } else { Module::run_unverified };
    run(module, &format!("genx-pipeline{{{options}}}"))?;
    module.inspect(|module| {
        let (functions, globals) = (export_functions(module, target.device)?, export_globals(module)?);
        let ops = module.children().into_iter().filter(|op| op.get::<visa::Kernel>().is_some());
        let kernels = export(module, target.device)?.into_iter().zip(ops).map(|(kernel, op)| {
            let signature = Signature::of(op, kernel.signature.clone());
            (kernel, signature)
        });
        Ok(Lowered {
            target,
            came_baled: progress.stage >= Some(Stage::Legalize),
            kernels: kernels.collect(),
            program: Program { kernels: vec![], functions, globals },
        })
    })
}
