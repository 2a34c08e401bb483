//! The hardware's approximations, for ops whose fast-math flags allow them.

use std::f64::consts;

use genx_dialects::{
    AluOp::{self, *},
    Element::{F16, F32},
    FastMath, MathFunction,
};

use super::expr::Expr;

pub fn alu<'b, 'c>(kind: AluOp, inputs: &[Expr<'b, 'c>], fastmath: FastMath) -> Option<Expr<'b, 'c>> {
    let x = inputs[0];
    match (kind, x.element()) {
        (Fdiv, F16 | F32) if fastmath.intersects(FastMath::ARCP | FastMath::AFN) => {
            Some(x * inputs[1].uniformly(|divisor| divisor.unary(NativeInv)))
        }
        (Sqrt, F16 | F32) if fastmath.contains(FastMath::AFN) => Some(x.unary(NativeSqrt)),
        _ => None,
    }
}

/// `None` for a function that has no faster form.
pub fn math<'b, 'c>(function: MathFunction, x: Expr<'b, 'c>) -> Option<Expr<'b, 'c>> {
    use MathFunction::*;
    Some(match function {
        Exp => (x * consts::LOG2_E).unary(NativeExp2),
        Exp2 => x.unary(NativeExp2),
        Log => x.unary(NativeLog2) * consts::LN_2,
        Log2 => x.unary(NativeLog2),
        Log10 => x.unary(NativeLog2) * consts::LOG10_2,
        Sin => x.unary(NativeSin),
        Cos => x.unary(NativeCos),
        Tan => x.unary(NativeSin) * x.unary(NativeCos).unary(NativeInv),
        Tanh => ((x * (2.0 * consts::LOG2_E)).unary(NativeExp2) + 1.0).unary(NativeInv).fma(-2.0, 1.0),
        Rsqrt => x.unary(NativeRsqrt),
        _ => return None,
    })
}

/// `x^y` for a positive `x`.
pub fn power<'b, 'c>(x: Expr<'b, 'c>, y: Expr<'b, 'c>) -> Expr<'b, 'c> {
    (x.unary(NativeLog2) * y).unary(NativeExp2)
}
