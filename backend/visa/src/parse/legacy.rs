//! The suffixes and operands of legacy messages.

use super::Parser;
use super::cursor::Result;
use super::instruction::Suffixes;
use crate::{
    AtomicOp, Channels, Direction, LegacyAtomic, LegacyBlock, LegacyChannels, LegacyFence, LegacyScattered, Operation,
    Space,
};

/// Whether a message names a surface.
#[derive(Clone, Copy)]
pub(super) enum Addressing {
    Svm,
    Surface,
}

impl Parser<'_> {
    pub(super) fn legacy_fence(space: Space, suffixes: &mut Suffixes<'_>) -> Operation {
        let letters = suffixes.optional(|letters| letters.chars().all(|c| "EISCRL1".contains(c)).then_some(letters));
        let has = |letter| letters.is_some_and(|letters| letters.contains(letter));
        let flushes = (0..).zip(LegacyFence::CACHES).map(|(bit, cache)| u32::from(has(cache)) << bit).sum();
        Operation::LegacyFence(LegacyFence { space, commit: has("E"), flushes })
    }

    pub(super) fn legacy_block(
        &mut self,
        direction: Direction,
        addressing: Addressing,
        unaligned: bool,
    ) -> Result<Operation> {
        let (owords, space) = (self.execution()?.size, self.space(addressing)?);
        let (address, data) = (self.scalar()?, self.raw()?);
        Ok(Operation::LegacyBlock(LegacyBlock { direction, space, owords, unaligned, address, data }))
    }

    pub(super) fn svm_scattered(&mut self, direction: Direction, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        Ok(Operation::LegacyScattered(LegacyScattered {
            direction,
            space: Space::Global,
            block_bytes: suffixes.number()?,
            blocks: suffixes.number()?,
            offset: None,
            addresses: self.raw()?,
            data: self.raw()?,
        }))
    }

    pub(super) fn surface_scattered(
        &mut self,
        direction: Direction,
        block_bytes: u32,
        suffixes: &mut Suffixes<'_>,
    ) -> Result<Operation> {
        Ok(Operation::LegacyScattered(LegacyScattered {
            direction,
            space: self.space(Addressing::Surface)?,
            block_bytes,
            blocks: suffixes.number()?,
            offset: (block_bytes == 1).then(|| self.scalar()).transpose()?,
            addresses: self.raw()?,
            data: self.raw()?,
        }))
    }

    pub(super) fn legacy_channels(
        &mut self,
        direction: Direction,
        addressing: Addressing,
        suffixes: &mut Suffixes<'_>,
    ) -> Result<Operation> {
        Ok(Operation::LegacyChannels(LegacyChannels {
            direction,
            channels: suffixes.required(|text| Channels::from_spelling(text, Channels::LEGACY_LETTERS))?,
            space: self.space(addressing)?,
            offset: self.scalar()?,
            addresses: self.raw()?,
            data: self.raw()?,
        }))
    }

    pub(super) fn legacy_atomic(&mut self, addressing: Addressing, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        let op = suffixes.required(|name| AtomicOp::ALL.iter().copied().find(|op| op.legacy_name() == Some(name)))?;
        let bytes =
            [("16", 2), ("64", 8)].into_iter().find(|(bits, _)| suffixes.flag(bits)).map_or(4, |(_, bytes)| bytes);
        let space = self.space(addressing)?;
        let (addresses, first, second, third) = (self.raw()?, self.raw()?, self.raw()?, self.raw()?);
        let (destination, mut sources) = match addressing {
            Addressing::Svm => (first, [second, third]),
            Addressing::Surface => (third, [first, second]),
        };
        if op == AtomicOp::CompareExchange {
            sources.reverse();
        }
        Ok(Operation::LegacyAtomic(LegacyAtomic { op, space, bytes, addresses, destination, sources }))
    }

    fn space(&mut self, addressing: Addressing) -> Result<Space> {
        let Addressing::Surface = addressing else { return Ok(Space::Global) };
        let start = self.cursor;
        match self.cursor.word("a surface", b"%", Some)? {
            "%slm" | "T0" => Ok(Space::Shared),
            "%scratch" | "T5" => Ok(Space::Stateless),
            _ => {
                self.cursor = start;
                self.variable().map(Space::Surface)
            }
        }
    }
}
