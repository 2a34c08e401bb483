//! Float ops in the formats that lack them, and the comparisons that the hardware lacks.

use genx_dialects::{
    AluOp::*,
    Element::{BF16, F32},
    MathFunction,
};

use super::expr::Expr;
use crate::prelude::*;

/// Only `bf16` lacks these.
pub fn sign<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let bits = Expr { b, value: alu.inputs[0] }.bits();
    (if alu.kind == Fneg { bits ^ BF16.sign_bit() } else { bits & !BF16.sign_bit() }).bitcast(BF16)
}

/// Only `bf16` lacks it.
pub fn fma<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let [x, y, z] = [0, 1, 2].map(|index| Expr { b, value: alu.inputs[index] }.convert(F32));
    x.fma_to_odd(y, z).convert(BF16)
}

/// For 16-bit floats. An `f32` has over twice the digits, so rounding to it first changes no result.
pub fn in_f32<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    let x = Expr { b, value: alu.inputs[0] };
    let widened: Vec<_> = alu.inputs.iter().map(|&input| x.with(input).convert(F32).value).collect();
    x.with(b.alu_with(alu.kind, &widened, alu.fastmath)).convert(x.element())
}

pub fn quotient_or_root<'b, 'c>(op: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, device: &Device) -> Expr<'b, 'c> {
    let [x, y] = Expr::ends(b, &alu.inputs);
    match alu.kind {
        _ if x.width() == 16 => in_f32(op, alu, b, device),
        Fdiv => x.ieee_divide(y),
        _ => x.ieee_sqrt(),
    }
}

pub fn round<'b, 'c>(op: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, device: &Device) -> Expr<'b, 'c> {
    let x = Expr { b, value: alu.inputs[0] };
    match alu.kind {
        _ if x.width() == 16 => in_f32(op, alu, b, device),
        Roundeven => x.abs().round_magnitude().times_sign_of(x),
        Ftrunc => x.abs().floor_from(x.abs().round_magnitude()).times_sign_of(x),
        Floor => x.floor_from(x.unary(Roundeven)),
        _ => -(-x).unary(Floor),
    }
}

/// The hardware has no approximations of doubles, so those get the precise function.
pub fn approximation<'b, 'c>(op: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, device: &Device) -> Expr<'b, 'c> {
    let x = Expr { b, value: alu.inputs[0] };
    let function = match alu.kind {
        _ if x.width() == 16 => return in_f32(op, alu, b, device),
        NativeInv => return x.constant(1.0) / x,
        NativeSqrt => return x.unary(Sqrt),
        NativeRsqrt => MathFunction::Rsqrt,
        NativeExp2 => MathFunction::Exp2,
        NativeLog2 => MathFunction::Log2,
        NativeSin => MathFunction::Sin,
        _ => MathFunction::Cos,
    };
    x.with(b.value(genx::Math { function, inputs: alu.inputs, fastmath: FastMath::empty() }, x.value.shape()))
}

pub fn compare<'b, 'c>(_: Op, fcmp: genx::Fcmp<'c>, b: &'b Builder<'c>, _: &Device) -> Expr<'b, 'c> {
    use FloatRelation::*;
    let ([x, y], relation) = (Expr::ends(b, &[fcmp.lhs, fcmp.rhs]), fcmp.relation);
    match relation {
        _ if x.element() == BF16 => x.convert(F32).fcmp(relation, y.convert(F32)),
        One => x.lt(y) | x.gt(y),
        Ord => x.eq(x) & y.eq(y),
        Uno => x.is_nan() | y.is_nan(),
        _ => !x.fcmp(relation.negated(), y),
    }
}

impl Expr<'_, '_> {
    /// `self * y + z` rounded to odd, for `f32` that came from `bf16`.
    fn fma_to_odd(self, y: Self, z: Self) -> Self {
        let sum = self.fma(y, z);
        // The larger term minus the sum is exact. The product is only compared, because alone it may overflow.
        let residual = z.abs().ge((self * y).abs()).select(self.fma(y, z - sum), self.fma(y, -sum) + z);
        sum.round_to_odd(residual)
    }

    /// The integer nearest to a float without a sign, ties to even.
    fn round_magnitude(self) -> Self {
        let limit = self.format().integer_limit();
        self.unless(self.lt(limit), self + limit - limit)
    }

    fn floor_from(self, nearest: Self) -> Self {
        nearest.unless(nearest.gt(self), nearest - 1.0)
    }
}
