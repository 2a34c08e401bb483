//! Arithmetic on `i1`, whose set lanes are 1 when unsigned and -1 when signed.

use genx_dialects::{AluOp, CastOp, Element, IntRelation};

use super::expr::Expr;

pub fn alu<'b, 'c>(kind: AluOp, x: Expr<'b, 'c>, y: Expr<'b, 'c>) -> Expr<'b, 'c> {
    use AluOp::*;
    match kind {
        Add | Sub => x ^ y,
        Mul | Umin | Smax => x & y,
        Umax | Smin | SaddSat | UaddSat => x | y,
        SsubSat | UsubSat => x & !y,
        Smulh | Umulh | Srem | Urem => x.constant(0),
        Ctlz | Cttz => !x,
        Sdiv | Udiv | Shl | Lshr | Ashr | Rotl | Abs | Ctpop | Bitreverse => x,
        _ => unreachable!("{kind:?} needs no expansion on i1"),
    }
}

pub fn compare<'b, 'c>(relation: IntRelation, x: Expr<'b, 'c>, y: Expr<'b, 'c>) -> Expr<'b, 'c> {
    use IntRelation::*;
    match relation {
        Eq => !(x ^ y),
        Ne => x ^ y,
        Ult | Sgt => !x & y,
        Ule | Sge => !x | y,
        Ugt | Slt => x & !y,
        Uge | Sle => x | !y,
    }
}

impl Expr<'_, '_> {
    pub fn mask_to_number(self, kind: CastOp, to: Element) -> Self {
        let set = match kind {
            CastOp::Zext => 1,
            CastOp::Uitofp => to.float_bits(1.0),
            CastOp::Sitofp => to.float_bits(-1.0),
            _ => u64::MAX,
        };
        self.select(self.constant_of(to, set), 0)
    }

    pub fn number_to_mask(self, kind: CastOp) -> Self {
        match kind {
            CastOp::Fptoui => self.ge(1.0),
            CastOp::Fptosi => self.le(-1.0),
            _ if self.element() == Element::I64 => self.halves().low.number_to_mask(kind),
            _ => (self & 1).ne(0),
        }
    }
}
