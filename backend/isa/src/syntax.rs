//! Assembly, as Intel's assembler `iga64` reads and writes it.

use std::fmt::{self, Display, Formatter, Write};

use genx_device::Generation;

use crate::*;

impl Isa {
    /// Targets are labels such as `L64`, which count bytes like the instruction's own `offset`.
    pub fn display(self, instruction: &Instruction, offset: u32) -> impl Display {
        Assembly { generation: self.generation, instruction, offset }
    }

    /// All of `code`, with a label for each target. What can't be decoded is a comment.
    pub fn disassemble(self, code: &[u8]) -> String {
        let decoded: Vec<_> = self.instructions(code).collect();
        let branches = decoded.iter().filter_map(|(offset, instruction)| Some((*offset, instruction.as_ref().ok()?)));
        let targets: std::collections::BTreeSet<_> =
            branches.flat_map(|(offset, instruction)| instruction.targets(offset)).flatten().collect();
        let label = |offset: u32| if targets.contains(&offset) { format!("L{offset}:\n") } else { String::new() };
        let lines = decoded.iter().map(|(offset, instruction)| match instruction {
            Ok(instruction) => format!("{}    {}\n", label(*offset), self.display(instruction, *offset)),
            Err(error) => format!("{}    // {error}\n", label(*offset)),
        });
        lines.chain([label(code.len() as u32)]).collect()
    }
}

struct Assembly<'a> {
    generation: Generation,
    instruction: &'a Instruction,
    offset: u32,
}

impl Display for Assembly<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let instruction = self.instruction;
        self.predicate(f)?;
        self.mnemonic(f)?;
        if !matches!(instruction.opcode, Opcode::Illegal | Opcode::Nop | Opcode::Sync | Opcode::Jmpi) {
            write!(f, " ({}|M{})", instruction.lanes, instruction.mask_offset)?;
        }
        if let Some(condition) = instruction.condition {
            write!(f, " ({condition}){}", instruction.flag)?;
        }
        match instruction.detail {
            Detail::Sync(function) => self.sync(f, function)?,
            Detail::Send(message) => self.send(f, message)?,
            Detail::Branch(_) => self.branch(f)?,
            _ => self.operands(f)?,
        }
        self.options(f)
    }
}

impl Display for Flag {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "f{}.{}", self.register, self.half)
    }
}

impl Display for Distance {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.pipe, self.count)
    }
}

impl Display for Token {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "${}{}", self.id, self.role)
    }
}

