//! Integer sums that take in the product, shift or sum before them.

use genx_dialects::{ElementType, Modifier, Operand};
use genx_visa::Opcode;

use super::{
    alu::Bale,
    selection::absorbable,
    sources::{Immediates, Reading, low_words},
};
use crate::{
    idioms::{extension_input, uniform_source},
    prelude::*,
};

/// Three sources leave no room for bytes, and for only one immediate, of 16 bits.
const SOURCE: Reading = Reading { narrowest: 2, immediates: Immediates::None, ..Reading::number(true) };

/// A value that is added or subtracted.
#[derive(Clone, Copy)]
struct Term<'c> {
    value: Value<'c>,
    is_negated: bool,
}

/// The `mad` or `add3` for `x + y`, or with `subtracts` for `x - y`.
pub fn select<'c>([x, y]: [Value<'c>; 2], subtracts: bool, shape: Shape, device: &Device) -> Option<Bale<'c>> {
    if !device.add3 || !matches!(shape.element, Element::I16 | Element::I32) {
        return None;
    }
    let (x, y) = (Term { value: x, is_negated: false }, Term { value: y, is_negated: subtracts });
    let (opcode, sources) = mad(y, x).or_else(|| mad(x, y)).or_else(|| add3(x, y)).or_else(|| add3(y, x))?;
    Some(Bale::new(opcode, shape.element.visa_type(true), shape.lanes, sources))
}

fn mad<'c>(product: Term<'c>, addend: Term<'c>) -> Option<(Opcode, Vec<Operand<'c>>)> {
    let (kind, [value, constant]) = product.inputs()?;
    if kind == AluOp::Mul && constant.splat_bits().is_none() {
        let (other, word) = [(value, constant), (constant, value)]
            .into_iter()
            .find_map(|(other, small)| Some((other, as_word(small)?)))?;
        let addend = addend.register().or_else(|| addend.constant())?;
        return Some((Opcode::Mad, vec![Term { value: other, ..product }.register()?, word, addend]));
    }
    let factor = match (kind, constant.splat_bits()?) {
        (AluOp::Mul, bits) => value.shape().element.signed(bits),
        (AluOp::Shl, count @ ..15) => 1 << count,
        _ => return None,
    };
    let sources = [Term { value, is_negated: false }.register()?, product.word(factor)?, addend.register()?];
    Some((Opcode::Mad, sources.into()))
}

fn add3<'c>(sum: Term<'c>, other: Term<'c>) -> Option<(Opcode, Vec<Operand<'c>>)> {
    let (kind, [x, y]) = sum.inputs().filter(|(kind, _)| matches!(kind, AluOp::Add | AluOp::Sub))?;
    let (x, y) = (Term { value: x, ..sum }, Term { value: y, is_negated: sum.is_negated != (kind == AluOp::Sub) });
    // A `mad` saves as much, and leaves this sum free to become one too.
    if mad(x, y).or_else(|| mad(y, x)).is_some() {
        return None;
    }
    let mut terms = [x, y, other];
    terms.sort_by_key(|term| term.value.splat_bits().is_some());
    let [first, second, last] = terms;
    Some((Opcode::Add3, vec![first.register()?, second.register()?, last.register().or_else(|| last.constant())?]))
}

/// A factor that is a word in its register, or that is known to fit one and is the same in all lanes.
fn as_word(factor: Value<'_>) -> Option<Operand<'_>> {
    let is_word = extension_input(factor).unwrap_or(factor).shape().element == Element::I16;
    let is_uniform = factor.shape().lanes == 1 || uniform_source(factor).is_some();
    if is_word {
        Term { value: factor, is_negated: false }.register()
    } else {
        low_words(factor).filter(|_| is_uniform)
    }
}

impl<'c> Term<'c> {
    /// The binary op that makes it, if that can move into the sum.
    fn inputs(self) -> Option<(AluOp, [Value<'c>; 2])> {
        let genx::Alu { kind, inputs, .. } = absorbable(self.value)?.get()?;
        Some((kind, inputs.try_into().ok()?))
    }

    /// Not for a constant, nor for an extended byte, which is as cheap in an `add`.
    fn register(self) -> Option<Operand<'c>> {
        let extends_bytes = extension_input(self.value).is_some_and(|input| input.shape().element.bytes() == 1);
        let modifier = self.is_negated.then_some(Modifier::Neg);
        let reading = if self.is_negated { SOURCE.unextended() } else { SOURCE };
        let fits = self.value.splat_bits().is_none() && !extends_bytes;
        fits.then(|| reading.modified(self.value, modifier))
    }

    fn constant(self) -> Option<Operand<'c>> {
        self.word(self.value.shape().element.signed(self.value.splat_bits()?))
    }

    /// `number` as an immediate, with this term's sign.
    fn word(self, number: i64) -> Option<Operand<'c>> {
        let number = i16::try_from(if self.is_negated { -number } else { number }).ok()?;
        Some(Operand::immediate(ElementType::W, (number as u16).into()))
    }
}
