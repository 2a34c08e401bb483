//! Matrices of any size become dpas and 2D block messages, or else plain arithmetic and accesses.

mod blocks;
mod corners;
mod formats;
mod guards;
mod lines;
mod matmul;
mod multiply_add;
mod rows;
mod rules;
mod strips;
mod versions;
mod webs;
mod windows;

use crate::{
    optimize::{combine, hoist},
    pass::CSE,
    prelude::*,
};

pub const MATMULS: Pass = Pass {
    name: "genx-lower-matmuls",
    summary: "Turn matrix products into dpas, and keep matrices as its tiles or as 2D blocks",
    options: Target::OPTIONS,
    run: |context| lower(context, lowers, matmul::run, &[combine::PASS, CSE]),
};

pub const WINDOWS: Pass = Pass {
    name: "genx-lower-windows",
    summary: "Turn windows of matrices into 2D block messages, or into an access for each row",
    options: Target::OPTIONS,
    run: |context| lower(context, is_access, windows::run, &[combine::PASS, CSE, hoist::PASS]),
};

fn is_product(op: Op) -> bool {
    matches!(op.view(), View::Matmul(_))
}

fn is_access(op: Op) -> bool {
    matches!(op.view(), View::LoadWindow(_) | View::StoreWindow(_) | View::PrefetchWindow(_) | View::Prefetch(_))
}

/// Whether these passes leave no `op`.
pub fn lowers(op: Op) -> bool {
    is_product(op) || is_access(op)
}

/// If the module has an op that `is_lowered`, lets `run` lower it, and then runs the passes that `tidy` up.
fn lower(
    context: &mut PassContext,
    is_lowered: fn(Op) -> bool,
    run: fn(&mut PassContext, &Target) -> Option<()>,
    tidy: &[Pass],
) -> Option<()> {
    let has_any =
        context.edit(|module, _| Ok(Function::all_in(module).into_iter().flat_map(Function::ops).any(is_lowered)))?;
    if has_any {
        let target = Target::of(context)?;
        pass::require_imported(context)?;
        run(context, &target)?;
        pass::sequence(context, tidy)?;
    }
    Some(())
}
