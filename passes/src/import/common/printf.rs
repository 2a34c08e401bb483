//! `printf`: each call appends a record to the [print buffer](genx_visa::printf), for the host to format.

use genx_dialects::GlobalKind;
use genx_visa::printf::{self, BUFFER_BYTES, Code, Conversion, END_MARK, Segment};

use super::arithmetic::extension;
use crate::import::core::prelude::*;

/// The address of a copy of `text` that the host can read.
pub fn host_string<'c>(s: &Site<'_, 'c>, text: &[u8]) -> Value<'c> {
    let (name, _) = s.translator.symbols().string(GlobalKind::String, text);
    s.b.value(genx::AddressOf { name, align: 1 }, Element::I64.scalar())
}

/// Prints the operands from number `first` on. Gives whether the buffer had no room. `string` turns a pointer for
/// `%s` into one that the host can follow.
pub fn print<'c>(
    s: &Site<'_, 'c>,
    format: &[u8],
    first: usize,
    string: impl Fn(Value<'c>) -> Result<'c, Value<'c>>,
) -> Result<'c, Value<'c>> {
    let pieces = s.check(printf::pieces(format))?;
    let conversions: Vec<_> =
        pieces.iter().filter_map(|piece| if let Segment::Conversion(it) = piece { Some(it) } else { None }).collect();
    let (wanted, given) = (conversions.len(), s.op.operand_count() - first);
    s.require(wanted <= given, format_args!("the format takes {wanted} values, not {given}"))?;
    let mut fields = vec![];
    for (conversion, index) in conversions.into_iter().zip(first..) {
        let (code, value) = argument(s, conversion, index)?;
        let value = if code == Code::String { string(value)? } else { value };
        let lanes = Some(value.shape().lanes).filter(|&lanes| lanes > 1);
        let header = [code as u32].into_iter().chain(lanes).map(|number| s.b.int(Element::I32.scalar(), number.into()));
        fields.extend(header.chain([s.b.bitcast(value, Element::I32)]));
    }
    Ok(append(s.b, host_string(s, format), fields))
}

/// Prints scalars of `i64`, `f32` and `f64`, which `format` must fit.
pub fn print_numbers<'c>(s: &Site<'_, 'c>, format: &[u8], numbers: &[Value<'c>]) -> Result<'c> {
    s.check(printf::pieces(format))?;
    let fields = numbers.iter().flat_map(|&number| {
        let code = match number.shape().element {
            Element::F64 => Code::Double,
            Element::F32 => Code::Float,
            _ => Code::Long,
        };
        [s.b.int(Element::I32.scalar(), code as i64), s.b.bitcast(number, Element::I32)]
    });
    append(s.b, host_string(s, format), fields.collect());
    Ok(())
}

/// Operand number `index` as the record holds it.
fn argument<'c>(s: &Site<'_, 'c>, conversion: &Conversion, index: usize) -> Result<'c, (Code, Value<'c>)> {
    let (b, ty, shape) = (s.b, s.source(index)?.ty(), s.operand_lanes(index)?.shape);
    let is_pointer = matches!(ty.kind(), TypeKind::Pointer(_));
    let fits = match conversion.letter {
        's' => is_pointer,
        'c' | 'p' => shape.lanes == 1 && shape.element.is_integer(),
        _ => conversion.is_float() == shape.element.is_float(),
    };
    let has_its_lanes = conversion.lanes.is_none_or(|lanes| lanes == shape.lanes as usize);
    s.require(fits && has_its_lanes, format_args!("`%{}` cannot print a value of type {ty}", conversion.letter))?;
    let is_signed = conversion.is_signed() && !shape.is_mask();
    let value = s.extended(index, is_signed)?;
    let integer = |element| b.resize(extension(is_signed), value, element);
    let (codes, value) = match conversion.letter {
        's' => return Ok((Code::String, value)),
        'p' => return Ok((Code::Pointer, integer(Element::I64))),
        _ if conversion.is_float() => match before_promotion(value) {
            double if double.shape().element == Element::F64 => ([Code::Double, Code::Doubles], double),
            float if float.shape().element == Element::F32 => ([Code::Float, Code::Floats], float),
            half => ([Code::Float, Code::Floats], b.cast(CastOp::Fconvert, half, Element::F32)),
        },
        _ if conversion.bits == 64 => ([Code::Long, Code::Longs], integer(Element::I64)),
        _ => ([Code::Int, Code::Ints], integer(Element::I32)),
    };
    Ok((codes[usize::from(shape.lanes > 1)], value))
}

/// C passes a float as a double, which not every device has. The host widens it as well.
fn before_promotion(value: Value<'_>) -> Value<'_> {
    let cast = value.defined_by::<genx::Cast>().filter(|_| value.shape().element == Element::F64);
    cast.filter(|cast| cast.kind == CastOp::Fconvert).map_or(value, |cast| cast.input)
}

/// Claims room for a record and fills it. The first record that does not fit leaves the end mark, which always does.
fn append<'c>(b: &Builder<'c>, format: Value<'c>, mut fields: Vec<Value<'c>>) -> Value<'c> {
    let (dword, space) = (|number: u32| b.int(Element::I32.scalar(), number.into()), Space::Global);
    let dwords = 2 + fields.iter().map(|field| field.shape().lanes).sum::<u32>();
    let buffer = b.value(genx::PrintBuffer {}, Element::I64.scalar());
    let claim =
        genx::Atomic { update: AtomicOp::Add, space, address: buffer, inputs: vec![dword(4 * dwords)], mask: None };
    let offset = b.value(claim, Element::I32.scalar());
    let is_past = |dwords: u32| b.icmp(IntRelation::Ugt, offset, dword(BUFFER_BYTES.saturating_sub(4 * dwords)));
    let is_full = is_past(dwords + 2);
    fields.insert(0, b.bitcast(b.select(is_full, b.int(format.shape(), END_MARK as i64), format), Element::I32));
    let (value, written) =
        (b.concat(&fields), b.select(is_full, b.select(is_past(2), dword(0), dword(2)), dword(dwords)));
    let mask = Some(b.icmp(IntRelation::Ult, b.steps(value.shape(), 1), b.splat(written, dwords)));
    let address = b.add(buffer, b.cast(CastOp::Zext, offset, Element::I64));
    b.op(genx::Store { access: Access { space, align: 4, is_volatile: false }, address, value, mask });
    is_full
}
