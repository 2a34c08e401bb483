//! Stage 4: arithmetic that the device lacks becomes arithmetic that it has.
//!
//! [`native`] says which ops are single instructions. Every other op has an expansion into simpler ones, which may
//! need expanding in their turn.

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
mod predicate;
mod refuse;
mod special;

use genx_dialects::{
    AluOp, CastOp, Element, Function, View, genx,
    ir::{Builder, Op, Pass, Result, Value},
};
use genx_visa::Device;

pub use self::refuse::can_hold_sums;
use self::{expr::Expr, native::is_native};
use crate::{Target, pass};

pub const PASSES: &[Pass] = &[
    Pass {
        name: "genx-emulate",
        summary: "Leave only arithmetic that is one instruction on the device",
        options: Target::OPTIONS,
        run: |context| {
            pass::sequence(context, ["genx-expand-arithmetic", "genx-simplify", "cse", "genx-check-arithmetic"])
        },
    },
    Pass {
        name: "genx-expand-arithmetic",
        summary: "Build the arithmetic that the device lacks from the arithmetic that it has",
        options: Target::OPTIONS,
        run: |context| pass::rewrite_for_target(context, |op, b, target| rewrite(op, b, target.device)),
    },
    Pass {
        name: "genx-check-arithmetic",
        summary: "Check that each arithmetic op is one instruction on the device",
        options: Target::OPTIONS,
        run: |context| {
            let device = Target::of(context)?.device;
            pass::postcondition(context, |op| {
                let leftover = || format!("{} is not one instruction on {}", op.name(), device.name);
                refuse::reason(op, device).or_else(|| (!is_native(op, device)).then(leftover))
            })
        },
    },
];

fn rewrite<'c>(op: Op<'c>, b: &Builder<'c>, device: &Device) -> Result<'c, bool> {
    if let Some(reason) = refuse::reason(op, device) {
        return Err(op.error(reason));
    }
    let needs_expansion = || !is_native(op, device) && !awaits_halves(op, device);
    if needs_expansion() && assumes_nearest(op) && !Function::rounds_to_nearest(op) {
        let (name, device) = (op.name(), device.name);
        return Err(op.error(format_args!(
            "on {device}, this `{name}` is built from ops that must round to nearest; move it to a function that does"
        )));
    }
    let replacement = shortcut(op, b).or_else(|| needs_expansion().then(|| expand(op, b, device))?);
    Ok(replacement.map(|replacement| b.replace(op, replacement.value)).is_some())
}

/// Whether the expansion of `op` may compute with floats.
fn assumes_nearest(op: Op) -> bool {
    use AluOp::*;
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

/// A form that is faster than the op itself, even on a device that has it.
fn shortcut<'b, 'c>(op: Op<'c>, b: &'b Builder<'c>) -> Option<Expr<'b, 'c>> {
    match op.view() {
        View::Alu(genx::Alu { kind, inputs, fastmath }) => {
            let inputs = Expr::all(b, &inputs);
            divide::by_constant(kind, &inputs)
                .or_else(|| approximate::alu(kind, &inputs, fastmath))
                .or_else(|| halves::shift_past_half(kind, &inputs))
        }
        View::Cast(genx::Cast { kind: CastOp::Trunc, input }) if input.shape().element == Element::I64 => {
            Some(halves::low_dwords(Expr::all(b, &[input])[0])?.resize(op.result().shape().element))
        }
        _ => None,
    }
}

/// The result of an op that is not native.
fn expand<'b, 'c>(op: Op<'c>, b: &'b Builder<'c>, device: &Device) -> Option<Expr<'b, 'c>> {
    if !special::is_native(&op.view(), device) {
        return special::expand(op, b, device);
    }
    let inputs = Expr::all(b, &op.operands());
    let (x, y) = (inputs[0], inputs[inputs.len() - 1]);
    Some(match (op.view(), y.element()) {
        (View::Alu(alu), Element::I1) => predicate::alu(alu.kind, x, y),
        (View::Alu(alu), element) if element.is_float() => float::alu(alu.kind, &inputs, alu.fastmath),
        (View::Alu(alu), _) => integer::alu(alu.kind, &inputs, device),
        (View::Math(math), _) => math::expand(math.function, &inputs, math.fastmath),
        (View::Cast(cast), _) => x.expand_cast(cast.kind, op.result().shape().element, device),
        (View::Icmp(icmp), Element::I1) => predicate::compare(icmp.relation, x, y),
        (View::Icmp(icmp), _) => x.halves().compare(icmp.relation, y.halves()),
        (View::Fcmp(fcmp), _) => float::compare(fcmp.relation, x, y),
        (View::Select(_), Element::I1) => (x & inputs[1]) | (!x & y),
        (View::Select(_), Element::I64) => inputs[1].halves().zip(y.halves(), |a, b| x.select(a, b)).join(),
        (View::Select(_), element) => x.select(inputs[1].bits(), y.bits()).bitcast(element),
        _ => return None,
    })
}
