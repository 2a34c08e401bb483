//! The rest of stage 1. These passes see only our own ops, so every source language shares them.
//!
//! Import leaves them the ops of `GenxNormalize.td`, and the attributes below.

pub mod assumptions;
pub mod implicit;
pub mod inline;
pub mod lane_ids;
pub mod linearize;
pub mod simt;
pub mod subgroups;
pub mod traps;
pub mod unrolling;

use crate::{pass::is_ours, prelude::*};

/// On a function that asks to stay one.
pub const NO_INLINE: &str = "no_inline";

/// On a `genx.alloca` that is to be in registers, however few are left.
pub const IN_REGISTERS: &str = "genx.in_registers";
/// On a load or store that a divergent branch of its width masks. Gathers, scatters and messages need none.
pub const PER_LANE: &str = "genx.per_lane";

/// On a gather or scatter that no branch masks, since its lanes are pieces of a copy or of a matrix.
pub const WHOLE: &str = "genx.whole";

/// On an op that belongs to one call of its function, with the number of that call. Inlining renumbers it.
///
/// Each call has its own such `genx.slm`. Such a `genx.store` is an assignment in CM, and such a `genx.diverge` masks
/// only the assignments of its own call.
pub const FRAME: &str = "genx.frame";

/// On the op that gives the id of a thread's first lane.
pub const FIRST_LANE: &str = "genx.first_lane";

/// Ends the source's name in that of a translation, of which one function may have several.
pub const INSTANCE_SEPARATOR: char = '#';

/// `name` with underscores in place of what a C identifier cannot have.
pub fn identifier(name: &str) -> String {
    let start = if name.starts_with(|first: char| first.is_ascii_digit()) || name.is_empty() { "_" } else { "" };
    start.chars().chain(name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' })).collect()
}

fn require_translated(context: &mut PassContext) -> Option<()> {
    pass::each_function(context, |function, _| {
        let is_translated = |op: &Op| op.get::<Terminator>().is_some() || is_ours(*op) && op.entries().is_empty();
        let Some(op) = function.ops().into_iter().find(|op| !is_translated(op)) else {
            return function.require_shapes();
        };
        Err(op.error(format_args!("`{}` must go through `genx-translate-functions` first", op.name())))
    })
}
