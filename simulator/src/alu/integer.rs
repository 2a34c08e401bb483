//! Integer instructions. Sources are extended by their own type, and the result is exact until it is stored.

use genx_visa::{Modifier, Opcode, Type};

use super::{Computation, Values};
use crate::core::lanes::extend;

impl Values {
    /// The value of a lane, after the modifier.
    pub(super) fn integer(&self, lane: usize) -> i128 {
        let value = extend(self.bits[lane].into(), 8 * self.ty.bytes(), self.ty.is_signed());
        match self.modifier {
            None => value,
            Some(Modifier::Neg) => -value,
            Some(Modifier::Abs) => value.abs(),
            Some(Modifier::NegAbs) => -value.abs(),
            Some(Modifier::Not) => !value,
        }
    }
}

pub(super) fn clamp(value: i128, ty: Type) -> i128 {
    let magnitude = 1 << (8 * ty.bytes() - u32::from(ty.is_signed()));
    value.clamp(if ty.is_signed() { -magnitude } else { 0 }, magnitude - 1)
}

impl Computation {
    pub(super) fn fit_integer(&self, exact: i128) -> u64 {
        (if self.saturate { clamp(exact, self.result) } else { exact }) as u64
    }

    pub(super) fn exact_integer(&self, lane: usize) -> i128 {
        use Opcode::*;
        let source = |index: usize| self.sources[index].integer(lane);
        let (a, b) = (source(0), source(1));
        let first = self.sources[0].ty;
        let shifted_bits = 8 * first.bytes().max(self.result.bytes()).max(4);
        let count = b as u32 & (shifted_bits - 1);
        match self.opcode {
            Add | Addc => a + b,
            Add3 | Add3o => a + b + source(2),
            Subb => a - b,
            Avg => (a + b + 1) >> 1,
            Mul => a * b,
            Mulh => (a * b) >> 32,
            Mad | Madw => a * b + source(2),
            Dp4a => a + (0..4).map(|byte| self.byte(1, lane, byte) * self.byte(2, lane, byte)).sum::<i128>(),
            Div => a.checked_div(b).unwrap_or(-1),
            Mod => a.checked_rem(b).unwrap_or(-1),
            Min => a.min(b),
            Max => a.max(b),
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Not => !a,
            Bfn(table) => boolean_function(table, [a, b, source(2)]),
            Shl => a << count,
            Shr => extend(a, shifted_bits, false) >> count,
            Asr => a >> count,
            Rol => rotate_left(a, b, first),
            Ror => rotate_left(a, -b, first),
            Bfe if a & 31 == 0 => 0,
            Bfe => extend(source(2) >> (b & 31), a as u32 & 31, self.result.is_signed()),
            Bfi => {
                let field = ((1 << (a & 31)) - 1) << (b & 31);
                source(2) << (b & 31) & field | source(3) & !field
            }
            Bfrev => (a as u32).reverse_bits().into(),
            Cbit => a.count_ones().into(),
            Lzd => (a as u32).leading_zeros().into(),
            Fbh | Fbl if a == 0 || a == -1 => -1,
            Fbh => (if a < 0 { !a } else { a } as u32).leading_zeros().into(),
            Fbl => a.trailing_zeros().into(),
            _ => unreachable!("the verifier allows no integers in {}", self.opcode),
        }
    }

    fn byte(&self, source: usize, lane: usize, byte: u32) -> i128 {
        let values = &self.sources[source];
        extend(values.integer(lane) >> (8 * byte), 8, values.ty.is_signed())
    }
}

fn rotate_left(value: i128, count: i128, ty: Type) -> i128 {
    let bits = 8 * ty.bytes();
    let (value, count) = (extend(value, bits, false), count as u32 & (bits - 1));
    value << count | value >> (bits - count)
}

/// Ors together the rows of the truth table that hold.
fn boolean_function(table: u8, sources: [i128; 3]) -> i128 {
    let matching = |row: u8| {
        (0..3).fold(-1, |bits, index| bits & if row >> index & 1 != 0 { sources[index] } else { !sources[index] })
    };
    (0..8).filter(|row| table >> row & 1 != 0).fold(0, |bits, row| bits | matching(row))
}
