//! The intrinsics that close up, spread out, shift or search the lanes of a vector.

use super::memory::{Leaf, aligned, masked_leaf};
use crate::import::{
    common::{
        integers::Integer,
        lanes::{count_clear_lanes, extract, insert, pick, ranks},
    },
    core::prelude::*,
};

pub const ROWS: &[Row] = &[
    ("llvm.intr.masked.expandload", One(expand_load)),
    ("llvm.intr.masked.compressstore", Effect(compress_store)),
    ("llvm.intr.experimental.vector.compress", One(compress)),
    ("llvm.intr.vector.deinterleave{2,3,4,5,6,7,8}", Many(deinterleave)),
    ("llvm.intr.vector.splice.{left,right}", One(splice)),
    ("llvm.intr.experimental.cttz.elts", One(first_set)),
    ("llvm.intr.experimental.vector.extract.last.active", One(last_active)),
    ("llvm.intr.get.active.lane.mask", One(active_lanes)),
];

/// The access through operand number `pointer`, and the addresses of consecutive elements for the lanes of the mask
/// after it.
fn packed<'c>(s: &Site<'_, 'c>, pointer: usize, leaf: &Leaf) -> Result<'c, (Access, Value<'c>, Option<Value<'c>>)> {
    let (b, (place, align), mask) = (s.b, aligned(s, pointer)?, s.operand(pointer + 1)?);
    let bytes = leaf.stored.element.bytes();
    let offsets = b.resize(CastOp::Zext, b.alu_by(AluOp::Mul, ranks(b, mask), bytes.into()), place.space.address());
    let access = Access { space: place.space, align: align.min(bytes), is_volatile: false };
    Ok((access, b.add(b.splat(place.address, mask.shape().lanes), offsets), Some(mask)))
}

fn expand_load<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let leaf = masked_leaf(s, s.source(2)?.ty(), false)?;
    let ((access, address, mask), passthru) = (packed(s, 0, &leaf)?, Some(leaf.encode(s, s.carried(2)?)?));
    Ok(leaf.decode(s, s.b.value(genx::Gather { access, address, mask, passthru }, leaf.stored)))
}

fn compress_store<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let leaf = masked_leaf(s, s.source(0)?.ty(), false)?;
    let (access, address, mask) = packed(s, 1, &leaf)?;
    s.b.op(genx::Scatter { access, address, value: leaf.encode(s, s.carried(0)?)?, mask });
    Ok(())
}

/// The lanes that are left out all go to a spare one at the end.
fn compress<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, value, mask, rest) = (s.b, s.carried(0)?, s.operand(1)?, s.carried(2)?);
    let (lanes, ranks) = (value.shape().lanes, ranks(b, mask));
    let places = b.select(mask, ranks, b.int(ranks.shape(), lanes.into()));
    let place = |whole, lane| insert(s, whole, b.slice(places, lane, 1), b.slice(value, lane, 1));
    let padded = b.insert(b.undef(value.shape().with_lanes(lanes + 1)), rest, 0);
    Ok(b.slice((0..lanes).try_fold(padded, place)?, 0, lanes))
}

fn deinterleave<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (whole, count) = (s.carried(0)?, s.result_parts()?.len() as u32);
    let lanes = whole.shape().lanes / count;
    Ok((0..count).map(|first| s.b.read(whole, Region::strided(first, lanes, count), lanes)).collect())
}

fn splice<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (both, distance) = (s.b.concat(&[s.carried(0)?, s.carried(1)?]), s.constant(2)?);
    let lanes = both.shape().lanes / 2;
    let distance = distance.clamp(0, lanes.into()) as u32;
    Ok(s.b.slice(both, if s.suffix() == "left" { distance } else { lanes - distance }, lanes))
}

/// The number of the first lane that is not zero.
fn first_set<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let count = count_clear_lanes(s.b, Integer::operand(s, 0)?.compare_to(IntRelation::Ne, 0));
    Ok(Integer::plain(s.b, count).resize(s.result_lanes()?.bits, false).value())
}

fn last_active<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, vector, mask, passthru) = (s.b, s.carried(0)?, s.operand(1)?, s.carried(2)?);
    let backward = Vec::from_iter((0..mask.shape().lanes.into()).rev());
    let after = count_clear_lanes(b, pick(b, &[mask], &backward));
    let last = extract(s, vector, b.sub(b.int(after.shape(), backward[0]), after), 1)?;
    Ok(b.select(b.vote(VoteOp::Any, mask), last, passthru))
}

/// Whether `base + lane < end`, without wrapping.
fn active_lanes<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [base, end], lanes) = (s.b, s.operands()?, s.result()?.lanes);
    let left = b.resize(CastOp::Zext, b.alu(AluOp::UsubSat, &[end, base]), Element::I64);
    let count = b.cast(CastOp::Trunc, b.alu_by(AluOp::Umin, left, lanes.into()), Element::I32);
    Ok(b.icmp(IntRelation::Ult, b.steps(Element::I32.vector(lanes), 1), b.splat(count, lanes)))
}
