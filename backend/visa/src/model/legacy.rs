//! The messages from before LSC. Global memory takes 64-bit addresses (`svm_*`); any other space is a surface,
//! and takes 32-bit offsets.

use serde::{Deserialize, Serialize};

use crate::{AtomicOp, Channels, Device, Direction, Raw, Scalar, Space};

/// Moves 1, 2, 4 or 8 owords of 16 bytes, whatever the masks say.
///
/// Global: `svm_block_ld` and `svm_block_st`. Else: `oword_ld`, `oword_ld_unaligned` and `oword_st`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LegacyBlock {
    pub direction: Direction,
    pub space: Space,
    pub owords: u32,
    /// Only for loads: the address is a multiple of 4, rather than of 16. In global memory, this needs
    /// [`reads_unaligned_svm_blocks`](crate::reads_unaligned_svm_blocks).
    pub unaligned: bool,
    /// In bytes, except that aligned accesses to a surface count owords. `uq` if global, else `ud`.
    pub address: Scalar,
    pub data: Raw,
}

/// Moves `blocks` consecutive blocks of `block_bytes` at each lane's address.
///
/// Global: `svm_gather` and `svm_scatter`. Else: `gather_scaled` and `scatter_scaled`, with blocks of one byte, or
/// `qw_gather` and `qw_scatter`, with one block of eight.
///
/// Blocks of one byte travel in a dword per lane, whose other bytes a load leaves undefined. Of larger blocks, block
/// `j` of lane `i` is element `j * lanes + i` of the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LegacyScattered {
    pub direction: Direction,
    pub space: Space,
    /// 1, 4 or 8. Each address is a multiple of it.
    pub block_bytes: u32,
    /// 1, 2 or 4; also 8, of four bytes on eight lanes.
    pub blocks: u32,
    /// A `ud` that is added to each address. Only the scaled messages have one.
    pub offset: Option<Scalar>,
    /// `uq` if global, else `ud`.
    pub addresses: Raw,
    /// Its type has the size of a block. For bytes it may be a dword, and in the scaled messages it must.
    pub data: Raw,
}

/// Moves some of the four dwords at each lane's address.
///
/// Global: `svm_gather4scaled` and `svm_scatter4scaled`. Else: `gather4_scaled` and `scatter4_scaled`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LegacyChannels {
    pub direction: Direction,
    pub space: Space,
    pub channels: Channels,
    /// Added to each address, and of the same type.
    pub offset: Scalar,
    /// `uq` if global, else `ud`.
    pub addresses: Raw,
    /// The first channel of all lanes, then the next, at [`Self::channel_pitch`].
    pub data: Raw,
}

impl LegacyChannels {
    /// Each channel starts a register.
    pub const fn channel_pitch(lanes: u32, device: &Device) -> u32 {
        (4 * lanes).next_multiple_of(device.grf_bytes)
    }
}

/// `svm_atomic` or `dword_atomic`, which return the old values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LegacyAtomic {
    /// One that has a [`legacy_name`](AtomicOp::legacy_name).
    pub op: AtomicOp,
    pub space: Space,
    /// 2 (carried in dwords), 4, or 8 (only global).
    pub bytes: u32,
    /// `uq` if global, else `ud`.
    pub addresses: Raw,
    pub destination: Raw,
    /// As in LSC, a compare-and-swap takes the expected value first. The text of `cmpxchg` has it second.
    pub sources: [Raw; 2],
}

/// `fence_global` or `fence_local`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LegacyFence {
    pub space: Space,
    /// Waits until the accesses are visible to others.
    pub commit: bool,
    /// A bit for each of [`Self::CACHES`] that it flushes.
    pub flushes: u32,
}

impl LegacyFence {
    /// The instruction, sampler, constant and read-write caches, and L1.
    pub const CACHES: [&str; 5] = ["I", "S", "C", "R", "L1"];
}
