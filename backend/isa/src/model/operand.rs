//! Registers, regions and immediates.

use genx_device::keywords;

keywords! {
    /// The type of an operand.
    pub enum DataType {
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
        V = "v",
        UV = "uv",
        VF = "vf",
        Tf32 = "tf32",
        /// E5M2.
        Bf8 = "bf8",
        /// E4M3.
        Hf8 = "hf8",
        U4 = "u4",
        S4 = "s4",
        U2 = "u2",
        S2 = "s2",
    }
}

impl DataType {
    /// The size of an element, or of a whole packed immediate.
    pub const fn bits(self) -> u32 {
        match self {
            Self::U2 | Self::S2 => 2,
            Self::U4 | Self::S4 => 4,
            Self::UB | Self::B | Self::Bf8 | Self::Hf8 => 8,
            Self::UW | Self::W | Self::HF | Self::BF => 16,
            Self::UD | Self::D | Self::F | Self::Tf32 | Self::V | Self::UV | Self::VF => 32,
            Self::UQ | Self::Q | Self::DF => 64,
        }
    }

    /// What a subregister number counts.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::HF | Self::BF | Self::F | Self::DF | Self::VF | Self::Tf32 | Self::Bf8 | Self::Hf8)
    }
}

keywords! {
    /// The general registers, and each kind of architecture register.
    pub enum File {
        General = "r",
        Null = "null",
        Address = "a",
        Accumulator = "acc",
        Flag = "f",
        ChannelEnable = "ce",
        Message = "msg",
        Scalar = "s",
        State = "sr",
        Control = "cr",
        Notification = "n",
        InstructionPointer = "ip",
        ThreadDependency = "tdr",
        Timestamp = "tm",
        FlowControl = "fc",
        Debug = "dbg",
    }
}

/// Where an operand starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// At that `byte` of a register. The assembly counts elements instead.
    Direct { file: File, register: u8, byte: u8 },
    /// In the general registers, at the byte that this word of `a0` holds, plus `offset`.
    Indirect { word: u8, offset: i16 },
}

impl Place {
    pub const NULL: Self = Self::Direct { file: File::Null, register: 0, byte: 0 };

    pub const fn is_null(self) -> bool {
        matches!(self, Self::Direct { file: File::Null, .. })
    }
}

/// Written `<vertical_stride;width,stride>`, in elements. Where the encoding leaves a part out, as with three sources,
/// this has what the hardware takes for it, so lane `i` is always in row `i / width` and column `i % width`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    /// `None` if each row has its own word of `a0`.
    pub vertical_stride: Option<u8>,
    pub width: u8,
    pub stride: u8,
}

impl Region {
    pub const SCALAR: Self = Self::strided(0);

    pub const fn strided(stride: u8) -> Self {
        Self { vertical_stride: Some(stride), width: 1, stride: 0 }
    }

    /// Written `<vertical_stride;stride>`: each row goes on where the last one ended, if it can.
    pub const fn ternary(vertical_stride: u8, stride: u8) -> Self {
        let width = if stride == 0 || vertical_stride < stride { 1 } else { vertical_stride / stride };
        Self { vertical_stride: Some(vertical_stride), width, stride }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Destination {
    pub place: Place,
    pub stride: u8,
    pub ty: DataType,
    /// In a math macro, the extended accumulator that goes with the register.
    pub mme: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Register(RegisterSource),
    /// `bits` has zeros above the size of the type.
    Immediate {
        ty: DataType,
        bits: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegisterSource {
    pub place: Place,
    pub region: Region,
    pub ty: DataType,
    /// In logic, it inverts the bits.
    pub negate: bool,
    pub absolute: bool,
    /// In a math macro, the extended accumulator that goes with the register.
    pub mme: Option<u8>,
}

impl RegisterSource {
    pub const fn scalar(place: Place, ty: DataType) -> Self {
        Self { place, region: Region::SCALAR, ty, negate: false, absolute: false, mme: None }
    }
}

impl From<RegisterSource> for Source {
    fn from(source: RegisterSource) -> Self {
        Self::Register(source)
    }
}

impl Source {
    pub const fn place(self) -> Option<Place> {
        match self {
            Self::Register(source) => Some(source.place),
            Self::Immediate { .. } => None,
        }
    }

    pub const fn ty(self) -> DataType {
        match self {
            Self::Register(RegisterSource { ty, .. }) | Self::Immediate { ty, .. } => ty,
        }
    }
}
