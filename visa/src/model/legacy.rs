//! The messages from before LSC. Global memory takes 64-bit addresses (`svm_*`); shared local memory takes 32-bit
//! offsets into the surface `%slm`.

use crate::{AtomicOp, Direction, Raw, Scalar, Space};

/// Moves 1, 2, 4 or 8 owords of 16 bytes, whatever the masks say.
///
/// Global: `svm_block_ld` and `svm_block_st`. Shared: `oword_ld`, `oword_ld_unaligned` and `oword_st`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegacyBlock {
    pub direction: Direction,
    pub space: Space,
    pub owords: u32,
    /// Only for loads: the address is a multiple of 4, rather than of 16. In global memory, this needs
    /// [`Device::unaligned_svm_blocks`](crate::Device::unaligned_svm_blocks).
    pub unaligned: bool,
    /// In bytes, except that aligned accesses to shared memory count owords. `uq` if global, `ud` if shared.
    pub address: Scalar,
    pub data: Raw,
}

/// Moves `blocks` consecutive blocks of `block_bytes` at each lane's address.
///
/// Global: `svm_gather` and `svm_scatter`. Shared: `gather_scaled` and `scatter_scaled`, with blocks of one byte.
///
/// Blocks of one byte travel in a dword per lane, whose other bytes a load leaves undefined. Of larger blocks, block
/// `j` of lane `i` is element `j * lanes + i` of the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegacyScattered {
    pub direction: Direction,
    pub space: Space,
    /// 1, 4 or 8. Each address is a multiple of it.
    pub block_bytes: u32,
    /// 1, 2 or 4; also 8, of four bytes on eight lanes.
    pub blocks: u32,
    /// A `ud` that is added to each address. Shared memory needs one, and global memory takes none.
    pub offset: Option<Scalar>,
    /// `uq` if global, `ud` if shared.
    pub addresses: Raw,
    /// If global, its type has the size of a block. If shared, it is `ud`, `d` or `f`.
    pub data: Raw,
}

/// `svm_atomic` or `dword_atomic`, which return the old values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegacyAtomic {
    /// One that has a [`legacy_name`](AtomicOp::legacy_name).
    pub op: AtomicOp,
    pub space: Space,
    /// 2 (carried in dwords), 4, or 8 (only global).
    pub bytes: u32,
    /// `uq` if global, `ud` if shared.
    pub addresses: Raw,
    pub destination: Raw,
    /// As in LSC, a compare-and-swap takes the expected value first. The text of `cmpxchg` has it second.
    pub sources: [Raw; 2],
}

impl AtomicOp {
    /// The spelling in legacy messages, if they can do this.
    pub const fn legacy_name(self) -> Option<&'static str> {
        Some(match self {
            Self::Increment => "inc",
            Self::Decrement => "dec",
            Self::Store => "xchg",
            Self::Add => "add",
            Self::Sub => "sub",
            Self::SignedMin => "minsint",
            Self::SignedMax => "maxsint",
            Self::UnsignedMin => "min",
            Self::UnsignedMax => "max",
            Self::CompareSwap => "cmpxchg",
            Self::FloatCompareSwap => "fcmpwr",
            Self::FloatMin | Self::FloatMax | Self::And | Self::Or | Self::Xor => self.name(),
            Self::Load | Self::FloatAdd | Self::FloatSub => return None,
        })
    }
}

/// `fence_global` or `fence_local`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegacyFence {
    pub space: Space,
    /// Waits until the accesses are visible to others.
    pub commit: bool,
}
