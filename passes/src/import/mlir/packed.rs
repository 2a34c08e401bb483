//! Single elements of a memref that packs several into a byte, the first in the lowest bits.

use super::descriptor::Descriptor;
use crate::import::core::prelude::*;

/// The byte of each of the elements at `places`, and the first bit that it has there.
fn locate<'c>(b: &Builder<'c>, memref: &Descriptor<'c>, places: Value<'c>) -> (Value<'c>, Value<'c>) {
    let (base, per_byte) = (b.splat(memref.base, places.shape().lanes), 8 / memref.bits);
    let offsets = b.sub(places, base);
    let within = b.alu_by(AluOp::And, b.cast(CastOp::Trunc, offsets, Element::I8), (per_byte - 1).into());
    (
        b.add(base, b.alu_by(AluOp::Ashr, offsets, per_byte.ilog2().into())),
        b.alu_by(AluOp::Mul, within, memref.bits.into()),
    )
}

pub fn load<'c>(
    b: &Builder<'c>,
    memref: &Descriptor<'c>,
    places: Value<'c>,
    mask: Option<Value<'c>>,
    passthru: Option<Value<'c>>,
) -> Value<'c> {
    let ((address, shifts), lanes) = (locate(b, memref, places), memref.lanes(places.shape().lanes));
    let access = Access { space: memref.space, align: 1, is_volatile: false };
    let zeros = mask.map(|_| b.int(lanes.shape, 0));
    let loaded =
        lanes.wrap(b, b.lshr(b.value(genx::Gather { access, address, mask, passthru: zeros }, lanes.shape), shifts));
    mask.zip(passthru).map_or(loaded, |(mask, passthru)| b.select(mask, loaded, passthru))
}

/// Another lane or another thread may write the rest of a byte meanwhile.
pub fn store<'c>(
    b: &Builder<'c>,
    memref: &Descriptor<'c>,
    places: Value<'c>,
    mask: Option<Value<'c>>,
    value: Value<'c>,
) {
    let (address, shifts) = locate(b, memref, places);
    let ones = b.int(value.shape(), (1 << memref.bits) - 1);
    for (update, input) in [(AtomicOp::And, b.not(b.shl(ones, shifts))), (AtomicOp::Or, b.shl(value, shifts))] {
        b.value(genx::Atomic { update, space: memref.space, address, inputs: vec![input], mask }, value.shape());
    }
}
