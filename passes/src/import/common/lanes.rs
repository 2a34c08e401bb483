//! Moving lanes: by lists of positions, and at a position known only at run time.

use crate::import::core::prelude::*;

/// The region of `vector` that has these elements.
fn fit(elements: &[i64], vector: Value) -> Option<Region> {
    let inside = |&element| u32::try_from(element).ok().filter(|&element| element < vector.shape().lanes);
    Region::fit(&elements.iter().map(inside).collect::<Option<Vec<_>>>()?)
}

/// Lanes of the concatenation of `sources`. A pick outside it is unspecified.
pub fn pick<'c>(b: &Builder<'c>, sources: &[Value<'c>], picks: &[i64]) -> Value<'c> {
    if let Some(region) = fit(picks, sources[0]) {
        return b.read(sources[0], region, picks.len() as u32);
    }
    let available = 0..sources.iter().map(|source| i64::from(source.shape().lanes)).sum();
    b.shuffle(sources, picks.iter().map(|pick| if available.contains(pick) { *pick as i32 } else { -1 }).collect())
}

/// As [`pick`], in lanes of the op's result, which may be wide integers.
pub fn pick_for_result<'c>(
    s: &Site<'_, 'c>,
    sources: &[Value<'c>],
    picks: impl IntoIterator<Item = i64>,
) -> Result<'c, Value<'c>> {
    let limbs = i64::from(s.result_of_any_width()?.limbs());
    Ok(pick(s.b, sources, &picks.into_iter().flat_map(|lane| lane * limbs..(lane + 1) * limbs).collect::<Vec<_>>()))
}

/// `base` with each enabled lane of `part` at its place. Later lanes win, and places outside `base` are skipped.
pub fn place<'c>(
    b: &Builder<'c>,
    base: Value<'c>,
    part: Value<'c>,
    places: &[i64],
    mask: Option<Value<'c>>,
) -> Value<'c> {
    let write = |base: Value<'c>, part, region, mask: Option<_>| match mask {
        Some(_) => b.value(genx::Write { base, part, region, index: None, mask }, base.shape()),
        None => b.write(base, part, region),
    };
    if let Some(region) = fit(places, base).filter(|region| region.is_injective(places.len() as u32)) {
        return write(base, part, region, mask);
    }
    let size = i64::from(base.shape().lanes);
    let moves = (0..).zip(places).filter(|(_, place)| (0..size).contains(*place));
    if let Some(mask) = mask {
        return moves.fold(base, |base, (lane, &place)| {
            write(base, b.slice(part, lane, 1), Region::run(place as u32, 1), Some(b.slice(mask, lane, 1)))
        });
    }
    let mut picks: Vec<_> = (0..size).collect();
    moves.for_each(|(lane, &place)| picks[place as usize] = size + i64::from(lane));
    pick(b, &[base, part], &picks)
}

/// Run number `position` of the runs of `lanes` lanes that make up `vector`.
pub fn extract<'c>(s: &Site<'_, 'c>, vector: Value<'c>, position: Value<'c>, lanes: u32) -> Result<'c, Value<'c>> {
    let b = s.b;
    if let Some(offset) = known_offset(vector, position, lanes) {
        return Ok(b.slice(vector, offset, lanes));
    }
    let source = addressable(b, vector);
    let index = Some(byte_index(s, source, position, lanes)?);
    let run = b.value(genx::Read { source, region: Region::run(0, lanes), index }, source.shape().with_lanes(lanes));
    Ok(like(b, run, vector))
}

/// `vector` with `run` as its run number `position`.
pub fn insert<'c>(s: &Site<'_, 'c>, vector: Value<'c>, position: Value<'c>, run: Value<'c>) -> Result<'c, Value<'c>> {
    let (b, lanes) = (s.b, run.shape().lanes);
    if let Some(offset) = known_offset(vector, position, lanes) {
        return Ok(b.insert(vector, run, offset));
    }
    let (base, part) = (addressable(b, vector), addressable(b, run));
    let index = Some(byte_index(s, base, position, lanes)?);
    let write = genx::Write { base, part, region: Region::run(0, lanes), index, mask: None };
    Ok(like(b, b.value(write, base.shape()), vector))
}

