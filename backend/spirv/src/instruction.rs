//! An instruction, whose operands may be anything: nothing has validated the module.

use genx_diagnostics::Checked;
use rspirv::{
    binary::Assemble,
    dr::{self, Operand},
    spirv::Op,
};

use crate::Id;

pub struct Instruction {
    pub opcode: Op,
    /// As the specification has it, without `Op`.
    pub name: &'static str,
    /// These two are 0 if there is none.
    pub ty: Id,
    pub id: Id,
    pub operands: Vec<Operand>,
}

impl From<dr::Instruction> for Instruction {
    fn from(dr::Instruction { class, result_type, result_id, operands }: dr::Instruction) -> Self {
        Self {
            opcode: class.opcode,
            name: class.opname,
            ty: result_type.unwrap_or(0),
            id: result_id.unwrap_or(0),
            operands,
        }
    }
}

impl Instruction {
    /// An id, a literal or an enumerant as its number.
    pub fn word(&self, index: usize) -> Checked<u32> {
        self.operands.get(index).map(word_of).ok_or_else(|| format!("`Op{}` has too few operands", self.name).into())
    }

    /// Those from `first` on.
    pub fn words(&self, first: usize) -> Vec<u32> {
        self.operands.iter().skip(first).map(word_of).collect()
    }

    /// A literal of up to 64 bits.
    pub fn bits(&self, index: usize) -> Checked<u64> {
        if let Some(&Operand::LiteralBit64(bits)) = self.operands.get(index) {
            Ok(bits)
        } else {
            self.word(index).map(u64::from)
        }
    }

    pub fn text(&self, index: usize) -> &str {
        if let Some(Operand::LiteralString(text)) = self.operands.get(index) { text } else { "" }
    }
}

pub fn word_of(operand: &Operand) -> u32 {
    operand.id_ref_any().unwrap_or_else(|| operand.assemble()[0])
}
