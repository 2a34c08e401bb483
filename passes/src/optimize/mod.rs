//! Stage 2: the same results from less work.

mod accesses;
mod addresses;
pub mod combine;
mod dwords;
pub mod hoist;
mod loads;
pub mod loops;
pub mod promote;
mod short_circuits;
pub mod simplify;
mod threading;
mod unroll;
pub mod vectorize;

use crate::{pass::CSE, prelude::*};

/// The stage, and then its steps in order.
pub const PASSES: &[Pass] = &[
    Pass {
        name: "genx-optimize",
        summary: "Stage 2: simplify, promote private arrays to registers, combine arithmetic and hoist it from loops",
        options: Target::OPTIONS,
        run: |context| {
            let fuses = Target::of(context)?.always_fuse;
            pass::sequence(context, PASSES[1..].iter().filter(|pass| fuses || pass.name != combine::ALLOW_FUSION.name))
        },
    },
    combine::ALLOW_FUSION,
    unroll::AS_ASKED,
    loops::ROTATE,
    combine::PASS,
    CSE,
    dwords::BY_USE,
    promote::PASS,
    combine::PASS,
    short_circuits::PASS,
    threading::PASS,
    unroll::PASS,
    loops::PEEL,
    combine::PASS,
    vectorize::PASS,
    addresses::SORT,
    CSE,
    addresses::STEP,
    dwords::BY_RANGE,
    dwords::BY_USE,
    combine::TIDY,
    unroll::SHORT,
    combine::TIDY,
    accesses::PASS,
    combine::TIDY,
    hoist::PASS,
    loads::PASS,
    CSE,
];
