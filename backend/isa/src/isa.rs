//! The instruction set of one generation.

use genx_device::{Device, Generation};

use crate::{DataType, DecodeError, Format, Instruction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa {
    pub(crate) generation: Generation,
}

impl Isa {
    /// `None` before Xe-LP, whose encoding has nothing in common with the later ones.
    pub fn of(device: &Device) -> Option<Self> {
        (device.generation >= Generation::XeLp).then_some(Self { generation: device.generation })
    }

    pub fn generation(self) -> Generation {
        self.generation
    }

    pub fn grf_bytes(self) -> u32 {
        if self.generation >= Generation::XeHpc { 64 } else { 32 }
    }

    /// Whether `instruction` completes out of order, and so takes a token.
    pub fn is_out_of_order(self, instruction: &Instruction) -> bool {
        match instruction.opcode.format() {
            Format::Send | Format::Systolic => true,
            Format::Math => self.generation < Generation::XeHpc,
            _ => self.generation == Generation::XeLpg && instruction.types().any(|ty| ty == DataType::DF),
        }
    }

    /// Each instruction of `code` with its offset. What can't be decoded still has a size, so the rest follows it.
    pub fn instructions(self, code: &[u8]) -> impl Iterator<Item = (u32, Result<Instruction, DecodeError>)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let (offset, rest) = (next, code.get(next..).filter(|rest| !rest.is_empty())?);
            next += crate::encoding::size(rest);
            Some((offset as u32, self.decode(rest)))
        })
    }
}
