//! What the messages to memory can ask for.

use std::fmt::{self, Display, Formatter};

use genx_diagnostics::{Checked, one_of, require};
use serde::{Deserialize, Serialize};

use crate::{Device, keywords};

/// The index of the binding table that stands for shared local memory.
pub const SHARED_INDEX: u32 = 254;
/// The indices of the binding table that stand for global memory by 32-bit addresses.
pub const STATELESS_INDICES: [u32; 2] = [253, 255];

keywords! {
    /// The size of an element in memory and in registers.
    pub enum DataSize {
        /// A byte in memory, extended with zeros to a dword in registers.
        D8u32 = "d8c32" | "d8u32",
        /// A word in memory, extended with zeros to a dword in registers.
        D16u32 = "d16c32" | "d16u32",
        D32 = "d32",
        D64 = "d64",
    } else {
        /// Only in 2D blocks.
        D8 = "d8",
        /// Only in 2D blocks.
        D16 = "d16",
    }
}

impl DataSize {
    /// The size that moves an element of `bytes` bytes for each lane.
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
        match self {
            Self::D8 | Self::D8u32 => 1,
            Self::D16 | Self::D16u32 => 2,
            Self::D32 => 4,
            Self::D64 => 8,
        }
    }

    pub const fn register_bytes(self) -> u32 {
        match self {
            Self::D8u32 | Self::D16u32 => 4,
            _ => self.memory_bytes(),
        }
    }
}

/// Cache controls. [`Device::cache_controls`] lists the legal pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caching {
    pub l1: Cache,
    pub l3: Cache,
}

/// As a suffix of the mnemonic: nothing for the default.
impl Display for Caching {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if *self == Self::default() { Ok(()) } else { write!(f, ".{}.{}", self.l1, self.l3) }
    }
}

keywords! {
    #[derive(Default)]
    pub enum Cache {
        #[default]
        Default = "df" | "default",
        Uncached = "uc" | "uncached",
        Cached = "ca" | "cached",
        WriteBack = "wb" | "write_back",
        WriteThrough = "wt" | "write_through",
        Streaming = "st" | "streaming",
        ReadInvalidate = "ri" | "read_invalidate",
        ConstantCached = "cc" | "constant_cached",
    }
}

keywords! {
    /// What an atomic message does. Names are those after `lsc_atomic_`.
    pub enum AtomicOp {
        Load = "load",
        Exchange = "store" | "exchange",
        CompareExchange = "icas" | "compare_exchange",
        Inc = "iinc" | "inc",
        Dec = "idec" | "dec",
        Add = "iadd" | "add",
        Sub = "isub" | "sub",
        Smin = "smin",
        Smax = "smax",
        Umin = "umin",
        Umax = "umax",
        And = "and",
        Or = "or",
        Xor = "xor",
        Fadd = "fadd",
        Fsub = "fsub",
        Fmin = "fmin",
        Fmax = "fmax",
        FcompareExchange = "fcas" | "fcompare_exchange",
    }
}

impl AtomicOp {
    /// The spelling in legacy messages, if they can do this.
    pub const fn legacy_name(self) -> Option<&'static str> {
        Some(match self {
            Self::Inc => "inc",
            Self::Dec => "dec",
            Self::Exchange => "xchg",
            Self::Add => "add",
            Self::Sub => "sub",
            Self::Smin => "minsint",
            Self::Smax => "maxsint",
            Self::Umin => "min",
            Self::Umax => "max",
            Self::CompareExchange => "cmpxchg",
            Self::FcompareExchange => "fcmpwr",
            Self::Fmin | Self::Fmax | Self::And | Self::Or | Self::Xor => self.name(),
            Self::Load | Self::Fadd | Self::Fsub => return None,
        })
    }

    /// The number of data operands.
    pub const fn inputs(self) -> usize {
        match self {
            Self::Inc | Self::Dec | Self::Load => 0,
            Self::CompareExchange | Self::FcompareExchange => 2,
            _ => 1,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::Fadd | Self::Fsub | Self::Fmin | Self::Fmax | Self::FcompareExchange)
    }
}

/// Which way a message moves its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    Load,
    Store,
}

/// Written like `d16.2x16x32nt`: `blocks` rectangles side by side, each `width` elements by `height` rows in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

    /// Refuses a shape that no 2D block message has.
    pub fn check(self, direction: Direction) -> Checked {
        use DataSize::*;
        let Self { size, blocks, width, height, transposed, vnni } = self;
        let is_store = direction == Direction::Store;
        one_of(
            "the data size",
            size,
            if vnni {
                &[D8, D16]
            } else if transposed {
                &[D32, D64]
            } else {
                &[D8, D16, D32, D64]
            },
        )?;
        require!(
            u8::from(is_store) + u8::from(transposed) + u8::from(vnni) <= 1,
            "a block is stored, transposed or packed: only one"
        );
        let counts: &[u32] = match size {
            D8 | D16 if !is_store => &[1, 2, 4],
            D32 if !is_store && !transposed => &[1, 2],
            _ => &[1],
        };
        one_of("the number of blocks", blocks, counts)?;

        let most_rows = if is_store { 8 } else { 32 };
        let most_columns = if transposed { 32 } else { 64 } / (blocks * size.memory_bytes());
        require!((1..=most_rows).contains(&height), "the height is {height}, and must be 1 to {most_rows}");
        require!((1..=most_columns).contains(&width), "the width is {width}, and must be 1 to {most_columns}");
        require!((width * size.memory_bytes()).is_multiple_of(4), "a row must be whole dwords");
        require!(!vnni || (height * size.memory_bytes()).is_multiple_of(4), "a packed column must be whole dwords");
        require!(!transposed || size != D64 || height == 8, "a transposed block of d64 has 8 rows");
        Ok(())
    }
}

impl Display for BlockShape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let letter = |set| if set { 't' } else { 'n' };
        let Self { size, blocks, width, height, transposed, vnni } = *self;
        write!(f, "{size}.{blocks}x{width}x{height}{}{}", letter(transposed), letter(vnni))
    }
}

keywords! {
    /// What a fence can order.
    pub enum Reach {
        Shared = "shared",
        Global = "global",
        /// Global memory, as the threads of other groups see it.
        OtherGroups = "other_groups",
    }
}

keywords! {
    /// What a device must have to run a message.
    #[non_exhaustive]
    pub enum Unit {
        DataPort = "legacy image messages",
        TypedLsc = "typed LSC messages",
        Sampler = "sampler",
        MediaSampler = "media sampler",
        Video = "video scaler and analytics",
        Any = "raw sends",
    }
}
