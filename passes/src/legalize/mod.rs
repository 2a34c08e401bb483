//! Stage 5: ops are grouped into bales, each a vISA instruction of any width, and split into pieces that a device runs.

mod assembly;
mod bale;
mod constants;
mod logic;
mod messages;
mod predicates;
mod regions;
mod shuffles;
mod units;

use genx_dialects::ir::Pass;

use crate::{Target, pass};

const STEPS: [&str; 12] = [
    "genx-split-messages",
    "genx-simplify",
    "genx-lower-shuffles",
    "genx-simplify",
    "genx-hoist",
    "cse",
    "genx-fuse-logic",
    "genx-lower-regions",
    "genx-lower-predicates",
    "genx-write-immediates",
    "genx-load-constants",
    "genx-bale",
];

pub const PASSES: &[Pass] = &[
    Pass {
        name: "genx-legalize",
        summary: "Stage 5: group ops into bales, and split widths, regions, predicates and messages",
        options: Target::OPTIONS,
        run: |context| pass::sequence(context, STEPS),
    },
    messages::PASS,
    shuffles::PASS,
    Pass {
        name: "genx-fuse-logic",
        summary: "Turn bitwise ops over at most three values into one bfn",
        options: Target::OPTIONS,
        run: |context| pass::each_function_for_target(context, logic::fuse),
    },
    Pass {
        name: "genx-lower-regions",
        summary: "Rewrite the indexed regions that a device does badly or not at all, and move writes up to their parts",
        options: Target::OPTIONS,
        run: |context| pass::each_function_for_target(context, regions::lower),
    },
    predicates::PASS,
    Pass {
        name: "genx-write-immediates",
        summary: "Write the constants that inline assembly takes as immediates into its text",
        options: &[],
        run: |context| pass::each_function(context, assembly::write_immediates),
    },
    Pass {
        name: "genx-load-constants",
        summary: "Build each constant that cannot be an immediate from ones that can",
        options: Target::OPTIONS,
        run: |context| {
            // Without a device, it uses only what every device has.
            let has_vf = !context.options().is_empty() && Target::of(context)?.device.packed_float_immediates;
            pass::each_function(context, |function, b| constants::load_constants(function, b, has_vf))
        },
    },
    Pass {
        name: "genx-bale",
        summary: "Fold regions, modifiers, extensions and predicates into vISA instructions, and choose their pieces",
        options: Target::OPTIONS,
        run: |context| pass::each_function_for_target(context, bale::bale),
    },
];
