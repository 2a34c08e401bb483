//! How to get a constant into registers with few instructions.

use std::collections::BTreeMap;

use genx_dialects::{Element, ElementType, Literal};

/// The lanes of a `v` or `uv` immediate.
pub const PACKED_LANES: u32 = 8;

/// Fewer dwords are built no faster as words.
const MIN_EXTENDED_LANES: u32 = 32;

/// One step toward a constant. The constants that it names are simpler, and are loaded in the same way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recipe {
    /// One move of an immediate.
    Immediate,
    /// The same bits as another type.
    Bitcast(Literal),
    /// The lanes of this, over and over.
    Repeat(Literal),
    /// `head`, and then its first lanes plus `delta`.
    Continue { head: Literal, delta: u64 },
    /// `small * scale + base`.
    Scale { small: Literal, scale: u64, base: u64 },
    /// The low bytes of these words.
    Truncate(Literal),
    /// These, with zeros on top.
    Extend(Literal),
    /// A lane of each in turn.
    Interleave([Literal; 2]),
    /// These, one after another.
    Concatenate(Vec<Literal>),
    /// `fill` in every lane, then a move for each lane that differs.
    Patch { fill: Option<u64> },
}

/// The immediate that holds all lanes of an integer constant as nibbles, if one does.
pub fn packed(literal: &Literal) -> Option<(ElementType, u64)> {
    let shape = literal.shape();
    if shape.lanes > PACKED_LANES || !matches!(shape.element, Element::I8 | Element::I16 | Element::I32) {
        return None;
    }
    let fits = |range: std::ops::Range<i64>| literal.lanes().all(|bits| range.contains(&shape.element.signed(bits)));
    let ty = fits(-8..8).then_some(ElementType::V).or(fits(0..16).then_some(ElementType::UV))?;
    Some((ty, (0..).zip(literal.lanes()).map(|(lane, bits)| (bits & 15) << (4 * lane)).sum()))
}

/// The lanes of a `vf` immediate.
const PACKED_FLOATS: u32 = 4;

/// The byte of a `vf` immediate for the bits of an `f32`: a sign, 3 bits of exponent and 4 of fraction.
fn small_float(bits: u64) -> Option<u64> {
    let (sign, magnitude) = (bits >> 24 & 0x80, bits & 0x7fff_ffff);
    // With all seven bits clear the byte is zero, so there is no 0.125.
    let rest = (magnitude >> 19).wrapping_sub(0.125_f32.to_bits() as u64 >> 19);
    if magnitude == 0 {
        Some(sign)
    } else {
        (bits.trailing_zeros() >= 19 && (1..0x80).contains(&rest)).then_some(sign | rest)
    }
}

/// The `vf` immediate that holds all lanes of a constant, if one does.
pub fn packed_floats(literal: &Literal) -> Option<(ElementType, u64)> {
    let fits = literal.shape().element == Element::F32 && literal.shape().lanes <= PACKED_FLOATS;
    let bytes = (0..).zip(literal.lanes()).map(|(lane, bits)| Some(small_float(bits)? << (8 * lane)));
    Some((ElementType::VF, fits.then(|| bytes.sum::<Option<u64>>())??))
}

/// A recipe for a device that has `vf` immediates, if they hold every lane and do better than a fill with patches.
pub fn plan_small_floats(literal: &Literal) -> Option<Recipe> {
    let (lanes, is_small) = (literal.shape().lanes, |bits| small_float(bits).is_some());
    if literal.shape().element != Element::F32 || literal.as_splat().is_some() || !literal.lanes().all(is_small) {
        return None;
    }
    if lanes <= PACKED_FLOATS {
        return Some(Recipe::Immediate);
    }
    let fill = commonest(literal);
    let patches = literal.lanes().filter(|&bits| Some(bits) != fill).count() as u32;
    let chunk = |start| slice(literal, start, PACKED_FLOATS.min(lanes - start));
    let chunks = || Recipe::Concatenate((0..lanes).step_by(PACKED_FLOATS as usize).map(chunk).collect());
    repetition(literal).or_else(|| (patches >= lanes / PACKED_FLOATS).then(chunks))
}

