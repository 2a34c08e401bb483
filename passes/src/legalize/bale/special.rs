//! The instructions for barriers, predefined registers, and the ops that are named after an instruction.

use genx_dialects::{
    ElementType, Instruction, Operand,
    genx::{RecodeOp, SyncOp},
};
use genx_visa::Opcode;

use super::{
    alu::Bale,
    messages::Payloads,
    sources::{Immediates, Reading},
};
use crate::prelude::*;

/// The bale of an op from the ALU table.
pub fn select<'c>(view: View<'c>, shape: Shape) -> Option<Bale<'c>> {
    let read = |value, signed| Reading { signed, immediates: Immediates::None, ..Reading::PLAIN }.source(value);
    let bale = |opcode, signed, sources| Bale::new(opcode, shape.element.visa_type(signed), shape.lanes, sources);
    Some(match view {
        View::Dp4a(genx::Dp4a { accumulator, a, b, signed_inputs, signed_result, saturate }) => {
            let sources = [accumulator, a, b].map(|input| read(input, signed_inputs)).into();
            Bale { saturate, ..bale(Opcode::Dp4a, signed_result, sources) }
        }
        View::Bfn(genx::Bfn { table, x, y, z }) => {
            bale(Opcode::Bfn(table as u8), false, [x, y, z].map(|input| read(input, false)).into())
        }
        View::Recode(genx::Recode { kind, inputs }) => {
            // vISA has no types for these formats: `ub` stands for E5M2, `b` for E4M3 and `ud` for tf32.
            let signed = matches!(kind, RecodeOp::ToHf8 | RecodeOp::FromHf8);
            let opcode = if inputs.len() == 1 { Opcode::Fcvt } else { Opcode::Srnd };
            bale(opcode, signed, inputs.into_iter().map(|input| read(input, signed)).collect())
        }
        _ => return None,
    })
}

impl<'c> Payloads<'_, 'c> {
    /// The instruction of an op that is neither a message nor from the ALU table.
    pub(super) fn system(&self, view: View<'c>) -> Option<Instruction<'c>> {
        Some(match view {
            View::Sync(sync) => self.sync(sync)?,
            View::FlushCaches(genx::FlushCaches { caches }) => {
                Instruction::new(visa::FlushCaches { caches }, 1, vec![Operand::NULL])
            }
            View::ReadRegister(genx::ReadRegister { name, offset }) => {
                let lanes = self.op.result().shape().lanes;
                Instruction::new(visa::MovePredefined { name, offset }, lanes, vec![self.new_value(), Operand::NULL])
            }
            View::WriteRegister(genx::WriteRegister { name, offset, value }) => {
                let operands = vec![Operand::NULL, self.number(value, ElementType::UD)];
                Instruction::new(visa::MovePredefined { name, offset }, 1, operands)
            }
            View::Dpasw(dpasw) => {
                let operation = visa::Dpasw { shape: dpasw.shape }.into();
                Instruction { operation, ..self.dpas(dpasw.into())? }
            }
            _ => return None,
        })
    }

    fn sync(&self, genx::Sync { kind, inputs }: genx::Sync<'c>) -> Option<Instruction<'c>> {
        let mut operands = vec![Operand::NULL];
        operands.extend(inputs.iter().map(|&input| self.number(input, ElementType::UB)));
        if kind == SyncOp::NamedSignal {
            // The role is a word.
            operands[2] = match inputs[1].splat_bits() {
                Some(role) => Operand::immediate(ElementType::UW, role),
                None => self.computed(Bale::new(Opcode::Mov, ElementType::UW, 1, vec![operands[2]]))?,
            };
        }
        Some(Instruction::new(visa::Sync { kind }, 1, operands))
    }

    pub fn number(&self, value: Value<'c>, ty: ElementType) -> Operand<'c> {
        value.splat_bits().map_or_else(|| self.scalar(value), |bits| Operand::immediate(ty, bits))
    }
}
