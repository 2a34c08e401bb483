//! Operands that reach through reads and truncations to the value behind them.

use genx_dialects::{Direct, Flags, Form, Guard, Operand};

use crate::{
    bales::region_of,
    idioms::{negation_of, without_bitcasts},
    planning::pieces::PREDICATE_PART,
    prelude::*,
};

/// The same lanes, read from the input of the read or truncation that defines the operand's value; and that op.
pub fn look_through<'c>(operand: Operand<'c>, lanes: u32) -> Option<(Operand<'c>, Op<'c>)> {
    let (value, outer) = (operand.value?, region_of(operand.form, lanes).filter(|_| operand.index.is_none())?);
    let (op, shape) = (value.definition()?, value.shape());
    let (source, inner, index) = match op.view() {
        View::Read(genx::Read { source, region, index }) => (source, region, index),
        View::Cast(genx::Cast { kind: CastOp::Trunc, input }) => {
            (input, Region::strided(0, shape.lanes, input.shape().element.bytes() / shape.element.bytes()), None)
        }
        _ => return None,
    };
    let per_row = index.is_some_and(|index| index.shape().lanes > 1);
    let (size, inner_size) = (outer.ty.bytes(), shape.element.bytes());
    let region = if size == inner_size && outer.region().is_whole(lanes, shape.lanes) {
        inner
    } else if per_row || (index.is_some() && size > inner_size) {
        return None;
    } else if inner.is_contiguous(shape.lanes) {
        let shift = Some(inner.offset * inner_size).filter(|shift| shift.is_multiple_of(size))?;
        Region { offset: outer.offset + shift / size, ..outer.region() }
    } else {
        let ratio = Some(inner_size / size).filter(|&ratio| ratio > 0)?;
        let elements =
            outer.region().elements(lanes).map(|element| inner.element(element / ratio) * ratio + element % ratio);
        Region::fit(&elements.collect::<Vec<_>>())?
    };
    let direct = Direct { modifier: outer.modifier, ..Direct::new(outer.ty, region) };
    Some((located(without_bitcasts(source), direct, index), op))
}

/// A region of `value`, moved by `index` if there is one.
pub fn located<'c>(value: Value<'c>, direct: Direct, index: Option<Value<'c>>) -> Operand<'c> {
    let form = index.map_or(Form::Direct(direct), |index| Form::Indirect(direct.indirect(index.shape().lanes > 1)));
    Operand { form, value: Some(value), index }
}

/// A predicate as the source of logic or of a move.
pub fn flags(predicate: Value<'_>) -> Operand<'_> {
    let (root, offset) = predicate_view(predicate, PREDICATE_PART);
    Operand::new(Form::Flags(Flags { offset }), root)
}

pub fn guard(predicate: Value<'_>) -> Operand<'_> {
    let (mut root, mut offset, mut invert) = (predicate, 0, false);
    loop {
        let (inner, shift) = predicate_view(root, 1);
        (root, offset) = (inner, offset + shift);
        let Some(positive) = negation_of(root) else { break };
        (root, invert) = (positive, !invert);
    }
    Operand::new(Form::Guard(Guard { offset, invert, reduction: None }), root)
}

/// The predicate that holds the lanes of this one, and at which multiple of `step` they start.
fn predicate_view(predicate: Value<'_>, step: u32) -> (Value<'_>, u32) {
    let (inner, shift) = match predicate.definition().map(Op::view) {
        Some(View::Read(genx::Read { source, region, index: None }))
            if region.is_contiguous(predicate.shape().lanes) && region.offset.is_multiple_of(step) =>
        {
            (source, region.offset)
        }
        Some(View::Write(genx::Write { base, part, region, index: None, mask: None }))
            if base.is_undef() && region.offset == 0 && region.is_contiguous(part.shape().lanes) =>
        {
            (part, 0)
        }
        _ => return (predicate, 0),
    };
    let (root, offset) = predicate_view(inner, step);
    (root, offset + shift)
}
