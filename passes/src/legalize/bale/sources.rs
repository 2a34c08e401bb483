//! An op's input as a source operand: an immediate, or a value with the modifiers and extension that led to it.

use genx_dialects::{Direct, ElementType, Form, Modifier, Operand};

use crate::{
    analysis::bounds::word_extension,
    idioms::{inputs_of, without_bitcasts},
    prelude::*,
};

/// What an instruction allows of one source.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub signed: bool,
    pub zext: bool,
    pub sext: bool,
    /// The fewest bytes that an element may have before it is extended.
    pub narrowest: u32,
    pub modifiers: bool,
    pub immediates: Immediates,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Immediates {
    None,
    OfSameSize,
    /// In 16 bits where they fit, which some instructions run faster.
    Narrow,
}

impl Reading {
    /// The value as it is, or an immediate.
    pub const PLAIN: Self = Self {
        signed: false,
        zext: false,
        sext: false,
        narrowest: 1,
        modifiers: false,
        immediates: Immediates::OfSameSize,
    };
    pub const FLOAT: Self = Self { modifiers: true, ..Self::PLAIN };

    /// The instruction works on the number that the lane stands for. Zero extension keeps it either way.
    pub const fn number(signed: bool) -> Self {
        Self { signed, zext: true, sext: signed, ..Self::PLAIN }
    }

    pub const fn unextended(self) -> Self {
        Self { zext: false, sext: false, ..self }
    }

    pub fn source<'c>(self, value: Value<'c>) -> Operand<'c> {
        self.modified(value, None)
    }

    pub fn negated<'c>(self, value: Value<'c>) -> Operand<'c> {
        self.modified(value, Some(Modifier::Neg))
    }

    /// `modifier` applies to `value`, whether or not this reading looks for more.
    pub fn modified<'c>(self, value: Value<'c>, modifier: Option<Modifier>) -> Operand<'c> {
        if let Some(immediate) =
            value.literal().filter(|_| modifier.is_none()).and_then(|literal| self.immediate(&literal))
        {
            return immediate;
        }
        if let Some((inner, step)) = modifier_of(value).filter(|_| self.modifiers) {
            // On a narrower type, the magnitude or the negation of the most negative value could differ.
            return self.unextended().modified(inner, compose(modifier, step));
        }
        let (value, signed) = self.extension_of(value).unwrap_or((value, self.signed));
        let direct = Direct::new(value.shape().element.visa_type(signed), Region::run(0, value.shape().lanes));
        Operand::new(Form::Direct(Direct { modifier, ..direct }), without_bitcasts(value))
    }

    fn extension_of<'c>(self, value: Value<'c>) -> Option<(Value<'c>, bool)> {
        let genx::Cast { kind, input } = value.defined_by()?;
        let allowed = (kind == CastOp::Zext && self.zext) || (kind == CastOp::Sext && self.sext);
        (allowed && input.shape().element.bits() >= 8 * self.narrowest).then_some((input, kind == CastOp::Sext))
    }

    pub fn immediate<'c>(self, literal: &Literal) -> Option<Operand<'c>> {
        let (bits, element) =
            (literal.as_splat().filter(|_| self.immediates != Immediates::None)?, literal.shape().element);
        let number = if self.signed { i128::from(element.signed(bits)) } else { bits.into() };
        // There are no byte immediates.
        let narrows = element == Element::I8 || (self.immediates == Immediates::Narrow && element.is_integer());
        Some(match (i16::try_from(number), u16::try_from(number)) {
            (Ok(word), _) if narrows && self.signed => Operand::immediate(ElementType::W, (word as u16).into()),
            (_, Ok(word)) if narrows => Operand::immediate(ElementType::UW, word.into()),
            _ => Operand::immediate(element.visa_type(self.signed), bits),
        })
    }
}

/// The bits of `value`, as integers.
pub fn bits_of(value: Value<'_>) -> Operand<'_> {
    let shape = value.shape().with_element(value.shape().element.as_integer());
    let immediate = value.splat_bits().and_then(|bits| Reading::PLAIN.immediate(&Literal::splat(shape, bits)));
    immediate.unwrap_or(Operand::direct(
        without_bitcasts(value),
        shape.element.visa_type(false),
        Region::run(0, shape.lanes),
    ))
}

/// The low words of dwords, if they hold all of each number.
pub fn low_words(value: Value<'_>) -> Option<Operand<'_>> {
    let ty = Element::I16.visa_type(word_extension(value)? == CastOp::Sext);
    Some(Operand::direct(without_bitcasts(value), ty, Region::strided(0, value.shape().lanes, 2)))
}

pub fn has_modifier(value: Value) -> bool {
    modifier_of(value).is_some()
}

fn modifier_of(value: Value<'_>) -> Option<(Value<'_>, Modifier)> {
    let genx::Alu { kind, inputs, .. } = value.defined_by()?;
    match kind {
        AluOp::Fneg => Some((inputs[0], Modifier::Neg)),
        AluOp::Fabs | AluOp::Abs => Some((inputs[0], Modifier::Abs)),
        _ => inputs_of(AluOp::Sub, value)
            .filter(|[zero, _]| zero.splat_bits() == Some(0))
            .map(|[_, x]| (x, Modifier::Neg)),
    }
}

/// The modifier that does `inner`, which negates or takes the magnitude, and then `outer`.
fn compose(outer: Option<Modifier>, inner: Modifier) -> Option<Modifier> {
    match (outer, inner) {
        (None, _) => Some(inner),
        (Some(Modifier::Neg), Modifier::Neg) => None,
        (Some(Modifier::Neg), _) => Some(Modifier::NegAbs),
        _ => outer,
    }
}
