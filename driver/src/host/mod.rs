//! Whole programs: host code around GPU modules, for upstream's `gpu-to-llvm` and our runtime library.

mod binary;
mod checks;
mod launch;
mod packing;
mod streams;

use std::sync::LazyLock;

use genx_dialects::ir::{self, Diagnostic, Op, Pass, PassOption, Result};
use genx_passes::{Target, TargetOption};

use crate::{Diagnostics, confine};

const OBJECT_OPTIONS: [PassOption; 2] = [
    PassOption { name: "format", help: "visa (the default), which only the simulator runs, or zebin" },
    PassOption { name: "ocloc", help: "Intel's offline compiler (default $GENX_OCLOC, or ocloc on the PATH)" },
];

static PASSES: LazyLock<[Pass; 3]> = LazyLock::new(|| {
    [
        Pass {
            name: "genx-gpu-module-to-binary",
            summary: "Compile each gpu.module to a gpu.binary",
            options: Vec::from_iter(TargetOption::ALL.iter().map(TargetOption::for_pass).chain(OBJECT_OPTIONS)).leak(),
            run: binary::convert_all,
        },
        Pass {
            name: "genx-assign-streams",
            summary: "Give a stream of its own to each synchronous GPU op that gpu-to-llvm lowers only with one",
            options: &[],
            run: |context| context.edit(streams::assign),
        },
        Pass {
            name: "genx-lower-indices",
            summary: "Lower the affine dialect, and mend what upstream gets wrong for large indices",
            options: &[],
            run: genx_passes::lower_indices,
        },
    ]
});

/// All our passes.
pub fn passes() -> impl Iterator<Item = &'static Pass> {
    genx_passes::passes().chain(&*PASSES)
}

/// Makes all our passes known by name to every MLIR pass manager in the process.
pub fn register_passes() {
    ir::guard_upstream_passes(confine::guard_upstream);
    ir::register_passes(passes());
}

/// What a `gpu.binary` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObjectFormat {
    /// Only vISA, for the simulator.
    Visa,
    /// Also native code, for which `ocloc` must run.
    Zebin,
    /// The same native code, with what the simulator wants to know of it.
    Machine,
}

/// A program whose kernels are compiled, and which holds only upstream's dialects.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HostProgram {
    pub bytecode: Vec<u8>,
    /// What the entry function returns, as `mlir-runner` names it: `void`, `i32`, `i64` or `f32`.
    pub result: &'static str,
    /// The warnings and remarks, with their notes.
    pub diagnostics: Vec<Diagnostic>,
}

/// Outlines each `gpu.launch`, compiles each `gpu.module`, and readies the rest for `gpu-to-llvm`.
pub fn compile_program(
    source: &[u8],
    name: &str,
    entry: &str,
    target: Target,
    format: ObjectFormat,
) -> std::result::Result<HostProgram, Diagnostics> {
    let format = format!("{format:?}").to_lowercase();
    let (outlined, mut diagnostics) = confine::with_module(source, name, |module| {
        module.inspect(|module| result_of(module, entry))?;
        module.run("gpu-launch-sink-index-computations, gpu-kernel-outlining")?;
        module.inspect(|module| Ok(module.bytecode()))
    })?;
    let passes =
        format!("genx-gpu-module-to-binary{{{target} format={format}}}, genx-assign-streams, genx-lower-indices");
    let lowered = confine::with_bytecode_here(&outlined, name, |module| {
        module.run(&passes)?;
        module.inspect(|module| Ok((module.bytecode(), result_of(module, entry)?)))
    });
    let ((bytecode, result), later) =
        lowered.map_err(|Diagnostics(later)| Diagnostics([&diagnostics[..], &later].concat()))?;
    diagnostics.extend(later);
    Ok(HostProgram { bytecode, result, diagnostics })
}

fn result_of<'c>(module: Op<'c>, entry: &str) -> Result<'c, &'static str> {
    let function = symbol(module, entry).filter(|op| op.name().ends_with(".func") && !op.blocks().is_empty());
    let function = function.ok_or_else(|| module.error(format_args!("the host code defines no function '{entry}'")))?;
    let ty = function.attribute::<ir::Type>("function_type").map(|ty| ty.to_string()).unwrap_or_default();
    let returns = |result: &str| {
        ty == format!("() -> {}", result.replace("void", "()")) || ty == format!("!llvm.func<{result} ()>")
    };
    ["void", "i32", "i64", "f32"].into_iter().find(|result| returns(result)).ok_or_else(|| {
        function.error("an entry function takes no arguments, and returns nothing or one i32, i64 or f32")
    })
}

fn symbol<'c>(module: Op<'c>, name: &str) -> Option<Op<'c>> {
    module.children().into_iter().find(|op| op.attribute::<String>("sym_name").is_some_and(|found| found == name))
}
