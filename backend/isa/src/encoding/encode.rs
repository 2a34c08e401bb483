//! From an instruction to 128 bits.

use genx_device::Generation;

use super::{
    EncodeError::{self, Unsupported},
    bits::Field,
    codes::*,
    decode::decode,
    layout::{self, Layout, OperandFields, branch, send, systolic},
    swsb,
};
use crate::*;

type Encoded = Result<(), EncodeError>;

pub(super) fn encode(isa: Isa, instruction: &Instruction) -> Result<u128, EncodeError> {
    let mut encoder = Encoder { generation: isa.generation, layout: isa.layout(), instruction, bits: 0 };
    encoder.write(layout::OPCODE, &OPCODES, instruction.opcode)?;
    if instruction.opcode.format() != Format::Bare {
        encoder.control()?;
        encoder.set(encoder.layout.swsb, swsb::encode(isa, instruction)?, "dependence")?;
        encoder.operands()?;
    }
    // This finds all that its format has no room for, such as a condition beside a long immediate.
    let expected = Instruction { options: Options { compacted: false, ..instruction.options }, ..*instruction };
    if decode(isa, encoder.bits) != Ok(expected) {
        return Err(Unsupported("combination of operands and options"));
    }
    Ok(encoder.bits)
}

struct Encoder<'a> {
    generation: Generation,
    layout: &'static Layout,
    instruction: &'a Instruction,
    bits: u128,
}

