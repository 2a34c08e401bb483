//! Messages to images and fixed-function units.

use std::fmt::{Display, Formatter, Result};

use super::operand::{Bare, In, Payload};
use crate::{
    Channels, Execution, FieldKind, InputClass, Kernel, PayloadList, Raw, Token, Unit, UnitInput, UnitMessage,
};

pub(super) fn write(f: &mut Formatter<'_>, kernel: &Kernel, message: &UnitMessage, execution: Execution) -> Result {
    let op = message.op;
    let payload = |raw| match op.unit {
        Unit::TypedLsc => In(kernel, Payload(raw)).to_string(),
        _ => In(kernel, raw).to_string(),
    };
    op.text.iter().try_for_each(|token| match *token {
        Token::Text(ref text) => f.write_str(text),
        Token::Execution => execution.fmt(f),
        Token::Binding => f.write_str(if message.bindless { "bss" } else { "bti" }),
        Token::Result => f.write_str(&payload(message.result)),
        Token::Field(index) => field(f, op.fields[index].1, message.fields.get(index).copied().unwrap_or(0)),
        Token::Input(index) => match (op.inputs[index].1, message.inputs.get(index).copied()) {
            // Older finalizers would take the paired surface for a parameter. This spelling makes them refuse.
            (InputClass::Surface, Some(UnitInput::State(surface))) if message.paired => {
                write!(f, "({}, 0)", In(kernel, surface))
            }
            (_, Some(UnitInput::State(state))) => In(kernel, state).fmt(f),
            (InputClass::Bare, Some(UnitInput::Scalar(scalar))) => In(kernel, Bare(scalar)).fmt(f),
            (_, Some(UnitInput::Scalar(scalar))) => In(kernel, scalar).fmt(f),
            (_, input) => f.write_str(&payload(input.and_then(UnitInput::payload).unwrap_or(Raw::NULL))),
        },
        Token::List(list) => {
            let mut raws: Vec<_> = message.paired.then_some(Raw::NULL).into_iter().chain(message.list()).collect();
            if matches!(list, PayloadList::Coordinates | PayloadList::Optional) {
                raws.resize(*list.lengths().end(), Raw::NULL);
            }
            let texts: Vec<_> = raws.into_iter().map(payload).collect();
            f.write_str(&texts.join(if list == PayloadList::LscCoordinates { "," } else { " " }))
        }
    })
}

fn field(f: &mut Formatter<'_>, kind: FieldKind, number: u32) -> Result {
    match kind {
        FieldKind::Decimal(_) => number.fmt(f),
        FieldKind::Hexadecimal => write!(f, "{number:#x}"),
        FieldKind::Channels(letters) => f.write_str(&Channels(number as u8).spelling(letters)),
        FieldKind::Keyword(spellings) => f.write_str(spellings.get(number as usize).unwrap_or(&"?")),
    }
}
