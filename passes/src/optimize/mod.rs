//! Stage 2.

mod promote;

use genx_dialects::ir::Pass;

pub const PASSES: &[Pass] = &[promote::PASS];
