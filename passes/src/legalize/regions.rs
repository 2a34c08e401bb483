//! Rewrites the region accesses that the hardware does badly or not at all.

use std::iter::successors;

use genx_dialects::{
    Element, Function, Literal, Region, Shape, View, genx,
    ir::{Builder, Op, Result, Use, Value},
};
use genx_visa::{Device, Int64};

use crate::{
    Target,
    analysis::{alignment::Alignments, cfg::Cfg},
    planning::pieces::{Addressing, Demand, Demands},
};

pub fn lower<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let cfg = Cfg::of(function);
    let alignments = Alignments::of(function, &cfg);
    for op in cfg.ops() {
        let replacement = match op.view() {
            View::Read(read) => address_each_lane(read, op.result().shape(), &alignments, target.device, b.before(op)),
            View::Write(write) if write.part.shape().element.bytes() == 8 && target.device.int64 == Int64::Emulated => {
                merge_before_writing(write, b.before(op))
            }
            _ => None,
        };
        replacement.inspect(|&value| b.replace(op, value));
    }
    cfg.ops().into_iter().for_each(|op| follow_operands(op, b));
    Ok(())
}

/// An indexed read that would take an instruction per lane takes an address per lane instead.
fn address_each_lane<'c>(
    genx::Read { source, region, index }: genx::Read<'c>,
    shape: Shape,
    alignments: &Alignments<'c>,
    device: &Device,
    b: &Builder<'c>,
) -> Option<Value<'c>> {
    let index = index.filter(|index| index.shape().lanes == 1 && shape.lanes >= 4)?;
    let (lanes, element_bytes) = (shape.lanes, shape.element.bytes());
    let cost = |region, per_row| {
        let addressing =
            Addressing::Indexed { multiple: alignments.multiple(index), extent: source.shape().bytes(), per_row };
        let operands = vec![Demand::Region { region, element_bytes, addressing, is_written: false }];
        Some(Demands { lanes, most_lanes: 32, may_pad: false, operands }.split(device)?.cost)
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
fn merge_before_writing<'c>(write: genx::Write<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let (indices, mask) = write.index.zip(write.mask)?;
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
fn follow_operands<'c>(op: Op<'c>, b: &Builder<'c>) {
    let Some(write) = op.get::<genx::Write>() else { return };
    // Above another use of the base, the write would need a copy of it.
    let has_base_to_itself = write.base.is_undef() || write.base.sole_use().is_some();
    if !has_base_to_itself
        || write.part.sole_use().is_none()
        || write.part.block() != op.block()
        || write.part.literal().is_some()
    {
        return;
    }
    if write.base.is_undef() {
        let fresh = b.after_value(write.part).undef(write.base.shape());
        b.set_operand(Use { user: op, index: 0 }, fresh);
    }
    let definitions: Vec<_> = op.operands().into_iter().filter_map(Value::definition).collect();
    let last = successors(op.previous(), |earlier| earlier.previous()).find(|earlier| definitions.contains(earlier));
    if let Some(next) = last.and_then(Op::next) {
        b.move_before(op, next);
    }
}
