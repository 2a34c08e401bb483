//! Python's values as a kernel's arguments. A Python number has no width, so it takes the type that the kernel declares.

use std::fmt;

use genx::{argument, npy};
use genx_driver::{Argument, Array, Dtype, DtypeKind, Element, ImageFormat, Shape};
use genx_spirv::Pointee;
use serde::Deserialize;

use crate::message::{Part, Parts};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Given {
    /// One for each lane.
    Numbers(Vec<Number>),
    Array {
        dtype: Dtype,
        shape: Vec<u64>,
        bytes: Part,
        image: Option<ImageOptions>,
    },
    Shared(u32),
    Same(usize),
}

#[derive(Clone, Copy, Deserialize)]
pub struct ImageOptions {
    rank: Option<usize>,
    normalized: bool,
}

/// JSON has neither NaNs nor all integers of 64 bits.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Number {
    Digits(String),
    FloatBits(u64),
}

impl Number {
    fn bits(&self, element: Element) -> Option<u64> {
        let value = match *self {
            Self::Digits(ref digits) if !element.is_float() => return argument::integer(digits, element),
            Self::Digits(ref digits) => digits.parse().ok().filter(|value: &f64| value.is_finite())?,
            Self::FloatBits(bits) => element.is_float().then_some(f64::from_bits(bits))?,
        };
        Some(element.float_bits(value)).filter(|&bits| element.float_value(bits).is_finite() == value.is_finite())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Digits(digits) => f.write_str(digits),
            &Self::FloatBits(bits) => write!(f, "{:?}", f64::from_bits(bits)),
        }
    }
}

/// What a kernel says of each argument, beyond what the driver checks.
pub struct Declared<'a> {
    pub kernel: &'a str,
    pub values: Vec<Option<Shape>>,
    pub pointees: Vec<Option<Pointee>>,
}

impl Declared<'_> {
    pub fn take(&self, given: Vec<Given>, request: &mut Parts) -> Result<Vec<Argument>, String> {
        // The driver has the better message for a wrong count.
        let values = if given.len() == self.values.len() { &self.values[..] } else { &[] };
        let mut arguments: Vec<Argument> = vec![];
        for (index, given) in given.into_iter().enumerate() {
            let subject = format!("argument {index} of kernel '{}'", self.kernel);
            let value = values.get(index).copied().flatten();
            let pointee = self.pointees.get(index).copied().flatten().filter(|_| self.pointees.len() == values.len());
            let argument = match given {
                Given::Numbers(numbers) => of_numbers(&numbers, value),
                Given::Shared(bytes) => Ok(Argument::Shared { bytes }),
                Given::Same(earlier) => match &arguments[earlier] {
                    Argument::Array { array, .. } => {
                        of_array(array, value, pointee).map(|it| it.unwrap_or(Argument::Same(earlier)))
                    }
                    value => Ok(value.clone()),
                },
                Given::Array { dtype, shape, bytes, image } => {
                    let about = |why| format!("{subject}: {why}");
                    let array = Array::new(dtype, shape, request.take(bytes)).map_err(about)?;
                    let mut format =
                        ImageFormat::new(npy::encoding(dtype, image.is_some_and(|it| it.normalized)).map_err(about)?);
                    format.rank = image.and_then(|image| image.rank);
                    // A bindless image is passed as an integer.
                    let as_value = of_array(&array, value.filter(|_| image.is_none()), pointee);
                    as_value.map(|it| it.unwrap_or(Argument::Array { array, format }))
                }
            };
            arguments.push(argument.map_err(|wanted| format!("{subject} must be {wanted}"))?);
        }
        Ok(arguments)
    }
}

/// Without a `declared` type they get Python's own, for the driver to refuse.
fn of_numbers(numbers: &[Number], declared: Option<Shape>) -> Result<Argument, String> {
    let Some(shape) = declared else {
        let is_float = numbers.iter().any(|number| matches!(number, Number::FloatBits(_)));
        let shape = if is_float { Element::F64 } else { Element::I64 }.vector(numbers.len() as u32);
        return Ok(Argument::Value { shape, bytes: vec![] });
    };
    if numbers.len() != shape.lanes as usize {
        let plural = if numbers.len() == 1 { "" } else { "s" };
        return Err(format!("a value of type {shape}, not {} number{plural}", numbers.len()));
    }
    let bits = |number: &Number| {
        number.bits(shape.element).ok_or_else(|| format!("a value of type {shape}, which cannot hold {number}"))
    };
    Ok(argument::of_lanes(shape.element, numbers.iter().map(bits).collect::<Result<_, _>>()?))
}

/// The value that `array` holds, or `None` if it is passed as a buffer.
fn of_array(array: &Array, value: Option<Shape>, pointee: Option<Pointee>) -> Result<Option<Argument>, String> {
    let dtype = array.dtype();
    match (value, pointee) {
        // ESIMD often takes an address as a plain integer.
        (Some(shape), _) if shape == Element::I64.scalar() && !array.dimensions().is_empty() => Ok(None),
        (Some(shape), _) if holds(dtype, shape.element) && array.bytes().len() == shape.bytes() as usize => {
            Ok(Some(Argument::Value { shape, bytes: array.bytes().to_vec() }))
        }
        (Some(shape), _) => Err(format!("a value of type {shape}, not {array}")),
        (_, Some(pointee @ Pointee { is_float, bits })) if !may_be_behind(dtype, pointee) => {
            Err(format!("an array of {}{bits}, not {array}", if is_float { "float" } else { "int" }))
        }
        _ => Ok(None),
    }
}

/// A struct that is passed by value is raw bytes.
fn holds(dtype: Dtype, element: Element) -> bool {
    let has_its_size = dtype.bytes == element.bytes() as usize;
    match dtype.kind {
        DtypeKind::Raw => true,
        DtypeKind::Float => has_its_size && element.is_float() && element != Element::BF16,
        DtypeKind::Complex => element.is_float() && dtype.bytes == 2 * element.bytes() as usize,
        DtypeKind::BFloat => element == Element::BF16,
        _ => has_its_size && !element.is_float(),
    }
}

/// Bytes stand for any type, on either side. A translator may call any type an integer of its size.
fn may_be_behind(dtype: Dtype, Pointee { is_float, bits }: Pointee) -> bool {
    let has_its_size = 8 * dtype.bytes == bits as usize;
    match dtype.kind {
        _ if bits == 8 => true,
        DtypeKind::Raw => true,
        DtypeKind::Complex if 4 * dtype.bytes == bits as usize => true,
        kind => has_its_size && (kind == DtypeKind::Float || !is_float),
    }
}
