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
    Pass {
        name: "genx-simplify",
        summary: "Fold, remove dead code, and collapse regions, shuffles and bitcasts; safe after any stage before baling",
        options: &[],
        run: |context| {
            if !pass::is_simplified(context) {
                pass::rewrite(context, |op, b| Ok(simplify::simplify(op, b)))?;
                pass::mark_simplified(context);
            }
            Some(())
        },
    },
    Pass {
        name: "genx-combine",
        summary: "Simplify, and replace arithmetic with cheaper arithmetic",
        options: &[],
        run: |context| {
            pass::each_function(context, simplify::shorten_chains)?;
            pass::rewrite(context, |op, b| Ok(simplify::simplify(op, b) || combine::combine(op, b)))?;
            pass::mark_simplified(context);
            Some(())
        },
    },
    Pass {
        name: "genx-allow-fusion",
        summary: "Give every floating-point product and sum the contract flag",
        options: &[],
        run: |context| pass::each_function(context, combine::allow_fusion),
    },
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
