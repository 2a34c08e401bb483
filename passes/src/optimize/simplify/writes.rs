//! Fewer and plainer region writes.

use super::reads::constant_elements;
use crate::prelude::*;

/// Where the base is undefined, lanes that the mask would leave out may as well be written.
pub fn drop_mask<'c>(_: Op, write: genx::Write<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let rows_may_overlap = write.index.is_some_and(|index| index.shape().lanes > 1);
    let needless = write.mask?.splat_bits() == Some(1) || (write.base.is_undef() && !rows_may_overlap);
    needless.then(|| b.value(genx::Write { mask: None, ..write }, write.base.shape()))
}

pub fn drop_index<'c>(_: Op, write: genx::Write<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let part = write.part.shape();
    let region = Region::fit(&constant_elements(write.region, write.index?, part, write.base.shape())?)?;
    region.is_injective(part.lanes).then(|| b.value(genx::Write { region, index: None, ..write }, write.base.shape()))
}

/// Two writes of lanes from one vector become one write, if the lanes form a region on both sides.
pub fn merge_with_previous<'c>(_: Op, write: genx::Write<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let previous = write.base.defined_by::<genx::Write>().filter(|_| write.base.sole_use().is_some())?;
    let ((source, moves), (previous_source, previous_moves)) = (lane_moves(&write)?, lane_moves(&previous)?);
    if source != previous_source {
        return None;
    }
    // The sort is stable, so of two moves to one element the later write's comes first and stays.
    let mut moves: Vec<_> = moves.chain(previous_moves).collect();
    moves.sort_by_key(|&(to, _)| to);
    moves.dedup_by_key(|&mut (to, _)| to);
    let (to, from): (Vec<_>, Vec<_>) = moves.into_iter().unzip();
    let (to, from, lanes) = (Region::fit(&to)?, Region::fit(&from)?, to.len() as u32);
    to.uniform_stride(lanes)?;
    Some(b.value(genx::Write { part: b.read(source, from, lanes), region: to, ..previous }, write.base.shape()))
}

/// The vector that a plain write copies from, and the elements that it moves, as `(to, from)`.
fn lane_moves<'c>(write: &genx::Write<'c>) -> Option<(Value<'c>, impl Iterator<Item = (u32, u32)> + use<>)> {
    let lanes = write.part.shape().lanes;
    let (source, from) = match write.part.defined_by() {
        Some(genx::Read { source, region, index: None }) => (source, region),
        _ => (write.part, Region::run(0, lanes)),
    };
    is_plain(write).then(|| (source, write.region.elements(lanes).zip(from.elements(lanes))))
}

fn is_plain(write: &genx::Write) -> bool {
    write.index.is_none() && write.mask.is_none()
}

/// At the end of a chain of writes, drops the earlier writes, and the first base, of which nothing shows.
pub fn skip_overwritten<'c>(last: Op<'c>, _: genx::Write, b: &Builder<'c>) -> bool {
    let continues = |usage: Use| usage.index == 0 && usage.user.get().is_some_and(|next| is_plain(&next));
    if last.result().sole_use().is_some_and(continues) {
        return false;
    }
    let shape = last.result().shape();
    let (mut hidden, mut showing) = (vec![false; shape.lanes as usize], shape.lanes);
    let mut changed = false;
    let mut next = Some(last);
    while let Some(op) = next
        && let Some(write) = op.get::<genx::Write>().filter(is_plain)
    {
        next = write.base.definition().filter(|_| write.base.sole_use().is_some());
        let elements = write.region.elements(write.part.shape().lanes);
        let shown = elements.filter(|&element| !std::mem::replace(&mut hidden[element as usize], true)).count() as u32;
        showing -= shown;
        if shown == 0 {
            b.replace(op, write.base);
            changed = true;
        } else if showing == 0 && !write.base.is_undef() {
            b.set_operand(Use { user: op, index: 0 }, b.before(op).undef(shape));
            return true;
        }
    }
    changed
}
