//! The suffixes and operands of LSC and legacy messages.

use super::Parser;
use super::cursor::Result;
use super::instruction::Suffixes;
use crate::{
    AddressSize, AtomicOp, Block2d, BlockShape, Cache, Caching, DataSize, Direction, FenceOp, FenceScope, LegacyAtomic,
    LegacyBlock, LegacyFence, LegacyScattered, Lsc, LscAccess, LscAddress, LscFence, LscShape, Operation, Raw, Space,
};

impl Parser<'_> {
    pub(super) fn lsc_load(&mut self, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        let (destination, shape) = self.payload(lsc_shape)?;
        lsc(LscAccess::Load { destination }, self.lsc_address()?, shape, suffixes)
    }

    pub(super) fn lsc_store(&mut self, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        let (address, (data, shape)) = (self.lsc_address()?, self.payload(lsc_shape)?);
        lsc(LscAccess::Store { data }, address, shape, suffixes)
    }

    pub(super) fn lsc_atomic(&mut self, op: AtomicOp, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        let ((destination, shape), address) = (self.payload(lsc_shape)?, self.lsc_address()?);
        lsc(LscAccess::Atomic { op, destination, sources: [self.raw()?, self.raw()?] }, address, shape, suffixes)
    }

    /// `v.offset:shape`.
    fn payload<T>(&mut self, shape: fn(&str) -> Option<T>) -> Result<(Raw, T)> {
        let data = self.raw()?;
        self.cursor.expect(":")?;
        Ok((data, self.cursor.word("a data shape", b".", shape)?))
    }

    /// `flat[scale*v+offset]:size`.
    fn lsc_address(&mut self) -> Result<LscAddress> {
        self.cursor.expect("flat[")?;
        let mut scale = 1;
        if self.cursor.at_number() {
            scale = self.cursor.integer()?;
            self.cursor.expect("*")?;
        }
        let (addresses, offset) = (self.raw()?, self.offset()?);
        self.cursor.expect("]:")?;
        Ok(LscAddress {
            addresses,
            size: self.cursor.word("'a32' or 'a64'", b"", AddressSize::from_name)?,
            scale,
            offset,
        })
    }

    fn offset(&mut self) -> Result<i32> {
        if self.cursor.eat("+") || self.cursor.at("-") { self.cursor.integer() } else { Ok(0) }
    }

    pub(super) fn block_2d(&mut self, direction: Direction, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        suffixes.required(|space| (space == Space::Global.name()).then_some(()))?;
        let loaded = (direction == Direction::Load).then(|| self.payload(block_shape)).transpose()?;
        self.cursor.expect("flat[")?;
        let base = self.element()?;
        let (width, height, pitch) = (self.block_parameter()?, self.block_parameter()?, self.block_parameter()?);
        let (x, x_offset) = (self.block_parameter()?, self.offset()?);
        let (y, y_offset) = (self.block_parameter()?, self.offset()?);
        self.cursor.expect("]")?;
        let (data, shape) = loaded.map_or_else(|| self.payload(block_shape), Ok)?;
        let (caching, offsets) = (caching(suffixes), [x_offset, y_offset]);
        Ok(Operation::Block2d(Block2d { direction, caching, shape, data, base, width, height, pitch, x, y, offsets }))
    }

    pub(super) fn lsc_fence(suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        Ok(Operation::LscFence(LscFence {
            space: suffixes.required(Space::from_name)?,
            op: suffixes.required(FenceOp::from_name)?,
            scope: suffixes.required(FenceScope::from_name)?,
        }))
    }

    pub(super) fn legacy_fence(space: Space, suffixes: &mut Suffixes<'_>) -> Operation {
        Operation::LegacyFence(LegacyFence { space, commit: suffixes.flag("E") })
    }

    pub(super) fn legacy_block(&mut self, direction: Direction, space: Space, unaligned: bool) -> Result<Operation> {
        let owords = self.execution()?.size;
        self.surface(space)?;
        let (address, data) = (self.scalar()?, self.raw()?);
        Ok(Operation::LegacyBlock(LegacyBlock { direction, space, owords, unaligned, address, data }))
    }

    pub(super) fn legacy_scattered(
        &mut self,
        direction: Direction,
        space: Space,
        suffixes: &mut Suffixes<'_>,
    ) -> Result<Operation> {
        self.surface(space)?;
        let (block_bytes, offset) = match space {
            Space::Global => (suffixes.number()?, None),
            Space::Shared => (1, Some(self.scalar()?)),
        };
        let (blocks, addresses, data) = (suffixes.number()?, self.raw()?, self.raw()?);
        Ok(Operation::LegacyScattered(LegacyScattered {
            direction,
            space,
            block_bytes,
            blocks,
            offset,
            addresses,
            data,
        }))
    }

    pub(super) fn legacy_atomic(&mut self, space: Space, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        let op = suffixes.required(|name| AtomicOp::ALL.iter().copied().find(|op| op.legacy_name() == Some(name)))?;
        let bytes =
            [("16", 2), ("64", 8)].into_iter().find(|(bits, _)| suffixes.flag(bits)).map_or(4, |(_, bytes)| bytes);
        self.surface(space)?;
        let (addresses, first, second, third) = (self.raw()?, self.raw()?, self.raw()?, self.raw()?);
        let (destination, mut sources) = match space {
            Space::Global => (first, [second, third]),
            Space::Shared => (third, [first, second]),
        };
        if op == AtomicOp::CompareSwap {
            sources.reverse();
        }
        Ok(Operation::LegacyAtomic(LegacyAtomic { op, space, bytes, addresses, destination, sources }))
    }

    fn surface(&mut self, space: Space) -> Result<()> {
        if space == Space::Global || self.cursor.eat("%slm") {
            return Ok(());
        }
        self.cursor.expected("'%slm', the only supported surface")
    }
}

