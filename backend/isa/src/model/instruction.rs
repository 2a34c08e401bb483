//! One instruction.

use genx_device::keywords;

use super::{
    DataType, Destination, MathFunction, Opcode, Place, RegisterSource, SharedFunction, Source, Swsb, SyncFunction,
    Token, TokenRole,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub opcode: Opcode,
    /// The execution size.
    pub lanes: u8,
    /// The bit of the execution mask, and of the flag, that lane 0 goes by.
    pub mask_offset: u8,
    /// `(W)`: runs whatever the execution mask says.
    pub no_mask: bool,
    pub predicate: Option<Predicate>,
    /// Sets the flag from the result. In `sel` and `csel` it chooses a source instead.
    pub condition: Option<Condition>,
    /// The one that the predicate and the condition share.
    pub flag: Flag,
    pub saturate: bool,
    /// A send has its operands in [`Send`].
    pub destination: Option<Destination>,
    pub sources: [Option<Source>; 3],
    pub detail: Detail,
    pub swsb: Swsb,
    pub options: Options,
}

impl Instruction {
    /// One lane, and no operands yet.
    pub fn new(opcode: Opcode) -> Self {
        Self {
            opcode,
            lanes: 1,
            mask_offset: 0,
            no_mask: false,
            predicate: None,
            condition: None,
            flag: Flag::default(),
            saturate: false,
            destination: None,
            sources: [None; 3],
            detail: Detail::None,
            swsb: Swsb::default(),
            options: Options::default(),
        }
    }

    /// The types of the destination and of the sources.
    pub fn types(&self) -> impl Iterator<Item = DataType> + use<> {
        self.destination.map(|destination| destination.ty).into_iter().chain(self.sources().map(Source::ty))
    }

    /// Whether its operands come with extended accumulators.
    pub fn is_math_macro(&self) -> bool {
        self.opcode == Opcode::Madm || matches!(self.detail, Detail::Math(MathFunction::Invm | MathFunction::Rsqtm))
    }

    pub fn sources(&self) -> impl Iterator<Item = Source> + use<> {
        self.sources.into_iter().flatten()
    }

    pub fn register_sources(&self) -> impl Iterator<Item = RegisterSource> + use<> {
        self.sources().filter_map(|source| if let Source::Register(source) = source { Some(source) } else { None })
    }

    /// The bit that lane 0 has in the flags, counted from the first of `f0`.
    pub fn first_flag_bit(&self) -> u32 {
        u32::from(self.flag.register) * 32 + u32::from(self.flag.half) * 16 + u32::from(self.mask_offset)
    }

    pub fn sets_flag(&self) -> bool {
        self.condition.is_some() && !matches!(self.opcode, Opcode::Sel | Opcode::Csel)
    }

    /// A bit for each token whose holder must have read its sources before this starts, and for each whose holder must
    /// be complete. To take a token is to wait for its last holder.
    pub fn waited_tokens(&self) -> [u32; 2] {
        let listed = if let Some(Source::Immediate { bits, .. }) = self.sources[0] { bits as u32 } else { u32::MAX };
        let mut waited = match self.detail {
            Detail::Sync(SyncFunction::AllRead) => [listed, 0],
            Detail::Sync(SyncFunction::AllWritten) => [0, listed],
            _ => [0, 0],
        };
        if let Some(Token { id, role }) = self.swsb.token {
            waited[usize::from(role != TokenRole::Source)] |= 1 << id;
        }
        waited
    }

    /// The offsets in the code of its JIP and its UIP, given its own.
    pub fn targets(&self, offset: u32) -> [Option<u32>; 2] {
        let Detail::Branch(Branch { jip, uip, .. }) = self.detail else { return [None; 2] };
        let origin = if self.opcode == Opcode::Calla { 0 } else { offset };
        [jip, uip].map(|target| target.map(|target| origin.wrapping_add_signed(target)))
    }

    /// Its size in the code.
    pub const fn bytes(&self) -> u32 {
        if self.options.compacted { 8 } else { 16 }
    }
}

/// Written like `f1.0`: a half of a 32-bit flag register. An instruction's lanes may reach into the next half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flag {
    pub register: u8,
    pub half: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    pub control: PredicateControl,
    pub inverted: bool,
}

/// Which bits of the flag a lane goes by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PredicateControl {
    /// Its own.
    Lane,
    /// Those of all the instruction's lanes.
    Any,
    All,
    /// Those of its aligned group of so many lanes.
    AnyOf(u8),
    AllOf(u8),
    /// Its own in each of two flag registers.
    AnyVertical,
    AllVertical,
}

keywords! {
    pub enum Condition {
        Eq = "eq",
        Ne = "ne",
        Gt = "gt",
        Ge = "ge",
        Lt = "lt",
        Le = "le",
        Overflow = "ov",
        Unordered = "un",
        /// A math macro needs no more steps.
        EarlyOut = "eo",
    }
}

/// What only some opcodes have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    None,
    Math(MathFunction),
    Sync(SyncFunction),
    /// The truth table of `bfn`. In the number of a row, the first source is bit 0.
    Table(u8),
    /// The sources of `dpas` are the addend, `b` and `a`.
    Systolic {
        depth: u8,
        rows: u8,
    },
    Branch(Branch),
    Send(Send),
}

/// Targets count bytes from the start of the branch, but in `calla` from the start of the code. A target in a register
/// is a source instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Branch {
    /// Where to go on if no lane is left.
    pub jip: Option<i32>,
    /// Where the lanes that branch run again.
    pub uip: Option<i32>,
    /// `.b`
    pub branch_control: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Send {
    pub function: SharedFunction,
    pub destination: Place,
    /// For most messages, the addresses and the data.
    pub sources: [Place; 2],
    /// In an immediate one, bits 28:25 count the registers of the first source, and 24:20 those of the destination.
    pub descriptor: Descriptor,
    /// As the assembly shows it: without the function, the end of the thread and the length.
    pub extended: Descriptor,
    /// The registers of the second source, unless only an extended descriptor in `a0` has their number.
    pub second_length: Option<u8>,
    /// The bits of the extended descriptor that the instruction adds to those in `a0`, from Xe2 on.
    pub extended_offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Descriptor {
    Immediate(u32),
    /// In this dword of `a0`.
    Address {
        dword: u8,
    },
}

/// What the assembly has in braces, besides the scoreboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub compacted: bool,
    /// No other thread's instruction comes between this and the next.
    pub atomic: bool,
    /// `AccWrEn`: the result also goes to the accumulator.
    pub writes_accumulator: bool,
    pub ends_thread: bool,
    /// `ExBSO`: all of the extended descriptor is the offset of a surface state.
    pub surface_offset: bool,
    /// Fused threads send one after the other.
    pub serialize: bool,
    pub breakpoint: bool,
}
