//! The intrinsics that stand for one arithmetic instruction, whose result may be wider or narrower than its inputs.

use genx_dialects::{
    AluOp::{self, *},
    CastOp, DpasShape, Element, FastMath, IntRelation, MathFunction, Precision, Region, genx,
    ir::{Result, Value},
};

use crate::import::{
    arithmetic::{alu, extension},
    floats::math,
    integers::overflowing_sum,
    rules::{Row, Rule::*},
    site::Site,
};

pub const ROWS: &[Row] = &[
    ("llvm.genx.inv", One(|s| alu(s, NativeInv))),
    ("llvm.genx.sqrt", One(|s| alu(s, NativeSqrt))),
    ("llvm.genx.rsqrt", One(|s| alu(s, NativeRsqrt))),
    ("llvm.genx.exp", One(|s| alu(s, NativeExp2))),
    ("llvm.genx.log", One(|s| alu(s, NativeLog2))),
    ("llvm.genx.sin", One(|s| alu(s, NativeSin))),
    ("llvm.genx.cos", One(|s| alu(s, NativeCos))),
    ("llvm.genx.sat", One(|s| alu(s, Fsat))),
    ("llvm.genx.pow", One(|s| Ok(math(s.b, MathFunction::Pow, &s.operands::<2>()?, FastMath::AFN)))),
    ("llvm.genx.frc", One(|s| Ok(s.b.fsub(s.operand(0)?, alu(s, Floor)?)))),
    ("llvm.genx.bf.cvt", One(convert_bf16)),
    ("llvm.genx.{s,u,f}{min,max} llvm.genx.{s,u}mulh", One(same_name)),
    ("llvm.genx.{s,u}{s,u}trunc.sat", One(|s| saturate(s, s.operand(0)?))),
    ("llvm.genx.{s,u}{s,u}add.sat", One(saturating_sum)),
    ("llvm.genx.{s,u}{s,u}mul.sat", One(|s| saturate(s, s.b.alu(Mul, &widened::<2>(s)?)))),
    ("llvm.genx.{s,u}{s,u}mul", One(product)),
    ("llvm.genx.{s,u}{s,u}mad", One(|s| Ok(s.b.add(product(s)?, s.operand(2)?)))),
    ("llvm.genx.{s,u}{s,u}avg", One(|s| to_result(s, average(s)?))),
    ("llvm.genx.{s,u}{s,u}avg.sat", One(|s| saturate(s, average(s)?))),
    ("llvm.genx.{s,u}{s,u}shl", One(shift_left)),
    ("llvm.genx.{s,u}{s,u}add3.sat", One(|s| saturate(s, sum(s, &widened::<3>(s)?)))),
    ("llvm.genx.add3", One(|s| Ok(sum(s, &s.operands::<3>()?)))),
    ("llvm.genx.addc", Many(|s| with_carry(s, false))),
    ("llvm.genx.subb", Many(|s| with_carry(s, true))),
    ("llvm.genx.rol", One(|s| Ok(s.b.alu(Rotl, &s.operands::<2>()?)))),
    ("llvm.genx.ror", One(|s| s.operands().map(|[x, count]| s.b.alu(Rotl, &[x, s.b.neg(count)])))),
    ("llvm.genx.cbit", One(|s| Ok(s.b.resize(CastOp::Zext, alu(s, Ctpop)?, s.result()?.element)))),
    ("llvm.genx.fbl", One(|s| Ok(find_bit(s, Cttz, s.operand(0)?)))),
    ("llvm.genx.ufbh", One(|s| Ok(find_bit(s, Ctlz, s.operand(0)?)))),
    ("llvm.genx.sfbh", One(|s| s.operand(0).map(|x| find_bit(s, Ctlz, s.b.xor(x, s.b.alu_by(Ashr, x, 31)))))),
    ("llvm.genx.{s,u}bfe", One(extract_field)),
    ("llvm.genx.bfi", One(insert_field)),
    ("llvm.genx.bfn", One(boolean_function)),
    ("llvm.genx.{ss,uu}dp4a", One(dot_product)),
    ("llvm.genx.dpas2", One(|s| dpas(s, 1, [s.constant(3)?, s.constant(4)?, s.constant(5)?, s.constant(6)?]))),
    ("llvm.genx.dpas", One(|s| dpas(s, 1, bytes_of(s.constant(3)?)))),
    ("llvm.genx.dpas.nosrc0", One(|s| dpas(s, 0, bytes_of(s.constant(2)?)))),
];

