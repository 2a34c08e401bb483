//! Integer ops on 8 to 64 bits.

use genx_dialects::{
    AluOp::{self, *},
    CastOp,
    Element::{self, I16, I32, I64},
};
use genx_visa::{Device, Int64Op};

use super::{expr::Expr, halves::Halves};

pub fn alu<'b, 'c>(kind: AluOp, inputs: &[Expr<'b, 'c>], device: &Device) -> Expr<'b, 'c> {
    let (x, y) = (inputs[0], inputs[inputs.len() - 1]);
    match kind {
        Sdiv | Srem | Udiv | Urem => x.divide(kind, y),
        _ if x.element() == I64 => x.wide_alu(kind, y, device),
        _ => x.narrow_alu(kind, y),
    }
}

impl Expr<'_, '_> {
    /// `y` is ignored by ops of one input.
    fn narrow_alu(self, kind: AluOp, y: Self) -> Self {
        let (x, width) = (self, self.width());
        let high_product = |extension| {
            let twice = Element::integer(2 * width).expect("only bytes and words lack a high product");
            (x.cast(extension, twice) * y.cast(extension, twice)) >> width
        };
        let result = match kind {
            Mul => x.resize(I16) * y.resize(I16),
            Smulh => high_product(CastOp::Sext),
            Umulh => high_product(CastOp::Zext),
            Rotl => x.funnel_left(x, y.count_bits(width - 1)),
            Ctpop => x.resize(I32).unary(Ctpop),
            Ctlz => x.resize(I32).unary(Ctlz) - (32 - width),
            Cttz => x.resize(I32).unary(Bitreverse).unary(Ctlz).umin(width),
            Bitreverse => x.resize(I32).unary(Bitreverse) >> (32 - width),
            _ => unreachable!("{kind:?} needs no expansion on {}", x.element()),
        };
        result.resize(x.element())
    }

    fn wide_alu(self, kind: AluOp, y: Self, device: &Device) -> Self {
        let x = self;
        match kind {
            And | Or | Xor => x.wide_logic(kind, y),
            Add => (x.halves() + y.halves()).join(),
            Sub => (x.halves() - y.halves()).join(),
            Mul => x.product_by_shifts(y, device).unwrap_or_else(|| (x.halves() * y.halves()).join()),
            Umulh => x.wide_high_product(y),
            Smulh => x.umulh(y) - (x.sign_fill() & y) - (y.sign_fill() & x),
            Shl | Lshr | Ashr | Rotl => x.halves().shift(kind, y.halves().low).join(),
            Smin => x.lt(y).select(x, y),
            Smax => x.lt(y).select(y, x),
            Umin => x.ult(y).select(x, y),
            Umax => x.ult(y).select(y, x),
            Abs => x.negated_by(x.sign_fill()),
            UaddSat => (x + y).unless((x + y).ult(y), -1),
            UsubSat => (x - y).unless(x.ult(y), 0),
            SaddSat => x.saturate(x + y, !(x ^ y)),
            SsubSat => x.saturate(x - y, x ^ y),
            Ctpop => {
                let counts = x.halves().map(|half| half.unary(Ctpop));
                (counts.low + counts.high).resize(I64)
            }
            Ctlz => x.halves().count_zeros(Ctlz).resize(I64),
            Cttz => x.halves().swapped().count_zeros(Cttz).resize(I64),
            Bitreverse => x.halves().swapped().map(|half| half.unary(Bitreverse)).join(),
            _ => unreachable!("{kind:?} is no integer op"),
        }
    }

    /// Halves that are apart stay so, and constant ones become immediates. Other lanes need not be taken apart.
    fn wide_logic(self, kind: AluOp, y: Self) -> Self {
        if self.known_halves().is_some() || y.known_halves().is_some() {
            self.halves().zip(y.halves(), |x, y| x.binary(kind, y)).join()
        } else {
            self.bitcast(I32).binary(kind, y.bitcast(I32)).bitcast(I64)
        }
    }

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
