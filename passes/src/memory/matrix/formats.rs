//! The format in which dpas takes a factor: its own, or the narrower one that it was made from.

use genx_dialects::Precision;

use crate::{
    analysis::{
        bounds::bounds,
        origins::{ByteOrigin, Origins, collect, picks},
    },
    idioms::{extension_input, inputs_of},
    prelude::*,
    small_floats::TF32_BITS,
};

/// A factor with an element in each lane.
pub fn narrow<'c>(b: &Builder<'c>, factor: Value<'c>) -> Option<(Value<'c>, Precision)> {
    let format = |element, extension| match (element, extension) {
        (Element::F16, CastOp::Fconvert) => Some(Precision::F16),
        (Element::BF16, CastOp::Fconvert) => Some(Precision::Bf16),
        (Element::I8, CastOp::Sext) => Some(Precision::S8),
        (Element::I8, CastOp::Zext) => Some(Precision::U8),
        _ => None,
    };
    let element = factor.shape().element;
    if let Some(format) = format(element, if element.is_float() { CastOp::Fconvert } else { CastOp::Sext }) {
        return Some((factor, format));
    }
    let bytes = Origins::default().of(factor);
    let mut sources: Vec<_> =
        bytes.iter().flatten().map(|origin| origin.0).collect::<indexmap::IndexSet<_>>().into_iter().collect();
    let picks = picks(&bytes, &sources, element.bytes())?;
    let mut formats = vec![];
    for source in &mut sources {
        let own = source.shape().element;
        let (input, format) = match source.definition()?.view() {
            View::Cast(genx::Cast { kind, input })
                if own == element
                    && let Some(format) = format(input.shape().element, kind) =>
            {
                (input, format)
            }
            _ if own == element
                && let Some(format) = byte_format(*source) =>
            {
                let unextended = extension_input(*source).filter(|it| !it.shape().is_mask()).unwrap_or(*source);
                (b.resize(CastOp::Sext, unextended, Element::I8), format)
            }
            View::Select(genx::Select { condition, on_true, on_false })
                if own == element && on_false.splat_bits() == Some(0) =>
            {
                let (input, format) = narrow(b, on_true)?;
                (b.select(condition, input, b.int(input.shape(), 0)), format)
            }
            // The array ignores the bits that a `tf32` lacks.
            _ if (own, element) == (Element::I32, Element::F32) => {
                let [bits, kept] = inputs_of(AluOp::And, *source)?;
                (kept.splat_bits()? & !TF32_BITS as u64 == 0).then_some(())?;
                let is_just_that = kept.splat_bits()? == TF32_BITS as u32 as u64;
                (b.bitcast(if is_just_that { bits } else { *source }, element), Precision::Tf32)
            }
            _ => return None,
        };
        *source = input;
        formats.push(format);
    }
    formats.dedup();
    let &[format] = &formats[..] else { return None };
    Some((b.shuffle(&sources, picks), format))
}

/// The format of integers whose bounds show that they are bytes, as fields are that were shifted out of words.
fn byte_format(factor: Value) -> Option<Precision> {
    match bounds(factor)?.into_inner() {
        (-128.., ..128) => Some(Precision::S8),
        (0.., ..256) => Some(Precision::U8),
        _ => None,
    }
}

/// The bytes that a factor of integers was unpacked from, if each holds neighbours along the inner dimension.
///
/// Those are `step` lanes apart. The result has the factor's order, with a byte in place of each such group.
pub fn packed<'c>(
    b: &Builder<'c>,
    factor: Value<'c>,
    format: Precision,
    step: usize,
) -> Option<(Value<'c>, Precision)> {
    let Fields { bytes, shifts, bits, is_signed } = Fields::of(factor)?;
    let per_byte = 8 / bits as usize;
    let (is_first, lanes) = (|lane: &usize| (lane / step).is_multiple_of(per_byte), 0..bytes.len());
    let is_packed = |lane: usize| {
        (0..per_byte)
            .all(|at| bytes.get(lane + at * step) == Some(&bytes[lane]) && shifts[lane + at * step] == at as u64 * bits)
    };
    let format = match (bits, is_signed, format) {
        (4, false, _) => Precision::U4,
        (2, false, _) => Precision::U2,
        (4, true, Precision::S8) => Precision::S4,
        (2, true, Precision::S8) => Precision::S2,
        _ => return None,
    };
    let firsts = lanes.filter(is_first);
    firsts
        .clone()
        .all(is_packed)
        .then(|| (collect(b, &Vec::from_iter(firsts.map(|lane| bytes[lane])), Element::I8), format))
}

/// For each lane, the byte and the first bit of the field that it has.
struct Fields<'c> {
    bytes: Vec<ByteOrigin<'c>>,
    shifts: Vec<u64>,
    bits: u64,
    is_signed: bool,
}

impl<'c> Fields<'c> {
    /// Follows the lanes back through what [`crate::fields::unpack`] builds, and an extension of its sign.
    fn of(factor: Value<'c>) -> Option<Self> {
        let (mut origins, mut lanes) = (Origins::default(), Vec::from_iter(0..factor.shape().lanes as usize));
        let mut made = |value: Value<'c>| {
            let (bytes, size) = (origins.of(value), value.shape().element.bytes());
            let source = bytes[0].map(|origin| origin.0).filter(|it| it.shape().element == value.shape().element)?;
            let picks = picks(&bytes, &[source], size)?;
            lanes = lanes.iter().map(|&lane| usize::try_from(picks[lane]).ok()).collect::<Option<_>>()?;
            Some((source, lanes.clone()))
        };
        let cast = |value: Value<'c>, kind| {
            value.defined_by::<genx::Cast>().filter(|cast| cast.kind == kind).map(|cast| cast.input)
        };
        let (mut value, mut spare) = (made(factor)?.0, None);
        if let Some([raised, count]) = inputs_of(AluOp::Ashr, value) {
            let [field, same] = inputs_of(AluOp::Shl, raised)?;
            (value, spare) = (made(field)?.0, Some(count.splat_bits().filter(|&it| same.splat_bits() == Some(it))?));
        }
        let [shifted, ones] = inputs_of(AluOp::And, made(cast(value, CastOp::Trunc)?)?.0)?;
        let bits = [2, 4]
            .into_iter()
            .find(|bits| ones.splat_bits() == Some((1 << bits) - 1) && spare.is_none_or(|it| it == 8 - bits))?;
        let (shifted, lanes) = made(shifted)?;
        let [words, counts] = inputs_of(AluOp::Lshr, shifted)?;
        let (counts, all) = (counts.literal().filter(|it| it.shape().element == Element::I16)?, origins.of(words));
        let field =
            |lane: usize| (all[2 * lane + counts.lane(lane as u32) as usize / 8 % 2], counts.lane(lane as u32) % 8);
        let (bytes, shifts) = lanes.into_iter().map(field).unzip();
        counts.lanes().all(|count| count < 16).then_some(Self { bytes, shifts, bits, is_signed: spare.is_some() })
    }
}
