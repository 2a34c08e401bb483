//! The systolic array.

use genx_dialects::{DpasShape, Precision};

use crate::import::core::prelude::*;

pub const ROWS: &[Row] = &[
    ("llvm.genx.dpas2", One(|s| dpas(s, 1, [s.constant(3)?, s.constant(4)?, s.constant(5)?, s.constant(6)?]))),
    ("llvm.genx.{dpas,dpasw}", One(|s| dpas(s, 1, bytes_of(s.constant(3)?)))),
    ("llvm.genx.{dpas,dpasw}.nosrc0", One(|s| dpas(s, 0, bytes_of(s.constant(2)?)))),
];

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
        row.map(|row| row.1).ok_or_else(|| s.unsupported(format_args!("precision {number} is not supported")))
    };
    s.support(depth == 8, format_args!("the systolic depth must be 8, not {depth}"))?;
    let shape = DpasShape { a: format(a_format)?, b: format(b_format)?, rows: rows as u32 };
    // A bf16 accumulator or result travels as an i16.
    let true_element = |element| if element == Element::I16 { Element::BF16 } else { element };
    let accumulator = (first > 0).then(|| s.operand(0)).transpose()?;
    let accumulator = accumulator.map(|value| s.b.bitcast(value, true_element(value.shape().element)));
    let (a, b, result) = (s.operand(first + 1)?, s.operand(first)?, s.result()?);
    let dpas: View = match s.name.contains("dpasw") {
        true => genx::Dpasw { shape, a, b, accumulator }.into(),
        false => genx::Dpas { shape, a, b, accumulator }.into(),
    };
    Ok(s.b.bitcast(s.b.value(dpas, result.with_element(true_element(result.element))), result.element))
}
