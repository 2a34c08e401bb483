//! The passes that lower MLIR and LLVM IR to vISA: a module per stage, a file per job.

mod access;
mod adopt;
mod analysis;
mod assign;
mod bales;
mod composite;
mod conventions;
mod emulate;
mod export;
mod idioms;
mod import;
mod legalize;
mod marks;
mod memory;
mod normalize;
mod optimize;
mod pass;
mod planning;
mod target;

use genx_dialects::ir::Pass;

pub use assign::LinePressure;
pub use conventions::{Conventions, Memrefs, OpLevel};
pub use export::{Exported, export, export_functions, export_globals};
pub use import::{intrinsics_page, lower_indices};
pub use target::Target;

/// The stages in order. Each lists first the pass that runs all of it.
const STAGES: [&[Pass]; 6] =
    [import::PASSES, optimize::PASSES, memory::PASSES, emulate::PASSES, legalize::PASSES, assign::PASSES];

static PIPELINE: Pass = Pass {
    name: "genx-pipeline",
    summary: "Run every stage, from upstream MLIR or the LLVM dialect to the visa dialect",
    options: Target::OPTIONS,
    run: |context| pass::sequence(context, STAGES.iter().filter_map(|stage| stage.first())),
};

/// All our passes, each once.
pub fn passes() -> impl Iterator<Item = &'static Pass> {
    let mut seen = std::collections::HashSet::from([pass::CSE.name]);
    [&PIPELINE]
        .into_iter()
        .chain(STAGES.into_iter().flatten())
        .chain(import::TRANSLATION)
        .filter(move |pass| seen.insert(pass.name))
}
