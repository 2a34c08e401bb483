//! Vectors, aggregates, and the intrinsics that only give hints.

use std::ops::Range;

use crate::{
    import::{
        common::lanes::{extract, insert, pick_for_result},
        core::{ESCAPING_SLM, prelude::*},
        types::parts,
    },
    normalize::assumptions,
};

pub const ROWS: &[Row] = &[
    (
        "llvm.extractelement",
        One(|s| s.of_any_width(0).and_then(|(vector, lanes)| extract(s, vector, s.carried(1)?, lanes.limbs()))),
    ),
    ("llvm.insertelement", One(|s| alike(s).and_then(|[vector, lane]| insert(s, vector, s.carried(2)?, lane)))),
    ("llvm.shufflevector", One(shuffle)),
    ("llvm.intr.vector.extract", One(|s| Ok(s.b.slice(s.carried(0)?, position(s), s.result_lanes()?.shape.lanes)))),
    (
        "llvm.intr.vector.insert",
        One(|s| s.result_lanes().and(alike(s)).map(|[vector, part]| s.b.insert(vector, part, position(s)))),
    ),
    ("llvm.intr.vector.interleave{2,3,4,5,6,7,8}", One(interleave)),
    ("llvm.intr.vector.reverse", One(reverse)),
    ("llvm.intr.stepvector", One(|s| Ok(s.b.steps(s.result()?, 1)))),
    ("llvm.extractvalue", Many(|s| Ok(s.parts_of(s.source(0)?)[field(s)?].to_vec()))),
    ("llvm.insertvalue", Many(insert_field)),
    ("llvm.intr.assume", Effect(assume)),
    ("llvm.freeze", Many(freeze)),
    (
        "llvm.intr.{expect,expect.with.probability,ssa.copy,annotation,ptr.annotation,arithmetic.fence,threadlocal.address} \
         llvm.intr.{launder,strip}.invariant.group llvm.genx.constant{i,f,pred} llvm.genx.{convert,faddr} llvm.vc.internal.optimization.fence",
        Many(|s| Ok(s.parts_of(s.source(0)?).to_vec())),
    ),
    (
        "llvm.intr.is.constant",
        One(|s| Ok(s.b.int(s.result()?, s.carried(0).is_ok_and(|x| x.literal().is_some()).into()))),
    ),
    // The size is unknown: the least is 0, and the most is all ones.
    ("llvm.intr.objectsize", One(|s| Ok(s.b.int(s.result()?, if s.constant(1)? == 0 { -1 } else { 0 })))),
    ("llvm.intr.{invariant.start,stacksave}", One(|s| Ok(s.b.int(s.result()?, 0)))),
    (
        "llvm.intr.{donothing,fake.use,sideeffect,prefetch,invariant.end,var.annotation,experimental.noalias.scope.decl} \
         llvm.intr.lifetime.{start,end} llvm.intr.stackrestore llvm.intr.dbg.{value,declare,label}",
        Effect(|_| Ok(())),
    ),
];

/// The first two operands, which have one element type.
fn alike<'c>(s: &Site<'_, 'c>) -> Result<'c, [Value<'c>; 2]> {
    let (first, second) = (s.of_any_width(0)?.0, s.of_any_width(1)?.0);
    s.support(first.shape().element == second.shape().element, ESCAPING_SLM)?;
    Ok([first, second])
}

fn position(s: &Site) -> u32 {
    s.number("pos").unwrap_or(0) as u32
}

fn shuffle<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let picks: Vec<i32> = s.op.attribute("mask").unwrap_or_default();
    pick_for_result(s, &alike(s)?, picks.into_iter().map(i64::from))
}

fn interleave<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let parts = (0..s.op.operand_count()).map(|index| s.carried(index)).collect::<Result<Vec<_>>>()?;
    s.support(parts.iter().all(|part| part.ty() == parts[0].ty()), ESCAPING_SLM)?;
    Ok(s.b.interleave(&parts))
}

fn reverse<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (vector, lanes) = s.of_any_width(0)?;
    pick_for_result(s, &[vector], (0..lanes.count().into()).rev())
}

/// Which parts of the aggregate the op's position names.
fn field<'c>(s: &Site<'_, 'c>) -> Result<'c, Range<usize>> {
    let count = |ty| s.check(parts(ty)).map(|parts| parts.len());
    let (mut ty, mut first) = (s.source(0)?.ty(), 0);
    for index in s.numbers("position").into_iter().map(|index| index as usize) {
        (ty, first) = match ty.kind() {
            TypeKind::Array(_, element) => (element, first + index * count(element)?),
            TypeKind::Struct(fields) => {
                (fields[index], first + fields[..index].iter().copied().map(count).sum::<Result<usize>>()?)
            }
            _ => return Err(s.error(format_args!("{ty} has no fields"))),
        };
    }
    Ok(first..first + count(ty)?)
}

fn insert_field<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let mut parts = s.parts_of(s.source(0)?).to_vec();
    parts[field(s)?].copy_from_slice(s.parts_of(s.source(1)?));
    Ok(parts)
}

fn freeze<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let settle =
        |(&input, lanes): (&Value<'c>, Lanes)| lanes.wrap(s.b, s.b.value(genx::Freeze { input }, input.shape()));
    Ok(s.parts_of(s.source(0)?).iter().zip(s.result_parts()?).map(settle).collect())
}

/// Of all that LLVM can assume, only a bundle `"align"(address, multiple)` is noted.
fn assume<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let (tags, mut first) = (s.op.attribute::<Vec<String>>("op_bundle_tags").unwrap_or_default(), 1);
    for (tag, size) in tags.iter().zip(s.op.attribute::<Vec<i32>>("op_bundle_sizes").unwrap_or_default()) {
        if (&**tag, size) == ("align", 2)
            && let Some(multiple) = s.constant(first + 1).ok().and_then(|multiple| u32::try_from(multiple).ok())
            && multiple.is_power_of_two()
        {
            assumptions::note(s.b, s.carried(first)?, multiple);
        }
        first += size as usize;
    }
    Ok(())
}
