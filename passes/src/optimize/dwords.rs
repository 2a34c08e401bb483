//! Computes in dwords what front ends compute in qwords, such as ids, counters and offsets.

use crate::{
    analysis::ranges::Ranges,
    idioms::{incoming, is_entered_by_branches, keeps_low_dword, parameter_for},
    prelude::*,
};

pub const BY_RANGE: Pass = Pass {
    name: "genx-narrow-by-range",
    summary: "Compare, multiply and divide in dwords where the numbers are known to fit",
    options: &[],
    run: |context| pass::each_function(context, narrow_by_range),
};

pub const BY_USE: Pass = Pass {
    name: "genx-narrow-by-use",
    summary: "Compute in dwords the qwords of which only the low halves are used, also around loops",
    options: &[],
    run: |context| pass::each_function(context, narrow_by_use),
};

fn is_qword(value: Value) -> bool {
    value.ty().shape().is_some_and(|shape| shape.element == Element::I64)
}

/// Sums are as cheap in qwords, and give their constants to the messages that they address.
fn narrow_by_range<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    use AluOp::*;
    // The least that its numbers may be.
    let floor = |op: Op<'c>| match op.view() {
        View::Icmp(_) | View::Alu(genx::Alu { kind: Mul | Smin | Smax | Umin | Umax, .. }) => Some(i32::MIN),
        View::Alu(genx::Alu { kind: Sdiv | Udiv | Srem | Urem, .. }) => Some(0),
        _ => None,
    };
    let cfg = Cfg::of(function);
    let ranges = Ranges::of(&cfg);
    let fits = |&op: &Op<'c>| {
        let is_within = |value, floor: i32| {
            let (least, greatest) = ranges.range(value);
            least >= floor.into() && greatest <= i32::MAX.into()
        };
        let is_wide = op.operand_count() > 0 && is_qword(op.operand(0));
        is_wide.then(|| floor(op)).flatten().is_some_and(|floor| {
            op.operands().into_iter().chain(op.results()).filter(|&it| is_qword(it)).all(|it| is_within(it, floor))
        })
    };
    Vec::from_iter(cfg.ops().into_iter().filter(fits)).into_iter().for_each(|op| narrow_op(op, b));
    Ok(())
}

fn narrow_by_use<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let cfg = Cfg::of(function);
    if !cfg.is_plain(function) {
        return Ok(());
    }
    let values = Vec::from_iter(cfg.blocks.iter().flat_map(|block| block.values()).filter(|&it| has_low_form(it)));
    let mut narrow = FxHashSet::from_iter(values.iter().copied());
    let mut pending = values.clone();
    while let Some(value) = pending.pop() {
        let needs_all = |usage: Use<'c>| match usage.user.view() {
            View::Cast(cast) => cast.kind != CastOp::Trunc,
            _ => !parameter_for(usage).or(usage.user.optional_result()).is_some_and(|next| narrow.contains(&next)),
        };
        if narrow.contains(&value) && value.has_use(needs_all) {
            narrow.remove(&value);
            pending.extend(value.definition().map_or_else(|| incoming(value), Op::operands));
        }
    }
    for value in values.into_iter().filter(|value| narrow.contains(value)) {
        match value.definition() {
            Some(op) => narrow_op(op, b),
            None => narrow_argument(value, b),
        }
    }
    Ok(())
}

/// Whether the low dword of a qword needs only those of its inputs.
fn has_low_form(value: Value) -> bool {
    is_qword(value)
        && match value.definition().map(Op::view) {
            Some(View::Alu(alu)) => keeps_low_dword(&alu),
            Some(view) => matches!(view, View::Select(_) | View::Read(genx::Read { index: None, .. })),
            None => !value.block().predecessors().is_empty() && is_entered_by_branches(value.block()),
        }
}

fn low<'c>(value: Value<'c>, b: &Builder<'c>) -> Value<'c> {
    if is_qword(value) { b.cast(CastOp::Trunc, value, Element::I32) } else { value }
}

fn narrow_op<'c>(op: Op<'c>, b: &Builder<'c>) {
    let (result, b) = (op.result(), b.before(op));
    let inputs = Vec::from_iter(op.operands().into_iter().map(|input| low(input, b)));
    let new = match op.view() {
        // Without what it promised of its qwords.
        View::Alu(alu) => b.alu(alu.kind, &inputs),
        View::Icmp(_) => return b.replace(op, b.copy_with(op, &inputs, result.shape())),
        _ => b.copy_with(op, &inputs, result.shape().with_element(Element::I32)),
    };
    b.replace(op, b.cast(CastOp::Sext, new, Element::I64));
}

/// Leaves the old argument unused.
fn narrow_argument<'c>(argument: Value<'c>, b: &Builder<'c>) {
    let block = argument.block();
    let position = block.arguments().iter().position(|&it| it == argument).expect("a block's argument");
    let new = b.add_argument(block, argument.shape().with_element(Element::I32));
    for from in indexmap::IndexSet::<Block>::from_iter(block.predecessors()) {
        b.change_terminator(from, |terminator| {
            for edge in terminator.edges_mut().iter_mut().filter(|edge| edge.target == block) {
                edge.arguments.push(low(edge.arguments[position], b));
            }
        });
    }
    b.replace_uses(argument, b.at_start(block).cast(CastOp::Sext, new, Element::I64));
}
