//! Widths, elements and numbers, biased to the awkward ones.

use fastrand::Rng;

use super::{Generator, weighted};
use crate::meaning::float;
use crate::program::{Op, Value};
use crate::types::{Element, Type};

pub fn width(rng: &mut Rng) -> u32 {
    let pick = |rng: &mut Rng, widths: &[u32]| widths[rng.usize(..widths.len())];
    match rng.u32(0..100) {
        0..10 => 1,
        10..42 => pick(rng, &[2, 4, 8, 8, 16, 16, 32]),
        42..80 => pick(rng, &[3, 5, 6, 7, 9, 12, 13, 15, 17, 20, 24, 31]),
        80..93 => pick(rng, &[33, 37, 40, 48, 63, 64, 65]),
        93..98 => rng.u32(2..=128),
        _ => rng.u32(129..=300),
    }
}

pub fn element(rng: &mut Rng) -> Element {
    use Element::*;
    let elements = [(2, I1), (6, I8), (6, I16), (10, I32), (5, I64), (3, F16), (1, BF16), (6, F32), (3, F64)];
    weighted(rng, &elements, |element| element.0).1
}

/// Numbers at which rounding, clamping or the packing of immediates changes.
const FLOAT_EDGES: &[f64] = &[
    0.0,
    0.125,
    0.25,
    0.5,
    1.0,
    1.5,
    2.0,
    2.5,
    31.0,
    127.5,
    255.0,
    32768.0,
    65504.0,
    65520.0,
    8388607.5,
    2147483648.0,
    4294967296.0,
    9223372036854775808.0,
    18446744073709551616.0,
    f64::INFINITY,
    f64::NAN,
];

impl Generator {
    fn edge(&mut self, element: Element) -> i128 {
        let sign = if self.chance(35) { -1 } else { 1 };
        let nudge = self.pick(&[-1, 0, 0, 1]);
        match self.rng.u32(0..8) {
            0 => nudge,
            1 => (1 << (element.bits() - 1)) + nudge,
            _ if element.is_float() => {
                i128::from(float::nearest_bits(element, sign as f64 * self.pick(FLOAT_EDGES))) + nudge
            }
            2..5 => sign * (1 << self.pick(&[7, 8, 15, 16, 31, 32]).min(element.bits())) + nudge,
            5 => sign * (1 << self.rng.u32(..element.bits())) + nudge,
            // Two or three bits far apart: ties, and sticky bits, for conversions to floats.
            _ => (0..3).map(|_| 1 << self.rng.u32(..element.bits())).sum(),
        }
    }

    fn small(&mut self, element: Element, number: i128) -> i128 {
        if element.is_float() { float::nearest_bits(element, number as f64 / 8.0).into() } else { number }
    }

    fn number(&mut self, element: Element) -> i128 {
        match self.rng.u32(0..10) {
            0..2 => self.edge(element),
            2..5 => {
                let number = self.rng.i128(-20..=20);
                self.small(element, number)
            }
            5..9 if element.is_float() => float::nearest_bits(element, (self.rng.f64() - 0.4) * 12.0).into(),
            5 => (self.rng.i64(..) >> self.rng.u32(..64)).into(),
            _ => self.rng.u64(..).into(),
        }
    }

    /// Random lanes as they lie in memory.
    pub(super) fn random_bytes(&mut self, Type { element, lanes }: Type) -> Vec<u8> {
        (0..lanes).flat_map(|_| self.number(element).to_le_bytes().into_iter().take(element.bytes() as usize)).collect()
    }

    pub(super) fn random_constant(&mut self, ty: Type) -> Value {
        let element = ty.element;
        let (start, step, period) = (self.rng.i128(-9..=9), self.pick(&[1, 1, 2, 3, 4, -1, 100]), self.rng.u32(2..=8));
        let nibbles = self.pick(&[(0, 15), (-8, 7), (-1, 9), (0, 1)]);
        let repeated: Vec<_> = (0..period).map(|_| self.number(element)).collect();
        let kind = self.rng.u32(0..12);
        let mut number = |lane: u32| match kind {
            0..4 => repeated[0],
            4 => self.small(element, start.signum() * if element.is_float() { 8 } else { 1 }),
            5..7 => {
                let nibble = self.rng.i128(nibbles.0..=nibbles.1);
                self.small(element, nibble)
            }
            7..9 => self.small(element, start + step * i128::from(lane)),
            9 => repeated[(lane % period) as usize],
            10 => repeated[(lane / period % period) as usize],
            _ => self.number(element),
        };
        let lanes = (0..ty.lanes).map(|lane| element.wrap(number(lane))).collect();
        self.emit(Op::Constant(lanes), &[], ty)
    }
}
