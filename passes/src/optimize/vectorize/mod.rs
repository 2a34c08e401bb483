//! Makes a kernel for one work-item into one for a thread, with a work-item in each lane.
//!
//! All steps but the last keep to the code of one work-item. They rest on its [`graph`], and on the [`forms`] of its
//! values.

mod arrays;
mod forms;
mod full_rounds;
mod graph;
mod invariants;
mod mask;
mod serial;
mod variation;
mod versions;
mod widen;
mod width;

use crate::{
    optimize::{accesses, addresses, combine, loops, promote, unroll},
    pass::CSE,
    prelude::*,
};

pub use self::variation::{Variation, each_with_variation};

/// On the op that gives a branch its condition, if that surely holds in some lane.
const SOME_LANE: &str = "genx.some_lane";
/// On a `genx.any` of a mask that has only lanes with a work-item. The hardware branches on no others.
pub const DISPATCHED: &str = "genx.dispatched";

pub const PASS: Pass = Pass {
    name: "genx-vectorize",
    summary: "Turn each kernel for one work-item into one for a thread, with a work-item in each lane",
    options: Target::OPTIONS,
    run: |context| {
        let has_any = context.edit(|module, _| {
            let functions = Function::all_in(module);
            functions.iter().copied().for_each(suggest);
            Ok(functions.into_iter().any(Function::describes_work_item))
        })?;
        if has_any { pass::sequence(context, STEPS) } else { Some(()) }
    },
};

/// Nothing may simplify between masking and widening, since both must find the same values uniform.
pub const STEPS: &[Pass] = &[
    promote::PASS,
    combine::PASS,
    // It also gives each loop one latch.
    invariants::PASS,
    loops::ROTATE,
    combine::PASS,
    CSE,
    width::PASS,
    versions::PASS,
    combine::PASS,
    CSE,
    full_rounds::PASS,
    addresses::SORT,
    CSE,
    addresses::STEP,
    combine::PASS,
    unroll::SHORT,
    combine::PASS,
    CSE,
    accesses::PASS,
    serial::PASS,
    arrays::PASS,
    addresses::SORT,
    mask::PASS,
    widen::PASS,
    combine::PASS,
    CSE,
    promote::PASS,
    combine::PASS,
];

/// Lets `edit` change each kernel for one work-item, given its number of lanes.
fn each_kernel(
    context: &mut PassContext,
    edit: impl for<'c> Fn(Function<'c>, u32, &Builder<'c>) -> Result<'c>,
) -> Option<()> {
    pass::require_imported(context)?;
    pass::each_function(context, |function, b| match function.describes_work_item() {
        true => edit(function, lanes_of(function)?, b),
        false => Ok(()),
    })
}

fn lanes_of(function: Function<'_>) -> Result<'_, u32> {
    let lanes = function.lanes().filter(|lanes| Function::LANE_COUNTS.contains(lanes));
    lanes.ok_or_else(|| {
        function.0.error(format_args!("'{}' must go through `genx-choose-lanes` first", function.name()))
    })
}

/// Tells the author of a kernel that leaves nearly all lanes idle what would fill them.
fn suggest(function: Function) {
    /// As in OpenCL's `float4`.
    const MAX_LANES: u32 = 4;
    if !function.is_kernel() || function.describes_work_item() || function.lanes().is_some() {
        return;
    }
    let (ops, is_short) =
        (function.ops(), |value: Value| value.ty().shape().is_some_and(|shape| shape.lanes <= MAX_LANES));
    let reads_own_id =
        |op: &Op| op.get::<genx::Launch>().is_some_and(|it| it.coordinate == genx_dialects::Coordinate::LocalId);
    if ops.iter().all(|op| op.results().into_iter().all(is_short)) && ops.iter().any(reads_own_id) {
        let name = function.name();
        function.0.location().remark(format_args!(
            "kernel '{name}' is scalar, and each work-item takes a whole thread; with `--xegpu-op-level lane` they share one"
        ));
    }
}
