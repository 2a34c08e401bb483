//! An integer of any width, so that a rule is written once for all of them.

use std::iter::{repeat, successors};

use genx_dialects::AluOp::*;

use super::wide;
use crate::import::{
    common::arithmetic::{extension, narrow_alu},
    core::prelude::*,
};

/// A scalar or a vector of integers, with the arithmetic of just their width.
#[derive(Clone)]
pub struct Integer<'a, 'c> {
    pub(super) b: &'a Builder<'c>,
    lanes: Lanes,
    /// Lowest first, each with a lane for each integer. The spare bits of the last are zeros.
    pub(super) limbs: Vec<Value<'c>>,
}

impl<'a, 'c> Integer<'a, 'c> {
    pub fn new(b: &'a Builder<'c>, value: Value<'c>, lanes: Lanes) -> Self {
        Self { b, lanes, limbs: if lanes.limbs() == 1 { vec![value] } else { split(b, value, lanes) } }
    }

    /// One that fills its carrier.
    pub fn plain(b: &'a Builder<'c>, value: Value<'c>) -> Self {
        Self::new(b, value, value.shape().into())
    }

    pub fn operand(s: &Site<'a, 'c>, index: usize) -> Result<'c, Self> {
        s.of_any_width(index).map(|(value, lanes)| Self::new(s.b, value, lanes))
    }

    /// The first two operands, which must have one type.
    pub fn pair(s: &Site<'a, 'c>) -> Result<'c, [Self; 2]> {
        let (x, y) = (Self::operand(s, 0)?, Self::operand(s, 1)?);
        s.require(x.lanes == y.lanes, "the arguments differ in type").map(|()| [x, y])
    }

    pub fn lanes(&self) -> Lanes {
        self.lanes
    }

    pub fn bits(&self) -> i64 {
        self.lanes.bits.into()
    }

    /// The value that carries it.
    pub fn value(&self) -> Value<'c> {
        if let [only] = self.limbs[..] { only } else { self.b.interleave(&self.limbs) }
    }

    /// Another of this type, from limbs whose spare bits may be anything.
    pub(super) fn wrapped(&self, limbs: impl IntoIterator<Item = Value<'c>>) -> Self {
        let mut limbs: Vec<_> = limbs.into_iter().take(self.lanes.limbs() as usize).collect();
        let top = limbs.last_mut().expect("an integer has a limb");
        *top = self.lanes.top().wrap(self.b, *top);
        Self { limbs, ..*self }
    }

    /// The limbs, with the sign in the spare bits if `is_signed`.
    pub(super) fn extended(&self, is_signed: bool) -> Vec<Value<'c>> {
        let mut limbs = self.limbs.clone();
        if let Some(top) = limbs.last_mut().filter(|_| is_signed) {
            *top = self.lanes.top().signed(self.b, *top);
        }
        limbs
    }

    /// A constant of this type with the same limbs in every lane. The last is repeated as needed.
    pub fn with_limbs(&self, limbs: &[u64]) -> Self {
        let bits = |at: u32| limbs[(at as usize).min(limbs.len() - 1)] & self.lanes.used_bits(at);
        let limb = |at| self.b.int(self.lanes.top().shape, bits(at) as i64);
        Self { limbs: (0..self.lanes.limbs()).map(limb).collect(), ..*self }
    }

    pub fn constant(&self, number: i64) -> Self {
        self.with_limbs(&[number as u64, (number >> 63) as u64])
    }

    /// The least signed integer if this one is negative, and else the greatest.
    pub fn signed_limit(&self) -> Self {
        let mut greatest = vec![u64::MAX; self.limbs.len() - 1];
        greatest.push(!(u64::MAX << (self.lanes.top().bits - 1)));
        self.by(Ashr, self.bits() - 1).binary(Xor, &self.with_limbs(&greatest))
    }

    pub fn alu(&self, kind: AluOp, others: &[&Self]) -> Self {
        if self.limbs.len() > 1 {
            return wide::alu(kind, self, others);
        }
        let inputs: Vec<_> = [self].iter().chain(others).map(|input| input.limbs[0]).collect();
        Self { limbs: vec![narrow_alu(self.b, kind, &inputs, self.lanes)], ..*self }
    }

    pub fn unary(&self, kind: AluOp) -> Self {
        self.alu(kind, &[])
    }

    pub fn binary(&self, kind: AluOp, other: &Self) -> Self {
        self.alu(kind, &[other])
    }

    pub fn by(&self, kind: AluOp, number: i64) -> Self {
        self.binary(kind, &self.constant(number))
    }

    pub fn negated(&self) -> Self {
        self.constant(0).binary(Sub, self)
    }

    pub fn compare(&self, relation: IntRelation, other: &Self) -> Value<'c> {
        let (b, keyword) = (self.b, relation.keyword());
        let unsigned = keyword.strip_prefix('s').and_then(|order| IntRelation::from_keyword(&format!("u{order}")));
        let [xs, ys] = [self, other].map(|integer| integer.extended(unsigned.is_some()));
        let holds_at = |at: usize| b.icmp(unsigned.filter(|_| at + 1 < xs.len()).unwrap_or(relation), xs[at], ys[at]);
        (1..xs.len()).fold(holds_at(0), |below, at| match relation {
            IntRelation::Eq => b.and(below, holds_at(at)),
            IntRelation::Ne => b.or(below, holds_at(at)),
            _ => b.select(b.icmp(IntRelation::Eq, xs[at], ys[at]), below, holds_at(at)),
        })
    }

    pub fn compare_to(&self, relation: IntRelation, number: i64) -> Value<'c> {
        self.compare(relation, &self.constant(number))
    }

    pub fn is_negative(&self) -> Value<'c> {
        let (b, top) = (self.b, self.limbs[self.limbs.len() - 1]);
        b.icmp_to(IntRelation::Slt, self.lanes.top().shift(b, Shl, top), 0)
    }

    /// This integer, but `other` where `condition` holds.
    pub fn unless(&self, condition: Value<'c>, other: &Self) -> Self {
        let limbs = self.limbs.iter().zip(&other.limbs).map(|(&own, &other)| self.b.select(condition, other, own));
        Self { limbs: limbs.collect(), ..*self }
    }

    /// Cut or extended to so many bits.
    pub fn resize(&self, bits: u32, is_signed: bool) -> Self {
        let (b, lanes) = (self.b, Lanes::integers(self.lanes.count(), bits));
        let resize = |limb| b.resize(extension(is_signed), limb, lanes.shape.element);
        let limbs: Vec<_> = self.extended(is_signed).into_iter().map(resize).collect();
        let fill = (limbs.len() < lanes.limbs() as usize).then(|| wide::fill_above(b, &limbs, is_signed));
        Self { lanes, limbs: vec![], ..*self }.wrapped(limbs.into_iter().chain(repeat(fill).map_while(|fill| fill)))
    }

    /// With its bits or bytes in reverse order, given how to reverse those of one limb.
    pub fn reversed(&self, reverse: impl Fn(Value<'c>) -> Value<'c>) -> Self {
        let (lanes, spare) = (Lanes::from(self.lanes.shape), self.lanes.spare_bits());
        let lanes = Lanes { bits: lanes.bits * self.lanes.limbs(), ..lanes };
        let whole = Self { lanes, limbs: self.limbs.iter().rev().map(|&limb| reverse(limb)).collect(), ..*self };
        Self { limbs: if spare == 0 { whole.limbs } else { whole.by(Lshr, spare).limbs }, ..*self }
    }
}

/// Limbs that are constants, or that have only just been put together, come back as they are, so that zeros are seen.
fn split<'c>(b: &Builder<'c>, value: Value<'c>, lanes: Lanes) -> Vec<Value<'c>> {
    let (shape, literal) = (lanes.top().shape, value.literal());
    let region = |limb| Region::strided(limb, shape.lanes, lanes.limbs());
    let mut writes = successors(value.defined_by::<genx::Write>(), |write| write.base.defined_by());
    let written = (0..lanes.limbs()).rev().map(|limb| {
        let genx::Write { part, region: place, index, mask, .. } = writes.next()?;
        ((place, part.shape(), index, mask) == (region(limb), shape, None, None)).then_some(part)
    });
    if let Some(highest_first) = written.collect::<Option<Vec<_>>>() {
        return highest_first.into_iter().rev().collect();
    }
    let read = |limb| match &literal {
        Some(literal) => b.constant(Literal::from_fn(shape, |lane| literal.lane(region(limb).element(lane)))),
        None => b.read(value, region(limb), shape.lanes),
    };
    (0..lanes.limbs()).map(read).collect()
}
