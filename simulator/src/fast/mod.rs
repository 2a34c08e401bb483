//! Fast paths for the common forms of instructions, decoded once for a launch.
//!
//! Each gives the very bits of the general path, or else changes nothing and declines. So none has to raise a fault,
//! round in a mode other than to nearest, or choose the bits of a NaN.

mod alu;
mod block_2d;
mod dpas;
mod float;
mod integer;
mod operand;

use genx_visa::{Instruction, Operation};

use crate::layout::Layout;
use crate::thread::{Mask, Thread};

pub(crate) enum Fast {
    Alu(alu::Decoded),
    Block2d(Box<block_2d::Decoded>),
    Dpas(dpas::Decoded),
}

impl Fast {
    pub fn decode(instruction: &Instruction, layout: &Layout<'_>) -> Option<Self> {
        match &instruction.operation {
            Operation::Alu(alu) => alu::Decoded::new(alu, instruction.execution, layout).map(Self::Alu),
            Operation::Dpas(dpas) => Some(Self::Dpas(dpas::Decoded::new(dpas, instruction.execution.size, layout))),
            Operation::Block2d(block) => block_2d::Decoded::new(block, layout).map(Box::new).map(Self::Block2d),
            _ => None,
        }
    }
}

impl Thread<'_> {
    /// Executes the next instruction if a fast path takes it. The predicate holds in `chosen`, and the execution mask
    /// enables `enabled`.
    #[inline]
    pub(crate) fn try_fast(&mut self, chosen: Mask, enabled: Mask) -> bool {
        let mask = Mask(chosen.0 & enabled.0);
        match self.layout.fast.get(self.next) {
            Some(Some(Fast::Alu(alu))) => alu.run(&mut self.variables, chosen, enabled),
            Some(Some(Fast::Dpas(dpas))) => dpas.run(&mut self.variables.registers, mask),
            Some(Some(Fast::Block2d(block))) => {
                mask.has(0) && block.run(self.memory, &mut self.variables.registers, self.log.as_mut())
            }
            _ => false,
        }
    }
}
