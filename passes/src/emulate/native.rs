//! Which ops are one instruction on a device, at some number of lanes.

use genx_dialects::{Element::*, genx::RecodeOp};
use genx_visa::{Fp64, Int64Op};

use crate::prelude::*;

/// Ops that compute nothing, such as moves and messages, count as native.
pub fn is_native(op: Op, device: &Device) -> bool {
    let result = || op.result().shape().element;
    match op.view() {
        View::Alu(genx::Alu { kind, .. }) => has_type(result(), device) && has_alu(kind, result(), device),
        View::Cast(genx::Cast { kind, input }) => has_cast(kind, input.shape().element, result(), device),
        View::Icmp(genx::Icmp { lhs, .. }) => takes(lhs.shape().element, Int64Op::Compare, device),
        View::Fcmp(genx::Fcmp { relation, lhs, .. }) => {
            use FloatRelation::*;
            has_type(lhs.shape().element, device) && matches!(relation, Oeq | Une | Olt | Ole | Ogt | Oge)
        }
        View::Select(_) => takes(result(), Int64Op::Select, device),
        View::Math(_) | View::HardwareId(_) => false,
        View::Dp4a(_) => device.dp4a,
        View::Bfn(_) => device.bfn,
        View::Recode(genx::Recode { kind: RecodeOp::ToHf8 | RecodeOp::FromHf8, .. }) => device.hf8,
        View::Recode(genx::Recode { kind: RecodeOp::ToBf8 | RecodeOp::FromBf8, .. }) => device.narrow_floats,
        View::ReadRegister(read) => device.media_walker || super::special::walker_axis(read.name).is_none(),
        _ => true,
    }
}

fn has_type(element: Element, device: &Device) -> bool {
    element != BF16 && (element != F64 || device.fp64 != Fp64::None)
}

/// Whether an instruction for all kinds of data, which on 64 bits is `wide`, takes `element`.
fn takes(element: Element, wide: Int64Op, device: &Device) -> bool {
    element != I1 && has_type(element, device) && (element != I64 || device.int64.has(wide))
}

fn has_alu(kind: AluOp, element: Element, device: &Device) -> bool {
    use AluOp::*;
    let takes = |wide| takes(element, wide, device);
    match kind {
        And | Or | Xor => element == I1 || takes(Int64Op::Logic),
        Add | Sub => takes(Int64Op::Add),
        Shl | Lshr | Ashr => takes(Int64Op::Shift),
        Smin | Smax | Umin | Umax => takes(Int64Op::MinMax),
        SaddSat | UaddSat | SsubSat | UsubSat => takes(Int64Op::Saturate),
        Abs => takes(Int64Op::Abs),
        Rotl => device.rotate && element != I8 && takes(Int64Op::Rotate),
        Mul => matches!(element, I16 | I32),
        Smulh | Umulh | Ctpop | Ctlz | Bitreverse => element == I32,
        Cttz => false,
        Sdiv | Udiv | Srem | Urem => device.integer_divide && matches!(element, I8 | I16 | I32),
        Fadd | Fsub | Fmul | Fma | Fneg | Fabs | Fmin | Fmax | Fsat => true,
        Fdiv | Sqrt => device.ieee_divide_sqrt && (element == F32 || (element == F64 && device.fp64 == Fp64::Native)),
        Floor | Ceil | Ftrunc | Roundeven => element == F32,
        NativeInv | NativeSqrt | NativeRsqrt | NativeExp2 | NativeLog2 | NativeSin | NativeCos => element != F64,
    }
}

fn has_cast(kind: CastOp, from: Element, to: Element, device: &Device) -> bool {
    use CastOp::*;
    let between = |x, y| (from, to) == (x, y) || (from, to) == (y, x);
    if between(BF16, F32) {
        return device.bf16_conversion;
    }
    // A device without 64-bit sums can widen and narrow too, but its halves are better seen by the other expansions.
    let wide = match kind {
        Zext | Sext | Trunc => Int64Op::Add,
        ClampSs | ClampSu | ClampUs | ClampUu => Int64Op::Saturate,
        Fconvert | Sitofp | Uitofp | Fptosi | Fptoui => Int64Op::ConvertFloat,
    };
    let no_path = [(I8, I64), (I8, F64), (I8, F16), (F16, I64), (F16, F64)];
    takes(from, wide, device) && takes(to, wide, device) && !no_path.into_iter().any(|(x, y)| between(x, y))
}
