//! A cast is a move, or the narrower destination of the instruction before it.

use genx_dialects::{Form, Operand, Whole};
use genx_visa::Opcode;

use super::{
    alu::Bale,
    selection::{absorbable, copy_of_view, select},
    sources::{Immediates, Reading},
};
use crate::{bales::region_of, prelude::*};

pub fn cast<'c>(genx::Cast { kind, input }: genx::Cast<'c>, result: Value<'c>, device: &Device) -> Option<Bale<'c>> {
    use CastOp::*;
    let (from, shape) = (input.shape().element, result.shape());
    let (from_signed, to_signed) =
        (matches!(kind, Sext | ClampSs | ClampSu | Sitofp), matches!(kind, Sext | ClampSs | ClampUs | Fptosi));
    let ty = shape.element.visa_type(to_signed);
    let saturate = matches!(kind, ClampSs | ClampSu | ClampUs | ClampUu | Fptosi | Fptoui);
    if matches!(kind, Trunc | ClampSs | ClampSu)
        && from.bytes() <= 4
        && let Some(inner) = absorbable(input).and_then(|op| select(op, device))
        && if saturate { is_exact_sum(&inner) } else { may_truncate(&inner) }
    {
        let ty = if saturate { ty } else { shape.element.visa_type(inner.ty().is_signed()) };
        return Some(Bale { saturate, destination: Operand::bare(Form::Whole(Whole { ty })), ..inner });
    }
    let reading = match (kind, shape.element) {
        _ if from == Element::I1 => return None,
        (Trunc, _) => return copy_of_view(result),
        _ if [from, shape.element].contains(&Element::BF16) => Reading::PLAIN,
        _ if from.is_float() => Reading::FLOAT,
        // A byte does not convert to every type in one move.
        (_, Element::F16 | Element::F64 | Element::I64) => Reading::number(from_signed).unextended(),
        _ => Reading::number(from_signed),
    };
    let source = Reading { immediates: Immediates::None, ..reading }.source(input);
    Some(Bale { saturate, ..Bale::new(Opcode::Mov, ty, shape.lanes, vec![source]) })
}

/// Whether a narrower destination keeps the low bits of the result.
fn may_truncate(bale: &Bale) -> bool {
    use Opcode::*;
    !bale.saturate && matches!(bale.opcode, Add | Mul | And | Or | Xor | Shl | Shr | Asr | Min | Max | Sel)
}

/// Whether the bale adds numbers so small that its signed result cannot wrap.
fn is_exact_sum(bale: &Bale) -> bool {
    let is_small = |source: &Operand| match source.form {
        Form::Immediate(immediate) => immediate.ty.unpacked().bytes() < bale.ty().bytes(),
        form => region_of(form, 1).is_some_and(|direct| direct.ty.bytes() < bale.ty().bytes()),
    };
    bale.opcode == Opcode::Add && !bale.saturate && bale.sources.iter().all(is_small)
}
