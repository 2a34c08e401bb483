//! The hardware's approximations, for ops whose fast-math flags allow them.

use std::f64::consts;

use genx_dialects::{
    AluOp::*,
    Element::{F16, F32},
    MathFunction,
};

use super::expr::Expr;
use crate::prelude::*;

pub fn quotient<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Option<Expr<'b, 'c>> {
    let [x, y] = Expr::ends(b, &alu.inputs);
    let is_allowed = matches!(x.element(), F16 | F32) && alu.fastmath.intersects(FastMath::ARCP | FastMath::AFN);
    is_allowed.then(|| x * y.uniformly(|divisor| divisor.unary(NativeInv)))
}

pub fn root<'b, 'c>(_: Op, alu: genx::Alu<'c>, b: &'b Builder<'c>, _: &Device) -> Option<Expr<'b, 'c>> {
    let x = Expr { b, value: alu.inputs[0] };
    (matches!(x.element(), F16 | F32) && alu.fastmath.contains(FastMath::AFN)).then(|| x.unary(NativeSqrt))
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
