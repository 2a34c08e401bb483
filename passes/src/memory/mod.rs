//! Stage 3: from memory as programs see it to the messages that the device has.

mod atomics;
pub(crate) mod bounds;
mod calls;
mod check;
mod contiguous;
mod fences;
mod layout;
mod lower;
mod matrix;
mod offsets;
mod pad;
mod surfaces;
mod units;

use genx_dialects::{
    Function,
    ir::{Builder, Pass, PassContext, Result},
};

use crate::{
    Target,
    pass::{self, is_imported},
};

pub const PASSES: &[Pass] = &[
    Pass {
        name: "genx-memory",
        summary: "Turn every memory access into messages that the device has",
        options: Target::OPTIONS,
        run: |context| pass::sequence(context, PASSES[1..].iter().map(|pass| pass.name)),
    },
    Pass {
        name: "genx-check-sizes",
        summary: "Refuse vectors that are far too large for the registers, before anything is unrolled for them",
        options: &[],
        run: |context| pass::postcondition(context, check::oversized),
    },
    matrix::MATMULS,
    matrix::WINDOWS,
    Pass {
        name: "genx-find-contiguous",
        summary: "Turn gathers, scatters and constant masks that cover consecutive elements into plain accesses",
        options: &[],
        run: |context| edit(context, contiguous::run),
    },
    Pass {
        name: "genx-pad-stores",
        summary: "Widen stores to thread-owned memory to aligned 16-byte windows",
        options: &[],
        run: |context| edit(context, pad::run),
    },
    Pass {
        name: "genx-lay-out-memory",
        summary: "Give each SLM block and private array its address",
        options: Target::OPTIONS,
        run: |context| {
            let target = Target::of(context)?;
            context.edit(|module, b| layout::run(module, b, &target))
        },
    },
    Pass {
        name: "genx-lower-surfaces",
        summary: "Fit each message to a surface to the device: legacy, LSC, or one to SLM",
        options: Target::OPTIONS,
        run: |context| edit_for_target(context, surfaces::run),
    },
    Pass {
        name: "genx-pack-calls",
        summary: "Pack the arguments and results of calls into registers, and give callees their memory on a stack",
        options: Target::OPTIONS,
        run: |context| {
            let target = Target::of(context)?;
            context.edit(|module, b| calls::run(module, b, &target))
        },
    },
    Pass {
        name: "genx-lower-atomics",
        summary: "Turn atomics into messages, or into compare-exchange loops",
        options: Target::OPTIONS,
        run: |context| edit_for_target(context, atomics::run),
    },
    Pass {
        name: "genx-lower-accesses",
        summary: "Turn loads, stores, gathers and scatters into messages",
        options: Target::OPTIONS,
        run: |context| edit_for_target(context, lower::run),
    },
    Pass {
        name: "genx-lower-units",
        summary: "Fit messages to images and fixed-function units to the device",
        options: Target::OPTIONS,
        run: |context| edit_for_target(context, units::run),
    },
    Pass {
        name: "genx-lower-fences",
        summary: "Turn fences into a message for each memory unit in use",
        options: Target::OPTIONS,
        run: |context| edit_for_target(context, fences::run),
    },
    Pass {
        name: "genx-share-addresses",
        summary: "Let messages a constant apart share an address, through immediate offsets where the device has them",
        options: Target::OPTIONS,
        run: |context| {
            context.pipeline("cse")?;
            edit_for_target(context, offsets::run)?;
            context.pipeline("genx-simplify,cse")
        },
    },
    Pass {
        name: "genx-check-memory",
        summary: "Check that only messages that the device has are left",
        options: Target::OPTIONS,
        run: |context| {
            let device = Target::of(context)?.device;
            pass::postcondition(context, |op| check::fault(op, device))
        },
    },
];

/// Lets `change` edit each function, once it is known to hold only imported ops.
fn edit(context: &mut PassContext, change: impl for<'c> Fn(Function<'c>, &Builder<'c>) -> Result<'c>) -> Option<()> {
    pass::each_function(context, |function, b| require_imported(function).and_then(|()| change(function, b)))
}

pub(crate) fn edit_for_target(
    context: &mut PassContext,
    change: impl for<'c> Fn(Function<'c>, &Builder<'c>, &Target) -> Result<'c>,
) -> Option<()> {
    let target = Target::of(context)?;
    edit(context, |function, b| change(function, b, &target))
}

/// Other dialects' ops would hide accesses from the analyses.
fn require_imported(function: Function) -> Result {
    let stranger = function.ops().into_iter().find(|&op| !is_imported(op));
    stranger.map_or(Ok(()), |op| Err(op.error(format!("`{}` must go through `genx-import` first", op.name()))))
}
