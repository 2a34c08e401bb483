//! The bale that each op starts as.

use genx_dialects::{ElementType, Operand};
use genx_visa::Opcode;

use super::{
    alu::Bale,
    arithmetic::{float, integer, logic},
    casts,
    choices::{choose, compare},
    sources::bits_of,
    views::{flags, look_through},
};
use crate::{
    idioms::{negation_of, without_bitcasts},
    legalize::predicates::is_native_bitcast,
    planning::{
        constants::{packed, packed_floats},
        pieces::PREDICATE_PART,
    },
    prelude::*,
};

/// The bale that makes the result of `op` as a new value.
pub fn select<'c>(op: Op<'c>, device: &Device) -> Option<Bale<'c>> {
    let result = op.optional_result()?;
    let shape = result.ty().shape()?;
    match op.view() {
        View::Icmp(_) | View::Fcmp(_) => compare(op, ElementType::Bool),
        View::Freeze(genx::Freeze { input }) => Some(copy(input)),
        view if shape.is_mask() => on_predicates(view, result),
        View::Constant(genx::Constant { value }) => constant(result, &value),
        View::Read(_) => copy_of_view(result),
        View::Alu(alu) if shape.element.is_float() => float(alu, shape, device),
        View::Alu(alu) => integer(alu, shape, device),
        View::Cast(cast) => casts::cast(cast, result, device),
        View::Select(select) => Some(choose(select, shape)),
        View::Bitcast(genx::Bitcast { input })
            if input.shape().is_mask() && is_native_bitcast(input.shape(), shape) =>
        {
            Some(Bale::new(Opcode::Mov, ElementType::UD, 1, vec![flags(input)]))
        }
        view => super::special::select(view, shape),
    }
}

/// The op that defines `value`, if it can move into its only user. A `freeze` stays apart, to keep its mark.
pub fn absorbable(value: Value<'_>) -> Option<Op<'_>> {
    value
        .definition()
        .filter(|op| op.get::<genx::Freeze>().is_none())
        .filter(|op| op.is_pure() && value.sole_use().is_some_and(|usage| usage.user.block() == op.block()))
}

/// A move of the bits of `value`.
pub fn copy(value: Value<'_>) -> Bale<'_> {
    let shape = value.shape();
    if shape.is_mask() {
        return Bale::new(Opcode::Or, ElementType::Bool, shape.lanes, vec![flags(value); 2]);
    }
    Bale::new(Opcode::Mov, shape.element.as_integer().visa_type(false), shape.lanes, vec![bits_of(value)])
}

/// The move that does a read or a truncation.
pub fn copy_of_view(value: Value<'_>) -> Option<Bale<'_>> {
    let bale = copy(value);
    Some(Bale { sources: vec![look_through(bale.sources[0], bale.lanes)?.0], ..bale })
}

fn constant<'c>(result: Value<'c>, literal: &Literal) -> Option<Bale<'c>> {
    let shape = literal.shape();
    let (ty, bits) = match literal.as_splat() {
        // The finalizer shares moves of floats out between two pipes, but not those of a short zero.
        Some(0) if shape.element.bytes() == 4 && shape.lanes >= 16 => {
            return Some(Bale::new(
                Opcode::Mov,
                ElementType::F,
                shape.lanes,
                vec![Operand::immediate(ElementType::F, 0)],
            ));
        }
        Some(_) => return Some(copy(result)),
        None => packed(literal).or_else(|| packed_floats(literal))?,
    };
    Some(Bale::new(Opcode::Mov, shape.element.visa_type(true), shape.lanes, vec![Operand::immediate(ty, bits)]))
}

fn on_predicates<'c>(view: View<'c>, result: Value<'c>) -> Option<Bale<'c>> {
    let lanes = result.shape().lanes;
    let (opcode, sources) = match view {
        View::Alu(_) if let Some(input) = negation_of(result) => (Opcode::Not, vec![flags(input)]),
        View::Alu(genx::Alu { kind, inputs, .. }) => (logic(kind)?, inputs.into_iter().map(flags).collect()),
        View::Read(_) => return Some(copy(result)).filter(|bale| bale.sources[0].value != Some(result)),
        View::Constant(genx::Constant { value }) if lanes <= PREDICATE_PART => {
            let ty = if lanes <= 16 { ElementType::UW } else { ElementType::UD };
            (Opcode::Setp, vec![Operand::immediate(ty, (0..).zip(value.lanes()).map(|(lane, bit)| bit << lane).sum())])
        }
        View::Bitcast(genx::Bitcast { input }) if is_native_bitcast(input.shape(), result.shape()) => (
            Opcode::Setp,
            vec![Operand::direct(without_bitcasts(input), ElementType::UD, Region::strided(0, lanes, 0))],
        ),
        _ => return None,
    };
    Some(Bale::new(opcode, ElementType::Bool, lanes, sources))
}
