//! Stage 4: arithmetic that the device lacks becomes arithmetic that it has.
//!
//! [`native`] says which ops are single instructions. Every other op has an expansion into simpler ones, which may
//! need expanding in their turn, or is refused.

mod approximate;
mod cast;
mod divide;
mod expr;
mod float;
mod format;
mod halves;
mod ieee;
mod integer;
mod math;
mod native;
mod refuse;
mod special;

use genx_dialects::{AluOp::*, CastOp::Trunc, genx::RecodeOp::*, ir::PatternKind};

use self::native::is_native;
use crate::{optimize::simplify, pass::CSE, prelude::*};

/// The stage, and then its steps in order.
pub const PASSES: &[Pass] = &[
    Pass {
        name: "genx-emulate",
        summary: "Leave only arithmetic that is one instruction on the device",
        options: Target::OPTIONS,
        run: |context| pass::sequence(context, &PASSES[1..]),
    },
    EXPAND,
    simplify::PASS,
    CSE,
    CHECK,
];

const EXPAND: Pass = Pass {
    name: "genx-expand-arithmetic",
    summary: "Build the arithmetic that the device lacks from the arithmetic that it has",
    options: Target::OPTIONS,
    run: expand,
};

const CHECK: Pass = Pass {
    name: "genx-check-arithmetic",
    summary: "Check that each arithmetic op is one instruction on the device",
    options: Target::OPTIONS,
    run: check,
};

optimizations! {
    /// Forms that are faster than the op itself, even on a device that has it.
    static SHORTCUTS(&Device) = {
        "divide-by-constant": genx::Alu[Sdiv, Udiv, Srem, Urem] => divide::by_constant,
        "approximate-fdiv": genx::Alu[Fdiv] => approximate::quotient,
        "approximate-sqrt": genx::Alu[Sqrt] => approximate::root,
        "shift-past-half": genx::Alu[Shl, Lshr, Ashr] => halves::shift_past_half,
        "truncate-to-low-dwords": genx::Cast[Trunc] => halves::truncate,
    }
}

lowerings! {
    /// Each is offered only the ops that are not native.
    static EXPANSIONS(&Device) = {
        "expand-logic": genx::Alu[And, Or, Xor] => integer::logic,
        "expand-sum": genx::Alu[Add, Sub, Abs] => integer::sum,
        "expand-saturating-sum": genx::Alu[SaddSat, UaddSat, SsubSat, UsubSat] => integer::saturating_sum,
        "expand-product": genx::Alu[Mul, Smulh, Umulh] => integer::product,
        "expand-division": genx::Alu[Sdiv, Udiv, Srem, Urem] => divide::by_variable,
        "expand-shift": genx::Alu[Shl, Lshr, Ashr, Rotl] => integer::shift,
        "expand-min-max": genx::Alu[Smin, Smax, Umin, Umax] => integer::min_max,
        "expand-bit-op": genx::Alu[Ctpop, Ctlz, Cttz, Bitreverse] => integer::bit_op,
        "expand-icmp": genx::Icmp => integer::compare,
        "expand-select": genx::Select => integer::select,
        "expand-sign": genx::Alu[Fneg, Fabs] => float::sign,
        "expand-fma": genx::Alu[Fma] => float::fma,
        "compute-in-f32": genx::Alu[Fadd, Fsub, Fmul, Fmin, Fmax, Fsat] => float::in_f32,
        "expand-fdiv-sqrt": genx::Alu[Fdiv, Sqrt] => float::quotient_or_root,
        "expand-rounding": genx::Alu[Floor, Ceil, Ftrunc, Roundeven] => float::round,
        "expand-approximation":
            genx::Alu[NativeInv, NativeSqrt, NativeRsqrt, NativeExp2, NativeLog2, NativeSin, NativeCos]
            => float::approximation,
        "expand-fcmp": genx::Fcmp => float::compare,
        "expand-math": genx::Math => math::expand,
        "expand-cast": genx::Cast => cast::expand,
        "expand-recode": genx::Recode[ToBf8, FromBf8, ToHf8, FromHf8] => special::recode,
        "expand-dp4a": genx::Dp4a => special::dot_product,
        "expand-bfn": genx::Bfn => special::boolean_function,
        "expand-hardware-id": genx::HardwareId => special::hardware_id,
        "expand-thread-origin": genx::ReadRegister => special::thread_origin,
    }
}

fn expand(context: &mut PassContext) -> Option<()> {
    let device = Target::of(context)?.device;
    pass::rewrite_with(context, &[refuse::PATTERNS, SHORTCUTS, EXPANSIONS], |pattern, op, b| {
        let is_offered = match pattern.kind {
            PatternKind::Check => true,
            // A shortcut is offered native ops too, but may assume the same rounding as an expansion.
            PatternKind::Optimization => is_due(op, device).map(|_| true)?,
            PatternKind::Lowering => is_due(op, device)?,
        };
        Ok(is_offered && (pattern.rule)(op, b, device)?)
    })
}

fn check(context: &mut PassContext) -> Option<()> {
    let device = Target::of(context)?.device;
    pass::each_function_with(context, refuse::PATTERNS, |function, b, refusals| {
        refusals.walk(function.0, b, |rule, op| rule(op, b, device))?;
        let Some(op) = function.ops().into_iter().find(|&op| !is_native(op, device)) else { return Ok(()) };
        Err(op.error(format_args!("{} is not one instruction on {}", op.name(), device.name)))
    })
}

/// Whether `op` is to be expanded now. It is an error if it cannot be, in the rounding mode of its function.
fn is_due<'c>(op: Op<'c>, device: &Device) -> Result<'c, bool> {
    let is_due = !is_native(op, device) && !awaits_halves(op, device);
    if is_due && assumes_nearest(op) && !Function::rounds_to_nearest(op) {
        let (name, device) = (op.name(), device.name);
        return Err(op.unsupported(format_args!(
            "on {device}, this `{name}` is built from ops that must round to nearest; move it to a function that does"
        )));
    }
    Ok(is_due)
}

/// Whether the expansion of `op` may compute with floats.
fn assumes_nearest(op: Op) -> bool {
    match op.view() {
        View::Alu(genx::Alu { kind: Sdiv | Udiv | Srem | Urem, inputs, .. }) => inputs[1].splat_bits().is_none(),
        View::Alu(genx::Alu { kind: Fneg | Fabs, .. }) | View::Fcmp(_) | View::Select(_) => false,
        _ => op.operands().into_iter().chain(op.results()).any(|value| value.shape().element.is_float()),
    }
}

/// An op is expanded after its 64-bit inputs, so that it can use what is then known about their halves. The driver
/// offers it again when an input is replaced.
fn awaits_halves(op: Op, device: &Device) -> bool {
    let wide_inputs = op.operands().into_iter().filter(|input| input.shape().element == Element::I64);
    wide_inputs.filter_map(Value::definition).any(|input| !is_native(input, device))
}