pub fn plan(literal: &Literal) -> Recipe {
    let shape = literal.shape();
    if literal.as_splat().is_some() || packed(literal).is_some() {
        return Recipe::Immediate;
    }
    if shape.element.is_float() {
        return Recipe::Bitcast(literal.bitcast(shape.with_element(shape.element.as_integer())));
    }
    let whole_dwords =
        shape.reinterpreted(Element::I32).filter(|_| shape.element.bytes() < 4).map(|dwords| literal.bitcast(dwords));
    let narrowed = |element: Element| {
        let fits = shape.lanes >= MIN_EXTENDED_LANES && literal.lanes().all(|bits| bits <= element.all_ones());
        Some(map(literal, element, |bits| bits & element.all_ones())).filter(|narrow| fits && pattern(narrow).is_some())
    };
    let by_arithmetic = || match shape.element {
        Element::I32 if let Some(words) = narrowed(Element::I16) => Some(Recipe::Extend(words)),
        // Not every device can add qwords or multiply bytes.
        Element::I64 => Some(Recipe::Interleave([0, 32].map(|shift| map(literal, Element::I32, |bits| bits >> shift)))),
        Element::I8 => {
            Some(map(literal, Element::I16, |bits| bits)).filter(|words| pattern(words).is_some()).map(Recipe::Truncate)
        }
        _ => pattern(literal),
    };
    repetition(literal)
        .or_else(|| whole_dwords.clone().filter(|dwords| dwords.shape().lanes <= 2).map(Recipe::Bitcast))
        .or_else(by_arithmetic)
        .or_else(|| whole_dwords.clone().map(Recipe::Bitcast))
        .unwrap_or_else(|| Recipe::Patch { fill: commonest(literal) })
}

fn map(literal: &Literal, element: Element, change: impl Fn(u64) -> u64) -> Literal {
    Literal::from_fn(literal.shape().with_element(element), |lane| change(literal.lane(lane)))
}

fn slice(literal: &Literal, start: u32, lanes: u32) -> Literal {
    Literal::from_fn(literal.shape().with_lanes(lanes), |lane| literal.lane(start + lane))
}

fn repetition(literal: &Literal) -> Option<Recipe> {
    let lanes = literal.shape().lanes;
    let repeats = |&period: &u32| {
        lanes.is_multiple_of(period) && (period..lanes).all(|lane| literal.lane(lane) == literal.lane(lane - period))
    };
    (1..lanes.ilog2())
        .map(|log| 1 << log)
        .chain([lanes / 2].into_iter().filter(|&half| half > 4))
        .find(repeats)
        .map(|period| Recipe::Repeat(slice(literal, 0, period)))
}

/// A recipe that beats a move per lane, for words or dwords.
fn pattern(literal: &Literal) -> Option<Recipe> {
    let shape = literal.shape();
    let (element, lanes) = (shape.element, shape.lanes);
    if lanes <= 3 {
        return None;
    }
    let half = lanes.next_power_of_two() / 2;
    let delta = |lane| literal.lane(lane).wrapping_sub(literal.lane(lane - half)) & element.all_ones();
    if lanes > PACKED_LANES && (half..lanes).all(|lane| delta(lane) == delta(half)) {
        return Some(Recipe::Continue { head: slice(literal, 0, half), delta: delta(half) });
    }
    let chunks = || {
        (0..lanes).step_by(PACKED_LANES as usize).map(|start| slice(literal, start, PACKED_LANES.min(lanes - start)))
    };
    if chunks().all(|chunk| packed(&chunk).is_some()) {
        return Some(if lanes <= PACKED_LANES { Recipe::Immediate } else { Recipe::Concatenate(chunks().collect()) });
    }
    let base = literal.lanes().map(|bits| element.signed(bits)).min()?;
    let distance = |bits| element.signed(bits).abs_diff(base);
    let scale = literal.lanes().map(distance).fold(0, greatest_common_divisor).max(1);
    let is_small = literal.lanes().all(|bits| distance(bits) / scale < 16);
    is_small.then(|| Recipe::Scale {
        small: map(literal, element, |bits| distance(bits) / scale),
        scale,
        base: base as u64,
    })
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// The value of the most lanes, if filling with it saves moves.
fn commonest(literal: &Literal) -> Option<u64> {
    let mut counts = BTreeMap::<u64, u32>::new();
    literal.lanes().for_each(|bits| *counts.entry(bits).or_default() += 1);
    counts
        .into_iter()
        .max_by_key(|&(_, count)| count)
        .filter(|&(_, count)| count > literal.shape().lanes.div_ceil(16))
        .map(|(bits, _)| bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn literal(element: Element, lanes: &[i64]) -> Literal {
        Literal::from_fn(element.vector(lanes.len() as u32), |lane| lanes[lane as usize] as u64)
    }

    #[test]
    fn nibbles_are_packed_only_if_one_signedness_fits_all() {
        assert_eq!(packed(&literal(Element::I16, &[-1, 7])), Some((ElementType::V, 0x7f)));
        assert_eq!(packed(&literal(Element::I16, &[1, 9])), Some((ElementType::UV, 0x91)));
        assert_eq!(packed(&literal(Element::I16, &[-1, 9])), None);
    }

    #[test]
    fn a_progression_doubles_from_scaled_nibbles() {
        let steps = |lanes| Literal::from_fn(Element::I32.vector(lanes), |lane| u64::from(5 + 33 * lane));
        assert_eq!(plan(&steps(13)), Recipe::Continue { head: steps(8), delta: 8 * 33 });
        let small = Literal::from_fn(Element::I32.vector(8), u64::from);
        assert_eq!(plan(&steps(8)), Recipe::Scale { small, scale: 33, base: 5 });
    }
}
