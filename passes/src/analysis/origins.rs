//! Where the bytes of a value were made, behind the reads, shuffles and bitcasts that only move them.

use std::rc::Rc;

use crate::prelude::*;

/// A byte of a value, or `None` for one that is unspecified. A lane of a predicate counts as a byte.
pub type ByteOrigin<'c> = Option<(Value<'c>, u32)>;

/// Remembers its answers, which go out of date when a value that they name is replaced.
#[derive(Default)]
pub struct Origins<'c>(FxHashMap<Value<'c>, Rc<[ByteOrigin<'c>]>>);

/// Whether `op` only moves the bytes of its operands, in a way that is known now.
fn only_moves(op: Op) -> bool {
    match op.view() {
        View::Read(read) => read.index.is_none(),
        View::Bitcast(genx::Bitcast { input }) => !input.shape().is_mask() && !op.result().shape().is_mask(),
        view => matches!(view, View::Shuffle(_)),
    }
}

/// The `values` and their rearrangements, as far as something other than a rearrangement uses them.
pub fn used_views<'c>(values: &[Value<'c>]) -> Vec<Value<'c>> {
    let (mut pending, mut seen, mut views) = (values.to_vec(), FxHashSet::default(), vec![]);
    while let Some(view) = pending.pop() {
        if seen.insert(view) {
            let (moves, others): (Vec<_>, Vec<_>) = view.uses().into_iter().partition(|usage| only_moves(usage.user));
            pending.extend(moves.iter().map(|usage| usage.user.result()));
            views.extend(others.first().map(|_| view));
        }
    }
    views
}

impl<'c> Origins<'c> {
    pub fn of(&mut self, value: Value<'c>) -> Rc<[ByteOrigin<'c>]> {
        if let Some(known) = self.0.get(&value) {
            return Rc::clone(known);
        }
        let origins = match value.definition().filter(|&op| only_moves(op)) {
            Some(op) => self.through(op).into(),
            None => (0..value.shape().bytes()).map(|byte| Some((value, byte))).collect(),
        };
        Rc::clone(self.0.entry(value).or_insert(origins))
    }

    fn through(&mut self, op: Op<'c>) -> Vec<ByteOrigin<'c>> {
        let available = op.operands().into_iter().map(|operand| self.of(operand)).collect::<Vec<_>>().concat();
        let shape = op.result().shape();
        let lanes: Vec<_> = match op.view() {
            View::Read(read) => read.region.elements(shape.lanes).map(Some).collect(),
            View::Shuffle(shuffle) => shuffle.picks.iter().map(|&pick| pick.try_into().ok()).collect(),
            _ => return available,
        };
        let (size, available) = (shape.element.bytes(), &available);
        let bytes = |lane: Option<u32>| (0..size).map(move |byte| available[(lane? * size + byte) as usize]);
        lanes.into_iter().flat_map(bytes).collect()
    }
}

/// Lanes of `element` that hold these bytes: a region if they are one, or else a shuffle of the widest lanes that serve.
pub fn collect<'c>(b: &Builder<'c>, bytes: &[ByteOrigin<'c>], element: Element) -> Value<'c> {
    let mut sources = vec![];
    for &(source, _) in bytes.iter().flatten() {
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    let lanes = bytes.len() as u32 / element.bytes();
    if sources.is_empty() {
        return b.undef(element.vector(lanes));
    }
    let picks = |unit: Element| picks(bytes, &sources, unit.bytes());
    let as_region =
        |picks: Vec<i32>| Region::fit(&picks.into_iter().map(|pick| pick.try_into().ok()).collect::<Option<Vec<_>>>()?);
    if let [source] = sources[..]
        && let Some(region) = picks(element).and_then(as_region)
    {
        return b.read(b.bitcast(source, element), region, lanes);
    }
    let units = [Element::I32, element, Element::I16, Element::I8];
    let mut units = units.into_iter().skip((element == Element::I1 || element.bytes() >= 4).into());
    let (unit, picks) = units.find_map(|unit| Some((unit, picks(unit)?))).expect("bytes can be picked one by one");
    let sources: Vec<_> = sources.iter().map(|&source| b.bitcast(source, unit)).collect();
    b.bitcast(b.shuffle(&sources, picks), element)
}

/// The picks of a shuffle of `sources`, if the bytes stay together in lanes of `size`.
pub fn picks<'c>(bytes: &[ByteOrigin<'c>], sources: &[Value<'c>], size: u32) -> Option<Vec<i32>> {
    let (mut starts, mut end) = (FxHashMap::default(), 0);
    for &source in sources {
        starts.insert(source, end);
        end += Some(source.shape().bytes()).filter(|bytes| bytes.is_multiple_of(size))?;
    }
    let pick = |lane: &[ByteOrigin<'c>]| {
        let is_whole = lane.len() == size as usize
            && lane[0].is_none_or(|(_, first)| first.is_multiple_of(size))
            && (0..).zip(lane).all(|(byte, &origin)| origin == lane[0].map(|(source, first)| (source, first + byte)));
        lane[0]
            .map_or(Some(-1), |(source, first)| Some(((starts.get(&source)? + first) / size) as i32))
            .filter(|_| is_whole)
    };
    bytes.chunks(size as usize).map(pick).collect()
}
