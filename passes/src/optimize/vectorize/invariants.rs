//! Takes invariant loads out of a work-item's loops, whose bounds are often loaded in each round.

use super::graph::Graph;
use crate::{access::transfer::Transfer, prelude::*};

pub const PASS: Pass = Pass {
    name: "genx-hoist-loads",
    summary: "Load once what each round of a work-item's loop starts by loading",
    options: &[],
    run: |context| pass::each_function(context, hoist),
};

fn is_plain_load(op: Op) -> bool {
    Transfer::of(op).is_some_and(|transfer| !transfer.is_store && !transfer.access.is_volatile)
}

fn is_hint(op: Op) -> bool {
    op.get::<genx::Unroll>().is_some()
}

fn hoist<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    if !function.describes_work_item() {
        return Ok(());
    }
    let cfg = Graph::prepare(function, b)?.cfg;
    let may_write = |op: Op| !(op.is_pure() || is_plain_load(op) || is_hint(op) || !op.successors().is_empty());
    let writing = (0..cfg.blocks.len()).filter(|&number| cfg.blocks[number].ops().into_iter().any(may_write));
    let writing = FxHashSet::from_iter(writing.flat_map(|number| cfg.loops(number).outwards()));
    for header in (0..cfg.blocks.len()).filter(|it| cfg.is_header(*it) && !writing.contains(it)) {
        let (ops, before) = (cfg.blocks[header].ops(), cfg.blocks[cfg.immediate_dominator(header)].terminator());
        let is_outside = |value: Value<'c>| value.block() != cfg.blocks[header];
        for op in ops.into_iter().filter(|&op| is_plain_load(op) || matches!(op.view(), View::Alu(_) | View::Cast(_))) {
            if op.operands().into_iter().all(is_outside) {
                b.move_before(op, before);
            }
        }
    }
    Ok(())
}
