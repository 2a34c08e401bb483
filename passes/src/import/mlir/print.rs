//! `gpu.printf`, and `vector.print`, which gives the text that upstream's runner gives.

use crate::import::{
    common::{
        arithmetic::extension,
        printf::{self, print_numbers},
    },
    core::prelude::*,
    types::{dimensions, lane_type},
};

pub const ROWS: &[Row] = &[
    ("vector.print", Effect(print)),
    (
        "gpu.printf",
        Effect(|s| printf::print(s, &s.op.attribute::<Vec<u8>>("format").unwrap_or_default(), 0, Ok).map(drop)),
    ),
];

/// Keeps each format and each record short.
const LANES_IN_A_RECORD: usize = 128;

fn print<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    if let Some(text) = s.op.attribute::<Vec<u8>>("stringLiteral") {
        let format = text.split(|&byte| byte == b'%').collect::<Vec<_>>().join(&b"%%"[..]);
        return print_numbers(s, &format, &[]);
    }
    let end = match s.keyword("punctuation").as_str() {
        "no_punctuation" => "",
        "comma" => ", ",
        "open" => "( ",
        "close" => " )",
        _ => "\n",
    };
    let Ok(source) = s.source(0) else { return print_numbers(s, end.as_bytes(), &[]) };
    let (lane, shape) = (lane_type(source.ty()), s.operand_lanes(0)?.shape);
    let is_signed = !lane.is_unsigned() && matches!(lane.kind(), TypeKind::Integer(2..));
    let (conversion, value) = match shape.element {
        Element::F64 => ("%g", s.carried(0)?),
        element if element.is_float() => ("%g", s.b.convert(s.carried(0)?, Element::F32)),
        _ => {
            let long = s.b.resize(extension(is_signed), s.extended(0, is_signed)?, Element::I64);
            (if is_signed { "%ld" } else { "%lu" }, long)
        }
    };
    let sizes = Some(dimensions(source.ty())).filter(|sizes| !sizes.is_empty() || lane == source.ty());
    let sizes = sizes.unwrap_or(vec![1]);
    let format = |at: u32| {
        let [open, close] = [at, at + 1].map(|at| rows_that_start(&sizes, at));
        ["( ".repeat(open), conversion.into(), " )".repeat(close), if at + 1 < shape.lanes { ", " } else { end }.into()]
            .concat()
    };
    Vec::from_iter(0..shape.lanes).chunks(LANES_IN_A_RECORD).try_for_each(|lanes| {
        let numbers: Vec<_> = lanes.iter().map(|&at| s.b.slice(value, at, 1)).collect();
        print_numbers(s, lanes.iter().map(|&at| format(at)).collect::<String>().as_bytes(), &numbers)
    })
}

/// In how many dimensions a row starts at this lane.
fn rows_that_start(sizes: &[u32], lane: u32) -> usize {
    (0..sizes.len()).filter(|&dimension| lane.is_multiple_of(sizes[dimension..].iter().product())).count()
}
