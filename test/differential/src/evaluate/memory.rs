//! Memory that knows which of its bytes are specified, and refuses races.

use std::collections::BTreeSet;
use std::iter;

use super::Undefined;
use crate::meaning::Lane;
use crate::types::{Element, Space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Byte {
    Known(u8),
    /// The byte at this position in a NaN.
    OfNan(Element, u32),
    Unspecified,
}

pub fn encode(element: Element, lane: Lane) -> impl Iterator<Item = Byte> {
    (0..element.bytes()).map(move |position| match lane {
        Lane::Bits(bits) => Byte::Known((bits >> (8 * position)) as u8),
        Lane::Nan => Byte::OfNan(element, position),
        Lane::Address { .. } | Lane::Unspecified => Byte::Unspecified,
    })
}

pub fn decode(element: Element, bytes: &[Byte]) -> Lane {
    if encode(element, Lane::Nan).eq(bytes.iter().copied()) {
        return Lane::Nan;
    }
    let bits = bytes.iter().rev().try_fold(0, |bits, byte| match *byte {
        Byte::Known(byte) => Some(bits << 8 | i128::from(byte)),
        _ => None,
    });
    bits.map_or(Lane::Unspecified, |bits| Lane::Bits(element.wrap(bits)))
}

/// Who has used a byte since the last barrier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    ReadBy(usize),
    ReadByMany,
    WrittenBy(usize),
    /// By atomics of this name and element, in any order.
    Updated(&'static str, Element),
}

impl Use {
    /// Both uses together, unless they race.
    fn and(self, next: Self) -> Option<Self> {
        use Use::*;
        match (self, next) {
            _ if self == next => Some(self),
            (ReadBy(_) | ReadByMany, ReadBy(_)) => Some(ReadByMany),
            (ReadBy(a), WrittenBy(b)) | (WrittenBy(a), ReadBy(b)) if a == b => Some(WrittenBy(a)),
            _ => None,
        }
    }
}

struct Block {
    space: Space,
    align: u32,
    bytes: Vec<Byte>,
    uses: Vec<Option<Use>>,
}

/// Some bytes that an instruction touches, and what it claims of their address.
#[derive(Clone, Copy)]
pub struct Span {
    pub space: Space,
    pub address: Lane,
    pub align: u32,
    /// From `address` to the first byte.
    pub skip: u32,
    pub bytes: u32,
}

#[derive(Default)]
pub struct Memory {
    blocks: Vec<Block>,
    /// The block and the offset of each byte that was ever given an unspecified value.
    pub spoiled: BTreeSet<(usize, i64)>,
}

impl Memory {
    pub fn allocate(&mut self, space: Space, align: u32, bytes: Vec<Byte>) -> Lane {
        self.blocks.push(Block { space, align, uses: vec![None; bytes.len()], bytes });
        Lane::Address { block: self.blocks.len() - 1, offset: 0 }
    }

    pub fn touch(&mut self, span: Span, how: Use) -> Result<&mut [Byte], Undefined> {
        let Lane::Address { block, offset } = span.address else { return Err(Undefined) };
        let block = &mut self.blocks[block];
        if block.space != span.space || block.align < span.align || offset % i64::from(span.align) != 0 {
            return Err(Undefined);
        }
        let start = usize::try_from(offset.wrapping_add(span.skip.into())).map_err(|_| Undefined)?;
        let range = start..start + span.bytes as usize;
        for so_far in block.uses.get_mut(range.clone()).ok_or(Undefined)? {
            *so_far = Some(so_far.map_or(Some(how), |so_far| so_far.and(how)).ok_or(Undefined)?);
        }
        Ok(&mut block.bytes[range])
    }

    /// Notes that `values` have gone into a store.
    pub fn give(&mut self, span: Span, values: &[Lane]) {
        if let Lane::Address { block, offset } = span.address
            && values.iter().any(|value| matches!(value, Lane::Unspecified))
        {
            self.spoiled.extend((span.skip..span.skip + span.bytes).map(|byte| (block, offset + i64::from(byte))));
        }
    }

    /// A barrier orders the uses of shared local memory. Global memory is also shared with other groups.
    pub fn pass_barrier(&mut self) {
        self.blocks.iter_mut().filter(|block| block.space == Space::Slm).for_each(|block| block.uses.fill(None));
    }

    /// What the blocks hold, in the order of their allocation.
    pub fn contents(self) -> impl Iterator<Item = Vec<Byte>> {
        self.blocks.into_iter().map(|block| block.bytes)
    }
}

pub fn overwrite(bytes: &mut [Byte], element: Element, lane: Lane) {
    iter::zip(bytes, encode(element, lane)).for_each(|(byte, new)| *byte = new);
}
