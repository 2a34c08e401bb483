//! Rewrites the region accesses that the hardware does badly or not at all.

use std::iter::successors;

use genx_visa::Int64;

use crate::{
    pass::Facts,
    planning::pieces::{BaleDemands, OperandDemand, RegionAddressing},
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-lower-regions",
    summary: "Rewrite the indexed regions that a device does badly or not at all, and move writes up to their parts",
    options: Target::OPTIONS,
    run: |context| pass::walk_for_target(context, PATTERNS).and_then(|()| pass::walk(context, PLACES)),
};

lowerings! {
    static PATTERNS(&Facts<'c>) = {
        "address-each-lane": genx::Read => address_each_lane,
        "merge-before-writing": genx::Write => merge_before_writing,
    }
}

optimizations! {
    /// A walk of its own, so that it sees the new writes too.
    static PLACES() = {
        "follow-operands": genx::Write => follow_operands,
    }
}

/// An indexed read that would take an instruction per lane takes an address per lane instead.
fn address_each_lane<'c>(op: Op<'c>, read: genx::Read<'c>, b: &Builder<'c>, facts: &Facts<'c>) -> Option<Value<'c>> {
    let (genx::Read { source, region, index }, device, shape) = (read, facts.given.device, op.result().shape());
    let index = index.filter(|index| index.shape().lanes == 1 && shape.lanes >= 4)?;
    let (lanes, element_bytes) = (shape.lanes, shape.element.bytes());
    let (multiple, extent) = (facts.alignments().multiple(index), source.shape().bytes());
    let cost = |region, per_row| {
        let addressing = RegionAddressing::Indexed { multiple, extent, per_row };
        let operands = vec![OperandDemand::Region { region, element_bytes, addressing, is_written: false }];
        Some(BaleDemands { lanes, most_lanes: 32, may_pad: false, operands }.split(device)?.cost)
    };
    let each_lane = Region::run(0, 1);
    if cost(region, false)? < lanes || cost(each_lane, true)? == lanes {
        return None;
    }
    let offsets = Literal::from_fn(Element::I16.vector(lanes), |lane| (region.element(lane) * element_bytes).into());
    let index = Some(b.add(b.splat(index, lanes), b.constant(offsets)));
    Some(b.value(genx::Read { source, region: each_lane, index }, shape))
}

/// A device that moves qwords in halves cannot mask an indexed write of them: each row is read, merged and written.
fn merge_before_writing<'c>(_: Op, write: genx::Write<'c>, b: &Builder<'c>, facts: &Facts) -> Option<Value<'c>> {
    let is_in_halves = write.part.shape().element.bytes() == 8 && facts.given.device.int64 == Int64::Emulated;
    let (indices, mask) = write.index.zip(write.mask).filter(|_| is_in_halves)?;
    let rows = indices.shape().lanes;
    let shape = write.part.shape().with_lanes(write.part.shape().lanes / rows);
    let merge_row = |base: Value<'c>, row: u32| {
        let region = Region { offset: write.region.element(row * shape.lanes), ..write.region };
        let index = Some(b.slice(indices, row, 1));
        let old = b.value(genx::Read { source: base, region, index }, shape);
        let [part, mask] = [write.part, mask].map(|value| b.slice(value, row * shape.lanes, shape.lanes));
        let merged =
            genx::Write { base: old, part, region: Region::run(0, shape.lanes), index: None, mask: Some(mask) };
        b.value(genx::Write { base, part: b.value(merged, shape), region, index, mask: None }, base.shape())
    };
    Some((0..rows).fold(write.base, merge_row))
}

/// Moves a write up to its last operand, so that what computes the part can write it in place.
fn follow_operands<'c>(op: Op<'c>, write: genx::Write<'c>, b: &Builder<'c>) -> bool {
    // Above another use of the base, the write would need a copy of it.
    let has_base_to_itself = write.base.is_undef() || write.base.sole_use().is_some();
    if !has_base_to_itself
        || write.part.sole_use().is_none()
        || write.part.block() != op.block()
        || write.part.literal().is_some()
    {
        return false;
    }
    if write.base.is_undef() {
        let fresh = b.after_value(write.part).undef(write.base.shape());
        b.set_operand(Use { user: op, index: 0 }, fresh);
    }
    let definitions: Vec<_> = op.operands().into_iter().filter_map(Value::definition).collect();
    let last = successors(op.previous(), |earlier| earlier.previous()).find(|earlier| definitions.contains(earlier));
    last.and_then(Op::next).map(|next| b.move_before(op, next)).is_some()
}
