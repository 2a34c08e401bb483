//! The end of what the source asks of unrolling.

use crate::prelude::*;

pub const DROP_HINTS: Pass = Pass {
    name: "genx-drop-unroll-hints",
    summary: "Remove each genx.unroll that is left",
    options: &[],
    run: |context| {
        pass::each_function(context, |function, b| {
            let hints = function.ops().into_iter().filter(|op| op.get::<genx::Unroll>().is_some());
            hints.for_each(|op| b.erase(op));
            Ok(())
        })
    },
};
