//! Reading lanes from where they were made, rather than from the copies in between.

use crate::prelude::*;

/// Keeps the time per read bounded in a long chain of writes.
const MAX_STEPS: usize = 512;

pub fn of_undef<'c>(op: Op<'c>, read: genx::Read<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    read.source.is_undef().then(|| b.undef(op.result().shape()))
}

pub fn of_indexed_write<'c>(op: Op<'c>, read: genx::Read<'c>, _: &Builder) -> Option<Value<'c>> {
    read.index.filter(|index| index.shape().lanes == 1)?;
    let genx::Write { part, region, index, mask, .. } = read.source.defined_by()?;
    ((region, index, mask, part.shape()) == (read.region, read.index, None, op.result().shape())).then_some(part)
}

pub fn of_slice<'c>(op: Op<'c>, read: genx::Read<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let slice = read
        .source
        .defined_by::<genx::Read>()
        .filter(|slice| read.index.is_some() && may_add(slice.index, read.index))?;
    let region = Region { offset: slice.region.offset + read.region.offset, ..read.region };
    // After a write to the whole, the whole would have to be kept.
    let is_update =
        |usage: Use<'c>| usage.index == 0 && usage.user.get::<genx::Write>().is_some() && usage.user.is_before(op);
    let is_plain = slice.region.is_contiguous(read.source.shape().lanes) && !read.source.shape().is_mask();
    // The simulator would take the padding of a message for a part of the array.
    let is_padded = slice.source.definition().is_some_and(|load| load.attribute::<Message>("message").is_some());
    (is_plain && !is_padded && read.source.block() == op.block() && !slice.source.has_use(is_update)).then(|| {
        let index = sum_of(slice.index, read.index, b);
        b.value(genx::Read { source: slice.source, region, index }, op.result().shape())
    })
}

/// Whether the index of a view and one into that view make one index.
pub fn may_add<'c>(outer: Option<Value<'c>>, inner: Option<Value<'c>>) -> bool {
    outer.is_none_or(|outer| outer.shape().lanes == 1 && inner.is_some_and(|inner| inner.shape() == outer.shape()))
}

pub fn sum_of<'c>(outer: Option<Value<'c>>, inner: Option<Value<'c>>, b: &Builder<'c>) -> Option<Value<'c>> {
    outer.into_iter().chain(inner).reduce(|x, y| b.add(x, y))
}

pub fn at_constant_index<'c>(op: Op<'c>, read: genx::Read<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let elements = constant_elements(read.region, read.index?, op.result().shape(), read.source.shape())?;
    Some(b.shuffle(&[read.source], elements.into_iter().map(|element| element as i32).collect()))
}

pub fn bitcast<'c>(op: Op<'c>, genx::Bitcast { input }: genx::Bitcast<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let shape = op.result().shape();
    if input.is_undef() {
        return Some(b.undef(shape));
    }
    // A predicate changes register file in a bitcast, so those stay.
    let inner = input.defined_by::<genx::Bitcast>().filter(|_| !input.shape().is_mask() && !shape.is_mask())?;
    Some(b.bitcast(inner.input, shape.element))
}

/// The elements of an indirect region whose index is a constant that keeps it aligned and inside `whole`.
pub fn constant_elements(region: Region, index: Value, part: Shape, whole: Shape) -> Option<Vec<u32>> {
    let index = index.literal()?;
    let element = |lane: u32| {
        let bytes = index.shape().element.signed(index.lane(lane / region.width));
        let size = i64::from(part.element.bytes());
        u32::try_from(i64::from(region.element(lane)) + bytes / size).ok().filter(|_| bytes % size == 0)
    };
    (0..part.lanes).map(|lane| element(lane).filter(|&element| element < whole.lanes)).collect()
}

