//! Rewrites of integers and predicates.

use genx_dialects::{fold::evaluate, ir::Root};

use crate::{
    analysis::bounds::bounds,
    idioms::inputs_of,
    prelude::*,
    subgroup::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP},
};

/// An op on two integers that are no predicates.
pub struct Binary<'c>(pub AluOp, pub Value<'c>, pub Value<'c>);

impl<'c> Root<'c> for Binary<'c> {
    const OPS: &'static [&'static str] = genx::Alu::OPS;

    fn read(op: Op<'c>) -> Option<Self> {
        let genx::Alu { kind, inputs, .. } = op.get()?;
        let [x, y] = inputs.try_into().ok()?;
        (!x.shape().element.is_float() && !x.shape().is_mask()).then_some(Self(kind, x, y))
    }
}

/// `new` takes the place of the `old` ops, and makes a `promise` if they all do.
fn inherit<'c>(new: Value<'c>, old: &[Op<'c>], promise: &str, b: &Builder<'c>) -> Value<'c> {
    let is_made = old.iter().all(|op| op.attribute::<()>(promise).is_some());
    // A fold may have given an op that was there before.
    new.definition().filter(|_| is_made && !new.is_used()).into_iter().for_each(|op| b.set_attribute(op, promise, ()));
    new
}

/// Whether a constant is so small that neither its negation nor its sum with another wraps.
fn is_small(constant: Value) -> bool {
    let element = constant.shape().element;
    constant.splat_bits().is_some_and(|bits| element.signed(bits).unsigned_abs() < element.sign_bit() / 2)
}

pub fn add_negated<'c>(op: Op<'c>, Binary(_, x, y): Binary<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let constant = y.literal()?;
    let sum = b.add(x, b.constant(Literal::from_fn(x.shape(), |lane| constant.lane(lane).wrapping_neg())));
    Some(if is_small(y) { inherit(sum, &[op], NO_SIGNED_WRAP, b) } else { sum })
}

pub fn by_power_of_two<'c>(op: Op<'c>, Binary(kind, x, y): Binary<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let power = y.splat_bits().filter(|bits| bits.is_power_of_two())?;
    Some(match kind {
        AluOp::Mul => {
            let promises = [NO_SIGNED_WRAP, NO_UNSIGNED_WRAP].into_iter().filter(|_| is_small(y));
            promises.fold(b.alu_by(AluOp::Shl, x, power.ilog2().into()), |new, promise| inherit(new, &[op], promise, b))
        }
        AluOp::Udiv => b.alu_by(AluOp::Lshr, x, power.ilog2().into()),
        _ => b.alu_by(AluOp::And, x, (power - 1) as i64),
    })
}

pub fn merge_constants<'c>(op: Op<'c>, Binary(kind, x, y): Binary<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let constant = y.literal()?;
    let [inner, other] = inputs_of(kind, x).filter(|[_, other]| other.literal().is_some())?;
    // Two splats make an immediate; any other pair makes one more constant to load.
    let is_free = constant.as_splat().is_some() && other.splat_bits().is_some();
    let merged = (is_free || x.sole_use().is_some()).then(|| b.alu(kind, &[inner, b.alu(kind, &[other, y])]))?;
    let is_exact = kind == AluOp::Add && is_small(y) && is_small(other);
    Some(if is_exact { inherit(merged, &[op, x.definition()?], NO_SIGNED_WRAP, b) } else { merged })
}

pub fn merge_shifts<'c>(_: Op, Binary(kind, x, y): Binary<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let [inner, count] = inputs_of(kind, x)?;
    let total = count.splat_bits()?.checked_add(y.splat_bits()?)?;
    (total < x.shape().element.bits().into()).then(|| b.alu_by(kind, inner, total as i64))
}

pub fn cast_of_cast<'c>(op: Op<'c>, outer: genx::Cast<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    use CastOp::*;
    let inner = outer.input.defined_by::<genx::Cast>()?;
    match (inner.kind, outer.kind) {
        (Zext, Zext | Sext | Trunc) | (Sext, Sext | Trunc) | (Trunc, Trunc) => {
            Some(b.resize(inner.kind, inner.input, op.result().shape().element))
        }
        // Nothing was cut off.
        (Trunc, Zext | Sext) if !outer.input.shape().is_mask() => {
            let (found, half) = (bounds(inner.input)?, 1 << (outer.input.shape().element.bits() - 1));
            (*found.start() >= 0 && *found.end() < half)
                .then(|| b.resize(Zext, inner.input, op.result().shape().element))
        }
        _ => None,
    }
}

