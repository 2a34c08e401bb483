//! The values that operands and memory get.

use fastrand::Rng;
use genx_driver::Element::{self, *};

use super::table::{Type, Values};

/// Enough for each pair of edge values, and for some random ones.
pub const SAMPLES: usize = 1024;
/// The bytes in which [`Values::Places`] start. The memory has room for a block at the last one.
pub const PLACES: usize = 4096;
pub const MEMORY_BYTES: usize = PLACES + 1024;

const EDGES: usize = 28;

#[rustfmt::skip]
const INTEGERS: [i64; EDGES] = [
    0, 1, 2, -1, -2, 7, 8, 15, 16, 31, 32, 33, 63, 64, 127, 128, -128, 255, 256, 0x7fff, 0x8000, -0x8000, 0xffff,
    0x7fff_ffff, -0x8000_0000, 0xffff_ffff, i64::MAX, i64::MIN,
];

#[rustfmt::skip]
const FLOATS: [f64; EDGES] = [
    0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.5, -2.5, 3.0, 0.49999997, -1e-10, 127.5, -128.5, 255.5, 32767.5, 65504.0,
    2147483648.0, -2147483904.0, 4294967296.0, 9.223372036854776e18, f64::INFINITY, f64::NEG_INFINITY, f64::NAN,
    6e-8, -1e-44, 3.4e38, 1e-320,
];

pub fn encode(number: f64, element: Element) -> u64 {
    if element.is_float() { element.float_bits(number) } else { number as i64 as u64 & element.all_ones() }
}

fn edge(index: usize, element: Element) -> u64 {
    if element.is_float() { encode(FLOATS[index], element) } else { INTEGERS[index] as u64 & element.all_ones() }
}

/// An edge value, one of any magnitude, or any bits.
fn random(rng: &mut Rng, element: Element) -> u64 {
    match rng.u8(..3) {
        0 => edge(rng.usize(..EDGES), element),
        1 if element.is_float() => encode((rng.f64() - 0.5) * f64::from(1 << rng.u8(..12)), element),
        1 => (rng.i64(..) >> rng.u32(..element.bits())) as u64 >> (64 - element.bits()),
        _ => rng.u64(..) & element.all_ones(),
    }
}

/// The lanes of operand number `position` in one round. The first two operands go through all pairs of edge values.
pub fn lanes(rng: &mut Rng, ty: Type, values: Values, position: usize, round: usize) -> Vec<u64> {
    let element = ty.element;
    let mut lane = |lane: usize| match (values, (round * ty.lanes() + lane) * 389 % SAMPLES) {
        _ if element == I1 => u64::from(rng.u8(..4) != 0),
        (Values::Between(low, high, step), _) => {
            let number = low + rng.f64() * (high - low);
            encode(if element.is_float() && step == 1.0 { number } else { number.floor() * step }, element)
        }
        // An odd factor keeps the lanes apart.
        (Values::Places(step), _) => ((round * 13 + lane * 37 + 5) * step % PLACES) as u64,
        (_, sample) if position < 2 && sample < EDGES * EDGES => {
            edge([sample % EDGES, sample / EDGES][position], element)
        }
        _ => random(rng, element),
    };
    (0..ty.lanes()).map(&mut lane).collect()
}