/// Follows the lanes back through reads, writes and bitcasts, and reads them from the earliest place that is one region.
pub fn forward<'c>(op: Op<'c>, read: genx::Read<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let genx::Read { source, region, index: None } = read else { return None };
    let shape = op.result().shape();
    let size = shape.element.bytes();
    let mut trace = Trace::new(source, size, region.elements(shape.lanes).map(|element| element * size).collect());
    let mut best = None;
    let mut only_reader = true;
    for _ in 0..MAX_STEPS {
        only_reader &= trace.value.sole_use().is_some();
        let Some(through) = trace.value.definition() else { break };
        let worthwhile = match trace.step(through) {
            None => break,
            Some(Step::Bitcast) => false,
            // Reading the old value while the new one is live would keep the write from working in place.
            Some(Step::PastWrite) => only_reader || trace.value.is_undef() || trace.value.literal().is_some(),
            Some(Step::Copy) => true,
        };
        if worthwhile && let Some(region) = trace.region(shape) {
            best = Some((trace.value, region, through));
        }
    }
    let (origin, region, through) = best?;
    if through.get::<genx::Read>().is_some()
        && origin.uses().iter().any(|usage| usage.index == 0 && usage.user.get::<genx::Write>().is_some())
    {
        // For the same reason, read before any write to the origin that the earlier read came before.
        b.before(through);
    }
    Some(b.read(b.bitcast(origin, shape.element), region, shape.lanes))
}

/// Where some bytes are: runs of `unit` bytes at `offsets` in `value`.
struct Trace<'c> {
    value: Value<'c>,
    unit: u32,
    offsets: Vec<u32>,
    bounds: std::ops::Range<u32>,
}

enum Step {
    Bitcast,
    Copy,
    PastWrite,
}

impl<'c> Trace<'c> {
    fn new(value: Value<'c>, unit: u32, offsets: Vec<u32>) -> Self {
        let bounds = offsets.iter().copied().min().unwrap_or(0)..offsets.iter().max().map_or(0, |last| last + unit);
        Self { value, unit, offsets, bounds }
    }

    /// Moves to an operand of `definition`, if all the bytes come from that one.
    fn step(&mut self, definition: Op<'c>) -> Option<Step> {
        let size = self.value.shape().element.bytes();
        match definition.view() {
            View::Bitcast(genx::Bitcast { input }) if !input.shape().is_mask() && !self.value.shape().is_mask() => {
                self.value = input;
                Some(Step::Bitcast)
            }
            View::Read(genx::Read { source, region, index: None }) => {
                *self = self.moved(source, size, |element| Some(region.element(element)))?;
                Some(Step::Copy)
            }
            View::Write(genx::Write { base, part, region, index: None, mask }) => {
                let lanes = part.shape().lanes;
                let may_touch =
                    region.offset * size < self.bounds.end && region.end(lanes) as u32 * size > self.bounds.start;
                if may_touch {
                    let lane_of = region.inverse(lanes);
                    if let Some(moved) = self.moved(part, size, &lane_of).filter(|_| mask.is_none()) {
                        *self = moved;
                        return Some(Step::Copy);
                    }
                    self.moved(base, size, |element| lane_of(element).is_none().then_some(element))?;
                }
                self.value = base;
                Some(Step::PastWrite)
            }
            _ => None,
        }
    }

    /// The same bytes in `value`, given where there each of our elements of `size` bytes is.
    fn moved(&self, value: Value<'c>, size: u32, place: impl Fn(u32) -> Option<u32>) -> Option<Self> {
        let unit = self.unit.min(size);
        let pieces = self.offsets.iter().flat_map(|&offset| (offset..offset + self.unit).step_by(unit as usize));
        let offsets = pieces.map(|offset| Some(place(offset / size)? * size + offset % size)).collect::<Option<_>>()?;
        Some(Self::new(value, unit, offsets))
    }

    /// The bytes as a region of lanes of `shape`.
    fn region(&self, shape: Shape) -> Option<Region> {
        self.value.shape().reinterpreted(shape.element)?;
        let size = shape.element.bytes();
        let element = |pieces: &[u32]| {
            let is_whole =
                pieces[0].is_multiple_of(size) && pieces.windows(2).all(|pair| pair[1] == pair[0] + self.unit);
            is_whole.then_some(pieces[0] / size)
        };
        Region::fit(&self.offsets.chunks((size / self.unit) as usize).map(element).collect::<Option<Vec<_>>>()?)
    }
}
