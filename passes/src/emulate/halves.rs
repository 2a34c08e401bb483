//! 64-bit integers as pairs of dwords.

use std::ops;

use genx_dialects::Element::{I32, I64};

use super::expr::Expr;
use crate::{idioms::inputs_of, prelude::*};

#[derive(Clone, Copy)]
pub struct Halves<'b, 'c> {
    pub low: Expr<'b, 'c>,
    pub high: Expr<'b, 'c>,
}

/// A shift by 32 or more needs only one half. That is cheaper than joining two that are apart.
pub fn shift_past_half<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Option<Expr<'b, 'c>> {
    let [x, count] = Expr::ends(b, &alu.inputs);
    let count = count.value.splat_bits().filter(|count| x.element() == I64 && (32..64).contains(count))?;
    let halves = x.separate_halves()?;
    Some(halves.shift(alu.kind, halves.low.constant(count)).join())
}

/// Narrows from the low half, if that is at hand or is the high half of something else.
pub fn truncate<'b, 'c>(op: Op, cast: genx::Cast<'c>, b: &'b Builder<'c>, _: &Device) -> Option<Expr<'b, 'c>> {
    let x = Some(Expr { b, value: cast.input }).filter(|x| x.element() == I64)?;
    let shifted = inputs_of(AluOp::Lshr, x.value).filter(|[_, count]| count.splat_bits() == Some(32));
    let low = shifted.map(|[wide, _]| x.with(wide).halves().high).or_else(|| Some(x.separate_halves()?.low))?;
    Some(low.resize(op.result().shape().element))
}

impl<'b, 'c> Expr<'b, 'c> {
    /// The dwords of each 64-bit lane.
    pub fn halves(self) -> Halves<'b, 'c> {
        self.known_halves().unwrap_or_else(|| {
            let (dwords, lanes) = (self.bitcast(I32).value, self.lanes());
            Halves::from_fn(|half| self.with(self.b.read(dwords, Region::strided(half, lanes, 2), lanes)))
        })
    }

    /// The halves, if they can be had without taking the lanes apart.
    fn known_halves(self) -> Option<Halves<'b, 'c>> {
        match self.value.definition()?.view() {
            View::Constant(genx::Constant { value }) => Some(Halves::from_fn(|half| {
                let dwords = Literal::from_fn(I32.vector(self.lanes()), |lane| value.lane(lane) >> (32 * half));
                self.with(self.b.constant(dwords))
            })),
            View::Cast(genx::Cast { kind: kind @ (CastOp::Zext | CastOp::Sext), input }) => {
                Some(Halves::extend(kind, self.with(input)))
            }
            View::Bitcast(genx::Bitcast { input }) if input.shape().element == I32 => self.with(input).joined_halves(),
            View::Bitcast(genx::Bitcast { input }) if input.shape().element.bits() == 64 => {
                self.with(input).known_halves()
            }
            View::Read(_) => Some(self.splatted_scalar()?.halves().map(|half| half.splat(self.lanes()))),
            _ => None,
        }
    }

    /// Whether logic on these lanes gains from taking them apart: they are so already, or a half needs no register.
    pub fn is_better_in_halves(self) -> bool {
        match self.value.splat_bits().map(|bits| [bits as u32, (bits >> 32) as u32]) {
            Some([low, high]) if low == high => false,
            Some(halves) => self.lanes() == 1 || halves.iter().any(|half| [0, u32::MAX].contains(half)),
            None => self.splatted_scalar().is_none() && self.known_halves().is_some(),
        }
    }

    /// The dwords of 64-bit lanes, in their order.
    pub fn packed(self) -> Self {
        let repeated = |scalar: Self| self.b.read(scalar.bitcast(I32).value, Region::run(0, 2), 2 * self.lanes());
        self.splatted_scalar().map_or_else(|| self.bitcast(I32), |scalar| self.with(repeated(scalar)))
    }