fn lsc(access: LscAccess, address: LscAddress, shape: LscShape, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
    let space = suffixes.required(Space::from_name)?;
    Ok(Operation::Lsc(Lsc { access, space, caching: caching(suffixes), address, shape }))
}

fn caching(suffixes: &mut Suffixes<'_>) -> Caching {
    let [l1, l3] = [(); 2].map(|()| suffixes.optional(Cache::from_name).unwrap_or_default());
    Caching { l1, l3 }
}

fn data_size(text: &str) -> Option<DataSize> {
    match text {
        "d8u32" => Some(DataSize::D8U32),
        "d16u32" => Some(DataSize::D16U32),
        _ => DataSize::from_name(text),
    }
}

/// `d32x16t`.
fn lsc_shape(text: &str) -> Option<LscShape> {
    let untransposed = text.strip_suffix('t');
    let text = untransposed.unwrap_or(text);
    let (size, vector) = text.split_once('x').unwrap_or((text, "1"));
    Some(LscShape { size: data_size(size)?, vector: vector.parse().ok()?, transposed: untransposed.is_some() })
}

/// `d16.2x16x32nt`, where the number of blocks and the letters are optional.
fn block_shape(text: &str) -> Option<BlockShape> {
    let (size, rest) = text.split_once('.')?;
    let (sizes, letters) = rest.split_at(rest.trim_end_matches(['n', 't']).len());
    let sizes: Vec<u32> = sizes.split('x').map(|size| size.parse().ok()).collect::<Option<_>>()?;
    let (blocks, width, height) = match sizes[..] {
        [width, height] => (1, width, height),
        [blocks, width, height] => (blocks, width, height),
        _ => return None,
    };
    let (transposed, vnni) = (letters.starts_with('t'), letters.get(1..) == Some("t"));
    (letters.len() <= 2).then_some(BlockShape { size: data_size(size)?, blocks, width, height, transposed, vnni })
}
