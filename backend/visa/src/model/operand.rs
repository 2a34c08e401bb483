use serde::{Deserialize, Serialize};

use crate::{Device, Type, VarId};

/// An element of a general variable, written `v(row,column)`. A row is one register's worth of elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Element {
    pub variable: VarId,
    pub row: u32,
    pub column: u32,
}

impl Element {
    pub const fn first(variable: VarId) -> Self {
        Self { variable, row: 0, column: 0 }
    }

    /// Element `index` of a variable whose elements have type `ty`.
    pub const fn at(variable: VarId, index: u32, ty: Type, device: &Device) -> Self {
        let per_row = device.grf_bytes / ty.bytes();
        Self { variable, row: index / per_row, column: index % per_row }
    }

    /// The distance from the start of the variable, whose elements have type `ty`.
    pub const fn byte_offset(self, ty: Type, device: &Device) -> u64 {
        self.row as u64 * device.grf_bytes as u64 + self.column as u64 * ty.bytes() as u64
    }
}

/// Where a region starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Direct(Element),
    /// `r[address(element),offset]`: `offset` bytes (-512 to 511) past an address that `addr_add` made.
    Indirect {
        address: VarId,
        element: u32,
        offset: i32,
        ty: Type,
    },
}

/// `<vertical_stride;width,stride>`: lane `i` is element `i / width * vertical_stride + i % width * stride`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    /// `None` in a multi-address region, where each row starts at the next element of the address variable.
    pub vertical_stride: Option<u32>,
    pub width: u32,
    pub stride: u32,
}

impl Region {
    /// One element for all lanes.
    pub const SCALAR: Self = Self::strided(0);
    pub const CONTIGUOUS: Self = Self::strided(1);

    pub const fn new(vertical_stride: u32, width: u32, stride: u32) -> Self {
        Self { vertical_stride: Some(vertical_stride), width, stride }
    }

    /// Lane `i` is element `i * stride`.
    pub const fn strided(stride: u32) -> Self {
        Self::new(stride, 1, 0)
    }

    pub const fn multi_address(width: u32, stride: u32) -> Self {
        Self { vertical_stride: None, width, stride }
    }

    /// The element of a lane, counted from the region's first, or in a multi-address region from its row's.
    pub fn element(self, lane: u32) -> u32 {
        lane / self.width * self.vertical_stride.unwrap_or(0) + lane % self.width * self.stride
    }

    /// The distance from each of so many lanes to the next, if it is always the same.
    pub fn single_stride(self, lanes: u32) -> Option<u32> {
        match self.vertical_stride {
            _ if lanes == 1 => Some(0),
            _ if self.width == lanes => Some(self.stride),
            Some(rows) if self.width == 1 => Some(rows),
            Some(rows) if rows == self.width * self.stride => Some(self.stride),
            _ => None,
        }
    }
}

keywords! {
    /// What is done to a source before the operation.
    pub enum Modifier {
        Neg = "(-)" | "neg",
        Abs = "(abs)" | "abs",
        NegAbs = "(-abs)" | "neg_abs",
        /// Only on `and`, `or`, `xor` and `not`.
        Not = "(~)" | "not",
    }
}

/// A constant, as the bits of its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Immediate {
    ty: Type,
    bits: u64,
}

impl Immediate {
    /// Keeps as many low bits as `ty` has.
    pub const fn new(ty: Type, bits: u64) -> Self {
        Self { ty, bits: bits & (u64::MAX >> (64 - 8 * ty.bytes())) }
    }

    pub const fn ty(self) -> Type {
        self.ty
    }

    /// The bits, extended with zeros.
    pub const fn bits(self) -> u64 {
        self.bits
    }
}

/// What an ALU instruction reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Region {
        origin: Origin,
        region: Region,
        modifier: Option<Modifier>,
    },
    Immediate(Immediate),
    /// In logic, the bits from the instruction's mask offset on. In `mov`, all of them as one integer.
    Predicate(VarId),
    /// The first source of `addr_add`: `width` elements of an address variable, repeated over the lanes.
    Address {
        variable: VarId,
        element: u32,
        width: u32,
    },
    /// The first source of `addr_add`: the address of byte `offset` of a general variable, which has that byte.
    AddressOf {
        variable: VarId,
        offset: i32,
    },
}

impl Source {
    pub const fn direct(element: Element, region: Region) -> Self {
        Self::Region { origin: Origin::Direct(element), region, modifier: None }
    }

    pub const fn immediate(ty: Type, bits: u64) -> Self {
        Self::Immediate(Immediate::new(ty, bits))
    }

    /// Whether `setp` of `lanes` lanes takes this as one word of bits, rather than as a value per lane.
    pub fn is_scalar(self, lanes: u32) -> bool {
        match self {
            Self::Region { region, .. } => region.single_stride(lanes) == Some(0),
            _ => true,
        }
    }
}

/// What an ALU instruction writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Destination {
    /// Lane `i` is element `i * stride`.
    Region { origin: Origin, stride: u32 },
    /// The bits from the instruction's mask offset on.
    Predicate(VarId),
    /// The result of `addr_add`, from `element` on.
    Address { variable: VarId, element: u32 },
}

impl Destination {
    pub const fn direct(element: Element, stride: u32) -> Self {
        Self::Region { origin: Origin::Direct(element), stride }
    }
}

/// The payload of a message: the bytes of a general variable from `offset` on, which must start a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Raw {
    pub variable: VarId,
    pub offset: u32,
}

impl Raw {
    /// An absent operand.
    pub const NULL: Self = Self::whole(VarId::NULL);

    pub const fn whole(variable: VarId) -> Self {
        Self { variable, offset: 0 }
    }

    pub fn is_null(self) -> bool {
        self.variable == VarId::NULL
    }
}

/// A single integer that a message reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scalar {
    Element(Element),
    Immediate(Immediate),
}
