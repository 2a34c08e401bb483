//! Messages to images and fixed-function units, in the terms of the vISA model.

use genx_dialects::{Form, Operand, visa};
use genx_visa::{Element, Immediate, InputClass, Scalar, Type, UnitInput, UnitMessage};

use super::{Outcome, operands::Variables};

pub fn convert<'c>(
    unit: &visa::Unit,
    operands: &[Operand<'c>],
    variables: &mut Variables<'c, '_>,
) -> Outcome<UnitMessage> {
    let op = unit.opcode;
    let input = |(index, &operand)| {
        Ok(match op.inputs.get(index).map(|input: &(_, _)| input.1) {
            Some(InputClass::Surface | InputClass::Sampler) => UnitInput::State(variables.state(operand)?),
            Some(InputClass::Scalar(ty)) => UnitInput::Scalar(scalar(operand, ty, variables)?),
            Some(InputClass::Bare) => UnitInput::Scalar(scalar(operand, Type::UD, variables)?),
            Some(_) => UnitInput::Payload(variables.raw(operand, op.data_type())?),
            None => UnitInput::Payload(variables.raw(operand, None)?),
        })
    };
    Ok(UnitMessage {
        op,
        fields: unit.numbers(),
        inputs: operands[1..].iter().enumerate().map(input).collect::<Outcome<_>>()?,
        result: variables.raw(operands[0], op.data_type())?,
        bindless: unit.bindless,
        paired: false,
    })
}

/// A scalar as the type that the message asks for, which has its size.
fn scalar<'c>(operand: Operand<'c>, ty: Type, variables: &mut Variables<'c, '_>) -> Outcome<Scalar> {
    if let Form::Immediate(immediate) = operand.form {
        return Ok(Scalar::Immediate(Immediate::new(ty, immediate.bits)));
    }
    let raw = variables.raw(operand, Some(ty))?;
    Ok(Scalar::Element(Element::at(raw.variable, raw.offset / ty.bytes(), ty, variables.device)))
}
