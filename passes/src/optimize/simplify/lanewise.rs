//! Negated predicates, and work that is the same in every lane.

use crate::{
    idioms::{negation_of, uniform_source},
    prelude::*,
};

pub fn select_on_negation<'c>(_: Op, select: genx::Select<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    Some(b.select(negation_of(select.condition)?, select.on_false, select.on_true))
}

pub fn icmp_constant_last<'c>(_: Op, icmp: genx::Icmp<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let genx::Icmp { relation, lhs, rhs } = icmp;
    (lhs.literal().is_some() && rhs.literal().is_none()).then(|| b.icmp(relation.swapped(), rhs, lhs))
}

/// No unsigned number is below zero, which is asked of the high half of an extended dword.
pub fn icmp_below_zero<'c>(op: Op<'c>, icmp: genx::Icmp<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let is_decided = matches!(icmp.relation, IntRelation::Ult | IntRelation::Uge) && icmp.rhs.splat_bits() == Some(0);
    is_decided.then(|| b.int(op.result().shape(), (icmp.relation == IntRelation::Uge).into()))
}

pub fn fcmp_constant_last<'c>(_: Op, fcmp: genx::Fcmp<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let genx::Fcmp { relation, lhs, rhs } = fcmp;
    (lhs.literal().is_some() && rhs.literal().is_none()).then(|| b.fcmp(relation.swapped(), rhs, lhs))
}

/// The negation of a negation or of a comparison needs no op of its own.
pub fn absorb_negation<'c>(op: Op<'c>, _: genx::Alu, b: &Builder<'c>) -> Option<Value<'c>> {
    let input = negation_of(op.result())?;
    negation_of(input).or_else(|| {
        let compare = input.defined_by::<genx::Icmp>().filter(|_| input.sole_use().is_some())?;
        Some(b.icmp(compare.relation.negated(), compare.lhs, compare.rhs))
    })
}

/// An op on splats becomes a splat of the op on scalars. A negation stays, since its user may absorb it.
pub fn compute_once<'c, S>(op: Op<'c>, _: S, b: &Builder<'c>) -> Option<Value<'c>> {
    let (shape, inputs) = (op.result().shape(), op.operands());
    let is_uniform =
        |&input: &Value| !input.shape().is_mask() && (uniform_source(input).is_some() || input.splat_bits().is_some());
    if shape.lanes == 1 || shape.is_mask() || !inputs.iter().all(is_uniform) || negation_of(op.result()).is_some() {
        return None;
    }
    let scalar_of = |input: Value<'c>| match uniform_source(input) {
        Some((source, lane)) => Some(b.read(source, Region::run(lane, 1), 1)),
        None => Some(b.constant(Literal::splat(input.shape().with_lanes(1), input.splat_bits()?))),
    };
    let scalars = inputs.into_iter().map(scalar_of).collect::<Option<Vec<_>>>()?;
    Some(b.splat(b.copy_with(op, &scalars, shape.with_lanes(1)), shape.lanes))
}
