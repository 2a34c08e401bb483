//! Makes every operand of an ALU instruction a direct one, by way of temporaries.

use genx_isa::{DataType, Elements, File, Instruction, Place, Source};
use genx_visa::{Modifier, Opcode, Type};

use super::{Translated, unsupported};
use crate::alu::fast::{DecodedAlu, Input, Output};
use crate::alu::unpack;
use crate::machine::code::{Code, Decoded};
use crate::machine::micro::{Compute, Micro, contiguous};
use crate::machine::registers::{TEMPORARIES, TEMPORARY_BYTES};

/// The narrow floats are the integers that vISA's `fcvt` has for them.
pub fn type_of(ty: DataType) -> Type {
    match ty {
        DataType::UB | DataType::Bf8 | DataType::U4 | DataType::U2 => Type::UB,
        DataType::B | DataType::Hf8 | DataType::S4 | DataType::S2 => Type::B,
        DataType::UW => Type::UW,
        DataType::W => Type::W,
        DataType::UD | DataType::Tf32 => Type::UD,
        DataType::D => Type::D,
        DataType::UQ => Type::UQ,
        DataType::Q => Type::Q,
        DataType::HF => Type::HF,
        DataType::BF => Type::BF,
        DataType::F => Type::F,
        DataType::DF => Type::DF,
        DataType::V => Type::V,
        DataType::UV => Type::UV,
        DataType::VF => Type::VF,
    }
}

/// The steps of one instruction, as they are put together.
pub(super) struct Steps<'a> {
    pub code: &'a Code,
    pub instruction: &'a Instruction,
    address: u32,
    pub lanes: u32,
    pub all: Vec<Micro>,
    temporaries: usize,
}

impl<'a> Steps<'a> {
    pub fn new(code: &'a Code, Decoded { instruction, address, .. }: &'a Decoded) -> Self {
        Self { code, instruction, address: *address, lanes: instruction.lanes.into(), all: vec![], temporaries: 0 }
    }

    pub fn temporary_start(&mut self) -> usize {
        self.temporaries += 1;
        TEMPORARIES + (self.temporaries - 1) * TEMPORARY_BYTES
    }

    pub fn temporary(&mut self, ty: Type) -> Output {
        contiguous(self.temporary_start(), ty)
    }

    /// Reads what was written there.
    pub fn reread(&self, output: Output) -> Input {
        let Output::Region { start, ty, stride } = output else { return Input::ZERO };
        Input::region(start, ty, self.lanes, |lane| lane * stride as u32)
    }

    /// The caller may add a carry, a flag or a chooser.
    pub fn compute(&mut self, opcode: Opcode, saturate: bool, sources: &[Input], output: Output) -> &mut Compute {
        let lanes = self.lanes;
        let span = |source: &Input| {
            let places = (0..lanes as usize).filter_map(|lane| source.at(lane));
            Some(places.clone().min()?..places.max()? + source.ty.bytes() as usize)
        };
        let compute = Compute {
            opcode,
            saturate,
            sources: sources.to_vec(),
            outputs: [output, Output::None],
            flag: None,
            chooser: None,
            lanes,
            spans: sources.iter().filter_map(span).collect(),
            is_constant: matches!(opcode, Opcode::Xor | Opcode::Cmp(_))
                && sources[0] == sources[1]
                && sources[0].ty.is_integer(),
            fast: DecodedAlu::new(opcode, saturate, sources, output, lanes),
        };
        match self.all.push_mut(Micro::Compute(Box::new(compute))) {
            Micro::Compute(compute) => compute,
            _ => unreachable!("it was just added"),
        }
    }

    /// Computes into a new temporary.
    pub fn value(&mut self, opcode: Opcode, sources: &[Input], ty: Type) -> Input {
        let output = self.temporary(ty);
        self.compute(opcode, false, sources, output);
        self.reread(output)
    }

    pub fn start(&self, elements: Elements) -> Translated<usize> {
        let last = (0..self.lanes).map(|lane| elements.index(lane)).max().unwrap_or(0);
        self.code.locate(elements.place, ((last + 1) * elements.ty.bytes()) as usize)
    }

    pub fn output(&self, elements: Elements) -> Translated<Output> {
        let stride = elements.index(1) as usize;
        Ok(Output::Region { start: self.start(elements)?, ty: type_of(elements.ty), stride })
    }

    pub fn source(&mut self, source: Source) -> Translated<Input> {
        let (ty, source) = match source {
            Source::Immediate { ty, bits } => return Ok(self.immediate(type_of(ty), bits)),
            Source::Register(source) => (type_of(source.ty), source),
        };
        let elements = Elements::from(source);
        let input = match source.place {
            Place::Direct { file: File::Null, .. } => Input::immediate(ty, 0),
            Place::Direct { file: File::InstructionPointer, .. } => Input::immediate(ty, self.address.into()),
            Place::Direct { file, .. } => {
                self.all.extend((file == File::ChannelEnable).then_some(Micro::ChannelEnable));
                Input::region(self.start(elements)?, ty, self.lanes, |lane| elements.index(lane))
            }
            Place::Indirect { .. } => {
                let start = self.temporary_start();
                self.all.push(Micro::Gather(elements, start));
                self.reread(contiguous(start, ty))
            }
        };
        let modifier = match (source.negate, source.absolute) {
            (_, true) if self.instruction.opcode.is_logic() => return Err(unsupported("logic on an absolute value")),
            (true, _) if self.instruction.opcode.is_logic() => Some(Modifier::Not),
            (true, true) => Some(Modifier::NegAbs),
            (true, false) => Some(Modifier::Neg),
            (false, absolute) => absolute.then_some(Modifier::Abs),
        };
        Ok(Input { modifier, ..input })
    }

    /// The elements of a packed one lie like those of a destination without gaps, so a wider stride skips some.
    fn immediate(&mut self, ty: Type, bits: u64) -> Input {
        let Some(count) = ty.packed_lanes() else { return Input::immediate(ty, bits) };
        let (element, start) = (ty.unpacked(), self.temporary_start());
        let pitch = self.instruction.destination.map_or(0, |it| u32::from(it.stride) * it.ty.bytes());
        let step = (pitch / element.bytes()).max(1);
        let lanes = (0..self.lanes).map(|lane| unpack(ty, bits, (lane * step % count) as usize).to_le_bytes());
        self.all.push(Micro::Constant(
            start,
            lanes.flat_map(|bytes| bytes.into_iter().take(element.bytes() as usize)).collect(),
        ));
        self.reread(contiguous(start, element))
    }
}