/// A position past the end gives poison rather than a fault, so it is moved inside, here and in [`byte_index`].
fn known_offset(vector: Value, position: Value, lanes: u32) -> Option<u32> {
    let last = vector.shape().lanes / lanes - 1;
    let position = if last == 0 { 0 } else { position.splat_bits()? };
    Some(position.min(last.into()) as u32 * lanes)
}

fn byte_index<'c>(s: &Site<'_, 'c>, vector: Value<'c>, position: Value<'c>, lanes: u32) -> Result<'c, Value<'c>> {
    let (b, shape) = (s.b, vector.shape());
    s.check(limits::INDEXED_BYTES.check(shape.bytes()))?;
    let (position, runs) = (b.resize(CastOp::Zext, position, Element::I16), shape.lanes / lanes);
    let inside = b.alu_by(if runs.is_power_of_two() { AluOp::And } else { AluOp::Umin }, position, (runs - 1).into());
    Ok(b.alu_by(AluOp::Mul, inside, (shape.element.bytes() * lanes).into()))
}

/// The lanes of a predicate have no addresses.
fn addressable<'c>(b: &Builder<'c>, value: Value<'c>) -> Value<'c> {
    if value.shape().is_mask() { b.cast(CastOp::Zext, value, Element::I16) } else { value }
}

fn like<'c>(b: &Builder<'c>, value: Value<'c>, original: Value<'c>) -> Value<'c> {
    if original.shape().is_mask() { b.icmp_to(IntRelation::Ne, value, 0) } else { value }
}

/// Each run of `row` lanes combined with all the runs before it, in steps that double. `combine` must be associative.
pub fn prefixes<'c>(
    b: &Builder<'c>,
    vector: Value<'c>,
    row: u32,
    combine: impl Fn(Value<'c>, Value<'c>) -> Value<'c>,
) -> Value<'c> {
    let lanes = vector.shape().lanes;
    let step = |sums, distance: u32| {
        let count = lanes - distance;
        b.insert(sums, combine(b.slice(sums, distance, count), b.slice(sums, 0, count)), distance)
    };
    (0..(lanes / row).next_power_of_two().ilog2()).map(|log| row << log).fold(vector, step)
}

/// For each lane of a predicate, how many lanes below it are set.
pub fn ranks<'c>(b: &Builder<'c>, mask: Value<'c>) -> Value<'c> {
    let ones = b.cast(CastOp::Zext, mask, Element::I32);
    b.sub(prefixes(b, ones, 1, |x, y| b.add(x, y)), ones)
}

/// How many lanes of a predicate come before the first that is set, as an `i32`.
pub fn count_clear_lanes<'c>(b: &Builder<'c>, mask: Value<'c>) -> Value<'c> {
    let lanes = mask.shape().lanes;
    let count = |beyond, first: u32| {
        let part = b.slice(mask, first, (lanes - first).min(32));
        let bits = b.bitcast(b.insert(b.int(Element::I1.vector(32), 0), part, 0), Element::I32);
        b.select(
            b.icmp_to(IntRelation::Eq, bits, 0),
            beyond,
            b.alu_by(AluOp::Add, b.alu(AluOp::Cttz, &[bits]), first.into()),
        )
    };
    (0..lanes).step_by(32).rev().fold(b.int(Element::I32.scalar(), lanes.into()), count)
}

/// A predicate of `lanes` lanes whose first `count`, a signed `i64`, are set.
pub fn first_lanes<'c>(b: &Builder<'c>, count: Value<'c>, lanes: u32) -> Value<'c> {
    let count =
        b.cast(CastOp::Trunc, b.alu_by(AluOp::Smin, b.alu_by(AluOp::Smax, count, 0), lanes.into()), Element::I32);
    b.icmp(IntRelation::Slt, b.steps(Element::I32.vector(lanes), 1), b.splat(count, lanes))
}
