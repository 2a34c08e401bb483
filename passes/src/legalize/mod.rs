//! Stage 5: ops are grouped into bales, each a vISA instruction of any width, and split into pieces that a device runs.

mod addresses;
mod assembly;
mod bale;
mod bytes;
mod columns;
mod constants;
mod dead_writes;
mod decompose;
mod late_reads;
mod logic;
mod messages;
mod pitches;
mod predicates;
mod regions;
mod schedule;
mod shuffles;
mod sums;

use crate::{
    optimize::{hoist, simplify},
    pass::CSE,
    prelude::*,
};

/// The stage, and then its steps in order.
pub const PASSES: &[Pass] = &[
    Pass {
        name: "genx-legalize",
        summary: "Stage 5: group ops into bales, and split widths, regions, predicates and messages",
        options: Target::OPTIONS,
        run: |context| pass::sequence(context, &PASSES[1..]),
    },
    messages::PASS,
    simplify::PASS,
    shuffles::PASS,
    simplify::PASS,
    dead_writes::PASS,
    decompose::PASS,
    bytes::PASS,
    simplify::PASS,
    hoist::PASS,
    CSE,
    columns::PASS,
    logic::PASS,
    sums::PASS,
    schedule::PASS,
    late_reads::PASS,
    regions::PASS,
    predicates::PASS,
    assembly::PASS,
    addresses::PASS,
    constants::PASS,
    pitches::PASS,
    BALE,
];

const BALE: Pass = Pass {
    name: "genx-bale",
    summary: "Fold regions, modifiers, extensions and predicates into vISA instructions, and choose their pieces",
    options: Target::OPTIONS,
    run: |context| pass::each_function_for_target(context, bale::bale),
};
