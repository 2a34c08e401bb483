//! The hardware's approximations, for ops whose fast-math flags allow them.

use genx_dialects::{
    AluOp::{self, *},
    Element::{F16, F32},
    FastMath, Literal,
};

use super::expr::Expr;

pub fn alu<'b, 'c>(kind: AluOp, inputs: &[Expr<'b, 'c>], fastmath: FastMath) -> Option<Expr<'b, 'c>> {
    let x = inputs[0];
    match kind {
        Fdiv if fastmath.intersects(FastMath::ARCP | FastMath::AFN) => Some(x * inputs[1].cheap_reciprocal()?),
        Sqrt if fastmath.contains(FastMath::AFN) && x.has_approximations() => Some(x.unary(NativeSqrt)),
        _ => None,
    }
}

impl Expr<'_, '_> {
    fn has_approximations(self) -> bool {
        matches!(self.element(), F16 | F32)
    }

    fn cheap_reciprocal(self) -> Option<Self> {
        let Some(divisor) = self.value.literal() else {
            return self.has_approximations().then(|| self.uniformly(|divisor| divisor.unary(NativeInv)));
        };
        let element = self.element();
        let reciprocal = |lane| element.float_bits(element.float_value(divisor.lane(lane)).recip());
        Some(self.with(self.b.constant(Literal::from_fn(divisor.shape(), reciprocal))))
    }
}
