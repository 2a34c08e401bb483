//! Integer ops on 1 to 64 bits. The set lanes of an `i1` are 1 when unsigned and -1 when signed.

use genx_dialects::{
    AluOp::*,
    Element::{I1, I16, I32, I64},
};
use genx_visa::Int64Op;

use super::{expr::Expr, halves::Halves};
use crate::prelude::*;

/// Halves that are apart stay so, and others stay packed.
pub fn logic<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let [x, y] = Expr::ends(b, &alu.inputs);
    if x.is_better_in_halves() || y.is_better_in_halves() {
        x.halves().zip(y.halves(), |x, y| x.binary(alu.kind, y)).join()
    } else {
        x.packed().binary(alu.kind, y.packed()).bitcast(I64)
    }
}

pub fn sum<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let [x, y] = Expr::ends(b, &alu.inputs);
    match (alu.kind, x.element()) {
        (Abs, I1) => x,
        (Abs, _) => x.negated_by(x.sign_fill()),
        (_, I1) => x ^ y,
        (Add, _) => (x.halves() + y.halves()).join(),
        _ => (x.halves() - y.halves()).join(),
    }
}

pub fn saturating_sum<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let [x, y] = Expr::ends(b, &alu.inputs);
    match (alu.kind, x.element()) {
        (SaddSat | UaddSat, I1) => x | y,
        (_, I1) => x & !y,
        (UaddSat, _) => (x + y).unless((x + y).ult(y), -1),
        (UsubSat, _) => (x - y).unless(x.ult(y), 0),
        (SaddSat, _) => x.saturate(x + y, !(x ^ y)),
        _ => x.saturate(x - y, x ^ y),
    }
}

pub fn product<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, device: &Device) -> Expr<'b, 'c> {
    let [x, y] = Expr::ends(b, &alu.inputs);
    match (alu.kind, x.element()) {
        (Mul, I1) => x & y,
        (Mul, I64) => x.product_by_shifts(y, device).unwrap_or_else(|| (x.halves() * y.halves()).join()),
        (Mul, element) => (x.resize(I16) * y.resize(I16)).resize(element),
        (_, I1) => x.constant(0),
        (Umulh, I64) => x.wide_high_product(y),
        (_, I64) => x.umulh(y) - (x.sign_fill() & y) - (y.sign_fill() & x),
        (kind, element) => {
            let extension = if kind == Smulh { CastOp::Sext } else { CastOp::Zext };
            let twice = Element::integer(2 * x.width()).expect("only bytes and words are left");
            ((x.cast(extension, twice) * y.cast(extension, twice)) >> x.width()).resize(element)
        }
    }
}

/// Of the narrower integers, a device lacks only rotations.
pub fn shift<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let [x, y] = Expr::ends(b, &alu.inputs);
    match x.element() {
        I1 => x,
        I64 => x.halves().shift(alu.kind, y.halves().low).join(),
        _ => x.funnel_left(x, y.count_bits(x.width() - 1)),
    }
}

pub fn min_max<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let [x, y] = Expr::ends(b, &alu.inputs);
    match (alu.kind, x.element()) {
        (Umin | Smax, I1) => x & y,
        (_, I1) => x | y,
        (Smin, _) => x.lt(y).select(x, y),
        (Smax, _) => x.lt(y).select(y, x),
        (Umin, _) => x.ult(y).select(x, y),
        _ => x.ult(y).select(y, x),
    }
}

/// Counts or reverses bits, which the hardware does only in dwords.
pub fn bit_op<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let x = Expr { b, value: alu.inputs[0] };
    let result = match (alu.kind, x.element()) {
        (Ctlz | Cttz, I1) => !x,
        (_, I1) => x,
        (Ctpop, I64) => {
            let counts = x.halves().map(|half| half.unary(Ctpop));
            counts.low + counts.high
        }
        (Ctlz, I64) => x.halves().count_zeros(Ctlz),
        (Cttz, I64) => x.halves().swapped().count_zeros(Cttz),
        (_, I64) => x.halves().swapped().map(|half| half.unary(Bitreverse)).join(),
        (Ctpop, _) => x.resize(I32).unary(Ctpop),
        (Ctlz, _) => x.resize(I32).unary(Ctlz) - (32 - x.width()),
        (Cttz, _) => x.resize(I32).unary(Bitreverse).unary(Ctlz).umin(x.width()),
        _ => x.resize(I32).unary(Bitreverse) >> (32 - x.width()),
    };
    result.resize(x.element())
}

pub fn compare<'b, 'c>(_: Op, icmp: genx::Icmp<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    use IntRelation::*;
    let [x, y] = Expr::ends(b, &[icmp.lhs, icmp.rhs]);
    match icmp.relation {
        relation if x.element() == I64 => x.halves().compare(relation, y.halves()),
        Eq => !(x ^ y),
        Ne => x ^ y,
        Ult | Sgt => !x & y,
        Ule | Sge => !x | y,
        Ugt | Slt => x & !y,
        Uge | Sle => x | !y,
    }
}

/// Floats that the device lacks are selected as integers.
pub fn select<'b, 'c>(_: Op, select: genx::Select<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let [condition, x, y] = [select.condition, select.on_true, select.on_false].map(|value| Expr { b, value });
    match x.element() {
        I1 => (condition & x) | (!condition & y),
        I64 => x.halves().zip(y.halves(), |x, y| condition.select(x, y)).join(),
        element => condition.select(x.bits(), y.bits()).bitcast(element),
    }
}

impl Expr<'_, '_> {
    /// The product with a constant of one set bit, or of two if 64-bit shifts and sums are cheap.
    fn product_by_shifts(self, factor: Self, device: &Device) -> Option<Self> {
        let factor = factor.value.splat_bits()?;
        match factor.count_ones() {
            1 => Some(self << factor.ilog2()),
            2 if device.int64.has(Int64Op::Shift) => Some((self << factor.ilog2()) + (self << factor.trailing_zeros())),
            _ => None,
        }
    }

    /// Long multiplication with dwords as digits. No sum overflows: `(2^32 - 1)^2 + 2 (2^32 - 1)` is `2^64 - 1`.
    fn wide_high_product(self, other: Self) -> Self {
        let (x, y) = (self.halves(), other.halves());
        let widen = |dword| Halves::extend(CastOp::Zext, dword);
        let first = widen(x.high) * widen(y.low) + widen(x.low.umulh(y.low));
        let second = widen(x.low) * widen(y.high) + widen(first.low);
        (widen(x.high) * widen(y.high) + widen(first.high) + widen(second.high)).join()
    }

    /// `wrapped`, or the limit on this value's side where `may_overflow` is negative and the sign has changed.
    fn saturate(self, wrapped: Self, may_overflow: Self) -> Self {
        wrapped.unless((may_overflow & (self ^ wrapped)).lt(0), self.sign_fill() ^ (u64::MAX >> 1))
    }
}
