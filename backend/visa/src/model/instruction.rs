use genx_diagnostics::{Diagnostics, Refusal};
use serde::{Deserialize, Serialize};

use crate::{
    Block2d, CallRegisters, Callee, Channels, Destination, Device, Element, Hint, Label, LegacyAtomic, LegacyBlock,
    LegacyChannels, LegacyFence, LegacyScattered, Lsc, LscFence, Opcode, Raw, Scalar, Source, SourceLocation,
    SplitBarrier, VarId,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instruction {
    pub predicate: Option<Predicate>,
    /// Ignored where the text has none: labels, lifetimes, barriers, fences and legacy block messages.
    pub execution: Execution,
    pub operation: Operation,
    /// Where in the user's source it comes from. The text has `FILE` and `LOC` lines where this changes.
    pub location: Option<SourceLocation>,
    /// Its line in the vISA text, counted from 1, if it was parsed.
    pub line: Option<u32>,
}

impl Instruction {
    /// An error at its place in the source.
    pub fn error(&self, refusal: impl Into<Refusal>) -> Diagnostics {
        Diagnostics::error_at(self.location.as_ref().map(SourceLocation::position), refusal.into())
    }

    pub fn new(execution: Execution, operation: Operation) -> Self {
        Self { predicate: None, execution, operation, location: None, line: None }
    }
}

/// The lanes that an instruction runs, written like `(M5_NM, 16)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Execution {
    /// 1, 2, 4, 8, 16 or 32.
    pub size: u32,
    /// The bit of the execution mask and of every predicate that lane 0 uses: 0 is `M1`, 4 is `M2`, 28 is `M8`.
    pub mask_offset: u32,
    /// Whether lanes run whatever the execution mask says.
    pub no_mask: bool,
}

impl Execution {
    pub const SCALAR: Self = Self::no_mask(1, 0);

    pub const fn no_mask(size: u32, mask_offset: u32) -> Self {
        Self { size, mask_offset, no_mask: true }
    }
}

/// Enables lanes; in `sel`, picks the first source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Predicate {
    pub variable: VarId,
    /// Applied after `reduction`.
    pub invert: bool,
    pub reduction: Option<Reduction>,
}

impl Predicate {
    pub const fn new(variable: VarId) -> Self {
        Self { variable, invert: false, reduction: None }
    }
}

keywords! {
    /// Gives all lanes one value, made from every declared bit of a predicate, whatever the execution size.
    pub enum Reduction {
        Any = "any",
        All = "all",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    Alu(Alu),
    Dpas(Dpas),
    /// `dpas` on a pair of fused threads: the first gives the first half of the registers of `a`, the second the rest.
    Dpasw(Dpas),

    Label(Label),
    /// Jumps with the whole thread. Its execution size is 1.
    Jump(Label),
    /// Jumps to the label at `index`, with the whole thread.
    Switch {
        index: Scalar,
        labels: Vec<Label>,
    },
    /// Each lane jumps on its own. The lanes that get ahead are off until the others reach them.
    Goto(Label),
    /// Runs the subroutine at the label until its `ret`. With more than one lane, only the enabled ones enter.
    Call(Label),
    /// Starts a subroutine, which only a call may enter.
    Subroutine(Label),
    /// Ends the subroutine, or else the thread. With more than one lane, only for the enabled ones.
    Return,
    /// As [`Self::Call`], of a [`Function`](crate::Function).
    StackCall(Callee, CallRegisters),
    /// `fret`: as [`Self::Return`], from a function.
    StackReturn,
    /// `fccall`: runs the kernel of that name, which a fast-composite linker supplies.
    CompositeCall(String),
    /// `faddr`, of a function or of a [`Global`](crate::Global).
    FunctionAddress {
        function: String,
        destination: Element,
    },
    /// Says that the variable holds nothing of use, so that a partial write need not keep it alive.
    LifetimeStart(VarId),
    LifetimeEnd(VarId),
    /// Waits for all threads of the group. It orders no memory access without a fence.
    Barrier,
    SplitBarrier(SplitBarrier),
    /// `wait` for the threads that this one depends on, but for those in a mask.
    WaitForDependencies(Scalar),
    Hint(Hint),

    Lsc(Lsc),
    /// A load or store of some of four elements. The vector size is their number.
    LscQuad(Lsc, Channels),
    /// A load or store with one address, and the bytes from each lane to the next: by default, those of one vector.
    LscStrided(Lsc, Option<Scalar>),
    Block2d(Block2d),
    LscFence(LscFence),

    LegacyBlock(LegacyBlock),
    LegacyScattered(LegacyScattered),
    LegacyChannels(LegacyChannels),
    LegacyAtomic(LegacyAtomic),
    LegacyFence(LegacyFence),

    Unit(crate::UnitMessage),
}

/// An instruction from the table of [`Opcode`]s.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alu {
    pub opcode: Opcode,
    pub saturate: bool,
    /// The result; for `addc` and `subb`, then the carry; for `invm` and `rsqtm`, then a predicate.
    pub destinations: Vec<Destination>,
    pub sources: Vec<Source>,
}

/// `destination = accumulator + a * b`, on matrices with `rows` rows and a column per lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dpas {
    pub b_precision: Precision,
    pub a_precision: Precision,
    /// The systolic depth: 8.
    pub depth: u32,
    /// The repeat count: 1 to 8.
    pub rows: u32,
    pub destination: Raw,
    /// The first source. [`Raw::NULL`] is zero.
    pub accumulator: Raw,
    /// The second source, of type `d` or `ud`: each dword holds consecutive elements of one column.
    pub b: Raw,
    /// The third source, of type `d` or `ud`, row by row.
    pub a: Element,
}

impl Dpas {
    /// The columns of `a`, which are the rows of `b`.
    pub fn inner_size(&self) -> u32 {
        self.depth * (32 / self.a_precision.bits().max(self.b_precision.bits())).min(8)
    }

    /// The size of `a`.
    pub fn a_bytes(&self) -> u32 {
        self.rows * self.inner_size() * self.a_precision.bits() / 8
    }

    /// The size of `b`, at that execution size.
    pub fn b_bytes(&self, lanes: u32) -> u32 {
        self.inner_size() * lanes * self.b_precision.bits() / 8
    }

    /// The bytes of `a` that the first thread of a `dpasw` gives.
    pub fn first_share(&self, device: &Device) -> u32 {
        (self.a_bytes().div_ceil(2 * device.grf_bytes) * device.grf_bytes).min(self.a_bytes())
    }
}

keywords! {
    /// The type of the elements that `dpas` multiplies.
    pub enum Precision {
        U2 = "u2",
        S2 = "s2",
        U4 = "u4",
        S4 = "s4",
        U8 = "u8",
        S8 = "s8",
        Bf16 = "bf" | "bf16",
        F16 = "hf" | "f16",
        Tf32 = "tf32",
    }
}

impl Precision {
    #[inline]
    pub const fn bits(self) -> u32 {
        match self {
            Self::U2 | Self::S2 => 2,
            Self::U4 | Self::S4 => 4,
            Self::U8 | Self::S8 => 8,
            Self::Bf16 | Self::F16 => 16,
            Self::Tf32 => 32,
        }
    }

    pub const fn is_float(self) -> bool {
        self.bits() > 8
    }
}
