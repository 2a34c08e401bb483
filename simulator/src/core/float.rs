//! IEEE arithmetic in each rounding mode. A value of any float type travels as the `f64` that equals it.

use genx_device::Type;
use half::{bf16, f16};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::core::FaultKind;
use crate::core::error::Trap;

pub(crate) const NEAREST: Round = Round::NearestTiesToEven;

/// The control register `%cr0`.
#[derive(Clone, Copy)]
pub(crate) struct Control(pub u32);

impl Control {
    /// Whether the alternative float mode, which has no infinities, is on.
    pub fn is_alternative(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn simulated(self) -> Result<Self, Trap> {
        let refusal = || FaultKind::Unsupported.trap("the alternative float mode of %cr0 is not simulated");
        if self.is_alternative() { Err(refusal()) } else { Ok(self) }
    }

    pub fn rounding(self) -> Round {
        [NEAREST, Round::TowardPositive, Round::TowardNegative, Round::TowardZero][self.0 as usize >> 4 & 3]
    }

    pub fn keeps_denormals(self, ty: Type) -> bool {
        let bit = match ty {
            Type::DF => 6,
            Type::HF => 10,
            _ => 7,
        };
        self.0 >> bit & 1 != 0
    }

    /// Makes a denormal of type `ty` zero, unless that type's bit keeps it.
    pub fn flush(self, value: f64, ty: Type) -> f64 {
        if self.keeps_denormals(ty) { value } else { flush(value, ty) }
    }
}

pub(crate) fn flush(value: f64, ty: Type) -> f64 {
    let least_normal = match ty {
        Type::DF => f64::MIN_POSITIVE,
        Type::HF => f16::MIN_POSITIVE.to_f64_const(),
        _ => f32::MIN_POSITIVE.into(),
    };
    if value.abs() < least_normal { 0.0_f64.copysign(value) } else { value }
}

pub(crate) fn decode(bits: u64, ty: Type) -> f64 {
    match ty {
        Type::HF => f16::from_bits(bits as u16).to_f64(),
        Type::BF => bf16::from_bits(bits as u16).to_f64(),
        Type::F => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// The bits of `value`, rounded to type `ty`.
pub(crate) fn encode(value: f64, ty: Type, rounding: Round) -> u64 {
    match ty {
        Type::HF => narrow::<Half>(value, rounding).to_bits() as u64,
        Type::BF => narrow::<BFloat>(value, rounding).to_bits() as u64,
        Type::F if rounding == NEAREST => (value as f32).to_bits().into(),
        Type::F => narrow::<Single>(value, rounding).to_bits() as u64,
        _ => value.to_bits(),
    }
}

pub(crate) fn round(value: f64, ty: Type, rounding: Round) -> f64 {
    decode(encode(value, ty, rounding), ty)
}

fn narrow<F: Float>(value: f64, rounding: Round) -> F
where
    Double: FloatConvert<F>,
{
    Double::from_bits(value.to_bits().into()).convert_r(rounding, &mut false).value
}

/// An operation whose exact result is rounded once.
#[derive(Clone, Copy)]
pub(crate) enum Exact {
    Add(f64, f64),
    Multiply(f64, f64),
    MultiplyAdd(f64, f64, f64),
    Divide(f64, f64),
    Integer(i128),
}

impl Exact {
    /// The result in type `ty`, which must hold the float operands.
    pub fn rounded(self, ty: Type, rounding: Round) -> f64 {
        match ty {
            Type::F if rounding == NEAREST => self.nearest_single().into(),
            Type::F => decode(self.in_software::<Single>(rounding), ty),
            Type::HF => decode(self.in_software::<Half>(rounding), ty),
            _ => decode(self.in_software::<Double>(rounding), ty),
        }
    }

    /// The usual case, at the host's speed.
    fn nearest_single(self) -> f32 {
        match self {
            Self::Add(a, b) => a as f32 + b as f32,
            Self::Multiply(a, b) => a as f32 * b as f32,
            Self::MultiplyAdd(a, b, c) => (a as f32).mul_add(b as f32, c as f32),
            Self::Divide(a, b) => a as f32 / b as f32,
            Self::Integer(value) => value as f32,
        }
    }

    fn in_software<F: Float>(self, rounding: Round) -> u64
    where
        Double: FloatConvert<F>,
    {
        let soft = |value| narrow::<F>(value, NEAREST);
        let result = match self {
            Self::Add(a, b) => soft(a).add_r(soft(b), rounding),
            Self::Multiply(a, b) => soft(a).mul_r(soft(b), rounding),
            Self::MultiplyAdd(a, b, c) => soft(a).mul_add_r(soft(b), soft(c), rounding),
            Self::Divide(a, b) => soft(a).div_r(soft(b), rounding),
            Self::Integer(value) => F::from_i128_r(value, rounding),
        };
        result.value.to_bits() as u64
    }
}

/// The correctly rounded square root in type `ty`.
pub(crate) fn square_root(value: f64, ty: Type, rounding: Round) -> f64 {
    let nearest = encode(value.sqrt(), ty, NEAREST);
    let root = narrow::<Quad>(decode(nearest, ty), NEAREST);
    let (square, value) = ((root * root).value, narrow::<Quad>(value, NEAREST));
    let bits = match rounding {
        Round::TowardPositive if square < value => nearest + 1,
        Round::TowardNegative | Round::TowardZero if square > value => nearest - 1,
        _ => nearest,
    };
    decode(bits, ty)
}

/// The lesser, where -0 is less than +0 and a number wins over a NaN.
#[inline]
pub(crate) fn minimum(a: f64, b: f64) -> f64 {
    if a < b || (b.is_nan() && !a.is_nan()) || (a == b && a.is_sign_negative()) { a } else { b }
}

#[inline]
pub(crate) fn maximum(a: f64, b: f64) -> f64 {
    -minimum(-a, -b)
}
