//! Messages to the load/store cache, from dg2 on.

use crate::{Device, Element, Raw, Scalar, Space};

/// A load, store or atomic: lane `i` accesses `addresses[i] * scale + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lsc {
    pub access: LscAccess,
    pub space: Space,
    pub caching: Caching,
    pub address: LscAddress,
    pub shape: LscShape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LscAccess {
    /// A prefetch, if the destination is [`Raw::NULL`].
    Load {
        destination: Raw,
    },
    Store {
        data: Raw,
    },
    /// Returns the old values. Unused operands are [`Raw::NULL`]; a compare-and-swap takes the expected value first.
    Atomic {
        op: AtomicOp,
        destination: Raw,
        sources: [Raw; 2],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LscAddress {
    pub addresses: Raw,
    pub size: AddressSize,
    /// The syntax has it, but no finalizer implements it: only 1 is legal.
    pub scale: u32,
    pub offset: i32,
}

keywords! {
    pub enum AddressSize {
        A32 = "a32",
        A64 = "a64",
    }
}

impl AddressSize {
    pub const fn bytes(self) -> u32 {
        match self {
            Self::A32 => 4,
            Self::A64 => 8,
        }
    }
}

/// The data at each address, written like `d32x4` or `d64x16t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LscShape {
    pub size: DataSize,
    /// Consecutive elements per address: 1, 2, 3, 4 or 8; if transposed, also 16, 32 or 64.
    pub vector: u32,
    /// Transposed, one lane moves a contiguous block. Otherwise the payload has element 0 of all lanes, then
    /// element 1 of all lanes, at [`Self::element_pitch`].
    pub transposed: bool,
}

impl LscShape {
    /// The distance in the payload between two consecutive elements of one address.
    pub const fn element_pitch(self, lanes: u32, device: &Device) -> u32 {
        let bytes = self.size.register_bytes();
        // A message has room for at least a register of dword lanes, even if those are qwords.
        let least_lanes = device.grf_bytes / 4;
        if self.transposed { bytes } else { lanes.next_multiple_of(least_lanes) * bytes }
    }

    /// The distance from the first byte of the payload to the end of its last element.
    pub const fn payload_bytes(self, lanes: u32, device: &Device) -> u32 {
        (self.vector - 1) * self.element_pitch(lanes, device) + lanes * self.size.register_bytes()
    }
}

keywords! {
    /// The size of an element in memory and in registers.
    pub enum DataSize {
        /// Only in 2D blocks.
        D8 = "d8",
        /// Only in 2D blocks.
        D16 = "d16",
        D32 = "d32",
        D64 = "d64",
        /// A byte in memory, extended with zeros to a dword in registers.
        D8U32 = "d8c32",
        /// A word in memory, extended with zeros to a dword in registers.
        D16U32 = "d16c32",
    }
}

impl DataSize {
    pub const fn memory_bytes(self) -> u32 {
        match self {
            Self::D8 | Self::D8U32 => 1,
            Self::D16 | Self::D16U32 => 2,
            Self::D32 => 4,
            Self::D64 => 8,
        }
    }

    pub const fn register_bytes(self) -> u32 {
        match self {
            Self::D8U32 | Self::D16U32 => 4,
            _ => self.memory_bytes(),
        }
    }
}

/// Cache controls. [`Device::cache_controls`] lists the legal pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Caching {
    pub l1: Cache,
    pub l3: Cache,
}

keywords! {
    #[derive(Default)]
    pub enum Cache {
        #[default]
        Default = "df",
        Uncached = "uc",
        Cached = "ca",
        WriteBack = "wb",
        WriteThrough = "wt",
        Streaming = "st",
        ReadInvalidate = "ri",
        ConstantCached = "cc",
    }
}

