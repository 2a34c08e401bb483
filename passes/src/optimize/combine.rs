//! Cheaper arithmetic for the same result. Floating-point results change only as the ops' flags allow.

use std::iter::successors;

use genx_dialects::{
    AluOp, CastOp, Element, FastMath, Function, IntRelation, Literal, MathFunction, Shape, View, VoteOp, genx,
    ir::{Builder, Op, Result, Use, Value},
};

use super::narrow::in_words;
use crate::{analysis::bounds::bounds, patterns::inputs_of};

/// Applies the first rewrite that fits `op`, and says whether one did.
pub fn combine<'c>(op: Op<'c>, b: &Builder<'c>) -> bool {
    let replacement = match op.view() {
        View::Alu(genx::Alu { kind, inputs, fastmath }) => match inputs[..] {
            [x, y] if x.shape().element.is_float() => float(kind, x, y, fastmath, b),
            [x, y] if !x.shape().is_mask() => by_constant(kind, x, y, b)
                .or_else(|| count_where(kind, x, y, b))
                .or_else(|| in_words(op, kind, [x, y], b)),
            _ => None,
        },
        View::Cast(outer) => cast_of_cast(outer.clone(), op.result().shape(), b).or_else(|| small_half(op, outer, b)),
        View::Select(select) => min_or_max(select, b),
        View::Icmp(compare) => vote(compare, b),
        _ => None,
    };
    replacement.map(|value| b.replace(op, value)).is_some()
}

pub fn allow_fusion<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    for op in function.ops() {
        if let Some(genx::Alu { kind: AluOp::Fadd | AluOp::Fsub | AluOp::Fmul, fastmath, .. }) = op.get() {
            b.set_attribute(op, "fastmath", fastmath | FastMath::CONTRACT);
        }
    }
    Ok(())
}

fn by_constant<'c>(kind: AluOp, x: Value<'c>, y: Value<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    use AluOp::*;
    let constant = y.literal()?;
    let power = constant.as_splat().filter(|bits| bits.is_power_of_two());
    let shift = |kind| Some(b.alu_by(kind, x, power?.ilog2().into()));
    match kind {
        Sub => Some(b.add(x, b.constant(Literal::from_fn(x.shape(), |lane| constant.lane(lane).wrapping_neg())))),
        Udiv => shift(Lshr),
        Urem => Some(b.alu_by(And, x, (power? - 1) as i64)),
        Mul if power.is_some() => shift(Shl),
        Add | Mul | And | Or | Xor => {
            let [inner, other] = inputs_of(kind, x).filter(|[_, other]| other.literal().is_some())?;
            // Two splats make an immediate; any other pair makes one more constant to load.
            let is_free = constant.as_splat().is_some() && other.splat_bits().is_some();
            (is_free || x.sole_use().is_some()).then(|| b.alu(kind, &[inner, b.alu(kind, &[other, y])]))
        }
        Shl | Lshr => {
            let [inner, count] = inputs_of(kind, x)?;
            let total = count.splat_bits()?.checked_add(constant.as_splat()?)?;
            (total < x.shape().element.bits().into()).then(|| b.alu_by(kind, inner, total as i64))
        }
        _ => None,
    }
}

fn float<'c>(kind: AluOp, x: Value<'c>, y: Value<'c>, flags: FastMath, b: &Builder<'c>) -> Option<Value<'c>> {
    let product = |value: Value<'c>| {
        let multiply = value.defined_by::<genx::Alu>().filter(|alu| alu.kind == AluOp::Fmul)?;
        let may_fuse = (flags & multiply.fastmath).contains(FastMath::CONTRACT) && is_only_added(value);
        may_fuse.then(|| (multiply.inputs[0], multiply.inputs[1]))
    };
    let fma = |p, q, addend| b.alu_with(AluOp::Fma, &[p, q, addend], flags);
    match kind {
        AluOp::Fadd => [(x, y), (y, x)].into_iter().find_map(|(term, addend)| {
            product(term).map(|(p, q)| fma(p, q, addend)).or_else(|| onto_products(term, addend, flags, b))
        }),
        AluOp::Fsub => {
            product(x).map(|(p, q)| fma(p, q, b.fneg(y))).or_else(|| product(y).map(|(p, q)| fma(b.fneg(p), q, x)))
        }
        AluOp::Fdiv => Some(b.alu_with(AluOp::Fmul, &[x, reciprocal(y, flags, b)?], flags)),
        _ => None,
    }
}

/// `addend + (p1 q1 + ... + pn qn)` as a chain of `fma`s that starts from `addend`, which saves an instruction.
fn onto_products<'c>(sum: Value<'c>, addend: Value<'c>, flags: FastMath, b: &Builder<'c>) -> Option<Value<'c>> {
    const MOST_PRODUCTS: usize = 32;
    let needed = FastMath::CONTRACT | FastMath::REASSOC;
    let link = |value: Value<'c>| {
        value.sole_use().filter(|usage| usage.user.block() == value.block())?;
        value.defined_by::<genx::Alu>().filter(|alu| (alu.fastmath & flags).contains(needed))
    };
    let chain = successors(link(sum), |alu| (alu.kind == AluOp::Fma).then(|| link(alu.inputs[2]))?);
    let chain: Vec<_> = chain.take(MOST_PRODUCTS).collect();
    chain.last().filter(|first| first.kind == AluOp::Fmul)?;
    let add =
        |sum, alu: &genx::Alu<'c>| b.alu_with(AluOp::Fma, &[alu.inputs[0], alu.inputs[1], sum], alu.fastmath & flags);
    Some(chain.iter().rev().fold(addend, add))
}

