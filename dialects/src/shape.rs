//! The types of `genx` values.

use std::fmt;

use half::{bf16, f16};
use serde::{Deserialize, Serialize};

/// The type of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Element {
    I1,
    I8,
    I16,
    I32,
    I64,
    F16,
    BF16,
    F32,
    F64,
}

impl Element {
    pub const fn integer(bits: u32) -> Option<Self> {
        match bits {
            1 => Some(Self::I1),
            8 => Some(Self::I8),
            16 => Some(Self::I16),
            32 => Some(Self::I32),
            64 => Some(Self::I64),
            _ => None,
        }
    }

    pub const fn bits(self) -> u32 {
        match self {
            Self::I1 => 1,
            Self::I8 => 8,
            Self::I16 | Self::F16 | Self::BF16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 => 64,
        }
    }

    /// The size in memory, where an `i1` takes a byte.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::BF16 | Self::F32 | Self::F64)
    }

    pub const fn is_integer(self) -> bool {
        !self.is_float()
    }

    /// The integer of the same size.
    pub const fn as_integer(self) -> Self {
        Self::integer(self.bits()).expect("every size has an integer")
    }

    pub const fn scalar(self) -> Shape {
        self.vector(1)
    }

    pub const fn vector(self, lanes: u32) -> Shape {
        Shape { element: self, lanes }
    }

    pub const fn all_ones(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub const fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// A lane's bits as a signed integer.
    pub const fn signed(self, bits: u64) -> i64 {
        (bits << (64 - self.bits())) as i64 >> (64 - self.bits())
    }

    /// A lane's bits as a number; for floats only.
    pub fn float_value(self, bits: u64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).into(),
            Self::BF16 => bf16::from_bits(bits as u16).into(),
            Self::F32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The bits of the float nearest to `value`.
    pub fn float_bits(self, value: f64) -> u64 {
        match self {
            Self::F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            Self::BF16 => bf16::from_f32(round_to_odd(value)).to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }
}

/// Narrows so that rounding the result to a 16-bit float is the same as rounding `value` once.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if value.is_nan() || f64::from(nearest) == value {
        return nearest;
    }
    f32::from_bits((nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs())) | 1)
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A scalar, which has one lane, or a flat vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    pub element: Element,
    pub lanes: u32,
}

impl Shape {
    pub const fn with_element(self, element: Element) -> Self {
        Self { element, ..self }
    }

    pub const fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    /// The predicate with as many lanes.
    pub const fn mask(self) -> Self {
        self.with_element(Element::I1)
    }

    pub const fn is_mask(self) -> bool {
        matches!(self.element, Element::I1)
    }

    pub const fn bits(self) -> u64 {
        self.element.bits() as u64 * self.lanes as u64
    }

    /// The size in memory, where an `i1` takes a byte.
    pub const fn bytes(self) -> u32 {
        self.element.bytes().saturating_mul(self.lanes)
    }

    /// The same bits as lanes of `element`, if they divide evenly.
    pub const fn reinterpreted(self, element: Element) -> Option<Self> {
        let size = element.bits() as u64;
        if self.bits().is_multiple_of(size) { Some(element.vector((self.bits() / size) as u32)) } else { None }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            1 => self.element.fmt(f),
            lanes => write!(f, "vector<{lanes}x{}>", self.element),
        }
    }
}
