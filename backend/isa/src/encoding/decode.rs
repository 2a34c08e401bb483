//! From 128 bits to an instruction.

use genx_device::Generation;

use super::{
    DecodeError,
    bits::Field,
    codes::*,
    layout::{self, Layout, OperandFields, branch, send, systolic},
    swsb,
};
use crate::*;

type Decoded<T> = Result<T, DecodeError>;

pub(super) fn decode(isa: Isa, bits: u128) -> Decoded<Instruction> {
    let decoder = Decoder { generation: isa.generation, layout: isa.layout(), bits };
    let mut instruction = Instruction::new(decoder.read(layout::OPCODE, &OPCODES)?);
    let operands = match instruction.opcode.format() {
        Format::Bare => return Ok(instruction),
        Format::Sync => Decoder::sync,
        Format::Unary | Format::Binary | Format::Math => Decoder::binary,
        Format::Ternary => Decoder::ternary,
        Format::Systolic => Decoder::systolic,
        Format::Branch => Decoder::branch,
        Format::Send => Decoder::send,
    };
    decoder.control(&mut instruction)?;
    operands(&decoder, &mut instruction)?;
    if instruction.predicate.is_none() && instruction.condition.is_none() {
        instruction.flag = Flag::default();
    }
    instruction.swsb = swsb::decode(isa, &instruction, decoder.layout.swsb.get(bits))?;
    Ok(instruction)
}

struct Decoder {
    generation: Generation,
    layout: &'static Layout,
    bits: u128,
}

impl Decoder {
    fn read<T: Copy + PartialEq>(&self, field: Field, codes: &Codes<T>) -> Decoded<T> {
        codes.meaning(self.generation, field.get(self.bits))
    }

    fn small(&self, field: Field) -> u8 {
        field.get(self.bits) as u8
    }

    fn is_set(&self, field: Field) -> bool {
        field.get(self.bits) != 0
    }

    fn control(&self, instruction: &mut Instruction) -> Decoded<()> {
        let inverted = self.is_set(layout::INVERT_PREDICATE);
        let flag = self.small(self.layout.flag);
        instruction.lanes = self.read(self.layout.lanes, &LANES)?;
        instruction.mask_offset = self.small(self.layout.mask_offset);
        instruction.no_mask = self.is_set(layout::NO_MASK);
        instruction.predicate =
            self.read(self.layout.predicate, &PREDICATES)?.map(|control| Predicate { control, inverted });
        instruction.flag = Flag { register: flag / 2, half: flag % 2 };
        instruction.options.atomic = self.is_set(layout::ATOMIC);
        instruction.options.breakpoint = self.is_set(layout::BREAKPOINT);
        Ok(())
    }

    fn sync(&self, instruction: &mut Instruction) -> Decoded<()> {
        instruction.detail = Detail::Sync(self.read(layout::FUNCTION, &SYNC_FUNCTIONS)?);
        let fields = &self.layout.sources[0];
        instruction.sources[0] = match self.is_set(fields.is_immediate) {
            true => Some(Source::Immediate { ty: DataType::UD, bits: layout::IMMEDIATE_32.get(self.bits) }),
            false => Some(self.place(&fields.direct())?)
                .filter(|place| !place.is_null())
                .map(|place| self.read(fields.ty, &TYPES).map(|ty| RegisterSource::scalar(place, ty).into()))
                .transpose()?,
        };
        Ok(())
    }