pub fn min_or_max<'c>(_: Op, select: genx::Select<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    use IntRelation::*;
    let genx::Icmp { relation, lhs, rhs } = select.condition.defined_by()?;
    let relation = match (select.on_true, select.on_false) {
        chosen if chosen == (lhs, rhs) => relation,
        chosen if chosen == (rhs, lhs) => relation.swapped(),
        _ => return None,
    };
    let kind = match relation {
        Slt | Sle => AluOp::Smin,
        Sgt | Sge => AluOp::Smax,
        Ult | Ule => AluOp::Umin,
        Ugt | Uge => AluOp::Umax,
        Eq | Ne => return None,
    };
    Some(b.alu(kind, &[lhs, rhs]))
}

/// A `bool` that was stored as a byte and is tested again is the predicate that it was made from.
pub fn test_of_predicate<'c>(op: Op<'c>, _: genx::Icmp<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    const MAX_OPS: usize = 4;
    let shape = op.result().shape();
    let is_step = |op: &Op<'c>| {
        let is_lanewise = matches!(op.view(), View::Icmp(_) | View::Alu(_) | View::Cast(_) | View::Select(_));
        is_lanewise && op.operands()[1..].iter().all(|other| other.splat_bits().is_some())
    };
    let earlier = |op: &Op<'c>| op.operands().first().filter(|input| !input.shape().is_mask())?.definition();
    let chain = Vec::from_iter(std::iter::successors(Some(op), earlier).take(MAX_OPS).take_while(is_step));
    let predicate = Some(chain.last()?.operand(0)).filter(|first| first.shape() == shape)?;
    let outcome = |bit| {
        let next =
            |known: Literal, op: &Op<'c>| evaluate(*op, &|value| value.literal().or_else(|| Some(known.clone())));
        chain.iter().rev().try_fold(Literal::splat(shape, bit), next)?.as_splat()
    };
    Some(match (outcome(0)?, outcome(1)?) {
        (0, 1) => predicate,
        (1, 0) => b.not(predicate),
        (same, _) => b.int(shape, same as i64),
    })
}

/// LLVM asks whether any or all lanes are set by comparing them as an integer.
pub fn vote<'c>(_: Op, genx::Icmp { relation, lhs, rhs }: genx::Icmp<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let mask = lhs.defined_by::<genx::Bitcast>()?.input;
    let bits = rhs.splat_bits().filter(|_| mask.shape().is_mask() && lhs.shape().lanes == 1)?;
    let (kind, holds_if) = match bits {
        0 => (VoteOp::Any, IntRelation::Ne),
        _ => (bits == lhs.shape().element.all_ones()).then_some((VoteOp::All, IntRelation::Eq))?,
    };
    let vote = matches!(relation, IntRelation::Eq | IntRelation::Ne).then(|| b.vote(kind, mask))?;
    Some(if relation == holds_if { vote } else { b.not(vote) })
}

/// Adding a predicate's lanes to a counter, or to a flag, is done under that predicate.
pub fn count_where<'c>(_: Op, Binary(kind, x, y): Binary<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let is_counter = |value: Value| value.definition().is_none() && value.shape().lanes > 1;
    let (counter, step) = if kind != AluOp::Sub && is_counter(y) { (y, x) } else { (x, y) };
    let cast = step.defined_by::<genx::Cast>().filter(|cast| cast.input.shape().is_mask() && is_counter(counter))?;
    let step = match (kind, cast.kind) {
        (AluOp::Add | AluOp::Or, CastOp::Zext) | (AluOp::Sub, CastOp::Sext) => 1,
        (AluOp::Add, CastOp::Sext) | (AluOp::Sub, CastOp::Zext) => -1,
        _ => return None,
    };
    Some(b.select(cast.input, b.alu_by(if kind == AluOp::Or { kind } else { AluOp::Add }, counter, step), counter))
}

/// ESIMD's `merge` is a masked write of a whole vector.
pub fn write_to_select<'c>(_: Op, write: genx::Write<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let is_whole = write.index.is_none() && write.region.is_whole(write.part.shape().lanes, write.base.shape().lanes);
    write.mask.filter(|_| is_whole).map(|mask| b.select(mask, write.part, write.base))
}
