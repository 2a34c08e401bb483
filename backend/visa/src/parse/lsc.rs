//! The suffixes and operands of LSC messages.

use super::Parser;
use super::cursor::Result;
use super::instruction::Suffixes;
use crate::{
    AddressSize, AtomicOp, Block2d, BlockShape, Cache, Caching, Channels, DataSize, Direction, Element, FenceOp,
    FenceScope, Lsc, LscAccess, LscAddress, LscFence, LscShape, LscUnit, Operation, Raw, Scalar, Space, Type,
    VariableKind,
};

impl Parser<'_> {
    pub(super) fn lsc_vector(&mut self, direction: Direction, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        let (access, address, shape) = self.lsc_operands(direction, false, lsc_shape)?;
        lsc(access, &address, shape, suffixes).map(Operation::Lsc)
    }

    pub(super) fn lsc_strided(&mut self, direction: Direction, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        let (access, address, shape) = self.lsc_operands(direction, true, lsc_shape)?;
        Ok(Operation::LscStrided(lsc(access, &address, shape, suffixes)?, address.pitch))
    }

    pub(super) fn lsc_quad(&mut self, direction: Direction, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        let (access, address, (size, channels)) = self.lsc_operands(direction, false, quad_shape)?;
        let shape = LscShape { size, vector: channels.count(), transposed: false };
        Ok(Operation::LscQuad(lsc(access, &address, shape, suffixes)?, channels))
    }

    pub(super) fn lsc_atomic(&mut self, op: AtomicOp, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        let ((destination, shape), address) = (self.payload(lsc_shape)?, self.lsc_address(false)?);
        let access = LscAccess::Atomic { op, destination, sources: [self.raw()?, self.raw()?] };
        lsc(access, &address, shape, suffixes).map(Operation::Lsc)
    }

    fn lsc_operands<T>(
        &mut self,
        direction: Direction,
        strided: bool,
        shape: fn(&str) -> Option<T>,
    ) -> Result<(LscAccess, Address, T)> {
        if direction == Direction::Load {
            let (destination, shape) = self.payload(shape)?;
            return Ok((LscAccess::Load { destination }, self.lsc_address(strided)?, shape));
        }
        let (address, (data, shape)) = (self.lsc_address(strided)?, self.payload(shape)?);
        Ok((LscAccess::Store { data }, address, shape))
    }

    /// `v.offset:shape`.
    fn payload<T>(&mut self, shape: fn(&str) -> Option<T>) -> Result<(Raw, T)> {
        let data = self.raw()?;
        self.cursor.expect(":")?;
        Ok((data, self.cursor.word("a data shape", b".", shape)?))
    }

    /// `flat[scale*v+offset,pitch]:size`.
    fn lsc_address(&mut self, strided: bool) -> Result<Address> {
        let binding = self.binding()?;
        self.cursor.expect("[")?;
        let mut scale = 1;
        if self.cursor.at_number() {
            scale = self.cursor.integer()?;
            self.cursor.expect("*")?;
        }
        let (addresses, offset) = (self.raw()?, self.offset()?);
        let pitch = (strided && self.cursor.at(",")).then(|| self.bare_after(",")).transpose()?;
        self.cursor.expect("]:")?;
        let size = self.cursor.word("'a32' or 'a64'", b"", AddressSize::from_name)?;
        Ok(Address { address: LscAddress { addresses, size, scale, offset }, binding, pitch })
    }

    /// `bti(index)`, `bss(offset)`, or else `flat`, which may be left out.
    fn binding(&mut self) -> Result<Option<Space>> {
        for (model, space) in [("bti", Space::Binding as fn(Scalar) -> Space), ("bss", Space::Bindless)] {
            if self.cursor.eat(model) {
                let surface = self.bare_after("(")?;
                return self.cursor.expect(")").map(|()| Some(space(surface)));
            }
        }
        match ["ss", "arg", "surf"].into_iter().find(|model| self.cursor.at(model)) {
            Some(model) => {
                self.cursor.unsupported(format!("the simulator does not run messages with '{model}' addresses"))
            }
            None => {
                self.cursor.eat("flat");
                Ok(None)
            }
        }
    }

    fn offset(&mut self) -> Result<i32> {
        if self.cursor.eat("+") || self.cursor.at("-") { self.cursor.integer() } else { Ok(0) }
    }

    pub(super) fn block_2d(&mut self, direction: Direction, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        suffixes.required(|space| (space == Space::Global.unit().name()).then_some(()))?;
        let loaded = (direction == Direction::Load).then(|| self.payload(block_shape)).transpose()?;
        self.cursor.expect("flat[")?;
        let first = self.element()?;
        let (base, [width, height, pitch, x, y], offsets) =
            if self.cursor.eat("+") { self.described_place(first)? } else { self.listed_place(first)? };
        self.cursor.expect("]")?;
        let (data, shape) = loaded.map_or_else(|| self.payload(block_shape), Ok)?;
        let caching = caching(suffixes);
        Ok(Operation::Block2d(Block2d { direction, caching, shape, data, base, width, height, pitch, x, y, offsets }))
    }

    /// `,width,height,pitch,x+offset,y+offset`.
    fn listed_place(&mut self, base: Element) -> Result<BlockPlace> {
        let (width, height, pitch) = (self.bare_after(",")?, self.bare_after(",")?, self.bare_after(",")?);
        let (x, x_offset) = (self.bare_after(",")?, self.offset()?);
        let (y, y_offset) = (self.bare_after(",")?, self.offset()?);
        Ok((base, [width, height, pitch, x, y], [x_offset, y_offset]))
    }

    /// `(offset,offset)`, after a descriptor whose first seven dwords have the rest.
    fn described_place(&mut self, descriptor: Element) -> Result<BlockPlace> {
        if descriptor != Element::first(descriptor.variable) {
            return self.cursor.error("a descriptor must start its variable");
        }
        let offsets = [self.expression_after("(")?, self.expression_after(",")?];
        self.cursor.expect(")")?;
        let mut view = |ty, elements| {
            Element::first(self.kernel.declare(VariableKind::Alias {
                ty,
                elements,
                base: descriptor.variable,
                offset: 0,
            }))
        };
        let (base, dwords) = (view(Type::UQ, 1), view(Type::D, 7));
        Ok((base, [2, 3, 4, 5, 6].map(|column| Scalar::Element(Element { column, ..dwords })), offsets))
    }

    pub(super) fn lsc_fence(suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        Ok(Operation::LscFence(LscFence {
            space: suffixes.required(unit)?,
            op: suffixes.required(FenceOp::from_name)?,
            scope: suffixes.required(FenceScope::from_name)?,
        }))
    }
}

