//! The types of values. They repeat the dialect's on purpose: the tester shares no code with what it tests.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    I1,
    I8,
    I16,
    I32,
    I64,
    F16,
    BF16,
    F32,
    F64,
}

impl Element {
    pub fn bits(self) -> u32 {
        match self {
            Self::I1 => 1,
            Self::I8 => 8,
            Self::I16 | Self::F16 | Self::BF16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 => 64,
        }
    }

    /// The size in memory.
    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::BF16 | Self::F32 | Self::F64)
    }

    /// The low bits of `number`.
    pub fn wrap(self, number: i128) -> u64 {
        (number & ((1 << self.bits()) - 1)) as u64
    }

    pub fn signed(self, bits: u64) -> i128 {
        let unused = 128 - self.bits();
        i128::from(bits) << unused >> unused
    }

    pub fn by(self, lanes: u32) -> Type {
        Type { element: self, lanes }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub element: Element,
    pub lanes: u32,
}

impl Type {
    pub fn mask(self) -> Self {
        Element::I1.by(self.lanes)
    }

    /// The size in memory.
    pub fn bytes(self) -> u32 {
        self.element.bytes() * self.lanes
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            1 => self.element.fmt(f),
            lanes => write!(f, "vector<{lanes}x{}>", self.element),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub offset: u32,
    pub vstride: u32,
    pub width: u32,
    pub stride: u32,
}

impl Region {
    pub fn row(offset: u32, width: u32, stride: u32) -> Self {
        Self { offset, vstride: 0, width, stride }
    }

    pub fn position(self, lane: u32) -> u32 {
        self.offset + lane / self.width * self.vstride + lane % self.width * self.stride
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    Constant,
    Slm,
    Private,
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
