//! Reading and writing regions.

use crate::import::{
    common::lanes::{pick, place},
    core::prelude::*,
};

pub const ROWS: &[Row] = &[
    ("llvm.genx.rdregion{i,f}", One(read)),
    ("llvm.genx.wr{regioni,regionf,constregion}", One(write)),
    ("llvm.genx.rdpredregion", One(|s| Ok(pick(s.b, &[s.operand(0)?], &run(s, 1, s.result()?)?)))),
    ("llvm.genx.wrpredregion", One(|s| write_predicate(s, None))),
    ("llvm.genx.wrpredpredregion", One(|s| write_predicate(s, Some(s.operand(3)?)))),
];

enum Placement<'c> {
    /// The element for each lane.
    Known(Vec<i64>),
    Indexed(Region, Value<'c>),
}

/// Reads vstride, width, stride and the offset in bytes, from operand number `first` on.
fn placement<'c>(s: &Site<'_, 'c>, first: usize, part: Shape, whole: Shape, writes: bool) -> Result<'c, Placement<'c>> {
    let (b, lanes, size) = (s.b, i64::from(part.lanes), i64::from(part.element.bytes()));
    let [vstride, width, stride] = [s.constant(first)?, s.constant(first + 1)?, s.constant(first + 2)?];
    let index = s.operand(first + 3)?;
    s.require(part.element == whole.element && !part.is_mask(), format_args!("{part} is no region of {whole}"))?;
    s.require(width > 0 && lanes % width == 0, format_args!("the width {width} does not divide {lanes} lanes"))?;
    let (rows, indices) = (lanes / width, i64::from(index.shape().lanes));
    s.require(indices == 1 || indices == rows, format_args!("needs one offset, or one for each of {rows} rows"))?;

    // With an offset for each row, vstride plays no part.
    let [vstride, stride] = [if indices == rows { 0 } else { vstride }, if width == 1 { 1 } else { stride }];
    let [vstride, stride] = [vstride, stride].map(|step| i64::from(step as i32));
    let element = |lane: i64| lane / width * vstride + lane % width * stride;
    let row = |lane: i64| if indices == 1 { 0 } else { lane / width };
    if let Some(offsets) = index.literal() {
        let offset = |lane| index.shape().element.signed(offsets.lane(row(lane) as u32));
        s.require((0..lanes).all(|lane| offset(lane) % size == 0), "the offset is no multiple of the element size")?;
        return Ok(Placement::Known(
            (0..lanes).map(|lane| (offset(lane) / size).saturating_add(element(lane))).collect(),
        ));
    }
    let index = b.resize(CastOp::Sext, index, Element::I16);
    let region = Region { offset: 0, vstride: vstride as u32, width: width as u32, stride: stride as u32 };
    let fits = vstride >= 0 && stride >= 0 && region.end(part.lanes) <= whole.lanes.into();
    if fits && (!writes || region.is_injective((lanes / indices) as u32)) {
        return Ok(Placement::Indexed(region, index));
    }
    // What no region can say takes an index for each lane.
    let starts = pick(b, &[index], &(0..lanes).map(row).collect::<Vec<_>>());
    let steps = b.constant(Literal::from_fn(starts.shape(), |lane| (element(lane.into()) * size) as u64));
    Ok(Placement::Indexed(Region::run(0, 1), b.alu(AluOp::Add, &[starts, steps])))
}

fn read<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (source, part) = (s.operand(0)?, s.result()?);
    Ok(match placement(s, 1, part, source.shape(), false)? {
        Placement::Known(elements) => pick(s.b, &[source], &elements),
        Placement::Indexed(region, index) => s.b.value(genx::Read { source, region, index: Some(index) }, part),
    })
}

fn write<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (base, part) = (s.operand(0)?, s.operand(1)?);
    let mask = s.mask(7, part.shape().lanes)?;
    Ok(match placement(s, 2, part.shape(), base.shape(), true)? {
        Placement::Known(elements) => place(s.b, base, part, &elements, mask),
        Placement::Indexed(region, index) => {
            s.b.value(genx::Write { base, part, region, index: Some(index), mask }, base.shape())
        }
    })
}

/// The elements of `part`, from the one that operand number `index` names.
fn run<'c>(s: &Site<'_, 'c>, index: usize, part: Shape) -> Result<'c, Vec<i64>> {
    let first = s.constant(index)?;
    Ok((first..first.saturating_add(part.lanes.into())).collect())
}

/// `enabled` has a lane for each lane of the whole predicate.
fn write_predicate<'c>(s: &Site<'_, 'c>, enabled: Option<Value<'c>>) -> Result<'c, Value<'c>> {
    let (base, part) = (s.operand(0)?, s.operand(1)?);
    let places = run(s, 2, part.shape())?;
    Ok(place(s.b, base, part, &places, enabled.map(|enabled| pick(s.b, &[enabled], &places))))
}
