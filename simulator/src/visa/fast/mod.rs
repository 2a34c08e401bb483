//! Fast paths for the common forms of instructions, decoded once for a launch.
//!
//! Each gives the very bits of the general path, or else changes nothing and declines. So none has to raise a fault,
//! round in a mode other than to nearest, or choose the bits of a NaN.

mod alu;
mod dpas;
mod float;
mod integer;
mod operand;

use genx_visa::{Block2d, Instruction, Operation};

use self::operand::Input;
use super::routine::Routine;
use super::thread::Thread;
use crate::core::FastPath;
use crate::core::lanes::Mask;
use crate::core::message::{Block2dMessage, Block2dPlace};

pub(crate) enum Fast {
    Alu(alu::DecodedAlu),
    Block2d(Box<DecodedBlock>),
    Dpas(dpas::DecodedDpas),
}

impl Fast {
    pub fn decode(instruction: &Instruction, routine: &Routine<'_>) -> Option<Self> {
        match &instruction.operation {
            Operation::Alu(alu) => alu::DecodedAlu::new(alu, instruction.execution, routine).map(Self::Alu),
            Operation::Dpas(dpas) => {
                Some(Self::Dpas(dpas::DecodedDpas::new(dpas, instruction.execution.size, routine)))
            }
            Operation::Block2d(block) => DecodedBlock::new(block, routine).map(Box::new).map(Self::Block2d),
            _ => None,
        }
    }
}

pub(crate) struct DecodedBlock {
    message: Block2dMessage,
    /// As [`Block2dPlace::new`] takes them.
    parameters: [Input; 6],
    offsets: [i32; 2],
}

impl DecodedBlock {
    fn new(block: &Block2d, routine: &Routine<'_>) -> Option<Self> {
        let mut parameters = [Input::ZERO; 6];
        for (parameter, scalar) in parameters.iter_mut().zip(block.parameters()) {
            *parameter = Input::of_scalar(scalar, routine)?;
        }
        Some(Self { message: routine.block_2d(block), parameters, offsets: block.offsets })
    }

    fn run(&self, thread: &mut Thread<'_>) -> bool {
        let registers = &mut thread.variables.registers;
        let place =
            Block2dPlace::new(operand::lanes(|index| self.parameters[index].bits::<1>(registers)[0]), self.offsets);
        self.message.run_by_rows(place, &mut thread.base, registers)
    }
}

impl Thread<'_> {
    /// Executes the next instruction if a fast path takes it. The predicate holds in `chosen`, and the execution mask
    /// enables `enabled`.
    #[inline]
    pub(crate) fn try_fast(&mut self, chosen: Mask, enabled: Mask) -> bool {
        let mask = Mask(chosen.0 & enabled.0);
        let taken = match self.routine.fast.get(self.next) {
            Some(Some(Fast::Alu(alu))) => alu.run(&mut self.variables, chosen, enabled),
            Some(Some(Fast::Dpas(dpas))) => dpas.run(&mut self.variables.registers, mask),
            Some(Some(Fast::Block2d(block))) => (mask.has(0) && block.run(self)).then_some(FastPath::Block2d),
            _ => None,
        };
        taken.map(|path| self.base.took(path)).is_some()
    }
}
