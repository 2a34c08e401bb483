//! Outside the kernels for work-items, a subgroup is one thread.

use genx_dialects::SubgroupQuery;

use super::require_translated;
use crate::{analysis::calls::CallGraph, prelude::*, subgroup::is_done_once};

pub const PASS: Pass = Pass {
    name: "genx-fold-subgroups",
    summary: "Give each kernel for a whole thread, and each function that is not inlined, subgroups of one",
    options: &[],
    run: |context| require_translated(context).and_then(|()| context.edit(run)),
};

fn run<'c>(module: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    let (graph, functions) = (CallGraph::of(module), Function::all_in(module));
    let (kernels, others): (Vec<_>, Vec<_>) =
        functions.into_iter().partition(|function| function.describes_work_item());
    let calls = kernels.iter().flat_map(|&kernel| graph.calls_in(kernel)).filter(|&&call| !is_done_once(call));
    let in_turns = graph.reachable(Vec::from_iter(calls.flat_map(|&call| graph.targets(call))));
    if let Some(op) = in_turns.into_iter().flat_map(Function::ops).find(|&op| needs_others(op)) {
        return Err(op.unsupported("this needs the other work-items, but they take turns in a function that is recursive or called by its address"));
    }
    others.into_iter().flat_map(Function::ops).try_for_each(|op| fold(op, b))
}

fn needs_others(op: Op) -> bool {
    matches!(op.view(), View::Barrier(_) | View::Exchange(_) | View::Combine(_) | View::Ballot(_))
}

fn fold<'c>(op: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    let number = |number: bool| b.before(op).int(op.result().shape(), number.into());
    b.replace(
        op,
        match op.view() {
            View::Subgroup(genx::Subgroup { query }) => number(query == SubgroupQuery::Size),
            View::IsActive(_) => number(true),
            View::Exchange(genx::Exchange { value, .. }) | View::Combine(genx::Combine { value, .. }) => value,
            View::Ballot(genx::Ballot { condition }) => b.before(op).cast(CastOp::Zext, condition, Element::I32),
            View::Pool(_) | View::Share(_) => return Err(op.error("this needs a kernel with `genx.work_items`")),
            _ => return Ok(()),
        },
    );
    Ok(())
}