/// Whether every user of `product` could take in the multiplication, which then goes away.
fn is_only_added(product: Value) -> bool {
    let adds_it = |usage: Use| {
        let is_sum =
            |alu: genx::Alu| matches!(alu.kind, AluOp::Fadd | AluOp::Fsub) && alu.fastmath.contains(FastMath::CONTRACT);
        usage.user.get().is_some_and(is_sum) && usage.user.block() == product.block()
    };
    product.sole_use().is_some() || product.uses().into_iter().all(adds_it)
}

/// `1 / divisor`, where that costs less than the division and the flags allow multiplying by it.
fn reciprocal<'c>(divisor: Value<'c>, flags: FastMath, b: &Builder<'c>) -> Option<Value<'c>> {
    let shape = divisor.shape();
    if let Some(bits) = divisor.splat_bits() {
        let value = shape.element.float_value(bits);
        let inverse = shape.element.float_value(shape.element.float_bits(1.0 / value));
        let is_power_of_two = value.is_normal() && value.to_bits() << 12 == 0;
        let is_close = (inverse * value - 1.0).abs() < 0.01;
        let allowed = (is_power_of_two && inverse * value == 1.0) || (flags.contains(FastMath::ARCP) && is_close);
        return allowed.then(|| b.float(shape, inverse));
    }
    let root = divisor.defined_by::<genx::Alu>().filter(|root| root.kind == AluOp::Sqrt)?;
    let allowed = flags.contains(FastMath::ARCP | FastMath::AFN) && root.fastmath.contains(FastMath::AFN);
    allowed.then(|| b.value(genx::Math { function: MathFunction::Rsqrt, inputs: root.inputs, fastmath: flags }, shape))
}

fn cast_of_cast<'c>(outer: genx::Cast<'c>, shape: Shape, b: &Builder<'c>) -> Option<Value<'c>> {
    use CastOp::*;
    let inner = outer.input.defined_by::<genx::Cast>()?;
    match (inner.kind, outer.kind) {
        (Zext, Zext | Sext | Trunc) | (Sext, Sext | Trunc) | (Trunc, Trunc) => {
            Some(b.resize(inner.kind, inner.input, shape.element))
        }
        _ => None,
    }
}

/// The hardware converts to halves only at a stride, which takes three moves. But from 1024 to 2047 they count up as
/// their bits do, so a small number can be added to the bits of 1536.
fn small_half<'c>(op: Op<'c>, genx::Cast { kind, input }: genx::Cast<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    const MIDDLE: f64 = 1536.0;
    let shape = Some(op.result().shape()).filter(|shape| shape.element == Element::F16 && shape.lanes >= 8)?;
    let allowed = match kind {
        CastOp::Sitofp => -512..512,
        CastOp::Uitofp => 0..512,
        _ => return None,
    };
    let found = bounds(input).filter(|_| input.shape().element == Element::I16 && Function::rounds_to_nearest(op))?;
    (allowed.contains(found.start()) && allowed.contains(found.end())).then(|| {
        let bits = b.alu_by(AluOp::Add, input, Element::F16.float_bits(MIDDLE) as i64);
        b.fsub(b.bitcast(bits, Element::F16), b.float(shape, MIDDLE))
    })
}

fn min_or_max<'c>(
    genx::Select { condition, on_true, on_false }: genx::Select<'c>,
    b: &Builder<'c>,
) -> Option<Value<'c>> {
    use IntRelation::*;
    let genx::Icmp { relation, lhs, rhs } = condition.defined_by()?;
    let relation = match (on_true, on_false) {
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

/// LLVM asks whether any or all lanes are set by comparing them as an integer.
fn vote<'c>(genx::Icmp { relation, lhs, rhs }: genx::Icmp<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let mask = lhs.defined_by::<genx::Bitcast>()?.input;
    let bits = rhs.splat_bits().filter(|_| mask.shape().is_mask() && lhs.shape().lanes == 1)?;
    let (kind, holds_if) = match bits {
        0 => (VoteOp::Any, IntRelation::Ne),
        _ => (bits == lhs.shape().element.all_ones()).then_some((VoteOp::All, IntRelation::Eq))?,
    };
    let vote = matches!(relation, IntRelation::Eq | IntRelation::Ne).then(|| b.vote(kind, mask))?;
    Some(if relation == holds_if { vote } else { b.not(vote) })
}

/// Adding a predicate's lanes to a counter is an addition under that predicate.
fn count_where<'c>(kind: AluOp, x: Value<'c>, y: Value<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let is_counter = |value: Value| value.definition().is_none() && value.shape().lanes > 1;
    let (counter, step) = if kind == AluOp::Add && is_counter(y) { (y, x) } else { (x, y) };
    let cast = step.defined_by::<genx::Cast>().filter(|cast| cast.input.shape().is_mask() && is_counter(counter))?;
    let step = match (kind, cast.kind) {
        (AluOp::Add, CastOp::Zext) | (AluOp::Sub, CastOp::Sext) => 1,
        (AluOp::Add, CastOp::Sext) | (AluOp::Sub, CastOp::Zext) => -1,
        _ => return None,
    };
    Some(b.select(cast.input, b.alu_by(AluOp::Add, counter, step), counter))
}
