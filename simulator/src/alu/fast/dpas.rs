//! `dpas` with all its lanes enabled.

use genx_visa::{Precision, Type};
use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use multiversion::multiversion;

use super::lanes;
use crate::alu::Product;
use crate::core::FastPath;
use crate::core::lanes::Mask;

const MAX_ROWS: usize = 8;
const MAX_COLUMNS: usize = 16;
const STAGES: usize = 8;
/// The most rows that `b` has, with integers of 4 bits or less.
const MAX_INNER: usize = 64;

const TF32_BITS: u32 = !0x1fff;

impl Product {
    pub fn run_fast(&self, registers: &mut [u8], mask: Mask) -> Option<FastPath> {
        let path = if self.a.1.is_float() { FastPath::FloatDpas } else { FastPath::IntegerDpas };
        (mask.0 == Mask::first(self.columns as u32).0 && multiply(self, registers)).then_some(path)
    }

    /// Each stage adds `PER_STAGE` products to a sum, and rounds it to `f`.
    #[inline(always)]
    fn on_floats<const COLUMNS: usize, const PER_STAGE: usize>(&self, registers: &mut [u8]) -> bool {
        let ty = match self.a.1 {
            Precision::F16 => Type::HF,
            Precision::Bf16 => Type::BF,
            _ => Type::F,
        };
        let (mut a, mut b) = ([[[0.0; PER_STAGE]; STAGES]; MAX_ROWS], [[[0.0; PER_STAGE]; COLUMNS]; STAGES]);
        let (a, mut sums) = (&mut a[..self.rows], [[0.0; COLUMNS]; MAX_ROWS]);
        let sums = &mut sums[..self.rows];
        read_floats(&registers[self.a.0..], ty, TF32_BITS, a.as_flattened_mut().as_flattened_mut());
        read_floats(&registers[self.b.0..], ty, TF32_BITS, b.as_flattened_mut().as_flattened_mut());
        if let Some((start, ty)) = self.accumulator {
            read_floats(&registers[start..], ty, !0, sums.as_flattened_mut());
        }

        for (stage, b) in b.iter().enumerate() {
            let [first, last]: [[f64; COLUMNS]; 2] =
                [lanes(|column| b[column][0].into()), lanes(|column| b[column][PER_STAGE - 1].into())];
            for (sums, a) in sums.iter_mut().zip(&*a) {
                let (a_first, a_last) = (f64::from(a[stage][0]), f64::from(a[stage][PER_STAGE - 1]));
                *sums = lanes(|column| {
                    let product = a_first * first[column];
                    let products = if PER_STAGE == 1 { product } else { product + a_last * last[column] };
                    (f64::from(sums[column]) + products) as f32
                });
            }
        }

        let has_nan = sums.as_flattened().iter().fold(false, |any, sum| any | sum.is_nan());
        if !has_nan {
            write_floats(sums.as_flattened(), self.destination.1, &mut registers[self.destination.0..]);
        }
        !has_nan
    }

    #[inline(always)]
    fn on_integers<const COLUMNS: usize>(&self, registers: &mut [u8]) -> bool {
        let dwords = |start: usize| registers[start..].as_chunks::<4>().0;
        let dword = |bytes: [u8; 4]| i32::from_le_bytes(bytes);
        let (mut sums, mut b) = ([[0; COLUMNS]; MAX_ROWS], [[0; COLUMNS]; MAX_INNER]);
        let (sums, b) = (&mut sums[..self.rows], &mut b[..self.inner]);
        if let Some((start, _)) = self.accumulator {
            sums.as_flattened_mut().iter_mut().zip(dwords(start)).for_each(|(sum, bytes)| *sum = dword(*bytes));
        }
        let (a_bits, b_bits) = (self.a.1.bits() as usize, self.b.1.bits() as usize);
        for (k, row) in b.iter_mut().enumerate() {
            let packed = &dwords(self.b.0)[k * b_bits / 32 * COLUMNS..][..COLUMNS];
            *row = lanes(|column| field(dword(packed[column]), k * b_bits % 32, self.b.1));
        }
        for (row, sums) in sums.iter_mut().enumerate() {
            for (k, b) in b.iter().enumerate() {
                let bit = (row * self.inner + k) * a_bits;
                let a = field(registers[self.a.0 + bit / 8].into(), bit % 8, self.a.1);
                *sums = lanes(|column| sums[column].wrapping_add(a.wrapping_mul(b[column])));
            }
        }
        write_each(sums.as_flattened(), &mut registers[self.destination.0..], i32::to_le_bytes);
        true
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn multiply(dpas: &Product, registers: &mut [u8]) -> bool {
    match (dpas.columns, dpas.a.1) {
        (8, Precision::F16 | Precision::Bf16) => dpas.on_floats::<8, 2>(registers),
        (16, Precision::F16 | Precision::Bf16) => dpas.on_floats::<16, 2>(registers),
        (16, Precision::Tf32) => dpas.on_floats::<16, 1>(registers),
        (8, precision) if !precision.is_float() => dpas.on_integers::<8>(registers),
        (16, precision) if !precision.is_float() => dpas.on_integers::<16>(registers),
        _ => false,
    }
}

/// The integer that starts at `bit` of `packed`.
#[inline(always)]
fn field(packed: i32, bit: usize, precision: Precision) -> i32 {
    let is_signed = matches!(precision, Precision::S2 | Precision::S4 | Precision::S8);
    let sign = i32::from(is_signed) << (precision.bits() - 1);
    (packed >> bit & ((1 << precision.bits()) - 1) ^ sign).wrapping_sub(sign)
}

/// Of an `f`, only the bits in `kept` count.
#[inline(always)]
fn read_floats(from: &[u8], ty: Type, kept: u32, into: &mut [f32]) {
    match ty {
        Type::HF => {
            let halves = &mut [f16::ZERO; 2 * STAGES * MAX_COLUMNS][..into.len()];
            read_each(from, halves, f16::from_le_bytes);
            halves.convert_to_f32_slice(into);
        }
        Type::BF => read_each(from, into, |bytes| f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16)),
        _ => read_each(from, into, |bytes| f32::from_bits(u32::from_le_bytes(bytes) & kept)),
    }
}

#[inline(always)]
fn write_floats(from: &[f32], ty: Type, into: &mut [u8]) {
    match ty {
        Type::HF => {
            let halves = &mut [f16::ZERO; MAX_ROWS * MAX_COLUMNS][..from.len()];
            halves.convert_from_f32_slice(from);
            write_each(halves, into, f16::to_le_bytes);
        }
        Type::BF => write_each(from, into, |sum| bf16::from_f32(sum).to_le_bytes()),
        _ => write_each(from, into, f32::to_le_bytes),
    }
}

#[inline(always)]
fn read_each<T, const BYTES: usize>(from: &[u8], into: &mut [T], decode: impl Fn([u8; BYTES]) -> T) {
    for (bytes, value) in from.as_chunks().0[..into.len()].iter().zip(into) {
        *value = decode(*bytes);
    }
}

#[inline(always)]
fn write_each<T: Copy, const BYTES: usize>(from: &[T], into: &mut [u8], encode: impl Fn(T) -> [u8; BYTES]) {
    for (bytes, value) in into.as_chunks_mut().0[..from.len()].iter_mut().zip(from) {
        *bytes = encode(*value);
    }
}