/// The base; the width, height, pitch, column and row; and what is added to the last two.
type BlockPlace = (Element, [Scalar; 5], [i32; 2]);

/// An address operand, and what only some messages have in it.
struct Address {
    address: LscAddress,
    binding: Option<Space>,
    pitch: Option<Scalar>,
}

fn lsc(access: LscAccess, address: &Address, shape: LscShape, suffixes: &mut Suffixes<'_>) -> Result<Lsc> {
    let space = match address.binding {
        Some(surface) => suffixes.required(|text| (text == surface.unit().name()).then_some(surface))?,
        None => match suffixes.required(unit)? {
            Space::Global if address.address.size == AddressSize::A32 => Space::Stateless,
            space => space,
        },
    };
    Ok(Lsc { access, space, caching: caching(suffixes), address: address.address, shape })
}

fn unit(text: &str) -> Option<Space> {
    LscUnit::from_name(text).map(LscUnit::space)
}

fn caching(suffixes: &mut Suffixes<'_>) -> Caching {
    let [l1, l3] = [(); 2].map(|()| suffixes.optional(Cache::from_name).unwrap_or_default());
    Caching { l1, l3 }
}

fn data_size(text: &str) -> Option<DataSize> {
    match text {
        "d8u32" => Some(DataSize::D8u32),
        "d16u32" => Some(DataSize::D16u32),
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

/// `d32.xzw`.
fn quad_shape(text: &str) -> Option<(DataSize, Channels)> {
    let (size, letters) = text.split_once('.')?;
    data_size(size).zip(Channels::from_spelling(letters, Channels::LSC_LETTERS))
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