    /// The halves of 64-bit lanes that [`Halves::join`] made.
    fn separate_halves(self) -> Option<Halves<'b, 'c>> {
        let genx::Bitcast { input } = self.value.defined_by()?;
        (input.shape().element == I32).then(|| self.with(input).joined_halves())?
    }

    /// What [`Halves::join`] made these dwords from.
    fn joined_halves(self) -> Option<Halves<'b, 'c>> {
        let lanes = self.lanes() / 2;
        let written = |dwords: Self, half| {
            let genx::Write { base, part, region, index: None, mask: None } = dwords.value.defined_by()? else {
                return None;
            };
            let is_half = part.shape().lanes == lanes && region == Region::strided(half, lanes, 2);
            is_half.then(|| (self.with(base), self.with(part)))
        };
        let (rest, high) = written(self, 1)?;
        Some(Halves { low: written(rest, 0)?.1, high })
    }

    /// These lanes shifted left by `count`, which is less than the width, and filled from the top of `below`.
    pub fn funnel_left(self, below: Self, count: Self) -> Self {
        let width = self.width();
        match count.value.splat_bits() {
            Some(0) => self,
            Some(count) => (self << count) | (below >> (u64::from(width) - count)),
            // In two steps, because a shift by the whole width is unspecified.
            None => (self << count) | (below >> 1 >> count.uniformly(|count| count ^ (width - 1))),
        }
    }

    /// These dwords shifted right by `count`, which is less than 32, and filled from the bottom of `above`.
    fn funnel_right(self, above: Self, count: Self) -> Self {
        match count.value.splat_bits() {
            Some(0) => self,
            Some(count) => (self >> count) | (above << (32 - count)),
            None => (self >> count) | (above << 1 << count.uniformly(|count| count ^ 31)),
        }
    }

    /// The low bits of a shift count that `mask` selects; a constant if the count is.
    pub fn count_bits(self, mask: u32) -> Self {
        let known = self.value.splat_bits().map(|count| self.constant(count & u64::from(mask)));
        known.unwrap_or_else(|| self.uniformly(|count| count & mask))
    }
}

impl<'b, 'c> Halves<'b, 'c> {
    fn from_fn(half: impl Fn(u32) -> Expr<'b, 'c>) -> Self {
        Self { low: half(0), high: half(1) }
    }

    /// `narrow` widened by `zext` or `sext`.
    pub fn extend(kind: CastOp, narrow: Expr<'b, 'c>) -> Self {
        let low = narrow.with(narrow.b.resize(kind, narrow.value, I32));
        Self { low, high: if kind == CastOp::Sext { low.sign_fill() } else { low.constant(0) } }
    }

    pub fn join(self) -> Expr<'b, 'c> {
        self.low.with(self.low.b.interleave(&[self.low.value, self.high.value])).bitcast(I64)
    }

    pub fn map(self, change: impl Fn(Expr<'b, 'c>) -> Expr<'b, 'c>) -> Self {
        Self { low: change(self.low), high: change(self.high) }
    }

    pub fn zip(self, other: Self, combine: impl Fn(Expr<'b, 'c>, Expr<'b, 'c>) -> Expr<'b, 'c>) -> Self {
        Self { low: combine(self.low, other.low), high: combine(self.high, other.high) }
    }

    pub fn swapped(self) -> Self {
        Self { low: self.high, high: self.low }
    }

    pub fn is_zero_extended(self) -> bool {
        self.high.is_zero()
    }

    pub fn is_sign_extended(self) -> bool {
        if let (Some(low), Some(high)) = (self.low.value.literal(), self.high.value.literal()) {
            return low.lanes().zip(high.lanes()).all(|(low, high)| I32.signed(low) >> 31 == I32.signed(high));
        }
        self.high.value.defined_by().is_some_and(|genx::Alu { kind, inputs, .. }| {
            kind == AluOp::Ashr && inputs[0] == self.low.value && inputs[1].splat_bits() == Some(31)
        })
    }

