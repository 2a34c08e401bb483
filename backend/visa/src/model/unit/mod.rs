//! Messages to images and fixed-function units. One table drives their text, their checks and the dialect op.

mod rules;
mod table;
mod template;

pub use rules::{FROM_OPERAND, block_pitch};

use serde::{Deserialize, Serialize};

use crate::{AtomicOp, Cache, Caching, Channels, Raw, Scalar, Type, Unit, VarId};

/// An instruction from the table of [`UnitOp`]s.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitMessage {
    pub op: &'static UnitOp,
    /// A number for each of the op's fields.
    pub fields: Vec<u32>,
    /// One for each of the op's inputs, then the payloads of its list.
    pub inputs: Vec<UnitInput>,
    /// [`Raw::NULL`] if nothing is returned.
    pub result: Raw,
    /// Whether the text of a sampler message has a paired surface, which newer finalizers need and older ones lack.
    pub paired: bool,
    /// Whether the surface of a typed LSC message is the offset of its state, rather than an index.
    pub bindless: bool,
}

/// What a message reads from the thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitInput {
    /// A surface or sampler variable.
    State(VarId),
    Scalar(Scalar),
    Payload(Raw),
}

impl UnitMessage {
    /// The field of that name, or 0 if the op has none.
    pub fn field(&self, name: &str) -> u32 {
        self.op.field(&self.fields, name)
    }

    pub fn input(&self, name: &str) -> Option<UnitInput> {
        self.inputs.get(self.op.input_index(name)?).copied()
    }

    /// The payload of that name, or [`Raw::NULL`] if the op has none.
    pub fn payload(&self, name: &str) -> Raw {
        self.input(name).and_then(UnitInput::payload).unwrap_or(Raw::NULL)
    }

    pub fn list(&self) -> impl Iterator<Item = Raw> {
        self.inputs.iter().skip(self.op.inputs.len()).filter_map(|input| input.payload())
    }

    /// Every payload that it reads or writes.
    pub fn payloads(&self) -> impl Iterator<Item = Raw> {
        self.inputs.iter().filter_map(|input| input.payload()).chain([self.result])
    }
}

impl UnitInput {
    pub fn payload(self) -> Option<Raw> {
        if let Self::Payload(raw) = self { Some(raw) } else { None }
    }
}

/// A row of the table.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnitOp {
    /// The mnemonic, without the suffixes that are fields.
    pub name: String,
    pub unit: Unit,
    pub action: UnitAction,
    /// Its constants.
    pub fields: Vec<(String, FieldKind)>,
    pub inputs: Vec<(String, InputClass)>,
    /// The payloads that follow the inputs, if their number varies.
    pub list: Option<PayloadList>,
    pub(crate) text: Vec<Token>,
}

/// A row is stored as its name.
impl Serialize for UnitOp {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for &'static UnitOp {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UnitOp::by_name(&String::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("no such message"))
    }
}

impl UnitOp {
    pub fn all() -> &'static [Self] {
        &table::OPS
    }

    pub fn by_name(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|op| op.name == name)
    }

    /// The first row in which `unit` does `action`.
    pub fn of(unit: Unit, action: UnitAction) -> Option<&'static Self> {
        Self::all().iter().find(|op| (op.unit, op.action) == (unit, action))
    }

    /// The one of `fields` that has that name, or 0.
    pub fn field(&self, fields: &[u32], name: &str) -> u32 {
        self.fields.iter().zip(fields).find(|(field, _)| field.0 == name).map_or(0, |(_, &number)| number)
    }

    pub fn channels(&self, fields: &[u32]) -> Channels {
        Channels(self.field(fields, "channels") as u8)
    }

    pub fn caching(&self, fields: &[u32]) -> Caching {
        let [l1, l3] = ["l1", "l3"].map(|level| Cache::ALL.get(self.field(fields, level) as usize).copied());
        Caching { l1: l1.unwrap_or_default(), l3: l3.unwrap_or_default() }
    }

    pub fn input_index(&self, name: &str) -> Option<usize> {
        self.inputs.iter().position(|input| input.0 == name)
    }

    /// Whether input number `index` is a payload, as all of the list are.
    pub fn is_payload(&self, index: usize) -> bool {
        self.inputs.get(index).is_none_or(|input| input.1 == InputClass::Payload)
    }

    /// Whether it has an execution size, and so takes a predicate.
    pub fn has_lanes(&self) -> bool {
        self.text.contains(&Token::Execution)
    }

    pub fn has_result(&self) -> bool {
        self.text.contains(&Token::Result)
    }

    /// Whether it may drop its result: a prefetch, an atomic or a send.
    pub fn may_drop_result(&self) -> bool {
        self.unit == Unit::TypedLsc || matches!(self.action, UnitAction::Atomic(_) | UnitAction::Send)
    }

    /// The type that the specification gives the data, if it gives one.
    pub fn data_type(&self) -> Option<Type> {
        let (Unit::DataPort, UnitAction::Atomic(op)) = (self.unit, self.action) else { return None };
        Type::integer(4, matches!(op, AtomicOp::Smin | AtomicOp::Smax))
    }
}

/// What a message does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnitAction {
    /// Reads `height` rows of `width` bytes from byte `x` of row `y` on. In registers, rows are [`block_pitch`] apart.
    LoadBlock,
    StoreBlock,
    /// Reads `channels` of a pixel per lane, as dwords. Each channel starts a register.
    Load,
    Store,
    /// Updates a pixel per lane with `value`, for a compare-and-swap if it is `expected`, and returns the old pixels.
    Atomic(AtomicOp),
    Fence,
    /// As [`Self::Load`], through the sampler; parameters and results may have 16 bits.
    Sample,
    /// Filters a block of pixels in the sampler.
    Filter,
    Send,
}

/// The numbers that a field can hold, and their text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldKind {
    /// From 0 to this.
    Decimal(u32),
    Hexadecimal,
    /// A mask of four channels, written with these letters.
    Channels(&'static str),
    /// An index into these spellings, where `?` stands for a number that has no meaning.
    Keyword(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputClass {
    Surface,
    Sampler,
    Scalar(Type),
    /// A dword in an LSC address, which is written without a region or a type.
    Bare,
    Payload,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PayloadList {
    /// `u`, `v`, `r` and `lod`, as far as they are needed. The text has `%null` for the others.
    Coordinates,
    /// The same, where the text lists only those that are given.
    LscCoordinates,
    /// Those of a sampler operation; the missing ones are zero.
    Parameters,
    /// One payload, or none.
    Optional,
}

impl PayloadList {
    pub const fn lengths(self) -> std::ops::RangeInclusive<usize> {
        match self {
            Self::Coordinates | Self::LscCoordinates => 1..=4,
            Self::Parameters => 1..=15,
            Self::Optional => 0..=1,
        }
    }
}

/// A piece of an instruction's text.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Text(String),
    Execution,
    /// `bti` or `bss`.
    Binding,
    Field(usize),
    Input(usize),
    List(PayloadList),
    Result,
}
