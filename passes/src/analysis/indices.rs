//! Which of the binding table's reserved indices a value may be.

use std::collections::BTreeSet;

use genx_visa::Space;

use super::calls::CallGraph;
use crate::{idioms::incoming, prelude::*};

/// Those that reach `index` as constants, through branches, calls, selects, casts and vectors, in rising order.
pub fn reserved_indices(index: Value) -> Vec<u32> {
    let (mut seen, mut open, mut found) = (FxHashSet::default(), vec![index], BTreeSet::new());
    let mut is_computed = false;
    while let Some(value) = open.pop() {
        if value.shape().element == Element::I1 || !seen.insert(value) {
            continue;
        }
        if let Some(literal) = value.literal() {
            found.extend(literal.lanes().map(|bits| bits as u32).filter(|&index| Space::reserved(index).is_some()));
        }
        is_computed |= value.defined_by::<genx::Alu>().is_some();
        open.extend(value.definition().map_or_else(|| passed_to(value), |op| sources(value, op)));
    }
    // LLVM turns a choice between two neighbouring constants into arithmetic on one of them.
    if is_computed && !found.is_empty() {
        found.extend(Space::STATELESS_INDICES.into_iter().chain([Space::SHARED_INDEX]));
    }
    found.into_iter().collect()
}

fn sources<'c>(value: Value<'c>, op: Op<'c>) -> Vec<Value<'c>> {
    match op.view() {
        View::Select(_) | View::Cast(_) | View::Bitcast(_) | View::Shuffle(_) | View::Alu(_) => op.operands(),
        View::Read(read) => vec![read.source],
        View::Write(write) => vec![write.base, write.part],
        View::Call(_) => {
            let callees = CallGraph::of(module_of(value)).targets(op).into_iter();
            let position = op.results().into_iter().position(|result| result == value);
            let returned = |op: Op<'c>| match op.get()? {
                Terminator::Return(values) => values.get(position?).copied(),
                _ => None,
            };
            callees.flat_map(Function::ops).filter_map(returned).collect()
        }
        _ => vec![],
    }
}

/// What branches or calls give to an argument of a block.
fn passed_to(argument: Value<'_>) -> Vec<Value<'_>> {
    let (block, function) = (argument.block(), Function(argument.block().parent()));
    if block != function.entry() || function.is_kernel() {
        return incoming(argument);
    }
    let (graph, callers) = (CallGraph::of(module_of(argument)), Function::all_in(module_of(argument)));
    let calls = callers.into_iter().flat_map(|caller| graph.calls_in(caller).to_vec());
    let calls = calls.filter(|&call| graph.targets(call).contains(&function));
    let position = block.arguments().into_iter().position(|each| each == argument);
    calls.filter_map(|call| call.get::<genx::Call>()?.arguments.get(position?).copied()).collect()
}

fn module_of(value: Value<'_>) -> Op<'_> {
    value.block().parent().block().parent()
}
