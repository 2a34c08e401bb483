//! Arithmetic on integers of more than 64 bits, limb by limb.

use std::iter::repeat;

use genx_dialects::AluOp::*;

use super::{Integer, sum_with_overflow};
use crate::prelude::*;

pub fn alu<'a, 'c>(kind: AluOp, x: &Integer<'a, 'c>, others: &[&Integer<'a, 'c>]) -> Integer<'a, 'c> {
    let (b, y) = (x.b, others.first().copied().unwrap_or(x));
    let pairs = || x.limbs.iter().copied().zip(y.limbs.iter().copied());
    let extreme = |relation| x.unless(y.compare(relation, x), y);
    let saturated = |is_signed, subtracts, limit| {
        let (sum, overflows) = sum_with_overflow(x, y, is_signed, subtracts);
        sum.unless(overflows, &limit)
    };
    let negated_if = |condition, number: &Integer<'a, 'c>| number.unless(condition, &number.negated());
    match kind {
        And | Or | Xor => x.wrapped(pairs().map(|(x, y)| b.alu(kind, &[x, y]))),
        Add => add_columns(x, pairs().map(|(x, y)| vec![x, y]).collect()),
        Sub => {
            let mut columns: Vec<_> = pairs().map(|(x, y)| vec![x, b.not(y)]).collect();
            columns[0].push(b.int(x.limbs[0].shape(), 1));
            add_columns(x, columns)
        }
        Mul => multiply(x, y),
        Udiv => divide(x, y).0,
        Urem => divide(x, y).1,
        Sdiv => negated_if(b.xor(x.is_negative(), y.is_negative()), &divide(&x.unary(Abs), &y.unary(Abs)).0),
        Srem => negated_if(x.is_negative(), &divide(&x.unary(Abs), &y.unary(Abs)).1),
        Shl | Lshr | Ashr => shift(kind, x, y.limbs[0]),
        Smin => extreme(IntRelation::Slt),
        Smax => extreme(IntRelation::Sgt),
        Umin => extreme(IntRelation::Ult),
        Umax => extreme(IntRelation::Ugt),
        SaddSat => saturated(true, false, x.signed_limit()),
        SsubSat => saturated(true, true, x.signed_limit()),
        UaddSat => saturated(false, false, x.constant(-1)),
        UsubSat => saturated(false, true, x.constant(0)),
        Abs => negated_if(x.is_negative(), x),
        Bitreverse => x.reversed(|limb| b.alu(Bitreverse, &[limb])),
        Ctpop | Ctlz | Cttz => x.wrapped([count_bits(kind, x)].into_iter().chain(repeat(b.int(x.limbs[0].shape(), 0)))),
        _ => unreachable!("no upstream op on integers is `{kind}`"),
    }
}

