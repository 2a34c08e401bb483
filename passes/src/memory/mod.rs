//! Stage 3: from memory as programs see it to the messages that the device has.

mod accesses;
mod atomics;
mod calls;
mod check;
mod contiguous;
mod fences;
mod fields;
mod indexed;
mod layout;
mod matrix;
mod offsets;
mod pad;
mod payloads;
mod surfaces;
mod unfenced;
mod units;

use crate::{normalize::unrolling::DROP_HINTS, prelude::*};

/// The stage, and then its steps in order.
pub const PASSES: &[Pass] = &[
    Pass {
        name: "genx-memory",
        summary: "Turn every memory access into messages that the device has",
        options: Target::OPTIONS,
        run: |context| pass::sequence(context, &PASSES[1..]),
    },
    DROP_HINTS,
    check::SIZES,
    matrix::MATMULS,
    matrix::WINDOWS,
    indexed::PASS,
    contiguous::PASS,
    pad::PASS,
    layout::PASS,
    surfaces::PASS,
    calls::PASS,
    atomics::PASS,
    fields::PASS,
    accesses::PASS,
    units::PASS,
    fences::PASS,
    payloads::PASS,
    offsets::PASS,
    check::PASS,
];
