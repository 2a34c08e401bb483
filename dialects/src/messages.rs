//! Sizes that follow from the attributes of memory ops.

use genx_visa::{BlockShape, Caching};

use crate::{Cache, DataSize, Element, Message, Space, Tile};

impl Space {
    /// The type of an address.
    pub const fn address(self) -> Element {
        if matches!(self, Self::Slm | Self::Surface | Self::Bindless) { Element::I32 } else { Element::I64 }
    }
}

impl Cache {
    pub const fn caching(self) -> Caching {
        Caching { l1: self.l1, l3: self.l3 }
    }
}

impl Tile {
    pub const fn block_shape(self) -> BlockShape {
        let Self { element_bytes, blocks, width, height, transpose, vnni } = self;
        let size = match element_bytes {
            1 => DataSize::D8,
            2 => DataSize::D16,
            4 => DataSize::D32,
            _ => DataSize::D64,
        };
        BlockShape { size, blocks, width, height, transposed: transpose, vnni }
    }
}

impl Message {
    /// One element at each address, as it is.
    pub const fn new(space: Space, data: DataSize) -> Self {
        Self { space, data, vector: 1, scale: 1, offset: 0, channels: 0 }
    }
}
