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
mod fields;
mod idioms;
mod import;
mod legalize;
mod marks;
mod memory;
mod normalize;
mod optimize;
mod options;
mod pass;
mod planning;
mod prelude;
mod progress;
mod small_floats;
mod stages;
mod subgroup;
mod target;
mod variables;

pub use assign::LinePressure;
pub use conventions::{Memrefs, OpLevel};
pub use export::{Exported, export, export_functions, export_globals};
pub use import::{LEFT_OUT, intrinsics_page, lower_indices, source_kernels};
pub use options::{Conventions, Heeded, Options, Target, TargetOption};
pub use progress::{Progress, Stage};
pub use stages::passes;
