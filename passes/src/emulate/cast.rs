//! Conversions that are more than one move. Each rounds at most once.

use genx_dialects::{CastOp::*, Element::*};
use genx_visa::Int64Op;

use super::{
    expr::Expr,
    format::{Format, two_to},
    halves::Halves,
};
use crate::prelude::*;

pub fn expand<'b, 'c>(op: Op<'c>, cast: genx::Cast<'c>, b: &'b Builder<'c>, device: &Device) -> Expr<'b, 'c> {
    let (x, kind, to) = (Expr { b, value: cast.input }, cast.kind, op.result().shape().element);
    match kind {
        _ if x.element() == I1 => x.mask_to_number(kind, to),
        _ if to == I1 => x.number_to_mask(kind),
        Zext | Sext if device.int64.has(Int64Op::Add) => x.cast(kind, I32).cast(kind, to),
        Zext | Sext => Halves::extend(kind, x).join(),
        Trunc => x.halves().low.resize(to),
        ClampSs | ClampSu | ClampUs | ClampUu => x.clamp_wide(kind, to),
        Fconvert => x.change_format(to),
        Sitofp | Uitofp => x.integer_to_float(kind, to),
        Fptosi | Fptoui => x.float_to_integer(kind, to),
    }
}

impl Expr<'_, '_> {
    fn mask_to_number(self, kind: CastOp, to: Element) -> Self {
        let set = match kind {
            Zext => 1,
            Uitofp => to.float_bits(1.0),
            Sitofp => to.float_bits(-1.0),
            _ => u64::MAX,
        };
        self.select(self.constant_of(to, set), 0)
    }

    fn number_to_mask(self, kind: CastOp) -> Self {
        match kind {
            Fptoui => self.ge(1.0),
            Fptosi => self.le(-1.0),
            _ if self.element() == I64 => self.halves().low.number_to_mask(kind),
            _ => (self & 1).ne(0),
        }
    }

    fn clamp_wide(self, kind: CastOp, to: Element) -> Self {
        let (signed_max, unsigned_max) = (to.sign_bit() - 1, to.all_ones());
        let clamped = match kind {
            ClampSs => self.min(signed_max).max(!signed_max),
            ClampSu => self.max(0).umin(unsigned_max),
            ClampUs => self.umin(signed_max),
            _ => self.umin(unsigned_max),
        };
        clamped.resize(to)
    }

    fn change_format(self, to: Element) -> Self {
        match (self.element(), to) {
            (BF16, F32) => (self.bits().resize(I32) << 16).bitcast(F32),
            (F32, BF16) => {
                let (bits, quiet) = (self.bits(), 1 << 22);
                let rounded = bits + 0x7fff + ((bits >> 16) & 1);
                (rounded.unless(self.is_nan(), bits | quiet) >> 16).resize(I16).bitcast(BF16)
            }
            (F64, _) => {
                let nearest = self.convert(F32);
                nearest.round_to_odd(self - nearest.convert(F64)).convert(to)
            }
            _ => self.convert(F32).convert(to),
        }
    }

    fn integer_to_float(self, kind: CastOp, to: Element) -> Self {
        let signed = kind == Sitofp;
        match (self.element(), to) {
            (I32 | I64, BF16) => self.shorten_to_odd(signed).cast(kind, F32).convert(to),
            // An integer that `f32` rounds is beyond the range of `f16`.
            (_, BF16) | (I64, F16) => self.cast(kind, F32).convert(to),
            (I8, _) => self.cast(if signed { Sext } else { Zext }, I16).cast(kind, to),
            _ => self.halves().to_float(kind, to),
        }
    }

    /// Rounds an integer to odd at the precision of `f32`.
    fn shorten_to_odd(self, signed: bool) -> Self {
        let magnitude = if signed { self.abs() } else { self };
        let dropped = self.constant(self.element().all_ones() >> Format::of(F32).precision);
        let dropped = dropped >> (magnitude | 1).unary(AluOp::Ctlz);
        (self | ((self & dropped) + dropped)) & !dropped
    }

    fn float_to_integer(self, kind: CastOp, to: Element) -> Self {
        match (self.element(), to, kind) {
            (BF16, ..) | (F16, I64, _) => self.convert(F32).cast(kind, to),
            (_, I8, Fptosi) => self.cast(kind, I16).cast(ClampSs, to),
            (_, I8, _) => self.cast(kind, I16).cast(ClampUu, to),
            (.., Fptoui) => self.max(0.0).magnitude_to_halves().join(),
            _ => {
                let fill = self.top_bits().sign_fill().cast(Sext, I64);
                let magnitude = self.abs().magnitude_to_halves().join();
                magnitude.umin(fill.constant(I64.sign_bit() - 1) - fill).negated_by(fill)
            }
        }
    }
}

impl<'b, 'c> Expr<'b, 'c> {
    /// A float that is not negative, toward zero and clamped. The high half has no more digits than the float, so the
    /// rest is exact.
    fn magnitude_to_halves(self) -> Halves<'b, 'c> {
        let high = (self * two_to(-32)).cast(Fptoui, I32);
        let low = high.cast(Uitofp, self.element()).fma(-two_to(32), self).cast(Fptoui, I32);
        Halves { low: low.unless(self.ge(two_to(64)), -1), high }
    }
}

impl<'b, 'c> Halves<'b, 'c> {
    fn to_float(self, kind: CastOp, to: Element) -> Expr<'b, 'c> {
        let Self { low, high } = self;
        match (kind, to) {
            _ if self.is_zero_extended() => low.cast(Uitofp, to),
            (Sitofp, _) if self.is_sign_extended() => low.cast(Sitofp, to),
            (_, F64) => high.cast(kind, F64).fma(two_to(32), low.cast(Uitofp, F64)),
            (Sitofp, _) => self.join().abs().cast(Uitofp, F32).times_sign_of(high),
            _ => {
                // The top 32 digits, with a sticky bit for the others, round as the whole number does.
                let zeros = high.unary(AluOp::Ctlz);
                let normalized = self.shift(AluOp::Shl, zeros);
                let top = (normalized.high | normalized.low.umin(1)).cast(Uitofp, F32);
                top * top.power_of_two(zeros.constant(32) - zeros)
            }
        }
    }
}