keywords! {
    /// What an atomic message does. Names are those after `lsc_atomic_`.
    pub enum AtomicOp {
        Increment = "iinc",
        Decrement = "idec",
        Load = "load",
        /// An exchange.
        Store = "store",
        Add = "iadd",
        Sub = "isub",
        SignedMin = "smin",
        SignedMax = "smax",
        UnsignedMin = "umin",
        UnsignedMax = "umax",
        CompareSwap = "icas",
        FloatAdd = "fadd",
        FloatSub = "fsub",
        FloatMin = "fmin",
        FloatMax = "fmax",
        FloatCompareSwap = "fcas",
        And = "and",
        Or = "or",
        Xor = "xor",
    }
}

impl AtomicOp {
    /// The number of data operands.
    pub const fn sources(self) -> usize {
        match self {
            Self::Increment | Self::Decrement | Self::Load => 0,
            Self::CompareSwap | Self::FloatCompareSwap => 2,
            _ => 1,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::FloatAdd | Self::FloatSub | Self::FloatMin | Self::FloatMax | Self::FloatCompareSwap)
    }
}

/// Which way a message moves its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Load,
    Store,
}

/// A load, prefetch or store of rectangles of a matrix in global memory. Its execution size is 1.
///
/// Outside the surface, a load gives zeros and a store does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block2d {
    pub direction: Direction,
    pub caching: Caching,
    pub shape: BlockShape,
    /// A load into [`Raw::NULL`] is a prefetch.
    pub data: Raw,
    /// The 64-bit address of the surface.
    pub base: Element,
    /// The surface's width in bytes, less one.
    pub width: Scalar,
    /// The surface's height in rows, less one.
    pub height: Scalar,
    /// The bytes from one row to the next, less one.
    pub pitch: Scalar,
    /// The first column, in elements; signed.
    pub x: Scalar,
    /// The first row; signed.
    pub y: Scalar,
    /// Added to `x` and `y` where those are variables: -512 to 511, and zero without [`Device::lsc_immediate_offsets`].
    pub offsets: [i32; 2],
}

impl Block2d {
    /// The base, width, height, pitch, x and y.
    pub fn parameters(&self) -> [Scalar; 6] {
        [Scalar::Element(self.base), self.width, self.height, self.pitch, self.x, self.y]
    }
}

/// Written like `d16.2x16x32nt`: `blocks` rectangles side by side, each `width` elements by `height` rows in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockShape {
    pub size: DataSize,
    pub blocks: u32,
    pub width: u32,
    pub height: u32,
    pub transposed: bool,
    /// Packs the elements of consecutive rows into dwords, as the `b` of `dpas` needs.
    pub vnni: bool,
}

impl BlockShape {
    /// The elements from one row to the next in registers: rows are padded to a power of two.
    pub const fn row_pitch(self) -> u32 {
        if self.transposed { self.height } else { self.width }.next_power_of_two()
    }

    /// The bytes of one block in registers. Each block starts a register.
    pub const fn block_bytes(self) -> u32 {
        self.row_pitch() * if self.transposed { self.width } else { self.height } * self.size.memory_bytes()
    }

    /// The distance from the first byte of the payload to the end of its last block.
    pub const fn payload_bytes(self, device: &Device) -> u32 {
        (self.blocks - 1) * self.block_bytes().next_multiple_of(device.grf_bytes) + self.block_bytes()
    }
}

/// Waits until the thread's earlier accesses to `space` are visible in `scope`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LscFence {
    pub space: Space,
    pub op: FenceOp,
    pub scope: FenceScope,
}

keywords! {
    /// What a fence does to the cache.
    pub enum FenceOp {
        None = "none",
        Evict = "evict",
        Invalidate = "invalidate",
        Discard = "discard",
        Clean = "clean",
        FlushL3 = "flushl3",
    }
}

keywords! {
    pub enum FenceScope {
        Group = "group",
        Local = "local",
        Tile = "tile",
        Gpu = "gpu",
        Gpus = "gpus",
        SystemRelease = "sysrel",
        SystemAcquire = "sysacq",
    }
}
