//! Stage 1: from upstream MLIR or the LLVM dialect to kernels of `genx` and `lsc` ops.
//!
//! Each kernel is translated into a new function, with most callees in place of their calls. [`walk`] follows the control
//! flow, and [`rules`] has a row for every other op and intrinsic.

mod arithmetic;
mod assumptions;
mod atomics;
mod calls;
mod catalog;
mod composite;
mod divergence;
mod floats;
mod globals;
mod indices;
mod integers;
mod intrinsics;
mod kernel;
mod lanes;
mod library;
mod llvm;
mod mlir;
mod printf;
mod program;
mod reach;
mod reductions;
mod rules;
mod site;
mod structured;
mod switch;
mod traps;
mod types;
mod walk;
mod xegpu;

use genx_dialects::ir::{Op, Pass, PassContext};

pub use self::{catalog::intrinsics_page, indices::lower_indices};
use crate::{
    Conventions,
    pass::{self, is_imported},
};

pub const PASSES: &[Pass] = &[
    Pass {
        name: "genx-import",
        summary: "Turn upstream MLIR or the LLVM dialect into kernels of genx and lsc ops",
        options: Conventions::OPTIONS,
        run: |context| pass::sequence(context, &PASSES[1..]),
    },
    Pass {
        name: "genx-drop-host",
        summary: "Remove the host code around GPU modules",
        options: &[],
        run: |context| context.edit(program::drop_host),
    },
    Pass {
        name: "genx-distribute-workgroups",
        summary: "Deal workgroup-level xegpu code out to subgroups, with upstream's pass",
        options: Conventions::OPTIONS,
        run: xegpu::distribute,
    },
    Pass {
        name: "genx-flatten-control",
        summary: "Turn the affine and scf dialects into branches",
        options: &[],
        run: structured::flatten,
    },
    Pass {
        name: "genx-expand-complex",
        summary: "Turn arithmetic on complex numbers into that of their parts, with upstream's pass",
        options: &[],
        run: mlir::complex::expand,
    },
    Pass {
        name: "genx-translate-kernels",
        summary: "Replace a module that has no structured control flow with its kernels in the genx dialect",
        options: Conventions::OPTIONS,
        run: |context| {
            let conventions = Conventions::of(context)?;
            context.edit(|module, b| kernel::translate_all(module, b, conventions))?;
            context.verify()
        },
    },
    Pass {
        name: "genx-check-lane-ids",
        summary: "Refuse a subgroup's kernel in which a lane's own id has an effect",
        options: &[],
        run: |context| context.edit(xegpu::lane_ids::check),
    },
    Pass {
        name: "genx-check-imported",
        summary: "Check that only kernels of genx and lsc ops are left",
        options: &[],
        run: check,
    },
];

fn is_ours(op: Op) -> bool {
    op.name().starts_with("genx.") || op.name().starts_with("lsc.")
}

fn check(context: &mut PassContext) -> Option<()> {
    context.edit(|module, _| {
        let stray = module.children().into_iter().find(|&op| !matches!(op.name(), "func.func" | "genx.global"));
        stray.map_or(Ok(()), |op| Err(op.error(format_args!("`{}` is not an imported function", op.name()))))
    })?;
    pass::postcondition(context, |op| (!is_imported(op)).then(|| format!("`{}` has not been imported", op.name())))
}
