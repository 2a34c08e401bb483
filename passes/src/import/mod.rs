//! Stage 1: from upstream MLIR or the LLVM dialect to kernels of `genx` and `lsc` ops.
//!
//! Each kernel is translated into a new function, with its callees in place of its calls. [`walk`] follows the control
//! flow, and [`rules`] has a row for every other op and intrinsic.

mod arithmetic;
mod atomics;
mod floats;
mod integers;
mod intrinsics;
mod kernel;
mod lanes;
mod llvm;
mod mlir;
mod program;
mod reductions;
mod rules;
mod site;
mod types;
mod walk;

use genx_dialects::{
    Function, Terminator,
    ir::{Op, Pass, Running},
};

use crate::pass;

pub const PASSES: &[Pass] = &[
    Pass {
        name: "genx-import",
        summary: "Turn upstream MLIR or the LLVM dialect into kernels of genx and lsc ops",
        options: &[],
        run: import,
    },
    Pass {
        name: "genx-drop-host",
        summary: "Remove the host code around GPU modules",
        options: &[],
        run: |running| running.edit(program::drop_host),
    },
    Pass {
        name: "genx-translate-kernels",
        summary: "Replace a module that has no structured control flow with its kernels in the genx dialect",
        options: &[],
        run: |running| running.edit(kernel::translate_all),
    },
    Pass {
        name: "genx-check-imported",
        summary: "Check that only kernels of genx and lsc ops are left",
        options: &[],
        run: check,
    },
];

fn import(running: &mut Running) -> Option<()> {
    running.edit(program::drop_host)?;
    // Setting up upstream's conversions takes longer than translating most kernels.
    if running.edit(|module, _| Ok(has_structured_ops(module)))? {
        running.pipeline("lower-affine,convert-scf-to-cf")?;
    }
    pass::sequence(running, ["genx-translate-kernels", "genx-check-imported"])
}

fn has_structured_ops(op: Op) -> bool {
    op.name().starts_with("scf.")
        || op.name().starts_with("affine.")
        || op.children().into_iter().any(has_structured_ops)
}

fn is_ours(op: Op) -> bool {
    op.name().starts_with("genx.") || op.name().starts_with("lsc.")
}

fn check(running: &mut Running) -> Option<()> {
    running.edit(|module, _| {
        let stray = module.children().into_iter().find(|&op| op.name() != "func.func" || !Function(op).is_kernel());
        stray.map_or(Ok(()), |op| Err(op.error(format_args!("`{}` is not an imported kernel", op.name()))))
    })?;
    pass::promise(running, |op| {
        (!is_ours(op) && op.get::<Terminator>().is_none()).then(|| format!("`{}` has not been imported", op.name()))
    })
}
