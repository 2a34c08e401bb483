//! Float instructions that round to nearest, in the host's `f64`.
//!
//! It has over twice the bits of an `f`, so rounding a sum, product, quotient or root by way of it changes nothing.

use genx_visa::{Modifier, Opcode, Relation, Type};
use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};

use super::integer::clamp;
use super::{DecodedAlu, Input, compare, lanes};
use crate::alu::float::source_control;
use crate::core::float::{Control, maximum, minimum};

/// For conversions, which never flush.
const KEEP_DENORMALS: Control = Control(!0);

/// The fraction bits that an `f64` has beyond those of an `f32`.
const EXTRA_BITS: u64 = (1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS)) - 1;

#[inline(always)]
fn sign_bit(ty: Type) -> u64 {
    1 << (8 * ty.bytes() - 1)
}

#[inline(always)]
fn flush<const N: usize>(bits: [u64; N], ty: Type, control: Control) -> [u64; N] {
    if control.keeps_denormals(ty) {
        return bits;
    }
    let exponent = match ty {
        Type::HF => f16::INFINITY.to_bits().into(),
        Type::BF => bf16::INFINITY.to_bits().into(),
        Type::F => f32::INFINITY.to_bits().into(),
        _ => f64::INFINITY.to_bits(),
    };
    let sign = sign_bit(ty);
    lanes(|lane| if bits[lane] & exponent == 0 { bits[lane] & sign } else { bits[lane] })
}

#[inline(always)]
fn decode<const N: usize>(bits: [u64; N], ty: Type, control: Control) -> [f64; N] {
    let bits = flush(bits, ty, control);
    match ty {
        Type::HF => {
            let mut singles = [0.0; N];
            lanes::<N, _>(|lane| f16::from_bits(bits[lane] as u16)).convert_to_f32_slice(&mut singles);
            lanes(|lane| singles[lane].into())
        }
        Type::BF => lanes(|lane| f32::from_bits((bits[lane] as u32) << 16).into()),
        Type::F => lanes(|lane| f32::from_bits(bits[lane] as u32).into()),
        _ => lanes(|lane| f64::from_bits(bits[lane])),
    }
}

#[inline(always)]
fn encode<const N: usize>(values: [f64; N], ty: Type, control: Control) -> [u64; N] {
    let bits = match ty {
        Type::HF => {
            // The host converts only from `f32`. A last bit that stands for all dropped ones keeps that one rounding.
            let sticky = |bits: u64| (bits | (bits & EXTRA_BITS).wrapping_add(EXTRA_BITS)) & !EXTRA_BITS;
            let mut halves = [f16::ZERO; N];
            halves.convert_from_f32_slice(&lanes::<N, _>(|lane| f64::from_bits(sticky(values[lane].to_bits())) as f32));
            lanes(|lane| halves[lane].to_bits().into())
        }
        // Only an `f` becomes a `bf`.
        Type::BF => lanes(|lane| bf16::from_f32(values[lane] as f32).to_bits().into()),
        Type::F => lanes(|lane| (values[lane] as f32).to_bits().into()),
        _ => lanes(|lane| values[lane].to_bits()),
    };
    flush(bits, ty, control)
}

#[inline(always)]
fn round<const N: usize>(values: [f64; N], ty: Type, control: Control) -> [f64; N] {
    decode(encode(values, ty, control), ty, KEEP_DENORMALS)
}

impl Input {
    #[inline(always)]
    fn floats<const N: usize>(&self, registers: &[u8], control: Control) -> [f64; N] {
        let (bits, sign) = (self.bits::<N>(registers), sign_bit(self.ty));
        let (kept, flipped) = match self.modifier {
            Some(Modifier::Neg) => (!0, sign),
            Some(Modifier::Abs) => (!sign, 0),
            Some(Modifier::NegAbs) => (!sign, sign),
            _ => (!0, 0),
        };
        decode(lanes(|lane| bits[lane] & kept ^ flipped), self.ty, control)
    }
}

/// What the host can do only lane by lane.
fn function(opcode: Opcode) -> Option<fn(f64) -> f64> {
    match opcode {
        Opcode::Log => Some(f64::log2),
        Opcode::Exp => Some(f64::exp2),
        Opcode::Sin => Some(f64::sin),
        Opcode::Cos => Some(f64::cos),
        _ => None,
    }
}

