//! Float ops in the formats that lack them, and the comparisons that the hardware lacks.

use genx_dialects::{
    AluOp::{self, *},
    Element::{BF16, F16, F32},
    FastMath, FloatRelation, MathFunction, genx,
};

use super::expr::Expr;

pub fn alu<'b, 'c>(kind: AluOp, inputs: &[Expr<'b, 'c>], fastmath: FastMath) -> Expr<'b, 'c> {
    let x = inputs[0];
    let math = |function| {
        let call = genx::Math { function, inputs: vec![x.value], fastmath: FastMath::empty() };
        x.with(x.b.value(call, x.value.shape()))
    };
    match (kind, x.element()) {
        (Fneg, _) => (x.bits() ^ BF16.sign_bit()).bitcast(BF16),
        (Fabs, _) => (x.bits() & !BF16.sign_bit()).bitcast(BF16),
        (Fma, _) => x.convert(F32).fma_to_odd(inputs[1].convert(F32), inputs[2].convert(F32)).convert(BF16),
        // An `f32` has over twice the digits, so rounding to it first changes no result.
        (_, F16 | BF16) => {
            let widened: Vec<_> = inputs.iter().map(|input| input.convert(F32).value).collect();
            x.with(x.b.alu_with(kind, &widened, fastmath)).convert(x.element())
        }
        (Fdiv, _) => x.ieee_divide(inputs[1]),
        (Sqrt, _) => x.ieee_sqrt(),
        (Roundeven, _) => x.abs().round_magnitude().times_sign_of(x),
        (Ftrunc, _) => x.abs().floor_from(x.abs().round_magnitude()).times_sign_of(x),
        (Floor, _) => x.floor_from(x.unary(Roundeven)),
        (Ceil, _) => -(-x).unary(Floor),
        (NativeInv, _) => x.constant(1.0) / x,
        (NativeSqrt, _) => x.unary(Sqrt),
        (NativeRsqrt, _) => math(MathFunction::Rsqrt),
        (NativeExp2, _) => math(MathFunction::Exp2),
        (NativeLog2, _) => math(MathFunction::Log2),
        (NativeSin, _) => math(MathFunction::Sin),
        (NativeCos, _) => math(MathFunction::Cos),
        (_, element) => unreachable!("{kind:?} needs no expansion on {element}"),
    }
}

pub fn compare<'b, 'c>(relation: FloatRelation, x: Expr<'b, 'c>, y: Expr<'b, 'c>) -> Expr<'b, 'c> {
    use FloatRelation::*;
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