impl Assembly<'_> {
    fn predicate(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Instruction { no_mask, predicate, flag, .. } = *self.instruction;
        let Some(Predicate { control, inverted }) = predicate else {
            return f.write_str(if no_mask { "(W) " } else { "" });
        };
        write!(f, "({}{}{flag}", if no_mask { "W&" } else { "" }, if inverted { "~" } else { "" })?;
        match control {
            PredicateControl::Lane => f.write_str(") "),
            PredicateControl::Any => f.write_str(".any) "),
            PredicateControl::All => f.write_str(".all) "),
            PredicateControl::AnyOf(lanes) => write!(f, ".any{lanes}h) "),
            PredicateControl::AllOf(lanes) => write!(f, ".all{lanes}h) "),
            PredicateControl::AnyVertical => f.write_str(".anyv) "),
            PredicateControl::AllVertical => f.write_str(".allv) "),
        }
    }

    fn mnemonic(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.instruction.opcode.fmt(f)?;
        match self.instruction.detail {
            Detail::Math(function) => write!(f, ".{function}"),
            Detail::Sync(function) => write!(f, ".{function}"),
            Detail::Table(table) => write!(f, ".0x{table:02X}"),
            Detail::Systolic { depth, rows } => write!(f, ".{depth}x{rows}"),
            Detail::Send(message) => write!(f, ".{}", message.function),
            Detail::Branch(Branch { branch_control: true, .. }) => f.write_str(".b"),
            Detail::Branch(_) | Detail::None => Ok(()),
        }
    }

    fn operands(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(Destination { place, stride, ty, mme }) = self.instruction.destination else { return Ok(()) };
        let format = self.instruction.opcode.format();
        f.write_str(if self.instruction.saturate { " (sat)" } else { " " })?;
        self.register(f, place, ty, mme, format != Format::Systolic)?;
        if format != Format::Systolic && (stride != 1 || !self.instruction.is_math_macro()) {
            write!(f, "<{stride}>")?;
        }
        write!(f, ":{ty}")?;
        for (index, source) in self.instruction.sources().enumerate() {
            f.write_char(' ')?;
            match source {
                Source::Immediate { ty, bits } => immediate(f, ty, bits)?,
                Source::Register(source) => self.source(f, index, source)?,
            }
            write!(f, ":{}", source.ty())?;
        }
        Ok(())
    }

    fn source(&self, f: &mut Formatter<'_>, index: usize, source: RegisterSource) -> fmt::Result {
        let opcode = self.instruction.opcode;
        if source.negate {
            f.write_char(if opcode.is_logic() { '~' } else { '-' })?;
        }
        if source.absolute {
            f.write_str("(abs)")?;
        }
        self.register(f, source.place, source.ty, source.mme, opcode.format() != Format::Systolic || index == 2)?;
        let Region { vertical_stride, width, stride } = source.region;
        match (opcode.format(), vertical_stride) {
            _ if opcode == Opcode::Madm => Ok(()),
            (Format::Systolic, _) => Ok(()),
            (Format::Ternary, Some(vertical)) if index == 2 => write!(f, "<{vertical}>"),
            (Format::Ternary, Some(vertical)) => write!(f, "<{vertical};{stride}>"),
            (_, Some(vertical)) => write!(f, "<{vertical};{width},{stride}>"),
            (_, None) => write!(f, "<{width},{stride}>"),
        }
    }

    fn register(
        &self,
        f: &mut Formatter<'_>,
        place: Place,
        ty: DataType,
        mme: Option<u8>,
        show_0: bool,
    ) -> fmt::Result {
        let (file, register, byte) = match place {
            Place::Indirect { word, offset: 0 } => return write!(f, "r[a0.{word}]"),
            Place::Indirect { word, offset } => return write!(f, "r[a0.{word},{offset}]"),
            Place::Direct { file, register, byte } => (file, register, u32::from(byte)),
        };
        let is_single = matches!(file, File::Null | File::ChannelEnable | File::InstructionPointer);
        match file {
            _ if is_single => file.fmt(f)?,
            File::Accumulator if register >= 8 && self.generation < Generation::XeHpc => {
                write!(f, "mme{}", register - 8)?
            }
            _ => write!(f, "{file}{register}")?,
        }
        let element = match (file, self.generation) {
            (File::Message | File::FlowControl, Generation::XeHpc) => byte / 2,
            (File::Message | File::FlowControl, generation) if generation < Generation::XeHpc => byte,
            _ => byte * 8 / ty.bits(),
        };
        match mme {
            Some(mme) => write!(f, ".mme{mme}"),
            None if self.instruction.is_math_macro() => f.write_str(".nomme"),
            None if element > 0 || show_0 && !is_single => write!(f, ".{element}"),
            None => Ok(()),
        }
    }

    fn sync(&self, f: &mut Formatter<'_>, function: SyncFunction) -> fmt::Result {
        f.write_char(' ')?;
        match self.instruction.sources[0] {
            None => f.write_str("null"),
            Some(Source::Immediate { bits, .. })
                if matches!(function, SyncFunction::AllRead | SyncFunction::AllWritten) =>
            {
                let tokens: Vec<_> = (0..32).filter(|id| bits >> id & 1 == 1).map(|id| format!("${id}")).collect();
                write!(f, "({})", tokens.join(","))
            }
            Some(Source::Immediate { bits, .. }) => write!(f, "0x{bits:X}"),
            Some(Source::Register(RegisterSource { place, ty, .. })) => {
                self.register(f, place, ty, None, true).and_then(|()| write!(f, ":{ty}"))
            }
        }
    }

    fn branch(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let link = self.instruction.destination.map(|destination| destination.place);
        for place in link.into_iter().chain(self.instruction.sources().filter_map(Source::place)) {
            f.write_char(' ')?;
            self.register(f, place, DataType::D, None, true)?;
        }
        self.instruction.targets(self.offset).into_iter().flatten().try_for_each(|target| write!(f, " L{target}"))
    }

    fn send(&self, f: &mut Formatter<'_>, message: Send) -> fmt::Result {
        let mut length_in_descriptor = 0;
        if let Place::Direct { file: File::Scalar, byte, .. } = message.sources[0] {
            f.write_char(' ')?;
            self.register(f, message.destination, DataType::UB, None, false)?;
            write!(f, " r[s0.{byte}]")?;
        } else {
            for place in [message.destination, message.sources[0], message.sources[1]] {
                f.write_char(' ')?;
                self.register(f, place, DataType::UB, None, false)?;
            }
            match message.second_length {
                Some(length) if self.generation == Generation::XeLp => length_in_descriptor = u32::from(length) << 6,
                Some(length) => write!(f, ":{length}")?,
                None => {}
            }
        }
        match (message.extended, message.extended_offset) {
            (Descriptor::Immediate(extended), _) => write!(f, " 0x{:X}", extended | length_in_descriptor)?,
            (Descriptor::Address { dword }, 0) => write!(f, " a0.{dword}")?,
            (Descriptor::Address { dword }, offset) => write!(f, " 0x{offset:X}:a0.{dword}")?,
        }
        match message.descriptor {
            Descriptor::Immediate(descriptor) => write!(f, " 0x{descriptor:08X}"),
            Descriptor::Address { dword } => write!(f, " a0.{dword}"),
        }
    }

    fn options(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Instruction { options, swsb, .. } = *self.instruction;
        let named = [
            (options.writes_accumulator, "AccWrEn"),
            (options.atomic, "Atomic"),
            (options.breakpoint, "Breakpoint"),
            (options.compacted, "Compacted"),
            (options.ends_thread, "EOT"),
            (options.serialize, "Serialize"),
            (options.surface_offset, "ExBSO"),
            (swsb.untracked_accumulator, "NoAccSBSet"),
        ];
        let mut all: Vec<_> = named.into_iter().filter(|option| option.0).map(|option| option.1.to_owned()).collect();
        all.extend(swsb.distance.map(|distance| distance.to_string()));
        all.extend(swsb.token.map(|token| token.to_string()));
        if all.is_empty() { Ok(()) } else { write!(f, " {{{}}}", all.join(",")) }
    }
}

/// Floats are shown as their bits.
fn immediate(f: &mut Formatter<'_>, ty: DataType, bits: u64) -> fmt::Result {
    match ty {
        DataType::W => write!(f, "{}", bits as i16),
        DataType::D => write!(f, "{}", bits as i32),
        DataType::Q => write!(f, "{}", bits as i64),
        _ => write!(f, "0x{bits:X}"),
    }
}
