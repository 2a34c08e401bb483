//! `fcvt` and `srnd`. E5M2 is the high byte of an `hf`, and `tf32` the high 19 bits of an `f`.

use genx_visa::{Opcode, Type};
use rustc_apfloat::Round;

use super::Computation;
use crate::float::{NEAREST, decode, encode, flush};

/// From here on, dropping bits leaves more than the largest `hf`.
const HF_OVERFLOW: f64 = 65536.0;

impl Computation {
    pub(super) fn narrow_float(&self, lane: usize) -> u64 {
        let [source, random, ..] = &self.sources;
        let (from, bits) = (source.ty, source.bits[lane]);
        let (dropped, quiet) = match from {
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
