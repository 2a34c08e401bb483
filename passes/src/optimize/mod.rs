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
        run: |running| {
            if Target::of(running)?.always_fuse {
                running.pipeline("genx-allow-fusion")?;
            }
            pass::sequence(
                running,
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
        run: |running| {
            if !pass::is_simplified(running) {
                pass::rewrite(running, |op, b| Ok(simplify::simplify(op, b)))?;
                pass::mark_simplified(running);
            }
            Some(())
        },
    },
    Pass {
        name: "genx-combine",
        summary: "Simplify, and replace arithmetic with cheaper arithmetic",
        options: &[],
        run: |running| {
            pass::each_function(running, simplify::shorten_chains)?;
            pass::rewrite(running, |op, b| Ok(simplify::simplify(op, b) || combine::combine(op, b)))?;
            pass::mark_simplified(running);
            Some(())
        },
    },
    Pass {
        name: "genx-allow-fusion",
        summary: "Give every floating-point product and sum the contract flag",
        options: &[],
        run: |running| pass::each_function(running, combine::allow_fusion),
    },
    Pass {
        name: "genx-rotate-loops",
        summary: "Make loops test at their end",
        options: &[],
        run: |running| pass::each_function(running, loops::rotate),
    },
    Pass {
        name: "genx-peel-loops",
        summary: "Run the first round of a dpas loop before it, so that its accumulators need no clearing",
        options: &[],
        run: |running| pass::each_function(running, loops::peel),
    },
    promote::PASS,
    Pass {
        name: "genx-hoist",
        summary: "Move invariant work out of loops, within a budget of registers",
        options: Target::OPTIONS,
        run: |running| pass::each_function_for_target(running, hoist::hoist),
    },
    Pass {
        name: "genx-load-early",
        summary: "Issue loads before the barriers of their block, or a round early in a loop",
        options: Target::OPTIONS,
        run: |running| pass::each_function_for_target(running, loads::run),
    },
];
