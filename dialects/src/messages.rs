//! Sizes that follow from the attributes of memory ops.

use crate::{AtomicOp, DataSize, Element, Message, Space};

impl Space {
    /// The type of an address.
    pub const fn address(self) -> Element {
        if matches!(self, Self::Slm | Self::Surface | Self::Bindless) { Element::I32 } else { Element::I64 }
    }
}

impl DataSize {
    /// The size that moves elements of `bytes` bytes.
    pub const fn of_bytes(bytes: u32) -> Option<Self> {
        match bytes {
            1 => Some(Self::D8u32),
            2 => Some(Self::D16u32),
            4 => Some(Self::D32),
            8 => Some(Self::D64),
            _ => None,
        }
    }

    pub const fn memory_bytes(self) -> u32 {
        1 << self as u32
    }

    pub const fn register_bytes(self) -> u32 {
        if matches!(self, Self::D64) { 8 } else { 4 }
    }
}

impl Message {
    /// One element at each address, as it is.
    pub const fn new(space: Space, data: DataSize) -> Self {
        Self { space, data, vector: 1, scale: 1, offset: 0, channels: 0 }
    }
}

impl AtomicOp {
    /// The number of data operands.
    pub const fn inputs(self) -> usize {
        match self {
            Self::Load | Self::Inc | Self::Dec => 0,
            Self::CompareExchange | Self::FcompareExchange => 2,
            _ => 1,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::Fadd | Self::Fsub | Self::Fmin | Self::Fmax | Self::FcompareExchange)
    }
}
