//! ALU instructions. Each reads all its sources before it writes.

mod float;
mod form;
mod integer;
mod narrow;
mod vector;

pub(crate) use form::{AluForm, destinations, sources};
use integer::clamp;

use std::cmp::Ordering;

use genx_visa::{Alu, Destination, Instruction, Opcode, Relation, Source, Type, VarId};

use crate::core::FaultKind;
use crate::core::error::Trap;
use crate::core::float::{Control, decode};
use crate::core::lanes::{LaneBits, MAX_LANES, Mask};
use crate::visa::operand::Values;
use crate::visa::thread::{Pointer, Thread};

/// An instruction on regions, with its sources read.
#[derive(Clone)]
pub(crate) struct Computation {
    pub opcode: Opcode,
    pub saturate: bool,
    pub result: Type,
    /// Those that the opcode lacks are [`Values::NONE`].
    pub sources: [Values; 4],
    /// The lanes of `sel` that take the first source.
    pub chosen: Mask,
    control: Control,
}

impl Computation {
    /// The bits of a lane of the result, and of the carry, high half or flag if there is one.
    pub fn lane(&self, lane: usize) -> (u64, u64) {
        let [a, b, ..] = &self.sources;
        match self.opcode {
            Opcode::Mov => (self.convert(a, lane), 0),
            Opcode::Sel => (self.convert(if self.chosen.has(lane) { a } else { b }, lane), 0),
            Opcode::Setp => (a.bits[lane], 0),
            Opcode::Cmp(relation) => {
                let order = match a.ty.is_float() {
                    true => self.float_input(a, lane).partial_cmp(&self.float_input(b, lane)),
                    false => Some(a.integer(lane).cmp(&b.integer(lane))),
                };
                (u64::from(holds(relation, order)).wrapping_neg(), 0)
            }
            Opcode::Movs => (a.bits[lane], 0),
            Opcode::Fcvt | Opcode::Srnd => (self.narrow_float(lane), 0),
            Opcode::Sad2 | Opcode::Sad2add => (self.sum_of_differences(lane), 0),
            Opcode::Invm | Opcode::Rsqtm => {
                let bits = self.float_result(lane);
                let value = decode(bits, self.result);
                (bits, (value == 0.0 || !value.is_finite()).into())
            }
            Opcode::Add3o => {
                let exact = self.exact_integer(lane);
                (exact as u64, (clamp(exact, self.result) != exact).into())
            }
            _ if a.ty.is_float() => (self.float_result(lane), 0),
            _ => {
                let exact = self.exact_integer(lane);
                let high = (exact >> 32) as u64;
                (self.fit_integer(exact), if self.opcode == Opcode::Subb { high & 1 } else { high })
            }
        }
    }
}

pub(crate) fn holds(relation: Relation, order: Option<Ordering>) -> bool {
    order.map_or(
        relation == Relation::Ne,
        match relation {
            Relation::Eq => Ordering::is_eq,
            Relation::Ne => Ordering::is_ne,
            Relation::Gt => Ordering::is_gt,
            Relation::Ge => Ordering::is_ge,
            Relation::Lt => Ordering::is_lt,
            Relation::Le => Ordering::is_le,
        },
    )
}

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

    /// Reads the sources for the lanes in `mask`.
    #[inline]
    pub(crate) fn computation(&self, alu: &Alu, lanes: u32, chosen: Mask, mask: Mask) -> Result<Computation, Trap> {
        let control = Control(self.get(self.routine.slot(VarId::CR0).start, 4) as u32);
        if control.is_alternative() {
            return Err(FaultKind::Unsupported.trap("the alternative float mode of %cr0 is not simulated"));
        }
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
