//! The part of the EU that runs each instruction.

use genx_device::{Generation, keywords};

use crate::{DataType, File, Format, Instruction, Isa, Opcode, Place, Source, WaitedPipe};

keywords! {
    pub enum Pipe {
        Float = "float",
        /// Also the branches.
        Integer = "integer",
        Long = "long",
        Math = "math",
        Scalar = "scalar",
        Systolic = "systolic",
        Send = "send",
    }
}

impl Isa {
    /// `sync` and `nop` have none. Xe-LP has only one for all but math, which counts as the float pipe here.
    pub fn pipe(self, instruction: &Instruction) -> Option<Pipe> {
        let result = instruction.destination.map_or(DataType::D, |destination| destination.ty);
        let writes_s0 =
            matches!(instruction.destination.map(|it| it.place), Some(Place::Direct { file: File::Scalar, .. }));
        Some(match instruction.opcode.format() {
            Format::Bare | Format::Sync => return None,
            Format::Send => Pipe::Send,
            Format::Systolic => Pipe::Systolic,
            format if format == Format::Math || self.is_out_of_order(instruction) => Pipe::Math,
            _ if self.generation == Generation::XeLp => Pipe::Float,
            Format::Branch => Pipe::Integer,
            _ if writes_s0 && instruction.sources().all(|source| source.place().is_none()) => Pipe::Scalar,
            _ if self.is_long(result) => Pipe::Long,
            _ if self.generation < Generation::XeHpc && instruction.types().any(|ty| self.is_long(ty)) => Pipe::Long,
            _ if result.is_float() || instruction.opcode == Opcode::Srnd => Pipe::Float,
            _ => Pipe::Integer,
        })
    }

    /// The in-order pipes in which its distance counts.
    pub fn waited_pipes(self, instruction: &Instruction) -> &'static [Pipe] {
        let mut types = instruction.sources().map(Source::ty);
        match instruction.swsb.distance.map(|distance| distance.pipe) {
            None => &[],
            Some(WaitedPipe::All) => &Pipe::ALL[..=Pipe::Scalar as usize],
            Some(WaitedPipe::Float) => &[Pipe::Float],
            Some(WaitedPipe::Integer) => &[Pipe::Integer],
            Some(WaitedPipe::Long) => &[Pipe::Long],
            Some(WaitedPipe::Math) => &[Pipe::Math],
            Some(WaitedPipe::Scalar) => &[Pipe::Scalar],
            Some(WaitedPipe::Implied) if self.generation == Generation::XeLp => &[Pipe::Float],
            Some(WaitedPipe::Implied) if instruction.sources().any(|it| self.is_long(it.ty())) => &[Pipe::Long],
            Some(WaitedPipe::Implied) if types.all(DataType::is_float) => &[Pipe::Float],
            Some(WaitedPipe::Implied) => &[Pipe::Integer],
        }
    }

    fn is_long(self, ty: DataType) -> bool {
        ty == DataType::DF || ty.bits() == 64 && self.generation < Generation::XeHpc
    }
}
