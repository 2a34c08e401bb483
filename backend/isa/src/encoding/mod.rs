//! Between instructions and their bytes.
//!
//! [`layout`] says where each field is, and [`codes`] what its values mean. Both directions go by them alone.

mod bits;
mod codes;
mod compaction;
mod decode;
mod encode;
mod layout;
mod swsb;

use self::layout::COMPACTED;
use crate::{Instruction, Isa};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("the code ends in the middle of an instruction")]
    Truncated,
    #[error("this device has no {field} with the code {code:#x}")]
    Reserved { field: &'static str, code: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodeError {
    #[error("this device can't encode the instruction's {0}")]
    Unsupported(&'static str),
    #[error("the instruction has no compacted form")]
    NotCompactable,
}

/// The size of the instruction that `code` starts with.
pub(crate) fn size(code: &[u8]) -> usize {
    let first = code.first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
    if COMPACTED.get(first.into()) == 1 { 8 } else { 16 }
}

impl Isa {
    /// Decodes the instruction that `code` starts with. Bits that it does not use are ignored.
    pub fn decode(self, code: &[u8]) -> Result<Instruction, DecodeError> {
        let size = size(code);
        let mut bytes = [0; 16];
        bytes[..size].copy_from_slice(code.get(..size).ok_or(DecodeError::Truncated)?);
        let bits = u128::from_le_bytes(bytes);
        let mut instruction = decode::decode(self, if size == 8 { compaction::expand(self, bits)? } else { bits })?;
        instruction.options.compacted = size == 8;
        Ok(instruction)
    }

    /// Gives 8 bytes if the instruction's options say that it is compacted, and otherwise 16.
    pub fn encode(self, instruction: &Instruction) -> Result<Vec<u8>, EncodeError> {
        let bits = encode::encode(self, instruction)?;
        if instruction.options.compacted {
            let bits = compaction::compact(self, instruction.opcode, bits).ok_or(EncodeError::NotCompactable)?;
            return Ok(bits.to_le_bytes().into());
        }
        Ok(bits.to_le_bytes().into())
    }
}
