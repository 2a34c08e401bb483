//! The types that registers hold.

use crate::keywords;

keywords! {
    /// The type of an element.
    pub enum Type {
        UB = "ub",
        B = "b",
        UW = "uw",
        W = "w",
        UD = "ud",
        D = "d",
        UQ = "uq",
        Q = "q",
        HF = "hf",
        BF = "bf",
        F = "f",
        DF = "df",
        /// Only in immediates: eight signed nibbles, lane 0 lowest, that act as `w`.
        V = "v",
        /// Only in immediates: eight unsigned nibbles that act as `uw`.
        UV = "uv",
        /// Only in the IR: a lane of a predicate.
        Bool = "bool",
        /// Only in immediates: four 8-bit floats (sign, 3 exponent bits with bias 3, 4 fraction bits) that act as `f`.
        VF = "vf",
    }
}

impl Type {
    /// Whether a general variable can have elements of this type.
    pub const fn suits_variables(self) -> bool {
        !matches!(self, Self::V | Self::UV | Self::VF | Self::Bool)
    }

    /// The size of an element, or of a whole packed immediate.
    #[inline]
    pub const fn bytes(self) -> u32 {
        match self {
            Self::UB | Self::B | Self::Bool => 1,
            Self::UW | Self::W | Self::HF | Self::BF => 2,
            Self::UD | Self::D | Self::F | Self::V | Self::UV | Self::VF => 4,
            Self::UQ | Self::Q | Self::DF => 8,
        }
    }

    /// The integer type of that size, if there is one.
    pub fn integer(bytes: u32, signed: bool) -> Option<Self> {
        Self::ALL.iter().copied().find(|ty| ty.is_integer() && ty.bytes() == bytes && ty.is_signed() == signed)
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::HF | Self::BF | Self::F | Self::DF | Self::VF)
    }

    pub const fn is_integer(self) -> bool {
        !self.is_float()
    }

    /// Whether this is a signed integer type.
    #[inline]
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::B | Self::W | Self::D | Self::Q | Self::V)
    }

    /// The number of lanes in a packed immediate of this type.
    pub const fn packed_lanes(self) -> Option<u32> {
        match self {
            Self::V | Self::UV => Some(8),
            Self::VF => Some(4),
            _ => None,
        }
    }

    /// The type that each lane has.
    pub const fn unpacked(self) -> Self {
        match self {
            Self::V => Self::W,
            Self::UV => Self::UW,
            Self::VF => Self::F,
            other => other,
        }
    }
}
