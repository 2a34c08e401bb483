//! Integer instructions, in 64 bits that wrap.

use genx_visa::{Modifier, Opcode, Type};

use super::{DecodedAlu, Input, compare, lanes};
use crate::core::lanes::Mask;

impl Input {
    /// Whether every value, after the modifier, is an `i64`.
    fn is_exact(&self) -> bool {
        self.ty.bytes() < 8 || (self.ty == Type::Q && self.modifier.is_none())
    }

    #[inline(always)]
    pub(super) fn integers<const N: usize>(&self, registers: &[u8]) -> [i64; N] {
        let (bits, sign) = (self.bits::<N>(registers), i64::from(self.ty.is_signed()) << (8 * self.ty.bytes() - 1));
        let values: [i64; N] = lanes(|lane| (bits[lane] as i64 ^ sign).wrapping_sub(sign));
        match self.modifier {
            None => values,
            Some(Modifier::Neg) => lanes(|lane| values[lane].wrapping_neg()),
            Some(Modifier::Abs) => lanes(|lane| values[lane].wrapping_abs()),
            Some(Modifier::NegAbs) => lanes(|lane| values[lane].wrapping_abs().wrapping_neg()),
            Some(Modifier::Not) => lanes(|lane| !values[lane]),
        }
    }
}

/// The bits of the nearest values of `ty`, which is smaller than 64 bits.
#[inline(always)]
pub(super) fn clamp<const N: usize>(values: &[i64; N], ty: Type) -> [u64; N] {
    let magnitude = 1_i64 << (8 * ty.bytes() - u32::from(ty.is_signed()));
    let (least, most) = (if ty.is_signed() { -magnitude } else { 0 }, magnitude - 1);
    lanes(|lane| values[lane].max(least).min(most) as u64)
}

impl DecodedAlu {
    /// Whether [`Self::integers`] has the opcode, and 64 bits lose nothing that reaches the result.
    pub(super) fn fits_64_bits(&self) -> bool {
        use Opcode::*;
        let all = |holds: fn(&Input) -> bool| self.sources.iter().all(holds);
        match self.opcode {
            Mov | Sel | Add | Add3 | Avg | Min | Max if self.saturate => {
                self.output.ty().bytes() < 8 && all(|source| source.ty.bytes() < 8)
            }
            _ if self.saturate => false,
            Mov | Sel | Add | Add3 | Mul | Mulh | Mad | And | Or | Xor | Not | Bfn(_) | Shl | Shr => all(|source| {
                source.ty != Type::UQ || !matches!(source.modifier, Some(Modifier::Abs | Modifier::NegAbs))
            }),
            Avg | Min | Max | Asr | Cmp(_) => all(Input::is_exact),
            _ => false,
        }
    }

    #[inline(always)]
    pub(super) fn integers<const N: usize>(&self, registers: &[u8], chosen: Mask) -> [u64; N] {
        use Opcode::*;
        let mut sources = [[0; N]; 3];
        for (values, source) in sources.iter_mut().zip(&self.sources).take(self.source_count) {
            *values = source.integers(registers);
        }
        let [a, b, c] = &sources;
        let shifted_bits = 8 * self.sources[0].ty.bytes().max(self.output.ty().bytes()).max(4);
        let (counted, shifted) = (i64::from(shifted_bits - 1), u64::MAX >> (64 - shifted_bits));
        let values = match self.opcode {
            Mov => *a,
            Sel => lanes(|lane| if chosen.has(lane) { a[lane] } else { b[lane] }),
            Cmp(relation) => return compare(relation, a, b),
            Add | Add3 => lanes(|lane| a[lane].wrapping_add(b[lane]).wrapping_add(c[lane])),
            Avg => lanes(|lane| a[lane].wrapping_add(b[lane]).wrapping_add(1) >> 1),
            Mul | Mad => lanes(|lane| a[lane].wrapping_mul(b[lane]).wrapping_add(c[lane])),
            Mulh => lanes(|lane| a[lane].wrapping_mul(b[lane]) >> 32),
            Min => lanes(|lane| a[lane].min(b[lane])),
            Max => lanes(|lane| a[lane].max(b[lane])),
            And => lanes(|lane| a[lane] & b[lane]),
            Or => lanes(|lane| a[lane] | b[lane]),
            Xor => lanes(|lane| a[lane] ^ b[lane]),
            Not => lanes(|lane| !a[lane]),
            Bfn(table) => {
                let choose = |by: i64, zero: i64, one: i64| by & one | !by & zero;
                let row = |row: usize| -i64::from(table >> row & 1);
                lanes(|lane| {
                    let [w, x, y, z] = lanes(|pair| choose(a[lane], row(2 * pair), row(2 * pair + 1)));
                    choose(c[lane], choose(b[lane], w, x), choose(b[lane], y, z))
                })
            }
            Shl => lanes(|lane| a[lane].wrapping_shl((b[lane] & counted) as u32)),
            Shr => lanes(|lane| (a[lane] as u64 & shifted).wrapping_shr((b[lane] & counted) as u32) as i64),
            Asr => lanes(|lane| a[lane].wrapping_shr((b[lane] & counted) as u32)),
            _ => unreachable!("{} was not decoded", self.opcode),
        };
        if self.saturate { clamp(&values, self.output.ty()) } else { lanes(|lane| values[lane] as u64) }
    }
}
