//! Floats that no instruction computes in. They are carried as their bits, and `tf32` as those of an `f32`.

use genx_dialects::{genx::RecodeOp, ir::SmallFloat};

use super::upstream::{Upstream, extents};
use crate::{
    import::{
        common::floats::{format_of, truncate_or_extend},
        core::prelude::*,
        types::lane_type,
    },
    small_floats::{self, E2M1, TF32_BITS},
};

pub const ROWS: &[Row] = &[
    ("arith.{extf,truncf}", One(convert)),
    ("arith.scaling_extf", One(scale_up)),
    ("arith.scaling_truncf", One(scale_down)),
];

fn format_of_value(value: Value) -> Option<SmallFloat> {
    lane_type(value.ty()).small_float()
}

/// The bits of a `from`, or else a plain float, as a `to`.
fn extend<'c>(b: &Builder<'c>, x: Value<'c>, from: Option<SmallFloat>, to: Element) -> Value<'c> {
    let recode = |kind| b.value(genx::Recode { kind, inputs: vec![x] }, x.shape().with_element(Element::F16));
    let exact = match from {
        None => x,
        Some(SmallFloat::E5M2) => recode(RecodeOp::FromBf8),
        Some(SmallFloat::E4M3) => recode(RecodeOp::FromHf8),
        Some(SmallFloat::E2M1) => small_floats::e2m1_to_half(b, x),
        Some(SmallFloat::Tf32) => b.bitcast(b.alu_by(AluOp::And, x, TF32_BITS), Element::F32),
        Some(SmallFloat::E8M0) => {
            // The least is a denormal, and the greatest a NaN. Both have the first bit of the fraction set.
            let field = b.cast(CastOp::Zext, x, Element::I32);
            let (power, is_special) =
                (b.alu_by(AluOp::Shl, field, 23), b.icmp_to(IntRelation::Uge, b.alu_by(AluOp::Add, field, -1), 254));
            b.bitcast(b.select(is_special, b.alu_by(AluOp::Or, power, 1 << 22), power), Element::F32)
        }
    };
    convert_exactly(b, exact, to)
}

/// Between the two formats of 16 bits, the way leads through `f32`.
fn convert_exactly<'c>(b: &Builder<'c>, x: Value<'c>, to: Element) -> Value<'c> {
    let is_sideways = x.shape().element != to && x.shape().element.bits() == to.bits();
    b.convert(if is_sideways { b.convert(x, Element::F32) } else { x }, to)
}

/// The nearest `to`, with ties to even. As in upstream's lowering, an `f8E8M0FNU` is just the exponent.
fn truncate<'c>(b: &Builder<'c>, x: Value<'c>, to: SmallFloat) -> Value<'c> {
    let single = || {
        b.bitcast(
            b.convert(if x.shape().element == Element::F64 { round_to_odd(b, x, 12) } else { x }, Element::F32),
            Element::I32,
        )
    };
    let half = || match x.shape().element {
        Element::F16 => x,
        Element::BF16 => b.convert(round_to_odd(b, b.convert(x, Element::F32), 6), Element::F16),
        _ => b.convert(round_to_odd(b, x, 6), Element::F16),
    };
    let recode = |kind| b.value(genx::Recode { kind, inputs: vec![half()] }, x.shape().with_element(Element::I8));
    match to {
        SmallFloat::E5M2 => recode(RecodeOp::ToBf8),
        SmallFloat::E4M3 => recode(RecodeOp::ToHf8),
        SmallFloat::E2M1 => small_floats::from_half(b, half(), E2M1),
        SmallFloat::E8M0 => b.cast(CastOp::Trunc, b.alu_by(AluOp::Lshr, single(), 23), Element::I8),
        // The device's own conversion would flush denormals.
        SmallFloat::Tf32 => {
            b.alu_by(AluOp::And, small_floats::round_bits(b, b.bitcast(single(), Element::F32), 13), TF32_BITS)
        }
    }
}

/// Keeps so many bits of the fraction, of which the last tells whether any were dropped. Later roundings then act as one.
fn round_to_odd<'c>(b: &Builder<'c>, x: Value<'c>, kept: i64) -> Value<'c> {
    let element = x.shape().element;
    let (bits, dropped) = (b.bitcast(x, element.as_integer()), (1 << (format_of(element).0 - kept)) - 1);
    let sticky = b.alu_by(AluOp::Add, b.alu_by(AluOp::And, bits, dropped), dropped);
    b.bitcast(b.alu_by(AluOp::And, b.or(bits, sticky), !dropped), element)
}

