//! Messages to the load/store cache, from dg2 on.

use serde::{Deserialize, Serialize};

use crate::{AtomicOp, BlockShape, Caching, DataSize, Device, Direction, Element, Raw, Scalar, Space};

/// A load, store or atomic: lane `i` accesses `addresses[i] * scale + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lsc {
    pub access: LscAccess,
    pub space: Space,
    pub caching: Caching,
    pub address: LscAddress,
    pub shape: LscShape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

/// A load, prefetch or store of rectangles of a matrix in global memory. Its execution size is 1.
///
/// Outside the surface, a load gives zeros and a store does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

/// Waits until the thread's earlier accesses to `space` are visible in `scope`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
        FlushL3 = "flushl3" | "flush_l3",
    }
}

keywords! {
    pub enum FenceScope {
        Group = "group",
        Local = "local",
        Tile = "tile",
        Gpu = "gpu",
        Gpus = "gpus",
        System = "sysrel" | "system",
        SystemAcquire = "sysacq" | "system_acquire",
    }
}
