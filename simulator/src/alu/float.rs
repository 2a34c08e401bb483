//! Float instructions and conversions.

use genx_visa::{Modifier, Opcode, Type};

use super::integer::clamp;
use super::{Computation, Values};
use crate::core::float::{Control, Exact, NEAREST, decode, encode, flush, maximum, minimum, round, square_root};

/// The code that the finalizer makes of an exact quotient or root keeps denormals until it has the result.
#[inline]
pub(super) fn source_control(opcode: Opcode, control: Control) -> Control {
    if matches!(opcode, Opcode::Divm | Opcode::Sqrtm) { Control(!0) } else { control }
}

impl Values {
    /// The bits of a float lane after the modifier, which touches only the sign.
    fn float_bits(&self, lane: usize) -> u64 {
        let (bits, sign) = (self.bits[lane], 1 << (8 * self.ty.bytes() - 1));
        match self.modifier {
            Some(Modifier::Neg) => bits ^ sign,
            Some(Modifier::Abs) => bits & !sign,
            Some(Modifier::NegAbs) => bits | sign,
            _ => bits,
        }
    }
}

impl Computation {
    /// A source of arithmetic or comparison.
    pub(super) fn float_input(&self, values: &Values, lane: usize) -> f64 {
        source_control(self.opcode, self.control).flush(decode(values.float_bits(lane), values.ty), values.ty)
    }

    /// What `mov` makes of a lane.
    pub(super) fn convert(&self, values: &Values, lane: usize) -> u64 {
        let (from, to, rounding) = (values.ty, self.result, self.control.rounding());
        if from.is_integer() && to.is_integer() {
            return self.fit_integer(values.integer(lane));
        }
        // The hardware has no direct way between 64 bits and `hf` or bytes: the finalizer goes by `f` and `w`.
        let wide = from.bytes() == 8;
        let first_step = if wide && to == Type::HF { Type::F } else { to };
        if from.is_integer() {
            return self.fit_float(Exact::Integer(values.integer(lane)).rounded(first_step, rounding));
        }
        let bits = values.float_bits(lane);
        let value = decode(bits, from);
        match to {
            Type::UB | Type::B if wide => self.fit_integer(clamp(value as i128, Type::W)),
            _ if to.is_integer() => clamp(value as i128, to) as u64,
            _ if to == from && !self.saturate && values.modifier.is_none() => bits,
            _ if to == from => self.fit_float(self.control.flush(value, from)),
            Type::BF => encode(value, to, NEAREST),
            Type::F if from == Type::BF => bits << 16,
            _ if to.bytes() < from.bytes() => self.fit_float(round(flush(value, from), first_step, rounding)),
            _ => self.fit_float(value),
        }
    }

    fn fit_float(&self, value: f64) -> u64 {
        let value = if self.saturate { minimum(maximum(value, 0.0), 1.0) } else { value };
        encode(value, self.result, self.control.rounding())
    }

    pub(super) fn float_result(&self, lane: usize) -> u64 {
        // Where `f` and `hf` mix, and wherever there is a `bf`, the work is done in `f`.
        let is_single = |values: &Values| matches!(values.ty, Type::F | Type::BF);
        let ty = if self.sources.iter().any(is_single) { Type::F } else { self.result };
        let value = self.evaluate(lane, ty);
        let value = if ty == self.result { value } else { round(value, self.result, self.control.rounding()) };
        self.fit_float(self.control.flush(value, self.result))
    }

    fn evaluate(&self, lane: usize, ty: Type) -> f64 {
        use Opcode::*;
        let source = |index: usize| self.float_input(&self.sources[index], lane);
        let (a, rounding) = (source(0), self.control.rounding());
        let exact = |operation: Exact| self.control.flush(operation.rounded(ty, rounding), ty);
        // The math unit only approximates, and ignores the rounding mode.
        let math = |value: f64| self.control.flush(round(value, ty, NEAREST), ty);
        match self.opcode {
            Add => exact(Exact::Add(a, source(1))),
            Mul => exact(Exact::Multiply(a, source(1))),
            Mad => exact(Exact::MultiplyAdd(a, source(1), source(2))),
            Min => minimum(a, source(1)),
            Max => maximum(a, source(1)),
            Frc => exact(Exact::Add(a, -a.floor())),
            Rndd => a.floor(),
            Rndu => a.ceil(),
            Rnde => a.round_ties_even(),
            Rndz => a.trunc(),
            Div if ty != Type::DF => exact(Exact::Multiply(a, math(source(1).recip()))),
            Div | Divm | Invm => exact(Exact::Divide(a, source(1))),
            Sqrtm => square_root(a, ty, rounding),
            Inv => math(a.recip()),
            Sqrt => math(a.sqrt()),
            Rsqrt | Rsqtm => math(a.sqrt().recip()),
            Log => math(a.log2()),
            Exp => math(a.exp2()),
            Pow => math(exact(Exact::Multiply(math(a.abs().log2()), source(1))).exp2()),
            Sin => math(a.sin()),
            Cos => math(a.cos()),
            Dp2 | Dp3 | Dp4 | Dph | Line | Plane | Lrp => self.sum_of_products(lane),
            _ => unreachable!("the verifier allows no floats in {}", self.opcode),
        }
    }
}
