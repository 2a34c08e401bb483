//! Fewer and plainer region writes.

use super::reads::{constant_elements, may_add, sum_of};
use crate::{idioms::without_bitcasts, prelude::*};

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

/// A view of a view is updated by reading the outer one, writing into that, and writing it back. One write does it.
pub fn flatten<'c>(_: Op, outer: genx::Write<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let (made, shape) = (without_bitcasts(outer.part), outer.base.shape());
    let inner = made.defined_by::<genx::Write>().filter(|_| is_plain(&outer) && !shape.is_mask())?;
    let (element, start) = (made.shape().element, outer.region.offset * shape.element.bytes());
    let fits = outer.region.is_contiguous(outer.part.shape().lanes) && start.is_multiple_of(element.bytes());
    let is_temporary = || made.sole_use().is_some() && outer.part.sole_use().is_some() && comes_from_view(made);
    shape.reinterpreted(element).filter(|_| fits && is_temporary())?;
    let offset = start / element.bytes();
    let base = b.bitcast(b.write(outer.base, b.bitcast(inner.base, shape.element), outer.region), element);
    let region = Region { offset: offset + inner.region.offset, ..inner.region };
    Some(b.bitcast(b.value(genx::Write { base, region, ..inner }, base.shape()), shape.element))
}

/// Likewise for an indexed write into a row that is itself chosen at run time.
pub fn flatten_indexed<'c>(_: Op, outer: genx::Write<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let inner = outer.part.defined_by::<genx::Write>().filter(|_| outer.index.is_some() && outer.mask.is_none())?;
    let row = inner.base.defined_by::<genx::Read>()?;
    let is_put_back = (row.source, row.region, row.index) == (outer.base, outer.region, outer.index);
    let is_plain = outer.region.is_contiguous(outer.part.shape().lanes) && !outer.base.shape().is_mask();
    (is_put_back && is_plain && outer.part.sole_use().is_some() && may_add(outer.index, inner.index)).then(|| {
        let region = Region { offset: outer.region.offset + inner.region.offset, ..inner.region };
        let index = sum_of(outer.index, inner.index, b);
        b.value(genx::Write { base: outer.base, region, index, ..inner }, outer.base.shape())
    })
}

/// Whether a few writes have made `value` from a region of another vector, or from nothing.
fn comes_from_view<'c>(value: Value<'c>) -> bool {
    const MAX_WRITES: usize = 64;
    let earlier = |value: &Value<'c>| value.defined_by::<genx::Write>().map(|write| without_bitcasts(write.base));
    let mut versions = std::iter::successors(Some(value), earlier).take(MAX_WRITES);
    versions
        .find(|version| earlier(version).is_none() || version.sole_use().is_none())
        .is_some_and(|first| first.is_undef() || first.defined_by::<genx::Read>().is_some())
}

/// A raw load of a 2D block fills all its registers. XeTLA passes each the result of the last.
pub fn drop_passthru<'c>(op: Op<'c>, send: lsc::Unit<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    const GLOBAL_MEMORY: u32 = 15;
    const LOAD_BLOCK_2D: u64 = 3;
    const GRF_BYTES: u32 = 64;
    let (shape, field) = (send.passthru?.shape(), |name| send.opcode.field(&send.numbers(), name));
    let descriptor = send.inputs.get(send.opcode.input_index("descriptor")?)?.splat_bits()?;
    let is_tile = field("function") == GLOBAL_MEMORY && descriptor & 0x3f == LOAD_BLOCK_2D;
    let is_filled = send.mask.is_none_or(|mask| mask.splat_bits() == Some(1))
        && field("result_length") >= shape.bytes().div_ceil(GRF_BYTES);
    (is_tile && is_filled).then(|| b.value(lsc::Unit { mask: None, passthru: None, ..send }, op.result().shape()))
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
