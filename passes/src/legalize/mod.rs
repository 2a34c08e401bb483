//! Stage 5.

mod messages;

use genx_dialects::ir::Pass;

pub const PASSES: &[Pass] = &[messages::PASS];