/// Whether letter number `index` of the intrinsic's own name is `s`. Of two, the first is for the result.
pub fn is_signed(s: &Site, index: usize) -> bool {
    s.name.as_bytes()["llvm.genx.".len() + index] == b's'
}

fn same_name<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (value, to) = (alu(s, AluOp::from_keyword(s.suffix()).expect("a row names an op"))?, s.result()?.element);
    let converts = to.is_float() && to != value.shape().element;
    Ok(if converts { s.b.cast(CastOp::Fconvert, value, to) } else { s.b.resize(extension(is_signed(s, 0)), value, to) })
}

/// A bf16 travels as a half.
fn convert_bf16<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, x, to) = (s.b, s.operand(0)?, s.result()?.element);
    match (x.shape().element.bits(), to.bits()) {
        (32, 16) => Ok(b.bitcast(b.cast(CastOp::Fconvert, x, Element::BF16), to)),
        (16, 32) => Ok(b.cast(CastOp::Fconvert, b.bitcast(x, Element::BF16), to)),
        _ => Err(s.error("converts only between float and a 16-bit type")),
    }
}

fn to_result<'c>(s: &Site<'_, 'c>, value: Value<'c>) -> Result<'c, Value<'c>> {
    Ok(s.b.resize(extension(is_signed(s, 1)), value, s.result()?.element))
}

/// Clamps an exact `value`, which has the operands' signedness, to the result's range.
pub fn saturate<'c>(s: &Site<'_, 'c>, value: Value<'c>) -> Result<'c, Value<'c>> {
    let to = s.result()?.element;
    let value = if value.shape().element.bits() < to.bits() { to_result(s, value)? } else { value };
    let clamp = match (is_signed(s, 1), is_signed(s, 0)) {
        (true, true) => CastOp::ClampSs,
        (true, false) => CastOp::ClampSu,
        (false, true) => CastOp::ClampUs,
        (false, false) => CastOp::ClampUu,
    };
    Ok(s.b.cast(clamp, value, to))
}

/// The operands at twice their width, where their sum or product is exact.
fn widened<'c, const N: usize>(s: &Site<'_, 'c>) -> Result<'c, [Value<'c>; N]> {
    let operands = s.operands()?;
    let narrow = operands[0].shape().element;
    let wide = Element::integer(2 * narrow.bits()).ok_or_else(|| s.error(format_args!("{narrow} is not supported")))?;
    Ok(operands.map(|operand| s.b.cast(extension(is_signed(s, 1)), operand, wide)))
}

fn sum<'c>(s: &Site<'_, 'c>, terms: &[Value<'c>]) -> Value<'c> {
    terms[1..].iter().fold(terms[0], |sum, &term| s.b.add(sum, term))
}

fn saturating_sum<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (from, to) = (s.operand(0)?.shape().element, s.result()?.element);
    // A sum that saturates in the operands' own range is still exact wherever the result's range lies within it.
    let is_within = match (is_signed(s, 1), is_signed(s, 0)) {
        (true, false) => to.bits() < from.bits(),
        _ => to.bits() <= from.bits(),
    };
    if is_within {
        saturate(s, alu(s, if is_signed(s, 1) { SaddSat } else { UaddSat })?)
    } else {
        saturate(s, sum(s, &widened::<2>(s)?))
    }
}

fn product<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    Ok(s.b.mul(to_result(s, s.operand(0)?)?, to_result(s, s.operand(1)?)?))
}

/// `(x + y + 1) >> 1`, without overflow.
fn average<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [x, y]) = (s.b, s.operands()?);
    Ok(b.sub(b.or(x, y), b.alu_by(if is_signed(s, 1) { Ashr } else { Lshr }, b.xor(x, y), 1)))
}

/// The hardware shifts dwords or qwords, by the count modulo their width.
fn shift_left<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, operands) = (s.b, s.operands()?);
    let is_wide = [operands[0].shape(), s.result()?].iter().any(|shape| shape.element == Element::I64);
    let element = if is_wide { Element::I64 } else { Element::I32 };
    let [x, count] = operands.map(|operand| b.resize(extension(is_signed(s, 1)), operand, element));
    to_result(s, b.shl(x, b.alu_by(And, count, i64::from(element.bits()) - 1)))
}

fn with_carry<'c>(s: &Site<'_, 'c>, subtracts: bool) -> Result<'c, Vec<Value<'c>>> {
    let [result, carry] = overflowing_sum(s, false, subtracts)?;
    Ok(vec![s.b.cast(CastOp::Zext, carry, result.shape().element), result])
}

