//! Comparisons and selects.

use genx_dialects::ElementType;
use genx_visa::{Opcode, Relation};

use super::{
    alu::Bale,
    selection::absorbable,
    sources::{Reading, bits_of, has_modifier},
    views::guard,
};
use crate::prelude::*;

pub fn choose<'c>(genx::Select { condition, on_true, on_false }: genx::Select<'c>, shape: Shape) -> Bale<'c> {
    let makes_mask = (on_true.splat_bits(), on_false.splat_bits()) == (Some(shape.element.all_ones()), Some(0));
    let compares_alike = |op: &Op| op.get::<genx::Icmp>().is_some_and(|compare| compare.lhs.shape() == shape);
    let as_compare = absorbable(condition).filter(|op| makes_mask && shape.element.bytes() <= 4 && compares_alike(op));
    if let Some(bale) = as_compare.and_then(|op| compare(op, shape.element.visa_type(true))) {
        return bale;
    }
    // Integers pass every bit unchanged, but not every device with doubles can select qwords.
    let (element, sources) = match shape.element {
        Element::F64 => (Element::F64, [on_true, on_false].map(|value| Reading::PLAIN.source(value))),
        element @ (Element::I16 | Element::I32) if [on_true, on_false].into_iter().any(has_modifier) => {
            let reading = Reading { signed: true, modifiers: true, ..Reading::PLAIN };
            let sources = [on_true, on_false].map(|value| reading.source(value)).into();
            return Bale {
                guard: Some(guard(condition)),
                ..Bale::new(Opcode::Sel, element.visa_type(true), shape.lanes, sources)
            };
        }
        element => (element.as_integer(), [on_true, on_false].map(bits_of)),
    };
    Bale {
        guard: Some(guard(condition)),
        ..Bale::new(Opcode::Sel, element.visa_type(false), shape.lanes, sources.into())
    }
}

pub fn compare(op: Op<'_>, ty: ElementType) -> Option<Bale<'_>> {
    let shape = op.operand(0).shape();
    let (relation, reading) = match op.view() {
        View::Icmp(genx::Icmp { relation, .. }) => {
            use IntRelation::*;
            let number = Reading::number(relation.is_signed() || matches!(relation, Eq | Ne));
            let relation = match relation {
                Eq => Relation::Eq,
                Ne => Relation::Ne,
                Slt | Ult => Relation::Lt,
                Sle | Ule => Relation::Le,
                Sgt | Ugt => Relation::Gt,
                Sge | Uge => Relation::Ge,
            };
            // The finalizer sizes a general destination by the sources.
            (
                relation,
                if shape.element == Element::I64 || ty != ElementType::Bool { number.unextended() } else { number },
            )
        }
        View::Fcmp(genx::Fcmp { relation, .. }) => {
            use FloatRelation::*;
            let native = [
                (Oeq, Relation::Eq),
                (Une, Relation::Ne),
                (Olt, Relation::Lt),
                (Ole, Relation::Le),
                (Ogt, Relation::Gt),
                (Oge, Relation::Ge),
            ];
            (native.into_iter().find(|pair| pair.0 == relation)?.1, Reading::FLOAT)
        }
        _ => return None,
    };
    let sources = op.operands().into_iter().map(|input| reading.source(input)).collect();
    (!shape.is_mask()).then(|| Bale::new(Opcode::Cmp(relation), ty, shape.lanes, sources))
}
