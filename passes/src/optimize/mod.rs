//! Stage 2: the same results from less work.

mod combine;
pub(crate) mod hoist;
mod loads;
mod loops;
mod promote;
mod simplify;

use genx_dialects::ir::Pass;

use crate::{Target, pass};

pub const PASSES: &[Pass] = &[
    Pass {
        name: "genx-optimize",
        summary: "Stage 2: simplify, promote private arrays to registers, combine arithmetic and hoist it from loops",
        options: Target::OPTIONS,
        run: |context| {
            if Target::of(context)?.always_fuse {
                context.pipeline("genx-allow-fusion")?;
            }
            pass::sequence(
                context,
                [
                    "genx-rotate-loops",
                    "genx-combine",
                    "cse",
                    "genx-peel-loops",
                    "genx-promote-private",
                    "genx-combine",
                    "genx-hoist",
                    "genx-load-early",
                    "cse",
                ],
            )
        },
    },
    simplify::PASS,
    combine::PASS,
    combine::ALLOW_FUSION,
    Pass {
        name: "genx-rotate-loops",
        summary: "Make loops test at their end",
        options: &[],
        run: |context| pass::each_function(context, loops::rotate),
    },
    Pass {
        name: "genx-peel-loops",
        summary: "Run the first round of a dpas loop before it, so that its accumulators need no clearing",
        options: &[],
        run: |context| pass::each_function(context, loops::peel),
    },
    promote::PASS,
    Pass {
        name: "genx-hoist",
        summary: "Move invariant work out of loops, within a budget of registers",
        options: Target::OPTIONS,
        run: |context| pass::each_function_for_target(context, hoist::hoist),
    },
    Pass {
        name: "genx-load-early",
        summary: "Issue loads before the barriers of their block, or a round early in a loop",
        options: Target::OPTIONS,
        run: |context| pass::each_function_for_target(context, loads::run),
    },
];
