//! Stage 1: from upstream MLIR or the LLVM dialect to kernels of `genx` and `lsc` ops.
//!
//! This half translates each function op for op, and [`normalize`](crate::normalize) does the rest. Each module uses
//! only those before it:
//!
//! | Modules | Hold |
//! |---|---|
//! | [`types`] | the values that stand for each source type |
//! | [`core`] | the walk through a function, the table of rules, and the module's symbols |
//! | [`common`] | the ops that several languages have |
//! | [`llvm`], [`libc`], [`vc`], [`spirv`] | LLVM IR, and the functions and intrinsics that it calls |
//! | [`mlir`], [`xegpu`], [`simd`] | upstream's dialects, and our own structured ops |
//! | [`calls`], [`kernels`], [`translate`], [`catalog`] | what joins the languages |

mod calls;
mod catalog;
mod common;
mod core;
mod invoke_simd;
mod kernels;
mod libc;
mod llvm;
mod mlir;
mod simd;
mod spirv;
mod translate;
mod types;
mod vc;
mod xegpu;

use crate::{Conventions, normalize, pass::is_imported, prelude::*};

pub use self::{
    catalog::intrinsics_page,
    core::{LEFT_OUT, source_kernels},
    mlir::indices::lower_indices,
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
        run: |context| context.edit(mlir::drop_host),
    },
    Pass {
        name: "genx-distribute-workgroups",
        summary: "Deal workgroup-level xegpu code out to subgroups",
        options: Conventions::OPTIONS,
        run: xegpu::distribute,
    },
    Pass {
        name: "genx-sink-reductions",
        summary: "Let a loop that takes the minima or maxima of tiles reduce them only once, after its last round",
        options: &[],
        run: |context| context.edit(mlir::partial::sink),
    },
    Pass {
        name: "genx-flatten-control",
        summary: "Turn the affine and scf dialects into branches",
        options: &[],
        run: mlir::structured::flatten,
    },
    Pass {
        name: "genx-expand-complex",
        summary: "Turn arithmetic on complex numbers into that of their parts, with upstream's pass",
        options: &[],
        run: mlir::complex::expand,
    },
    Pass {
        name: "genx-widen-floats",
        summary: "Let arithmetic on 8-bit and 4-bit floats and on tf32 compute in wider floats",
        options: &[],
        run: |context| context.edit(mlir::small_floats::widen),
    },
    Pass {
        name: "genx-translate-kernels",
        summary: "Replace a module that has no structured control flow with its kernels in the genx dialect",
        options: Conventions::OPTIONS,
        run: |context| pass::sequence(context, TRANSLATION),
    },
    normalize::lane_ids::PASS,
    Pass {
        name: "genx-check-imported",
        summary: "Check that only kernels of genx and lsc ops are left",
        options: &[],
        run: check,
    },
];

/// The steps of `genx-translate-kernels`.
pub const TRANSLATION: &[Pass] = &[
    translate::PASS,
    normalize::inline::PASS,
    normalize::simt::PASS,
    normalize::implicit::PASS,
    normalize::subgroups::PASS,
    normalize::assumptions::PASS,
    normalize::linearize::PASS,
    normalize::traps::PASS,
];

fn check(context: &mut PassContext) -> Option<()> {
    context.edit(|module, _| {
        let stray = module.children().into_iter().find(|&op| !matches!(op.name(), "func.func" | "genx.global"));
        stray.map_or(Ok(()), |op| Err(op.error(format_args!("`{}` is not an imported function", op.name()))))
    })?;
    pass::postcondition(context, |op| (!is_imported(op)).then(|| format!("`{}` has not been imported", op.name())))
}