/// The limb that extends these.
pub fn fill_above<'c>(b: &Builder<'c>, limbs: &[Value<'c>], is_signed: bool) -> Value<'c> {
    let top = limbs[limbs.len() - 1];
    if is_signed { b.alu_by(Ashr, top, 63) } else { b.int(top.shape(), 0) }
}

fn is_zero(limb: Value) -> bool {
    limb.splat_bits() == Some(0)
}

/// Adds up the terms of each limb, and carries into the next.
fn add_columns<'a, 'c>(like: &Integer<'a, 'c>, columns: Vec<Vec<Value<'c>>>) -> Integer<'a, 'c> {
    let (b, mut carried) = (like.b, None);
    like.wrapped(columns.into_iter().map(|column| {
        let terms = column.into_iter().filter(|&term| !is_zero(term)).chain(carried.take());
        let add = |sum, term| {
            let sum = b.add(sum, term);
            let carry = b.cast(CastOp::Zext, b.icmp(IntRelation::Ult, sum, term), Element::I64);
            carried = Some(carried.map_or(carry, |carried| b.add(carried, carry)));
            sum
        };
        terms.reduce(add).unwrap_or_else(|| b.int(like.limbs[0].shape(), 0))
    }))
}

fn multiply<'a, 'c>(x: &Integer<'a, 'c>, y: &Integer<'a, 'c>) -> Integer<'a, 'c> {
    let mut columns = vec![vec![]; x.limbs.len()];
    let [xs, ys] = [x, y].map(|factor| Vec::from_iter((0..).zip(&factor.limbs).filter(|&(_, &limb)| !is_zero(limb))));
    for (&(i, &left), &(j, &right)) in xs.iter().flat_map(|left| ys.iter().map(move |right| (left, right))) {
        for (column, half) in columns.iter_mut().skip(i + j).zip([Mul, Umulh]) {
            column.push(x.b.alu(half, &[left, right]));
        }
    }
    add_columns(x, columns)
}

/// The unsigned quotient and remainder, a bit in each round of a loop. The quotient grows where the dividend has left.
fn divide<'a, 'c>(x: &Integer<'a, 'c>, y: &Integer<'a, 'c>) -> (Integer<'a, 'c>, Integer<'a, 'c>) {
    let (b, integer) = (x.b, |value| Integer::new(x.b, value, x.lanes()));
    let start = [x.value(), x.constant(0).value(), b.int(Element::I32.scalar(), x.bits())];
    let [quotient, remainder, _] = b.repeat(start, |[quotient, remainder, rounds]| {
        let (quotient, rounds) = (integer(quotient), b.alu_by(Sub, rounds, 1));
        let remainder = integer(remainder).by(Shl, 1).binary(Or, &quotient.by(Lshr, x.bits() - 1));
        let (fits, doubled) = (remainder.compare(IntRelation::Uge, y), quotient.by(Shl, 1));
        let next = [doubled.unless(fits, &doubled.by(Or, 1)), remainder.unless(fits, &remainder.binary(Sub, y))];
        ([next[0].value(), next[1].value(), rounds], b.icmp_to(IntRelation::Ne, rounds, 0))
    });
    // This is 0, unless it divides by zero too. The simulator's check knows only such narrow divisions.
    let is_defined = b.cast(CastOp::Zext, y.compare_to(IntRelation::Ne, 0), Element::I32);
    let zero = b.alu(Udiv, &[b.alu_by(Xor, is_defined, 1), is_defined]);
    let zero = Integer::plain(x.b, zero).resize(x.lanes().bits, true);
    (integer(quotient).binary(Xor, &zero), integer(remainder).binary(Xor, &zero))
}

/// Moves whole limbs, and then bits from each limb into its neighbour.
fn shift<'a, 'c>(kind: AluOp, x: &Integer<'a, 'c>, count: Value<'c>) -> Integer<'a, 'c> {
    let (b, mut limbs) = (x.b, x.extended(kind == Ashr));
    let (fill, length) = (fill_above(b, &limbs, kind == Ashr), limbs.len());
    let (towards, back) = if kind == Shl { (Shl, Lshr) } else { (Lshr, Shl) };
    let moved = |limbs: &[Value<'c>], by: usize| -> Vec<_> {
        let source = |at: usize| if kind == Shl { at.checked_sub(by) } else { at.checked_add(by) };
        (0..length).map(|at| source(at).and_then(|at| limbs.get(at)).copied().unwrap_or(fill)).collect()
    };
    let funnel = |limbs: &[Value<'c>], join: &dyn Fn(Value<'c>, Value<'c>) -> Value<'c>| {
        x.wrapped(limbs.iter().zip(moved(limbs, 1)).map(|(&own, neighbour)| join(own, neighbour)))
    };
    if let Some(count) = count.splat_bits() {
        let bits = (count % 64) as i64;
        return funnel(&moved(&limbs, (count / 64) as usize), &|own, neighbour| {
            if bits == 0 { own } else { b.or(b.alu_by(towards, own, bits), b.alu_by(back, neighbour, 64 - bits)) }
        });
    }
    for by in (0..length.next_power_of_two().ilog2()).map(|log| 1 << log) {
        let moves = b.icmp_to(IntRelation::Ne, b.alu_by(And, count, 64 * by as i64), 0);
        limbs = moved(&limbs, by).into_iter().zip(limbs).map(|(moved, kept)| b.select(moves, moved, kept)).collect();
    }
    // The neighbour moves in two steps, since one shift by 64 is unspecified.
    let near = b.alu_by(And, count, 63);
    let far = b.alu_by(Xor, near, 63);
    funnel(&limbs, &|own, neighbour| {
        b.or(b.alu(towards, &[own, near]), b.alu(back, &[b.alu_by(back, neighbour, 1), far]))
    })
}

fn count_bits<'c>(kind: AluOp, x: &Integer<'_, 'c>) -> Value<'c> {
    let (b, limbs) = (x.b, x.limbs.iter().copied());
    let count = |limb| b.alu(kind, &[limb]);
    // A run of zeros goes on into the limbs beyond only if it fills this one.
    let run = |beyond, limb| b.select(b.icmp_to(IntRelation::Eq, limb, 0), b.alu_by(Add, beyond, 64), count(limb));
    let zero = b.int(x.limbs[0].shape(), 0);
    match kind {
        Ctlz => b.alu_by(Sub, limbs.fold(zero, run), x.lanes().spare_bits()),
        Cttz => b.alu_by(Umin, limbs.rev().fold(zero, run), x.bits()),
        _ => limbs.fold(zero, |sum, limb| b.add(sum, count(limb))),
    }
}
