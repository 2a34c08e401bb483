//! Floating-point rewrites. Results change only as the ops' flags allow.

use std::iter::successors;

use genx_dialects::{
    AluOp::{Add, Fadd, Fma, Fmul, Fsub, Sqrt},
    MathFunction,
};

use crate::{analysis::bounds::bounds, prelude::*};

pub const ALLOW_FUSION: Pass = Pass {
    name: "genx-allow-fusion",
    summary: "Give every floating-point product and sum the contract flag",
    options: &[],
    run: |context| pass::walk(context, FUSION),
};

optimizations! {
    static FUSION() = {
        "allow-fusion": genx::Alu[Fadd, Fsub, Fmul] => allow_fusion,
    }
}

fn allow_fusion<'c>(op: Op<'c>, alu: genx::Alu, b: &Builder<'c>) {
    b.set_attribute(op, "fastmath", alu.fastmath | FastMath::CONTRACT);
}

pub fn fuse_sum<'c>(_: Op, genx::Alu { inputs, fastmath, .. }: genx::Alu<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    [(inputs[0], inputs[1]), (inputs[1], inputs[0])].into_iter().find_map(|(term, addend)| {
        let fused = factors(term, fastmath).map(|[p, q]| b.alu_with(Fma, &[p, q, addend], fastmath));
        fused.or_else(|| onto_products(term, addend, fastmath, b))
    })
}

pub fn fuse_difference<'c>(_: Op, alu: genx::Alu<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let (x, y, flags) = (alu.inputs[0], alu.inputs[1], alu.fastmath);
    let inputs = factors(x, flags).map(|[p, q]| [p, q, b.fneg(y)]);
    Some(b.alu_with(Fma, &inputs.or_else(|| factors(y, flags).map(|[p, q]| [b.fneg(p), q, x]))?, flags))
}

pub fn by_reciprocal<'c>(_: Op, alu: genx::Alu<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    Some(b.alu_with(Fmul, &[alu.inputs[0], reciprocal(alu.inputs[1], alu.fastmath, b)?], alu.fastmath))
}

/// The factors of `product`, if a sum with `flags` may take them in.
fn factors(product: Value<'_>, flags: FastMath) -> Option<[Value<'_>; 2]> {
    let multiply = product.defined_by::<genx::Alu>().filter(|alu| alu.kind == Fmul)?;
    let may_fuse = (flags & multiply.fastmath).contains(FastMath::CONTRACT) && is_only_added(product);
    may_fuse.then(|| [multiply.inputs[0], multiply.inputs[1]])
}

/// `addend + (p1 q1 + ... + pn qn)` as a chain of `fma`s that starts from `addend`, which saves an instruction.
fn onto_products<'c>(sum: Value<'c>, addend: Value<'c>, flags: FastMath, b: &Builder<'c>) -> Option<Value<'c>> {
    const MAX_PRODUCTS: usize = 32;
    let needed = FastMath::CONTRACT | FastMath::REASSOC;
    let link = |value: Value<'c>| {
        value.sole_use().filter(|usage| usage.user.block() == value.block())?;
        value.defined_by::<genx::Alu>().filter(|alu| (alu.fastmath & flags).contains(needed))
    };
    let chain = successors(link(sum), |alu| (alu.kind == Fma).then(|| link(alu.inputs[2]))?);
    let chain: Vec<_> = chain.take(MAX_PRODUCTS).collect();
    chain.last().filter(|first| first.kind == Fmul)?;
    let add = |sum, alu: &genx::Alu<'c>| b.alu_with(Fma, &[alu.inputs[0], alu.inputs[1], sum], alu.fastmath & flags);
    Some(chain.iter().rev().fold(addend, add))
}

/// Whether every user of `product` could take in the multiplication, which then goes away.
fn is_only_added(product: Value) -> bool {
    let adds_it = |usage: Use| {
        let is_sum = |alu: genx::Alu| matches!(alu.kind, Fadd | Fsub) && alu.fastmath.contains(FastMath::CONTRACT);
        usage.user.get().is_some_and(is_sum) && usage.user.block() == product.block()
    };
    product.sole_use().is_some() || product.uses().into_iter().all(adds_it)
}

/// `1 / divisor`, where that costs less than the division and the flags allow multiplying by it.
fn reciprocal<'c>(divisor: Value<'c>, flags: FastMath, b: &Builder<'c>) -> Option<Value<'c>> {
    let shape = divisor.shape();
    if let Some(bits) = divisor.splat_bits() {
        let value = shape.element.float_value(bits);
        let inverse = shape.element.float_value(shape.element.float_bits(1.0 / value));
        let is_power_of_two = value.is_normal() && value.to_bits() << 12 == 0;
        let is_close = (inverse * value - 1.0).abs() < 0.01;
        let allowed = (is_power_of_two && inverse * value == 1.0) || (flags.contains(FastMath::ARCP) && is_close);
        let function = Function(divisor.block().parent());
        let is_flushed = [value, inverse].into_iter().any(|number| may_flush(function, shape.element, number));
        return (allowed && !is_flushed).then(|| b.float(shape, inverse));
    }
    let root = divisor.defined_by::<genx::Alu>().filter(|root| root.kind == Sqrt)?;
    let allowed = flags.contains(FastMath::ARCP | FastMath::AFN) && root.fastmath.contains(FastMath::AFN);
    allowed.then(|| b.value(genx::Math { function: MathFunction::Rsqrt, inputs: root.inputs, fastmath: flags }, shape))
}

/// Whether `number` is a denormal that the function's mode may read as zero.
fn may_flush(function: Function, element: Element, number: f64) -> bool {
    let Some(mode) = function.float_mode() else { return false };
    let (flushes, least_normal) = match element {
        Element::F16 => (mode.flush_f16, 2_f64.powi(-14)),
        Element::F64 => (mode.flush_f64, f64::MIN_POSITIVE),
        _ => (mode.flush_f32, f64::from(f32::MIN_POSITIVE)),
    };
    flushes && number.abs() < least_normal
}

/// The hardware converts to halves only at a stride, which takes three moves. But from 1024 to 2047 they count up as
/// their bits do, so a small number can be added to the bits of 1536.
pub fn small_half<'c>(op: Op<'c>, genx::Cast { kind, input }: genx::Cast<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    const MIDDLE: f64 = 1536.0;
    let shape = Some(op.result().shape()).filter(|shape| shape.element == Element::F16 && shape.lanes >= 8)?;
    let allowed = match kind {
        CastOp::Sitofp => -512..512,
        CastOp::Uitofp => 0..512,
        _ => return None,
    };
    let found = bounds(input).filter(|_| input.shape().element == Element::I16 && Function::rounds_to_nearest(op))?;
    (allowed.contains(found.start()) && allowed.contains(found.end())).then(|| {
        let bits = b.alu_by(Add, input, Element::F16.float_bits(MIDDLE) as i64);
        b.fsub(b.bitcast(bits, Element::F16), b.float(shape, MIDDLE))
    })
}
