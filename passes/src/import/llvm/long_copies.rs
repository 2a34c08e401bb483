//! `memcpy`, `memmove` and `memset` as loops, for a length that is long or known only at run time.

use super::memory::{Aligned, aligned, fill_byte};
use crate::import::{
    common::{atomics::Pointee, lanes::first_lanes},
    core::prelude::*,
};

/// What one round of the loop moves. Only the last, short piece needs a mask.
const PIECE_BYTES: u32 = 64;

pub fn copy_or_fill<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let b = s.b;
    let length = match s.number("len") {
        Some(bytes) => b.int(Element::I64.scalar(), bytes),
        None => b.resize(CastOp::Zext, s.carried(2)?, Element::I64),
    };
    let mover = Mover { s, to: aligned(s, 0)?, from: (!s.name.contains("memset")).then(|| aligned(s, 1)).transpose()? };
    let whole = b.alu_by(AluOp::And, length, -i64::from(PIECE_BYTES));
    // The short piece is read first and written last, so it suits either direction.
    let mask = Some(first_lanes(b, b.sub(length, whole), PIECE_BYTES));
    let last = mover.read(whole, mask)?;

    let [body, exit] = b.new_blocks();
    let go_on = |left| {
        let edges = [Edge { target: body, arguments: vec![left] }, Edge { target: exit, arguments: vec![] }];
        b.op(Terminator::Branch(b.icmp_to(IntRelation::Ne, left, 0), edges));
    };
    go_on(whole);
    b.at_end(body);
    let left = b.add_argument(body, whole.shape());
    let next = b.alu_by(AluOp::Sub, left, PIECE_BYTES.into());
    let offset = mover.runs_backward().map_or_else(|| b.sub(whole, left), |it| b.select(it, next, b.sub(whole, left)));
    mover.write(offset, mover.read(offset, None)?, None);
    go_on(next);
    b.at_end(exit);
    mover.write(whole, last, mask);
    Ok(())
}

struct Mover<'a, 'c> {
    s: &'a Site<'a, 'c>,
    to: Aligned<'c>,
    /// None for `memset`.
    from: Option<Aligned<'c>>,
}

impl<'c> Mover<'_, 'c> {
    /// Whether the target starts after the source, if they may overlap.
    fn runs_backward(&self) -> Option<Value<'c>> {
        let (to, from) = (self.to.0.address, self.from?.0.address);
        (self.s.suffix() == "memmove" && to.ty() == from.ty()).then(|| self.s.b.icmp(IntRelation::Ugt, to, from))
    }

    fn at(&self, (Pointee { space, address }, align): Aligned<'c>, offset: Value<'c>) -> (Access, Value<'c>) {
        let (b, is_volatile) = (self.s.b, self.s.number("isVolatile") == Some(1));
        let access = Access { space, align: align.min(PIECE_BYTES), is_volatile };
        (access, b.add(address, b.resize(CastOp::Zext, offset, space.address())))
    }

    fn read(&self, offset: Value<'c>, mask: Option<Value<'c>>) -> Result<'c, Value<'c>> {
        let Some((access, address)) = self.from.map(|from| self.at(from, offset)) else {
            return Ok(self.s.b.splat(fill_byte(self.s)?, PIECE_BYTES));
        };
        Ok(self.s.b.value(genx::Load { access, address, mask, passthru: None }, Element::I8.vector(PIECE_BYTES)))
    }

    fn write(&self, offset: Value<'c>, value: Value<'c>, mask: Option<Value<'c>>) {
        let (access, address) = self.at(self.to, offset);
        self.s.b.op(genx::Store { access, address, value, mask });
    }
}
