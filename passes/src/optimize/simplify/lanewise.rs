//! Negated predicates, and work that is the same in every lane.

use genx_dialects::{
    AluOp, Literal, Region, View, genx,
    ir::{Builder, Op, Value},
};

use crate::idioms::{negation_of, uniform_source};

pub fn simplify<'c>(op: Op<'c>, view: View<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    match view {
        View::Select(genx::Select { condition, on_true, on_false }) => {
            Some(b.select(negation_of(condition)?, on_false, on_true))
        }
        View::Icmp(genx::Icmp { relation, lhs, rhs }) if lhs.literal().is_some() && rhs.literal().is_none() => {
            Some(b.icmp(relation.swapped(), rhs, lhs))
        }
        View::Fcmp(genx::Fcmp { relation, lhs, rhs }) if lhs.literal().is_some() && rhs.literal().is_none() => {
            Some(b.fcmp(relation.swapped(), rhs, lhs))
        }
        View::Alu(genx::Alu { kind: AluOp::Xor, .. }) if let Some(input) = negation_of(op.result()) => negate(input, b),
        View::Alu(_) | View::Cast(_) | View::Math(_) => compute_once(op, b),
        _ => None,
    }
}

/// The negation of `input` without an op of its own.
fn negate<'c>(input: Value<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    negation_of(input).or_else(|| {
        let compare = input.defined_by::<genx::Icmp>().filter(|_| input.sole_use().is_some())?;
        Some(b.icmp(compare.relation.negated(), compare.lhs, compare.rhs))
    })
}

/// An op on splats becomes a splat of the op on scalars.
fn compute_once<'c>(op: Op<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let (shape, inputs) = (op.result().shape(), op.operands());
    let is_uniform =
        |&input: &Value| !input.shape().is_mask() && (uniform_source(input).is_some() || input.splat_bits().is_some());
    if shape.lanes == 1 || shape.is_mask() || !inputs.iter().all(is_uniform) {
        return None;
    }
    let scalar_of = |input: Value<'c>| match uniform_source(input) {
        Some((source, lane)) => Some(b.read(source, Region::run(lane, 1), 1)),
        None => Some(b.constant(Literal::splat(input.shape().with_lanes(1), input.splat_bits()?))),
    };
    let scalars = inputs.into_iter().map(scalar_of).collect::<Option<Vec<_>>>()?;
    Some(b.splat(b.copy_with(op, &scalars, shape.with_lanes(1)), shape.lanes))
}
