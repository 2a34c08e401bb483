use serde::{Deserialize, Serialize};

use crate::{Device, Type};

/// Names a variable of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum VarId {
    /// An index into [`Kernel::variables`](crate::Kernel::variables).
    Declared(u32),
    Predefined(Predefined),
}

impl VarId {
    pub const NULL: Self = Self::Predefined(Predefined::Null);
    pub const R0: Self = Self::Predefined(Predefined::R0);
    pub const CR0: Self = Self::Predefined(Predefined::Cr0);
    pub const BINDLESS_SURFACE: Self = Self::Predefined(Predefined::BindlessSurface);
    pub const BINDLESS_SAMPLER: Self = Self::Predefined(Predefined::BindlessSampler);
}

keywords! {
    /// A general variable that every kernel has.
    #[non_exhaustive]
    pub enum Predefined {
        /// Discards what is written, and stands for an absent operand.
        Null = "%null",
        /// The thread's header. Dwords 1, 6 and 7 are the group's id.
        R0 = "%r0",
        /// The control register: rounding in bits 4 and 5; bits 6, 7 and 10 keep `df`, `f` and `hf` denormals.
        Cr0 = "%cr0",
        Sr0 = "%sr0",
        /// The execution mask.
        Ce0 = "%ce0",
        GroupIdX = "%group_id_x",
        GroupIdY = "%group_id_y",
        GroupIdZ = "%group_id_z",
        HardwareId = "%hw_id",
        Timestamp = "%tsc",
        StackPointer = "%sp",
        FramePointer = "%fp",
        /// The arguments of a stack call: 32 registers.
        Arguments = "%arg",
        /// The results of a stack call: 12 registers.
        Results = "%retval",
        ImplicitArguments = "%impl_arg_buf_ptr",
        LocalIds = "%local_id_buf_ptr",
        ThreadX = "%thread_x",
        ThreadY = "%thread_y",
        Color = "%color",
        Dbg0 = "%dbg0",
        Msg0 = "%msg0",
        /// The surface T252, which holds the offset of a bindless surface's state. Like a declared one, it is no
        /// general variable.
        BindlessSurface = "%bss",
        /// The same for a sampler.
        BindlessSampler = "S31",
    }
}

impl Predefined {
    /// The element of `%tsc` that counts down a pause.
    pub const PAUSE_COUNTER: u32 = 4;

    /// The element type and the number of elements. `%arg` and `%retval` have half as many in registers of 32 bytes.
    pub const fn shape(self) -> (Type, u32) {
        match self {
            Self::R0 => (Type::UD, 8),
            Self::Cr0 | Self::Msg0 => (Type::UD, 3),
            Self::Sr0 => (Type::UD, 4),
            Self::Timestamp => (Type::UD, 5),
            Self::Dbg0 => (Type::UD, 2),
            Self::BindlessSurface | Self::BindlessSampler => (Type::UD, 1),
            Self::Arguments => (Type::UD, 512),
            Self::Results => (Type::UD, 192),
            Self::ThreadX | Self::ThreadY | Self::Color => (Type::UW, 1),
            Self::StackPointer | Self::FramePointer | Self::ImplicitArguments | Self::LocalIds => (Type::UQ, 1),
            Self::Null | Self::Ce0 | Self::GroupIdX | Self::GroupIdY | Self::GroupIdZ | Self::HardwareId => {
                (Type::UD, 1)
            }
        }
    }
}

/// A `.decl` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    /// An identifier, unique in its kernel.
    pub name: String,
    pub kind: VariableKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VariableKind {
    /// Elements in general registers. One of a register or more starts on a register; a smaller one stays within one.
    General { ty: Type, elements: u32, align: Align },
    /// Another view of the bytes of `base`, from byte `offset` on.
    Alias { ty: Type, elements: u32, base: VarId, offset: u32 },
    /// One bit per lane: 1, 2, 4, 8, 16 or 32.
    Predicate { lanes: u32 },
    /// Up to 16 register addresses, made by `addr_add` and used by indirect operands.
    Address { elements: u32 },
    /// Indices into the binding table, which only `movs` reads and writes. Messages use the first.
    Surface { elements: u32 },
    /// Indices into the table of samplers.
    Sampler { elements: u32 },
}

keywords! {
    /// The least alignment of a general variable.
    pub enum Align {
        Byte = "byte",
        Word = "word",
        Dword = "dword",
        Qword = "qword",
        Oword = "oword",
        Hword = "hword",
        Words32 = "wordx32",
        Words64 = "wordx64",
        Grf = "GRF",
        TwoGrfs = "GRFx2",
    }
}

impl Align {
    pub const fn bytes(self, device: &Device) -> u32 {
        match self {
            Self::Byte => 1,
            Self::Word => 2,
            Self::Dword => 4,
            Self::Qword => 8,
            Self::Oword => 16,
            Self::Hword => 32,
            Self::Words32 => 64,
            Self::Words64 => 128,
            Self::Grf => device.grf_bytes,
            Self::TwoGrfs => 2 * device.grf_bytes,
        }
    }

    /// The alignment that any element of type `ty` has.
    pub const fn natural(ty: Type) -> Self {
        match ty.bytes() {
            1 => Self::Byte,
            2 => Self::Word,
            4 => Self::Dword,
            _ => Self::Qword,
        }
    }
}
