//! What instructions compute from their sources, in vISA and in machine code alike. Operations go by vISA's names.

mod dpas;
pub(crate) mod fast;
mod float;
mod integer;
mod narrow;
pub(crate) mod undefined;
mod vector;

use std::cmp::Ordering;

pub(crate) use dpas::Product;
use genx_visa::{Modifier, Opcode, Relation, Type};
use integer::clamp;

use crate::core::float::{Control, decode};
use crate::core::lanes::{LaneBits, MAX_LANES, Mask};

/// A source as read, before its modifier.
#[derive(Clone, Copy)]
pub(crate) struct Values {
    pub ty: Type,
    pub modifier: Option<Modifier>,
    pub bits: LaneBits,
}

impl Values {
    pub const NONE: Self = Self { ty: Type::UB, modifier: None, bits: [0; MAX_LANES] };
}

/// An instruction on regions, with its sources read.
#[derive(Clone)]
pub(crate) struct Computation {
    pub opcode: Opcode,
    pub saturate: bool,
    pub result: Type,
    /// Those that the opcode lacks are [`Values::NONE`].
    pub sources: [Values; 4],
    /// The lanes of `sel` that take the first source.
    pub chosen: Mask,
    pub control: Control,
}

impl Computation {
    /// The bits of a lane of the result, and of the carry, high half or flag if there is one.
    pub fn lane(&self, lane: usize) -> (u64, u64) {
        let [a, b, ..] = &self.sources;
        match self.opcode {
            Opcode::Mov => (self.convert(a, lane), 0),
            Opcode::Sel => (self.convert(if self.chosen.has(lane) { a } else { b }, lane), 0),
            Opcode::Setp => (a.bits[lane], 0),
            Opcode::Cmp(relation) => {
                let order = match a.ty.is_float() {
                    true => self.float_input(a, lane).partial_cmp(&self.float_input(b, lane)),
                    false => Some(a.integer(lane).cmp(&b.integer(lane))),
                };
                (u64::from(holds(relation, order)).wrapping_neg(), 0)
            }
            Opcode::Movs => (a.bits[lane], 0),
            Opcode::Fcvt | Opcode::Srnd => (self.narrow_float(lane), 0),
            Opcode::Sad2 | Opcode::Sad2add => (self.sum_of_differences(lane), 0),
            Opcode::Invm | Opcode::Rsqtm => {
                let bits = self.float_result(lane);
                let value = decode(bits, self.result);
                (bits, (value == 0.0 || !value.is_finite()).into())
            }
            Opcode::Add3o => {
                let exact = self.exact_integer(lane);
                (exact as u64, (clamp(exact, self.result) != exact).into())
            }
            _ if a.ty.is_float() => (self.float_result(lane), 0),
            _ => {
                let exact = self.exact_integer(lane);
                let high = (exact >> 32) as u64;
                (self.fit_integer(exact), if self.opcode == Opcode::Subb { high & 1 } else { high })
            }
        }
    }
}

pub(crate) fn holds(relation: Relation, order: Option<Ordering>) -> bool {
    order.map_or(
        relation == Relation::Ne,
        match relation {
            Relation::Eq => Ordering::is_eq,
            Relation::Ne => Ordering::is_ne,
            Relation::Gt => Ordering::is_gt,
            Relation::Ge => Ordering::is_ge,
            Relation::Lt => Ordering::is_lt,
            Relation::Le => Ordering::is_le,
        },
    )
}

/// A lane of an immediate, which may be a packed vector.
pub(crate) fn unpack(ty: Type, bits: u64, lane: usize) -> u64 {
    match ty {
        Type::UV => bits >> (4 * lane) & 0xf,
        Type::V => ((bits >> (4 * lane) << 60) as i64 >> 60) as u64 & 0xffff,
        Type::VF => {
            let (sign, magnitude) = (bits >> (8 * lane + 7) & 1, bits >> (8 * lane) & 0x7f);
            // The exponent's bias goes from 3 to 127. There are no denormals, and all zeros is zero.
            sign << 31 | if magnitude == 0 { 0 } else { (magnitude << 19) + (124 << 23) }
        }
        _ => bits,
    }
}
