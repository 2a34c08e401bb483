//! Decodes instructions for the [fast paths](crate::alu::fast).

use genx_visa::{
    Alu, Block2d, Destination, Element, Instruction, Opcode, Operation, Origin, Region, Scalar, Source, Type,
};

use super::alu::sources;
use super::routine::Routine;
use super::thread::Thread;
use crate::alu::Product;
use crate::alu::fast::{DecodedAlu, Input, Output, lanes};
use crate::core::FastPath;
use crate::core::lanes::Mask;
use crate::core::message::{Block2dMessage, Block2dPlace};

pub(crate) enum Fast {
    Alu(DecodedAlu),
    Select(DecodedAlu),
    /// Into the predicate with that index, from that lane on.
    Compare(DecodedAlu, usize, u32),
    Block2d(Box<DecodedBlock>),
    Dpas(Product),
}

impl Fast {
    pub fn decode(instruction: &Instruction, routine: &Routine<'_>) -> Option<Self> {
        match &instruction.operation {
            Operation::Alu(alu) => Self::of_alu(alu, instruction, routine),
            Operation::Dpas(dpas) => Some(Self::Dpas(routine.product(dpas, instruction.execution.size))),
            Operation::Block2d(block) => DecodedBlock::new(block, routine).map(Box::new).map(Self::Block2d),
            _ => None,
        }
    }

    fn of_alu(alu: &Alu, Instruction { execution, .. }: &Instruction, routine: &Routine<'_>) -> Option<Self> {
        let lanes = execution.size;
        let inputs = sources(alu, lanes, Mask::first(lanes)).map(|(source, _)| input(source, lanes, routine));
        let inputs: Vec<_> = inputs.collect::<Option<_>>()?;
        let into = |output| DecodedAlu::new(alu.opcode, alu.saturate, &inputs, output, lanes);
        match alu.destinations[..] {
            [Destination::Region { origin: Origin::Direct(element), stride }] => {
                let (start, ty) = declared(element, routine)?;
                let decoded = into(Output::Region { start, ty, stride: stride as usize });
                decoded.map(if alu.opcode == Opcode::Sel { Self::Select } else { Self::Alu })
            }
            [Destination::Predicate(variable)] if matches!(alu.opcode, Opcode::Cmp(_)) => {
                Some(Self::Compare(into(Output::None)?, routine.slot(variable).start, execution.mask_offset))
            }
            _ => None,
        }
    }
}

/// The place and type of an element, unless it is of a predefined variable, to which an access may mean more.
fn declared(element: Element, routine: &Routine<'_>) -> Option<(usize, Type)> {
    Some(routine.element(element)).filter(|&(start, _)| start >= routine.registers.lasting_bytes)
}

fn input(source: Source, lanes: u32, routine: &Routine<'_>) -> Option<Input> {
    match source {
        Source::Immediate(immediate) if immediate.ty().packed_lanes().is_none() => {
            Some(Input::immediate(immediate.ty(), immediate.bits()))
        }
        Source::Region { origin: Origin::Direct(element), region, modifier } => {
            let ((start, ty), Region { vertical_stride, width, stride }) = (declared(element, routine)?, region);
            let vertical_stride = vertical_stride?;
            let index = |lane| lane / width * vertical_stride + lane % width * stride;
            Some(Input { modifier, ..Input::region(start, ty, lanes, index) })
        }
        _ => None,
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
            let source = match scalar {
                Scalar::Element(element) => Source::direct(element, Region::SCALAR),
                Scalar::Immediate(immediate) => Source::Immediate(immediate),
            };
            *parameter = input(source, 1, routine)?;
        }
        Some(Self { message: routine.block_2d(block), parameters, offsets: block.offsets })
    }

    fn run(&self, thread: &mut Thread<'_>) -> bool {
        let registers = &mut thread.variables.registers;
        let place = Block2dPlace::new(lanes(|index| self.parameters[index].bits::<1>(registers)[0]), self.offsets);
        self.message.run_by_rows(place, &mut thread.base, registers)
    }
}

impl Thread<'_> {
    /// Executes the next instruction if a fast path takes it. The predicate holds in `chosen`, and the execution mask
    /// enables `enabled`.
    #[inline]
    pub(crate) fn try_fast(&mut self, chosen: Mask, enabled: Mask) -> bool {
        let (mask, control) = (Mask(chosen.0 & enabled.0), self.control());
        let registers = &mut self.variables.registers;
        let taken = match self.routine.fast.get(self.next) {
            Some(Some(Fast::Alu(alu))) => alu.run(registers, control, chosen, mask).map(|(path, _)| path),
            Some(Some(Fast::Select(alu))) => alu.run(registers, control, chosen, enabled).map(|(path, _)| path),
            Some(Some(Fast::Compare(alu, index, offset))) => {
                alu.run(registers, control, chosen, mask).map(|(path, holds)| {
                    self.variables.write_predicate(*index, *offset, mask, holds);
                    path
                })
            }
            Some(Some(Fast::Dpas(product))) => product.run_fast(registers, mask),
            Some(Some(Fast::Block2d(block))) => (mask.has(0) && block.run(self)).then_some(FastPath::Block2d),
            _ => None,
        };
        taken.map(|path| self.base.took(path)).is_some()
    }
}
