//! Instructions of 8 bytes, in which indices into tables stand for the common values of several fields.

mod forms;
mod tables;

use self::forms::{Form, Part};
use super::{
    DecodeError,
    bits::{Field, field},
    codes::{IMMEDIATE_TYPES, OPCODES},
    layout::{COMPACTED, IMMEDIATE_32, OPCODE},
};
use crate::{DataType, Format, Isa, Opcode};

const IMMEDIATE: Field = field!(52..64);

pub(super) fn expand(isa: Isa, compacted: u128) -> Result<u128, DecodeError> {
    let code = OPCODE.get(compacted);
    let opcode = OPCODES.meaning(isa.generation, code)?;
    let form = Form::of(isa, opcode).ok_or(DecodeError::Reserved { field: "compacted opcode", code })?;
    let look_up = |parts: &[Part]| parts.iter().fold(0, |bits, part| bits | part.expand(compacted));
    let bits = look_up(form.parts);
    let Some(ty) = immediate_type(isa, opcode, bits)? else { return Ok(bits | look_up(form.second_source)) };
    let immediate = widen(ty, IMMEDIATE.get(compacted));
    let immediate = immediate.ok_or(DecodeError::Reserved { field: "compacted immediate", code: ty.bits().into() })?;
    Ok(bits & !IMMEDIATE_32.mask() | IMMEDIATE_32.spread(immediate))
}

pub(super) fn compact(isa: Isa, opcode: Opcode, bits: u128) -> Option<u64> {
    let form = Form::of(isa, opcode)?;
    let (mut compacted, mut indexed) = (COMPACTED.mask(), u128::MAX);
    let mut second_source = form.second_source;
    if let Some(ty) = immediate_type(isa, opcode, bits).ok()? {
        let dropped_bits = match ty {
            DataType::F => 20,
            DataType::HF => 4,
            _ => 0,
        };
        compacted |= IMMEDIATE.spread(IMMEDIATE_32.get(bits) >> dropped_bits);
        indexed = !IMMEDIATE_32.mask();
        second_source = &[];
    }
    for part in form.parts.iter().chain(second_source) {
        compacted |= part.compact(bits, indexed)?;
    }
    (expand(isa, compacted) == Ok(bits)).then_some(compacted as u64)
}

impl Part {
    fn expand(&self, compacted: u128) -> u128 {
        let value = self.compacted.get(compacted);
        self.full.spread(if self.table.is_empty() { value } else { self.table[value as usize] })
    }

    /// Takes the first entry that agrees with `bits` where `indexed` has ones.
    fn compact(&self, bits: u128, indexed: u128) -> Option<u128> {
        let (value, indexed) = (self.full.get(bits), self.full.get(indexed));
        if self.table.is_empty() {
            return Some(self.compacted.spread(value));
        }
        let index = self.table.iter().position(|entry| (entry ^ value) & indexed == 0)?;
        Some(self.compacted.spread(index as u64))
    }
}

/// The type of the last source, if it is an immediate that takes the bits of the second source.
fn immediate_type(isa: Isa, opcode: Opcode, bits: u128) -> Result<Option<DataType>, DecodeError> {
    let fields = match opcode.format() {
        Format::Sync | Format::Unary => &isa.layout().sources[0],
        Format::Binary => &isa.layout().sources[1],
        _ => return Ok(None),
    };
    (fields.is_immediate.get(bits) == 1)
        .then(|| IMMEDIATE_TYPES.meaning(isa.generation, fields.ty.get(bits)))
        .transpose()
}

/// The 32 bits that 12 stand for: the upper ones of a float, the lower ones of an integer.
fn widen(ty: DataType, short: u64) -> Option<u64> {
    let signed = ((short << 52) as i64 >> 52) as u64;
    let twice = |half: u64| (half & 0xffff) * 0x1_0001;
    match ty {
        DataType::UD | DataType::V | DataType::UV | DataType::VF => Some(short),
        DataType::D => Some(signed & 0xffff_ffff),
        DataType::F => Some(short << 20),
        DataType::UW => Some(twice(short)),
        DataType::W => Some(twice(signed)),
        DataType::HF => Some(twice(short << 4)),
        _ => None,
    }
}