    fn binary(&self, instruction: &mut Instruction) -> Decoded<()> {
        let mut has_second = instruction.opcode.format() == Format::Binary;
        if instruction.opcode == Opcode::Math {
            let function = self.read(layout::FUNCTION, &MATH_FUNCTIONS)?;
            (instruction.detail, has_second) = (Detail::Math(function), function.is_binary());
        }
        self.result(instruction, &self.layout.destination, &DESTINATION_STRIDES)?;
        for (index, fields) in self.layout.sources[..1 + usize::from(has_second)].iter().enumerate() {
            instruction.sources[index] = Some(if self.is_set(fields.is_immediate) {
                let ty = self.read(fields.ty, &IMMEDIATE_TYPES)?;
                // The bits of a long immediate, or of a first one, are also those of the other source.
                if has_second && (index == 0 || ty.bits() == 64) {
                    return Err(DecodeError::Reserved { field: "immediate beside a source", code: index as u64 });
                }
                Source::Immediate {
                    ty,
                    bits: layout::IMMEDIATE_64.get(self.bits) << (64 - ty.bits()) >> (64 - ty.bits()),
                }
            } else {
                let region = Region {
                    vertical_stride: self.read(fields.vertical_stride, &VERTICAL_STRIDES)?,
                    width: self.read(fields.width, &WIDTHS)?,
                    stride: self.read(fields.stride, &STRIDES)?,
                };
                self.source(instruction, fields, region)?
            });
        }
        instruction.condition = match instruction.sources[0] {
            _ if instruction.opcode == Opcode::Math => instruction.is_math_macro().then_some(Condition::EarlyOut),
            Some(Source::Immediate { ty, .. }) if ty.bits() == 64 => None,
            _ => self.read(layout::FUNCTION, &CONDITIONS)?,
        };
        Ok(())
    }

    fn ternary(&self, instruction: &mut Instruction) -> Decoded<()> {
        match instruction.opcode {
            Opcode::Bfn => instruction.detail = Detail::Table(self.small(layout::TRUTH_TABLE)),
            _ => instruction.condition = self.read(layout::FUNCTION, &CONDITIONS)?,
        }
        self.result(instruction, &self.layout.ternary_destination, &TERNARY_DESTINATION_STRIDES)?;
        for (index, fields) in self.layout.ternary_sources.iter().enumerate() {
            instruction.sources[index] = Some(if self.is_set(fields.is_immediate) {
                Source::Immediate {
                    ty: self.read(fields.ty, &TERNARY_IMMEDIATE_TYPES)?,
                    bits: fields.immediate.get(self.bits),
                }
            } else {
                let stride = self.read(fields.stride, &STRIDES)?;
                let region = match index {
                    2 => Region::strided(stride),
                    _ => Region::ternary(self.read(fields.vertical_stride, &TERNARY_VERTICAL_STRIDES)?, stride),
                };
                self.source(instruction, fields, region)?
            });
        }
        Ok(())
    }

    fn systolic(&self, instruction: &mut Instruction) -> Decoded<()> {
        let (depth, rows) = (self.read(systolic::DEPTH, &DEPTHS)?, self.small(systolic::LAST_ROW) + 1);
        instruction.detail = Detail::Systolic { depth, rows };
        instruction.saturate = self.is_set(layout::SATURATE);
        let fields = &self.layout.ternary_destination;
        let (place, ty) = (self.place(fields)?, self.read(fields.ty, &TYPES)?);
        instruction.destination = Some(Destination { place, stride: 1, ty, mme: None });
        for (index, fields) in self.layout.ternary_sources.iter().enumerate() {
            let ty = match index {
                0 => self.read(fields.ty, &TYPES)?,
                _ => self.read(systolic::PRECISIONS[index - 1], &PRECISIONS)?,
            };
            let source =
                RegisterSource { region: Region::strided(1), ..RegisterSource::scalar(self.place(fields)?, ty) };
            instruction.sources[index] = Some(source.into());
        }
        Ok(())
    }

    fn branch(&self, instruction: &mut Instruction) -> Decoded<()> {
        let fields = &self.layout.sources[0];
        let is_immediate = self.is_set(fields.is_immediate) && instruction.opcode != Opcode::Ret;
        let target = |field: Field| field.get_signed(self.bits) as i32;
        instruction.detail = Detail::Branch(Branch {
            jip: is_immediate.then(|| target(branch::JIP)),
            uip: (is_immediate && instruction.opcode.has_uip()).then(|| target(branch::UIP)),
            branch_control: self.is_set(branch::CONTROL)
                && matches!(instruction.opcode, Opcode::If | Opcode::Else | Opcode::Goto),
        });
        if !is_immediate {
            instruction.sources[0] = Some(RegisterSource::scalar(self.place(&fields.direct())?, DataType::D).into());
        }
        if matches!(instruction.opcode, Opcode::Call | Opcode::Calla) {
            let place = self.place(&self.layout.destination.direct())?;
            instruction.destination = Some(Destination { place, stride: 1, ty: DataType::D, mme: None });
        }
        Ok(())
    }

