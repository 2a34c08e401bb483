//! ALU instructions. Each reads all its sources before it writes.

mod form;

pub(crate) use form::{AluForm, destinations, sources};
use genx_visa::{Alu, Destination, Instruction, Opcode, Source, Type, VarId};

use crate::alu::{Computation, Values};
use crate::core::error::Trap;
use crate::core::float::Control;
use crate::core::lanes::{LaneBits, MAX_LANES, Mask};
use crate::visa::thread::{Pointer, Thread};

impl Thread<'_> {
    /// The predicate holds in the `chosen` lanes, and the execution mask enables those of them in `mask`.
    pub(crate) fn alu(&mut self, alu: &Alu, instruction: &Instruction, chosen: Mask, mask: Mask) -> Result<(), Trap> {
        let execution = instruction.execution;
        match AluForm::of(alu, execution) {
            AluForm::Addresses { variable, element } => {
                let destination = self.routine.slot(variable).start + element as usize;
                self.add_addresses(destination, alu.sources[0], alu.sources[1], mask)
            }
            AluForm::FromPredicate(predicate) => {
                let bits = self.predicate_as_integer(predicate);
                self.write(alu.destinations[0], execution, mask, &[bits.into(); MAX_LANES])
            }
            AluForm::PredicateLogic(destination) => {
                let bits = self.predicate_logic(alu) >> execution.mask_offset;
                self.write_predicate(destination, execution.mask_offset, mask, bits);
                Ok(())
            }
            AluForm::ToPredicate(destination, written) => {
                let mut word = Values::NONE;
                self.read(alu.sources[0], Mask::first(1), &mut word)?;
                self.write_predicate(destination, execution.mask_offset, written, word.bits[0] as u32);
                Ok(())
            }
            AluForm::Lanes => self.compute(alu, instruction, chosen),
        }
    }

    /// The lanes that an ALU instruction writes, if its predicate holds in `chosen`.
    pub(crate) fn written(&self, alu: &Alu, instruction: &Instruction, chosen: Mask) -> Mask {
        let enabled = self.enabled(instruction.execution);
        if matches!(alu.opcode, Opcode::Sel | Opcode::Add3o) { enabled } else { Mask(chosen.0 & enabled.0) }
    }

    #[inline]
    pub(crate) fn control(&self) -> Control {
        Control(self.get(self.routine.slot(VarId::CR0).start, 4) as u32)
    }

    /// Reads the sources for the lanes in `mask`.
    #[inline]
    pub(crate) fn computation(&self, alu: &Alu, lanes: u32, chosen: Mask, mask: Mask) -> Result<Computation, Trap> {
        let control = self.control().simulated()?;
        let result = match alu.destinations[0] {
            Destination::Region { origin, .. } => self.type_at(origin),
            _ => Type::UB,
        };
        let Alu { opcode, saturate, .. } = *alu;
        let mut computation = Computation { opcode, saturate, result, sources: [Values::NONE; 4], chosen, control };
        for ((source, lanes), values) in sources(alu, lanes, mask).zip(&mut computation.sources) {
            self.read(source, lanes, values)?;
        }
        Ok(computation)
    }

    fn compute(&mut self, alu: &Alu, instruction: &Instruction, chosen: Mask) -> Result<(), Trap> {
        let (execution, mask) = (instruction.execution, self.written(alu, instruction, chosen));
        let computation = self.computation(alu, execution.size, chosen, mask)?;
        let (mut low, mut high): (LaneBits, LaneBits) = ([0; MAX_LANES], [0; MAX_LANES]);
        mask.lanes().for_each(|lane| (low[lane], high[lane]) = computation.lane(lane));
        let mut results = destinations(alu, instruction).zip([&low, &high]);
        results.try_for_each(|(destination, bits)| self.write(destination, execution, mask, bits))
    }

    /// Beyond its lanes, the word of the flag register that holds a small predicate is undefined.
    fn predicate_as_integer(&mut self, predicate: VarId) -> u32 {
        let declared = self.declared_bits(predicate).0;
        let undefined = self.base.garbage.bits() as u32 & 0xffff & !declared;
        self.variables.predicates[self.routine.slot(predicate).start] & declared | undefined
    }

    fn predicate_logic(&self, alu: &Alu) -> u32 {
        let bits = |index: usize| match alu.sources[index] {
            Source::Predicate(variable) => self.variables.predicates[self.routine.slot(variable).start],
            _ => unreachable!("the verifier lets predicates meet only predicates"),
        };
        match alu.opcode {
            Opcode::And => bits(0) & bits(1),
            Opcode::Or => bits(0) | bits(1),
            Opcode::Xor => bits(0) ^ bits(1),
            _ => !bits(0),
        }
    }

    fn add_addresses(&mut self, destination: usize, base: Source, offsets: Source, mask: Mask) -> Result<(), Trap> {
        let mut values = Values::NONE;
        self.read(offsets, mask, &mut values)?;
        let mut sums = [None; MAX_LANES];
        for lane in mask.lanes() {
            let base = match base {
                Source::AddressOf { variable, offset } => Some(Pointer { variable, offset: offset as i16 }),
                Source::Address { variable, element, width } => {
                    self.variables.addresses
                        [self.routine.slot(variable).start + element as usize + lane % width as usize]
                }
                _ => unreachable!("the verifier lets addr_add add only to addresses"),
            };
            sums[lane] =
                base.map(|base| Pointer { offset: base.offset.wrapping_add(values.bits[lane] as i16), ..base });
        }
        mask.lanes().for_each(|lane| self.variables.addresses[destination + lane] = sums[lane]);
        Ok(())
    }
}
