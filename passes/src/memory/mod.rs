//! Stage 3.

use genx_dialects::ir::Pass;

pub const PASSES: &[Pass] = &[];