impl DecodedAlu {
    /// The type in which the work is done, if [`Self::floats`] has the opcode.
    pub(super) fn working_type(&self, sources: &[Input]) -> Option<Type> {
        use Opcode::*;
        let (opcode, result) = (self.opcode, self.output.ty());
        let has = |ty| sources.iter().any(|source| source.ty == ty);
        let is_known = matches!(opcode, Add | Mul | Mad | Min | Max | Div | Divm | Inv | Sqrt | Sqrtm | Rsqrt)
            || matches!(opcode, Frc | Rndd | Rndu | Rnde | Rndz)
            || function(opcode).is_some();
        (is_known && result != Type::BF && !has(Type::BF)).then_some(if has(Type::F) { Type::F } else { result })
    }

    #[inline(always)]
    fn float_sources<const N: usize>(&self, registers: &[u8], control: Control) -> [[f64; N]; 3] {
        let mut sources = [[0.0; N]; 3];
        for (values, source) in sources.iter_mut().zip(&self.sources).take(self.source_count) {
            *values = source.floats(registers, source_control(self.opcode, control));
        }
        sources
    }

    #[inline(always)]
    pub(super) fn floats<const N: usize>(&self, ty: Type, registers: &[u8], control: Control) -> Option<[u64; N]> {
        use Opcode::*;
        let [a, b, c] = &self.float_sources::<N>(registers, control);
        let values = match self.opcode {
            Add => lanes(|lane| a[lane] + b[lane]),
            Mul => lanes(|lane| a[lane] * b[lane]),
            Mad if ty == Type::F => lanes(|lane| (a[lane] as f32).mul_add(b[lane] as f32, c[lane] as f32).into()),
            Mad => lanes(|lane| a[lane].mul_add(b[lane], c[lane])),
            Min => lanes(|lane| minimum(a[lane], b[lane])),
            Max => lanes(|lane| maximum(a[lane], b[lane])),
            Frc => lanes(|lane| a[lane] - a[lane].floor()),
            Rndd => lanes(|lane| a[lane].floor()),
            Rndu => lanes(|lane| a[lane].ceil()),
            Rnde => lanes(|lane| a[lane].round_ties_even()),
            Rndz => lanes(|lane| a[lane].trunc()),
            Div if ty != Type::DF => {
                let inverses = round::<N>(lanes(|lane| b[lane].recip()), ty, control);
                lanes(|lane| a[lane] * inverses[lane])
            }
            Div | Divm => lanes(|lane| a[lane] / b[lane]),
            Inv => lanes(|lane| a[lane].recip()),
            Sqrt | Sqrtm => lanes(|lane| a[lane].sqrt()),
            Rsqrt => lanes(|lane| a[lane].sqrt().recip()),
            opcode => a.map(function(opcode)?),
        };
        self.finish(values, ty != self.output.ty(), control)
    }

    #[inline(always)]
    pub(super) fn compare_floats<const N: usize>(
        &self,
        relation: Relation,
        registers: &[u8],
        control: Control,
    ) -> [u64; N] {
        let [a, b, _] = &self.float_sources(registers, control);
        compare(relation, a, b)
    }

    #[inline(always)]
    pub(super) fn convert_floats<const N: usize>(&self, registers: &[u8], control: Control) -> Option<[u64; N]> {
        let (from, to) = (self.sources[0].ty, self.output.ty());
        let values = self.sources[0].floats(registers, if from == to { control } else { KEEP_DENORMALS });
        self.finish(values, (from, to) == (Type::DF, Type::HF), KEEP_DENORMALS)
    }

    #[inline(always)]
    pub(super) fn floats_to_integers<const N: usize>(&self, registers: &[u8]) -> [u64; N] {
        let values = self.sources[0].floats::<N>(registers, KEEP_DENORMALS);
        clamp(&lanes(|lane| values[lane] as i64), self.output.ty())
    }

    #[inline(always)]
    pub(super) fn integers_to_floats<const N: usize>(&self, registers: &[u8]) -> Option<[u64; N]> {
        let values = self.sources[0].integers::<N>(registers);
        self.finish(lanes(|lane| values[lane] as f64), false, KEEP_DENORMALS)
    }

    /// The bits of the result, unless a lane is a NaN. `by_single` rounds to `f` first.
    #[inline(always)]
    fn finish<const N: usize>(&self, mut values: [f64; N], by_single: bool, control: Control) -> Option<[u64; N]> {
        if values.iter().fold(false, |any, value| any | value.is_nan()) {
            return None;
        }
        if by_single {
            values = lanes(|lane| (values[lane] as f32).into());
        }
        if self.saturate {
            values = lanes(|lane| if values[lane] > 0.0 { values[lane].min(1.0) } else { 0.0 });
        }
        Some(encode(values, self.output.ty(), control))
    }
}
