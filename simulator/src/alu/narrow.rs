//! `fcvt` and `srnd`. E5M2 is the high byte of an `hf`, and `tf32` the high 19 bits of an `f`.

use genx_visa::{Opcode, Type};
use rustc_apfloat::ieee::{Double, Float8E4M3FN, Half};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::Computation;
use crate::core::float::{NEAREST, decode, encode, flush};

/// From here on, dropping bits leaves more than the largest `hf`.
const HF_OVERFLOW: f64 = 65536.0;

/// E4M3 has no infinities, and one NaN of each sign.
const E4M3_NAN: u8 = 0x7f;

fn from_e4m3(bits: u8) -> f64 {
    let value = Float8E4M3FN::from_bits(bits.into());
    f64::from_bits(FloatConvert::<Double>::convert(value, &mut false).value.to_bits() as u64)
}

/// What is too large becomes a NaN.
fn to_e4m3(half: u64) -> u8 {
    let narrowed: Float8E4M3FN = Half::from_bits(half.into()).convert(&mut false).value;
    if narrowed.is_nan() { (half >> 8) as u8 | E4M3_NAN } else { narrowed.to_bits() as u8 }
}

impl Computation {
    pub(super) fn narrow_float(&self, lane: usize) -> u64 {
        let [source, random, ..] = &self.sources;
        let (from, bits) = (source.ty, source.bits[lane]);
        let (dropped, quiet) = match from {
            Type::B => return encode(from_e4m3(bits as u8), Type::HF, NEAREST),
            _ if self.result == Type::B => return to_e4m3(bits).into(),
            Type::UB => return bits << 8,
            Type::HF => (8, 1 << 9),
            _ => (13, 1 << 22),
        };
        let (value, low) = (decode(bits, from), (1 << dropped) - 1);
        let rounded = match self.opcode {
            _ if value.is_nan() => bits | quiet,
            Opcode::Srnd => bits + (random.bits[lane] & low),
            _ if from == Type::F && flush(value, from) == 0.0 => bits & 1 << 31,
            _ => bits + low / 2 + (bits >> dropped & 1),
        } & !low;
        match (self.result, decode(rounded, from)) {
            (Type::UB, _) => rounded >> 8,
            (Type::HF, value) => {
                encode(value, Type::HF, if value.abs() >= HF_OVERFLOW { NEAREST } else { Round::TowardZero })
            }
            _ => rounded,
        }
    }
}
