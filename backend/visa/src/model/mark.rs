//! What the source said and vISA cannot, for the simulator's checks.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Opcode, Operation, Owners, Reach};

/// A comment that ends an instruction's line. A line may have several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mark {
    /// The access is volatile.
    Volatile,
    /// The store also puts back the bytes around its own, as it found them.
    Padded,
    /// The atomic is on the dword around a narrower element, and the rest of that may lie past the end of the buffer.
    Widened,
    /// The addresses of this LSC message need be no multiples of its element, since the source did not say that they are.
    Unaligned,
    /// The result only stands in for an undefined value.
    Undefined,
    /// The result counts as defined, whatever the sources are.
    Frozen,
    /// The source of this reciprocal is the divisor of an integer division.
    Divisor,
    /// A thread that gets to this return has failed.
    Failure(Failure),
    /// The bytes of the array that an access is meant for; with several, it is meant for one of them. They count from
    /// the start of shared local memory, of the function's private memory, or of the variable of an `addr_add`.
    Within { start: i64, end: i64 },
    /// Likewise, those of these bytes that the array has whose address in shared local memory is that argument.
    WithinArgument { index: u32, start: i64, end: i64 },
    /// Likewise, counted from the start of an array that the compiler has yet to place. No instruction has it.
    Part { start: i64, end: i64 },
    /// The result is the low half, or all, of the address at which a called function's private memory starts.
    Frame,
    /// The address of lane `i` is `remainder + i * pitch` past a `multiple`.
    Aligned { multiple: u32, remainder: u32, pitch: u32 },
    /// This `and` rounds down an address that is assumed to be aligned already.
    Assumed,
    /// Here stood an access at byte `offset` of an array of `bytes` in registers, which it leaves.
    Outside { offset: i64, bytes: u32 },
    /// Here stood an access to an array in registers, which falsely claims to be at a `multiple`.
    Misaligned { multiple: u32 },
    /// The source's fence does not go so far.
    Excludes(Reach),
    /// Here stood a barrier of the subgroup.
    LanesMeet,
    /// Which work-items of the thread an access is for.
    For(Owners),
}

keywords! {
    /// Why a thread ends early.
    pub enum Failure {
        Assertion = "assertion",
        Trap = "trap",
        Unreachable = "unreachable",
    }
}

impl Mark {
    const START: &str = "//.";

    /// The marks in a line. Other comments are skipped.
    pub fn all_in(line: &str) -> Vec<Self> {
        line.split(Self::START).skip(1).filter_map(Self::parse).collect()
    }

    pub fn owners_among(marks: &[Self]) -> Option<Owners> {
        marks.iter().find_map(|mark| if let Self::For(owners) = *mark { Some(owners) } else { None })
    }

    fn parse(text: &str) -> Option<Self> {
        Some(match text.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            ["volatile"] => Self::Volatile,
            ["padded"] => Self::Padded,
            ["widened"] => Self::Widened,
            ["unaligned"] => Self::Unaligned,
            ["undefined"] => Self::Undefined,
            ["frozen"] => Self::Frozen,
            ["divisor"] => Self::Divisor,
            ["lanes_meet"] => Self::LanesMeet,
            ["for_all"] => Self::For(Owners::Every),
            ["frame"] => Self::Frame,
            ["assumed"] => Self::Assumed,
            [failure] => Self::Failure(Failure::from_name(failure)?),
            ["within", start, end] => Self::Within { start: start.parse().ok()?, end: end.parse().ok()? },
            ["within_argument", index, start, end] => {
                Self::WithinArgument { index: index.parse().ok()?, start: start.parse().ok()?, end: end.parse().ok()? }
            }
            ["part", start, end] => Self::Part { start: start.parse().ok()?, end: end.parse().ok()? },
            ["aligned", multiple, remainder, pitch] => Self::Aligned {
                multiple: multiple.parse().ok().filter(|&multiple| multiple > 0)?,
                remainder: remainder.parse().ok()?,
                pitch: pitch.parse().ok()?,
            },
            ["for_each", first, pitch, bytes] => Self::For(Owners::Each {
                first: first.parse().ok()?,
                pitch: pitch.parse().ok()?,
                bytes: bytes.parse().ok().filter(|&bytes| bytes > 0)?,
            }),
            ["outside", offset, bytes] => Self::Outside { offset: offset.parse().ok()?, bytes: bytes.parse().ok()? },
            ["misaligned", multiple] => Self::Misaligned { multiple: multiple.parse().ok()? },
            ["excludes", reach] => Self::Excludes(Reach::from_name(reach)?),
            _ => return None,
        })
    }

    /// Whether it means anything on such an instruction.
    pub fn suits(self, operation: &Operation) -> bool {
        use Operation::*;
        let opcode = if let Alu(alu) = operation { Some(alu.opcode) } else { None };
        let is_message = matches!(
            operation,
            Lsc(_)
                | LscQuad(..)
                | LscStrided(..)
                | LegacyBlock(_)
                | LegacyScattered(_)
                | LegacyChannels(_)
                | LegacyAtomic(_)
        );
        match self {
            Self::Volatile | Self::Padded | Self::Widened | Self::WithinArgument { .. } | Self::Aligned { .. } => {
                is_message
            }
            Self::For(_) => is_message,
            Self::Unaligned => matches!(operation, Lsc(_)),
            Self::Undefined | Self::Frozen => opcode.is_some(),
            Self::Divisor => opcode == Some(Opcode::Inv),
            Self::Failure(_) => matches!(operation, Return | StackReturn),
            Self::Within { .. } => is_message || opcode == Some(Opcode::AddrAdd),
            Self::Frame | Self::Assumed => opcode == Some(Opcode::And),
            Self::Outside { .. } | Self::Misaligned { .. } | Self::LanesMeet => matches!(operation, Hint(_)),
            Self::Part { .. } => false,
            Self::Excludes(_) => matches!(operation, LscFence(_) | LegacyFence(_)),
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::START)?;
        match self {
            Self::Volatile => f.write_str("volatile"),
            Self::Padded => f.write_str("padded"),
            Self::Widened => f.write_str("widened"),
            Self::Unaligned => f.write_str("unaligned"),
            Self::Undefined => f.write_str("undefined"),
            Self::Frozen => f.write_str("frozen"),
            Self::Divisor => f.write_str("divisor"),
            Self::LanesMeet => f.write_str("lanes_meet"),
            Self::For(Owners::Every) => f.write_str("for_all"),
            Self::For(Owners::Each { first, pitch, bytes }) => write!(f, "for_each {first} {pitch} {bytes}"),
            Self::Frame => f.write_str("frame"),
            Self::Assumed => f.write_str("assumed"),
            Self::Failure(failure) => failure.fmt(f),
            Self::Within { start, end } => write!(f, "within {start} {end}"),
            Self::WithinArgument { index, start, end } => write!(f, "within_argument {index} {start} {end}"),
            Self::Part { start, end } => write!(f, "part {start} {end}"),
            Self::Aligned { multiple, remainder, pitch } => write!(f, "aligned {multiple} {remainder} {pitch}"),
            Self::Outside { offset, bytes } => write!(f, "outside {offset} {bytes}"),
            Self::Misaligned { multiple } => write!(f, "misaligned {multiple}"),
            Self::Excludes(reach) => write!(f, "excludes {reach}"),
        }
    }
}