impl Encoder<'_> {
    fn set(&mut self, field: Field, value: impl Into<u64>, name: &'static str) -> Encoded {
        let value = value.into();
        self.bits = self.bits & !field.mask() | field.spread(value);
        (field.get(self.bits) == value).then_some(()).ok_or(Unsupported(name))
    }

    fn write<T: Copy + PartialEq>(&mut self, field: Field, codes: &Codes<T>, value: T) -> Encoded {
        self.set(field, codes.code(self.generation, value)?, codes.name)
    }

    fn control(&mut self) -> Encoded {
        let Instruction { lanes, mask_offset, no_mask, predicate, flag, options, .. } = *self.instruction;
        self.write(self.layout.lanes, &LANES, lanes)?;
        self.set(self.layout.mask_offset, mask_offset, "mask offset")?;
        self.set(layout::NO_MASK, no_mask, "mask")?;
        self.write(self.layout.predicate, &PREDICATES, predicate.map(|predicate| predicate.control))?;
        self.set(layout::INVERT_PREDICATE, predicate.is_some_and(|predicate| predicate.inverted), "predicate")?;
        self.set(self.layout.flag, u64::from(flag.register) * 2 + u64::from(flag.half), "flag")?;
        self.set(layout::ATOMIC, options.atomic, "options")?;
        self.set(layout::BREAKPOINT, options.breakpoint, "options")
    }

    fn operands(&mut self) -> Encoded {
        match self.instruction.detail {
            Detail::Sync(function) => self.sync(function),
            Detail::Systolic { depth, rows } => self.systolic(depth, rows),
            Detail::Branch(branch) => self.branch(branch),
            Detail::Send(message) => self.send(message),
            Detail::Math(function) => self.write(layout::FUNCTION, &MATH_FUNCTIONS, function).and(self.binary()),
            Detail::Table(table) => self.ternary().and(self.set(layout::TRUTH_TABLE, table, "table")),
            Detail::None => {
                self.write(layout::FUNCTION, &CONDITIONS, self.instruction.condition)?;
                if self.instruction.opcode.format() == Format::Ternary { self.ternary() } else { self.binary() }
            }
        }
    }

    fn sync(&mut self, function: SyncFunction) -> Encoded {
        self.write(layout::FUNCTION, &SYNC_FUNCTIONS, function)?;
        // It has no destination, but a stride of 0 is reserved.
        self.write(self.layout.destination.stride, &DESTINATION_STRIDES, 1)?;
        let fields = &self.layout.sources[0];
        match self.instruction.sources[0].unwrap_or(RegisterSource::scalar(Place::NULL, DataType::UB).into()) {
            Source::Immediate { ty, bits } => self.immediate(fields, ty, bits),
            Source::Register(source) => {
                self.set(fields.is_immediate, false, "source")?;
                self.write(fields.ty, &TYPES, source.ty).and(self.place(&fields.direct(), source.place))
            }
        }
    }

    fn binary(&mut self) -> Encoded {
        self.result(&self.layout.destination, &DESTINATION_STRIDES)?;
        for (fields, source) in self.layout.sources.iter().zip(self.instruction.sources()) {
            match source {
                Source::Immediate { ty, bits } => self.immediate(fields, ty, bits)?,
                Source::Register(source) => {
                    self.write(fields.vertical_stride, &VERTICAL_STRIDES, source.region.vertical_stride)?;
                    self.write(fields.width, &WIDTHS, source.region.width)?;
                    self.write(fields.stride, &STRIDES, source.region.stride)?;
                    self.source(fields, source)?;
                }
            }
        }
        Ok(())
    }

    fn immediate(&mut self, fields: &OperandFields, ty: DataType, bits: u64) -> Encoded {
        self.set(fields.is_immediate, true, "immediate")?;
        self.write(fields.ty, &IMMEDIATE_TYPES, ty)?;
        match ty.bits() {
            64 => self.set(layout::IMMEDIATE_64, bits, "immediate"),
            16 => self.set(layout::IMMEDIATE_32, bits << 16 | bits, "immediate"),
            _ => self.set(layout::IMMEDIATE_32, bits, "immediate"),
        }
    }

    fn ternary(&mut self) -> Encoded {
        self.result(&self.layout.ternary_destination, &TERNARY_DESTINATION_STRIDES)?;
        for (index, (fields, source)) in self.layout.ternary_sources.iter().zip(self.instruction.sources()).enumerate()
        {
            match source {
                Source::Immediate { ty, bits } => {
                    self.set(fields.is_immediate, true, "immediate")?;
                    self.write(fields.ty, &TERNARY_IMMEDIATE_TYPES, ty)?;
                    self.set(fields.immediate, bits, "immediate")?;
                }
                Source::Register(source) => {
                    let vertical_stride = source.region.vertical_stride.ok_or(Unsupported("indirect operand"))?;
                    if index == 2 {
                        self.write(fields.stride, &STRIDES, vertical_stride)?;
                    } else {
                        self.write(fields.vertical_stride, &TERNARY_VERTICAL_STRIDES, vertical_stride)?;
                        self.write(fields.stride, &STRIDES, source.region.stride)?;
                    }
                    self.source(fields, source)?;
                }
            }
        }
        Ok(())
    }

    fn systolic(&mut self, depth: u8, rows: u8) -> Encoded {
        self.write(systolic::DEPTH, &DEPTHS, depth)?;
        self.set(systolic::LAST_ROW, rows.wrapping_sub(1), "number of rows")?;
        self.set(layout::SATURATE, self.instruction.saturate, "saturation")?;
        let (fields, destination) = (&self.layout.ternary_destination, self.destination()?);
        self.write(fields.ty, &TYPES, destination.ty)?;
        self.place(fields, destination.place)?;
        for (index, (fields, source)) in self.layout.ternary_sources.iter().zip(self.instruction.sources()).enumerate()
        {
            let Source::Register(RegisterSource { place, ty, .. }) = source else {
                return Err(Unsupported("immediate"));
            };
            match index {
                0 => self.write(fields.ty, &TYPES, ty)?,
                _ => self.write(systolic::PRECISIONS[index - 1], &PRECISIONS, ty)?,
            }
            self.place(fields, place)?;
        }
        Ok(())
    }

    fn branch(&mut self, Branch { jip, uip, branch_control }: Branch) -> Encoded {
        self.set(branch::CONTROL, branch_control, "options")?;
        for (fields, (field, target)) in self.layout.sources.iter().zip([(branch::JIP, jip), (branch::UIP, uip)]) {
            if let Some(target) = target {
                self.set(fields.is_immediate, true, "target")?;
                self.set(field, target as u32, "target")?;
            }
        }
        if let Some(Source::Register(source)) = self.instruction.sources[0] {
            self.place(&self.layout.sources[0].direct(), source.place)?;
        }
        let link = self.instruction.destination;
        link.map_or(Ok(()), |destination| self.place(&self.layout.destination.direct(), destination.place))
    }

    fn send(&mut self, mut message: Send) -> Encoded {
        let options = self.instruction.options;
        self.write(layout::FUNCTION, &SHARED_FUNCTIONS, message.function)?;
        self.set(send::ENDS_THREAD, options.ends_thread, "options")?;
        self.set(self.layout.serialize, options.serialize, "options")?;
        self.set(send::SECOND_LENGTH, message.second_length.unwrap_or(0), "length of the second source")?;
        self.place(&self.layout.destination.whole_register(), message.destination)?;
        if let Place::Direct { file: File::Scalar, byte, .. } = &mut message.sources[0] {
            self.set(send::GATHER_BYTE, std::mem::take(byte), "subregister")?;
        }
        for (fields, place) in self.layout.sources.iter().zip(message.sources) {
            self.place(&fields.whole_register(), place)?;
        }
        match message.descriptor {
            Descriptor::Immediate(descriptor) => self.set(send::DESCRIPTOR, descriptor, "descriptor")?,
            Descriptor::Address { .. } => self.set(send::DESCRIPTOR_IN_ADDRESS, true, "descriptor")?,
        }
        match message.extended {
            Descriptor::Immediate(extended) => self.set(send::EXTENDED, extended, "extended descriptor"),
            Descriptor::Address { dword } => {
                self.set(send::EXTENDED_IN_ADDRESS, true, "extended descriptor")?;
                self.set(send::EXTENDED, message.extended_offset, "offset")?;
                self.set(send::EXTENDED_DWORD, dword, "extended descriptor")?;
                if options.surface_offset { self.set(send::SURFACE_OFFSET, true, "options") } else { Ok(()) }
            }
        }
    }

    fn destination(&self) -> Result<Destination, EncodeError> {
        self.instruction.destination.ok_or(Unsupported("lack of a destination"))
    }

    /// The destination, and what else is done with the result.
    fn result(&mut self, fields: &OperandFields, strides: &Codes<u8>) -> Encoded {
        let Destination { place, stride, ty, mme } = self.destination()?;
        self.set(layout::SATURATE, self.instruction.saturate, "saturation")?;
        self.set(self.layout.writes_accumulator, self.instruction.options.writes_accumulator, "options")?;
        self.write(fields.stride, strides, stride)?;
        self.write(fields.ty, &TYPES, ty)?;
        self.place_and_mme(fields, place, mme)
    }

    /// All but its region.
    fn source(&mut self, fields: &OperandFields, source: RegisterSource) -> Encoded {
        self.set(fields.is_immediate, false, "source")?;
        self.set(fields.negate, source.negate, "modifier")?;
        self.set(fields.absolute, source.absolute, "modifier")?;
        self.write(fields.ty, &TYPES, source.ty)?;
        self.place_and_mme(fields, source.place, source.mme)
    }

    fn place_and_mme(&mut self, fields: &OperandFields, place: Place, mme: Option<u8>) -> Encoded {
        self.place(fields, place)?;
        if self.instruction.is_math_macro() { self.write(fields.mme, &EXTENDED_ACCUMULATORS, mme) } else { Ok(()) }
    }

    fn place(&mut self, fields: &OperandFields, place: Place) -> Encoded {
        self.set(fields.is_indirect, matches!(place, Place::Indirect { .. }), "indirect operand")?;
        match place {
            Place::Indirect { word, offset } => {
                self.set(fields.address_word, word, "address register")?;
                self.set(fields.address_offset, offset as u64 % (1 << fields.address_offset.width()), "offset")
            }
            Place::Direct { file, register, byte } => {
                let first = if file == File::General { 0 } else { FILES.code(self.generation, file)? * 16 };
                self.set(fields.is_general, file == File::General, "register")?;
                self.set(fields.register, first + u64::from(register), "register")?;
                self.set(fields.byte, byte, "subregister")
            }
        }
    }
}
