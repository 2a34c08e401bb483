//! Makes a kernel for one work-item into one for a thread, with a work-item in each lane.
//!
//! All steps but the last keep to the code of one work-item. They rest on its [`graph`], and on the [`forms`] of its
//! values.

mod addresses;
mod arrays;
mod forms;
mod graph;
mod inductions;
mod mask;
mod neighbours;
mod rounds;
mod serial;
mod versions;
mod widen;
mod width;

use crate::{
    optimize::{combine, loops, promote},
    pass::CSE,
    prelude::*,
};

/// On the op that gives a branch its condition, if that surely holds in some lane.
const SOME_LANE: &str = "genx.some_lane";
/// On a `genx.any` of a mask that has only lanes with a work-item. The hardware branches on no others.
pub const DISPATCHED: &str = "genx.dispatched";

pub const PASS: Pass = Pass {
    name: "genx-vectorize",
    summary: "Turn each kernel for one work-item into one for a thread, with a work-item in each lane",
    options: Target::OPTIONS,
    run: |context| {
        let has_any = context.edit(|module, _| Ok(Function::all_in(module).into_iter().any(Function::describes_work_item)))?;
        if has_any { pass::sequence(context, STEPS) } else { Some(()) }
    },
};

/// Nothing may simplify between masking and widening, since both must find the same values uniform.
pub const STEPS: &[Pass] = &[
    promote::PASS,
    combine::PASS,
    rounds::HOIST,
    combine::PASS,
    loops::ROTATE,
    combine::PASS,
    CSE,
    width::PASS,
    versions::PASS,
    combine::PASS,
    CSE,
    addresses::PASS,
    CSE,
    inductions::PASS,
    combine::PASS,
    rounds::UNROLL,
    combine::PASS,
    CSE,
    neighbours::PASS,
    serial::PASS,
    arrays::PASS,
    addresses::PASS,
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
    pass::each_function(context, |function, b| match function.lanes().filter(|it| Function::LANE_COUNTS.contains(it)) {
        _ if !function.describes_work_item() => Ok(()),
        Some(lanes) => edit(function, lanes, b),
        None => Err(function.0.error(format_args!("'{}' must go through `genx-choose-lanes` first", function.name()))),
    })
}