/// All ones if no bit is set.
fn find_bit<'c>(s: &Site<'_, 'c>, count: AluOp, x: Value<'c>) -> Value<'c> {
    s.b.select(s.b.icmp_to(IntRelation::Eq, x, 0), s.b.int(x.shape(), -1), s.b.alu(count, &[x]))
}

/// As many low bits as the width operand says, and the offset operand.
fn field<'c>(s: &Site<'_, 'c>) -> Result<'c, (Value<'c>, Value<'c>)> {
    let (b, [width, offset]) = (s.b, s.operands()?.map(|count| s.b.alu_by(And, count, 31)));
    s.require(width.shape().element == Element::I32, "only i32 is supported")?;
    Ok((b.not(b.shl(b.int(width.shape(), -1), width)), offset))
}

fn extract_field<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, (ones, offset), source) = (s.b, field(s)?, s.operand(2)?);
    if !is_signed(s, 0) {
        return Ok(b.and(b.lshr(source, offset), ones));
    }
    let sign = b.xor(ones, b.alu_by(Lshr, ones, 1));
    Ok(b.sub(b.xor(b.and(b.ashr(source, offset), ones), sign), sign))
}

fn insert_field<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, (ones, offset)) = (s.b, field(s)?);
    Ok(b.or(b.shl(b.and(s.operand(2)?, ones), offset), b.and(s.operand(3)?, b.not(b.shl(ones, offset)))))
}

/// Bit `x + 2 y + 4 z` of the table is the result for the bits x, y and z. It is built as an exclusive or of products.
fn boolean_function<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, inputs, table) = (s.b, s.operands::<3>()?, s.constant(3)?);
    let has_term = |&term: &usize| (0..8).filter(|row| row & !term == 0 && table >> row & 1 == 1).count() % 2 == 1;
    let product = |term: usize| {
        let factors = (0..3).filter(|input| term >> input & 1 == 1).map(|input| inputs[input]);
        factors.reduce(|x, y| b.and(x, y)).unwrap_or_else(|| b.int(inputs[0].shape(), -1))
    };
    Ok((0..8).filter(has_term).map(product).reduce(|x, y| b.xor(x, y)).unwrap_or_else(|| b.int(inputs[0].shape(), 0)))
}

fn dot_product<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, [accumulator, x, y]) = (s.b, s.operands()?);
    s.require(x.shape().element == Element::I32, "only i32 is supported")?;
    let byte = |dwords: Value<'c>, index| {
        let lanes = dwords.shape().lanes;
        let bytes = b.read(b.bitcast(dwords, Element::I8), Region::strided(index, lanes, 4), lanes);
        b.cast(extension(is_signed(s, 1)), bytes, Element::I32)
    };
    Ok((0..4).fold(accumulator, |sum, index| b.add(sum, b.mul(byte(x, index), byte(y, index)))))
}

fn bytes_of(packed: i64) -> [i64; 4] {
    (packed as u32).to_le_bytes().map(i64::from)
}

/// B is operand number `first`, after the accumulator if there is one, and A follows it.
fn dpas<'c>(s: &Site<'_, 'c>, first: usize, [b_format, a_format, depth, rows]: [i64; 4]) -> Result<'c, Value<'c>> {
    use Precision::*;
    // As the finalizer numbers them. The table in the intrinsic's description has the signs the other way round.
    const FORMATS: [(i64, Precision); 9] =
        [(3, U2), (4, S2), (5, U4), (6, S4), (7, U8), (8, S8), (9, Bf16), (10, F16), (12, Tf32)];
    let format = |number| {
        let row = FORMATS.iter().find(|row| row.0 == number);
        row.map(|row| row.1).ok_or_else(|| s.error(format_args!("precision {number} is not supported")))
    };
    s.require(depth == 8, format_args!("the systolic depth must be 8, not {depth}"))?;
    let shape = DpasShape { a: format(a_format)?, b: format(b_format)?, rows: rows as u32 };
    // A bf16 accumulator or result travels as an i16.
    let true_element = |element| if element == Element::I16 { Element::BF16 } else { element };
    let accumulator = (first > 0).then(|| s.operand(0)).transpose()?;
    let accumulator = accumulator.map(|value| s.b.bitcast(value, true_element(value.shape().element)));
    let (dpas, result) =
        (genx::Dpas { shape, a: s.operand(first + 1)?, b: s.operand(first)?, accumulator }, s.result()?);
    Ok(s.b.bitcast(s.b.value(dpas, result.with_element(true_element(result.element))), result.element))
}