    pub fn compare(self, relation: IntRelation, other: Self) -> Expr<'b, 'c> {
        use IntRelation::*;
        if self.is_sign_extended() && other.is_sign_extended() {
            return self.low.icmp(relation, other.low);
        }
        let (unsigned, strict) = match relation {
            Eq | Ne | Ult | Ugt => (relation, relation),
            Slt => (Ult, Slt),
            Sle => (Ule, Slt),
            Sgt => (Ugt, Sgt),
            Sge => (Uge, Sgt),
            Ule => (Ule, Ult),
            Uge => (Uge, Ugt),
        };
        let low = self.low.icmp(unsigned, other.low);
        let high = |relation| self.high.icmp(relation, other.high);
        match relation {
            _ if self.is_zero_extended() && other.is_zero_extended() => low,
            Slt | Sge | Ult | Uge if other.low.is_zero() => high(relation),
            Eq => high(Eq) & low,
            Ne => high(Ne) | low,
            Ult | Ule if other.high.is_zero() => high(Eq) & low,
            Ugt | Uge if other.high.is_zero() => high(Ne) | low,
            // A comparison that is written to a register gives -1, and needs no logic on flags.
            Slt | Sle if other.high.is_zero() => self.high.icmp(Slt, -low.cast(CastOp::Sext, Element::I32)),
            Sgt | Sge if other.high.is_zero() => self.high.icmp(Sgt, low.cast(CastOp::Sext, Element::I32)),
            // In this order, the finalizer makes them three comparisons on one flag.
            _ => (low & high(Eq)) | high(strict),
        }
    }

    /// `shl`, `lshr`, `ashr` or `rotl` by the dwords `count`: by less than a dword, and then perhaps by a whole one.
    pub fn shift(self, kind: AluOp, count: Expr<'b, 'c>) -> Self {
        let (Self { low, high }, bits) = (self, count.count_bits(31));
        let (near, far) = match kind {
            AluOp::Rotl => {
                let near = self.zip(self.swapped(), |half, other| half.funnel_left(other, bits));
                (near, near.swapped())
            }
            AluOp::Shl => {
                let near = Self { low: low << bits, high: high.funnel_left(low, bits) };
                (near, Self { low: low.constant(0), high: near.low })
            }
            _ => {
                let near = Self { low: low.funnel_right(high, bits), high: high.binary(kind, bits) };
                let fill = if kind == AluOp::Ashr { high.sign_fill() } else { high.constant(0) };
                (near, Self { low: near.high, high: fill })
            }
        };
        let is_far = count.count_bits(32).ne(0);
        far.zip(near, |far, near| is_far.select(far, near))
    }

    /// The number of zeros before the first one, which `kind` looks for in the high half first.
    pub fn count_zeros(self, kind: AluOp) -> Expr<'b, 'c> {
        self.high.unary(kind).unless(self.high.eq(0), self.low.unary(kind) + 32)
    }
}

impl ops::Add for Halves<'_, '_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = self.zip(other, |x, y| x + y);
        if self.low.is_zero() || other.low.is_zero() {
            return sum;
        }
        Self { high: sum.high - sum.low.ult(other.low).fill(I32), ..sum }
    }
}

#[expect(clippy::suspicious_arithmetic_impl, reason = "a borrow is -1")]
impl ops::Sub for Halves<'_, '_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let difference = self.zip(other, |x, y| x - y);
        if other.low.is_zero() {
            return difference;
        }
        Self { high: difference.high + self.low.ult(other.low).fill(I32), ..difference }
    }
}

impl ops::Mul for Halves<'_, '_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let high = if self.is_sign_extended() && other.is_sign_extended() {
            self.low.binary(AluOp::Smulh, other.low)
        } else {
            self.low.umulh(other.low) + self.low * other.high + self.high * other.low
        };
        Self { low: self.low * other.low, high }
    }
}