    fn send(&self, instruction: &mut Instruction) -> Decoded<()> {
        let function = self.read(layout::FUNCTION, &SHARED_FUNCTIONS)?;
        let [first, second] = &self.layout.sources;
        let mut message = Send {
            function,
            destination: self.place(&self.layout.destination.whole_register())?,
            sources: [self.place(&first.whole_register())?, self.place(&second.whole_register())?],
            descriptor: match self.is_set(send::DESCRIPTOR_IN_ADDRESS) {
                true => Descriptor::Address { dword: 0 },
                false => Descriptor::Immediate(send::DESCRIPTOR.get(self.bits) as u32),
            },
            extended: Descriptor::Immediate(send::EXTENDED.get(self.bits) as u32),
            second_length: Some(self.small(send::SECOND_LENGTH)),
            extended_offset: 0,
        };
        if self.is_set(send::EXTENDED_IN_ADDRESS) {
            let implied = send::implies_surface_offset(self.generation, function);
            instruction.options.surface_offset =
                !implied && self.generation > Generation::XeLp && self.is_set(send::SURFACE_OFFSET);
            message.extended = Descriptor::Address { dword: self.small(send::EXTENDED_DWORD) };
            message.extended_offset =
                send::EXTENDED.get(self.bits & send::offset_bits(self.generation, function)) as u32;
            message.second_length = message.second_length.filter(|_| implied || instruction.options.surface_offset);
        }
        if let Place::Direct { file: File::Scalar, byte, .. } = &mut message.sources[0] {
            (*byte, message.second_length) = (self.small(send::GATHER_BYTE), Some(0));
        }
        instruction.detail = Detail::Send(message);
        instruction.options.ends_thread = self.is_set(send::ENDS_THREAD);
        instruction.options.serialize = self.is_set(self.layout.serialize);
        Ok(())
    }

    /// The destination, and what else is done with the result.
    fn result(&self, instruction: &mut Instruction, fields: &OperandFields, strides: &Codes<u8>) -> Decoded<()> {
        let (place, mme) = self.place_and_mme(instruction, fields)?;
        let (stride, ty) = (self.read(fields.stride, strides)?, self.read(fields.ty, &TYPES)?);
        instruction.destination = Some(Destination { place, stride, ty, mme });
        instruction.saturate = self.is_set(layout::SATURATE);
        instruction.options.writes_accumulator = self.is_set(self.layout.writes_accumulator);
        Ok(())
    }

    fn source(&self, instruction: &Instruction, fields: &OperandFields, region: Region) -> Decoded<Source> {
        let (place, mme) = self.place_and_mme(instruction, fields)?;
        if region.vertical_stride.is_none() && matches!(place, Place::Direct { .. }) {
            let code = fields.vertical_stride.get(self.bits);
            return Err(DecodeError::Reserved { field: "vertical stride of a direct operand", code });
        }
        let [negate, absolute] =
            [fields.negate, fields.absolute].map(|field| instruction.opcode.takes_modifiers() && self.is_set(field));
        Ok(RegisterSource { place, region, ty: self.read(fields.ty, &TYPES)?, negate, absolute, mme }.into())
    }

    fn place_and_mme(&self, instruction: &Instruction, fields: &OperandFields) -> Decoded<(Place, Option<u8>)> {
        if !instruction.is_math_macro() {
            return Ok((self.place(fields)?, None));
        }
        Ok((self.place(&fields.whole_register())?, self.read(fields.mme, &EXTENDED_ACCUMULATORS)?))
    }

    fn place(&self, fields: &OperandFields) -> Decoded<Place> {
        if self.is_set(fields.is_indirect) {
            let offset = fields.address_offset.get_signed(self.bits) as i16;
            return Ok(Place::Indirect { word: self.small(fields.address_word), offset });
        }
        let (number, byte) = (self.small(fields.register), self.small(fields.byte));
        if self.is_set(fields.is_general) {
            return Ok(Place::Direct { file: File::General, register: number, byte });
        }
        Ok(Place::Direct { file: FILES.meaning(self.generation, u64::from(number / 16))?, register: number % 16, byte })
    }
}
