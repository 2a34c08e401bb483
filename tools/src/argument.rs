//! The values of `genx-run`'s options.

use std::path::PathBuf;

use genx_driver::{Argument, Element};

const TYPES: [(&str, Element); 15] = [
    ("i1", Element::I1),
    ("i8", Element::I8),
    ("i16", Element::I16),
    ("i32", Element::I32),
    ("i64", Element::I64),
    ("u8", Element::I8),
    ("u16", Element::I16),
    ("u32", Element::I32),
    ("u64", Element::I64),
    ("index", Element::I64),
    ("sampler", Element::I32),
    ("f16", Element::F16),
    ("bf16", Element::BF16),
    ("f32", Element::F32),
    ("f64", Element::F64),
];

/// One `--arg`.
#[derive(Clone)]
pub enum Given {
    File(PathBuf, ImageOptions),
    Literal(Argument),
}

/// What the prefixes of a file say about it as an image.
#[derive(Clone, Copy)]
pub struct ImageOptions {
    pub rank: Option<usize>,
    pub is_normalized: bool,
}

pub fn given(text: &str) -> Result<Given, String> {
    if text.ends_with(".npy") {
        let ranked = (1..=3).find_map(|rank| Some((Some(rank), text.strip_prefix(&format!("image{rank}d:"))?)));
        let (rank, rest) = ranked.unwrap_or((None, text));
        let path = rest.strip_prefix("norm:");
        return Ok(Given::File(path.unwrap_or(rest).into(), ImageOptions { rank, is_normalized: path.is_some() }));
    }
    let (name, value) = text.split_once(':').ok_or("expected FILE.npy, TYPE:VALUE or slm:BYTES")?;
    if name == "slm" {
        let bytes = value.parse().map_err(|_| format!("'{value}' is not a number of bytes"))?;
        return Ok(Given::Literal(Argument::Shared { bytes }));
    }
    let unknown = || format!("unknown type '{name}'; the types are {}", TYPES.map(|ty| ty.0).join(", "));
    let (_, element) = TYPES.into_iter().find(|ty| ty.0 == name).ok_or_else(unknown)?;
    let bits = |lane| {
        let bits = if element.is_float() { float(lane, element) } else { integer(lane, element) };
        bits.ok_or_else(|| format!("'{lane}' is not a value of type {name}"))
    };
    Ok(Given::Literal(of_lanes(element, value.split(',').map(bits).collect::<Result<_, _>>()?)))
}

/// A scalar or a vector, from the bits of each lane.
pub fn of_lanes(element: Element, lanes: Vec<u64>) -> Argument {
    let bytes = lanes.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(element.bytes() as usize));
    Argument::Value { shape: element.vector(lanes.len() as u32), bytes: bytes.collect() }
}

/// One `--spec-constant`: its id and its bits.
pub fn specialization(text: &str) -> Result<(u32, u64), String> {
    let (id, value) = text.split_once('=').ok_or("expected ID=TYPE:VALUE")?;
    let id = id.parse().map_err(|_| format!("'{id}' is not the id of a constant"))?;
    match given(value)? {
        Given::Literal(Argument::Value { shape, bytes }) if shape.lanes == 1 => {
            Ok((id, bytes.into_iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(byte))))
        }
        _ => Err("a specialization constant is one number".to_owned()),
    }
}

/// Integers have no sign, so both the signed and the unsigned range are taken.
pub fn integer(text: &str, element: Element) -> Option<u64> {
    let number =
        text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| i128::from_str_radix(digits, 16)).ok()?;
    let range = -i128::from(element.sign_bit())..=element.all_ones().into();
    range.contains(&number).then_some(number as u64 & element.all_ones())
}

fn float(text: &str, element: Element) -> Option<u64> {
    match element {
        // By way of `f64` it would be rounded twice.
        Element::F32 => text.parse().ok().map(|number: f32| number.to_bits().into()),
        _ => text.parse().ok().map(|number| element.float_bits(number)),
    }
}

/// `X`, `X,Y` or `X,Y,Z`.
pub fn sizes(text: &str) -> Result<[u32; 3], &'static str> {
    let sizes: Option<Vec<u32>> = text.split(',').map(|size| size.parse().ok().filter(|&size| size > 0)).collect();
    match sizes.as_deref() {
        Some(&[x]) => Ok([x, 1, 1]),
        Some(&[x, y]) => Ok([x, y, 1]),
        Some(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("expected one to three positive numbers, with commas between them"),
    }
}

/// `INDEX=FILE`.
pub fn output(text: &str) -> Result<(usize, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(_, path)| !path.is_empty());
    parts.and_then(|(index, path)| Some((index.parse().ok()?, path.into()))).ok_or("expected INDEX=FILE")
}