/// `x`, which is a plain float, in the type of the op's result.
fn as_result<'c>(s: &Site<'_, 'c>, x: Value<'c>) -> Result<'c, Value<'c>> {
    let (mode, format) = (s.number("roundingmode").unwrap_or(0), format_of_value(s.op.result()));
    s.support(
        mode == 0 || mode == 3 && format == Some(SmallFloat::E8M0),
        "this rounding mode is not supported for this type",
    )?;
    format.map_or_else(|| Ok(convert_exactly(s.b, x, s.result()?.element)), |to| Ok(truncate(s.b, x, to)))
}

fn convert<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (x, from) = (s.carried(0)?, format_of_value(s.op.operand(0)));
    match (from, format_of_value(s.op.result())) {
        (None, None) => truncate_or_extend(s),
        (_, None) => Ok(extend(s.b, x, from, s.result()?.element)),
        _ => as_result(s, extend(s.b, x, from, computed_in(s.op.operand(0)))),
    }
}

/// Only the exponent of a scale counts.
fn scale<'c>(s: &Site<'_, 'c>, to: Element) -> Result<'c, Value<'c>> {
    let (b, given, format) = (s.b, s.carried(1)?, format_of_value(s.op.operand(1)));
    let exponent = if format == Some(SmallFloat::E8M0) {
        given
    } else {
        truncate(b, extend(b, given, format, Element::F32), SmallFloat::E8M0)
    };
    Ok(extend(b, exponent, Some(SmallFloat::E8M0), to))
}

/// The plain float that holds each number of the value's type.
fn computed_in(value: Value) -> Element {
    Lanes::of(value.ty())
        .ok()
        .filter(|_| format_of_value(value).is_none())
        .map_or(Element::F32, |lanes| lanes.shape.element)
}

fn scale_up<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let element = computed_in(s.op.result());
    let x = extend(s.b, s.carried(0)?, format_of_value(s.op.operand(0)), element);
    as_result(s, s.b.alu_with(AluOp::Fmul, &[x, scale(s, element)?], s.fastmath()))
}

fn scale_down<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let element = computed_in(s.op.operand(0));
    let x = extend(s.b, s.carried(0)?, format_of_value(s.op.operand(0)), element);
    as_result(s, s.b.alu_with(AluOp::Fdiv, &[x, scale(s, element)?], s.fastmath()))
}

/// Lets each op that computes with small floats do so in `f32`, and round its result. A product takes `f16` where that is exact.
pub fn widen<'c>(module: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    let b = Upstream(b);
    for op in module.descendants().into_iter().filter(|&op| computes(op)) {
        let is_product = matches!(op.name(), "vector.contract" | "xegpu.dpas");
        let outer = super::masked::with_mask(op);
        for (index, operand) in op.operands().into_iter().enumerate() {
            let Some(format) = format_of_value(operand) else { continue };
            let is_half = is_product && index < 2 && !matches!(format, SmallFloat::Tf32 | SmallFloat::E8M0);
            b.ir().load_dialect("arith");
            b.before(outer);
            b.set_operand(
                Use { user: op, index },
                b.plain("arith.extf", &[operand], with_lanes(b, operand, if is_half { "f16" } else { "f32" })),
            );
        }
        for (own, result) in
            op.results().into_iter().zip(outer.results()).filter(|pair| format_of_value(pair.0).is_some())
        {
            if outer.operand_count() > 1 && outer != op {
                return Err(outer.unsupported("`vector.mask` cannot take a passthru of this type"));
            }
            let (uses, narrow, wide) = (result.uses(), result.ty(), with_lanes(b, result, "f32"));
            [own, result].into_iter().for_each(|value| b.set_type(value, wide));
            b.ir().load_dialect("arith");
            b.after(outer);
            let rounded = b.plain("arith.truncf", &[result], narrow);
            uses.into_iter().for_each(|usage| b.set_operand(usage, rounded));
        }
    }
    Ok(())
}

fn computes(op: Op) -> bool {
    let only_moves = ["constant", "bitcast", "select", "extf", "truncf", "scaling_extf", "scaling_truncf"];
    match op.name().split_once('.') {
        Some(("arith", name)) => !only_moves.contains(&name),
        Some(("vector", name)) => {
            ["fma", "reduction", "multi_reduction", "contract", "outerproduct", "scan", "print"].contains(&name)
        }
        _ => op.name().starts_with("math.") || matches!(op.name(), "xegpu.dpas" | "gpu.printf"),
    }
}

fn with_lanes<'c>(b: Upstream<'_, 'c>, like: Value<'c>, lane: &str) -> Type<'c> {
    if lane_type(like.ty()) == like.ty() { b.ty(lane) } else { b.vector(&extents(like), b.ty(lane)) }
}
