//! What the values of the fields mean, and in which generations.

use std::ops::RangeInclusive;

use genx_device::Generation::{self, Xe2, Xe3, XeHpc, XeHpg, XeLp, XeLpg};

use super::{DecodeError, EncodeError};
use crate::{Condition, DataType, File, MathFunction, Opcode, PredicateControl, SharedFunction, SyncFunction};

pub(super) struct Codes<T: 'static> {
    pub name: &'static str,
    rows: &'static [(u64, T, RangeInclusive<Generation>)],
}

impl<T: Copy + PartialEq> Codes<T> {
    fn rows(&self, generation: Generation) -> impl Iterator<Item = (u64, T)> {
        self.rows.iter().filter(move |row| row.2.contains(&generation)).map(|row| (row.0, row.1))
    }

    pub fn meaning(&self, generation: Generation, code: u64) -> Result<T, DecodeError> {
        let row = self.rows(generation).find(|row| row.0 == code);
        row.map(|row| row.1).ok_or(DecodeError::Reserved { field: self.name, code })
    }

    pub fn code(&self, generation: Generation, value: T) -> Result<u64, EncodeError> {
        self.rows(generation).find(|row| row.1 == value).map(|row| row.0).ok_or(EncodeError::Unsupported(self.name))
    }
}

/// Each row is `code => meaning`, followed by the generations unless all have it.
macro_rules! codes {
    ($name:literal: $($code:literal => $value:expr $(=> $generations:expr)?),* $(,)?) => {
        Codes { name: $name, rows: &[$(($code, $value, codes!(@in $($generations)?))),*] }
    };
    (@in) => { XeLp..=Xe3 };
    (@in $generations:expr) => { $generations };
}

const NARROW: RangeInclusive<Generation> = XeLp..=XeLpg;
const WIDE: RangeInclusive<Generation> = XeHpc..=Xe3;
const FROM_HPG: RangeInclusive<Generation> = XeHpg..=Xe3;
const ONLY_LP: RangeInclusive<Generation> = XeLp..=XeLp;

pub(super) const OPCODES: Codes<Opcode> = {
    use Opcode::*;
    codes! { "opcode":
        0x00 => Illegal, 0x01 => Sync, 0x60 => Nop,
        0x20 => Jmpi, 0x22 => If, 0x24 => Else, 0x25 => Endif, 0x27 => While, 0x28 => Break, 0x29 => Cont,
        0x2a => Halt, 0x2b => Calla, 0x2c => Call, 0x2d => Ret, 0x2e => Goto, 0x2f => Join,
        0x21 => Brd => XeLp..=Xe2, 0x23 => Brc => XeLp..=Xe2,
        0x31 => Send, 0x32 => Sendc, 0x38 => Math,
        0x40 => Add, 0x41 => Mul, 0x42 => Avg, 0x43 => Frc, 0x44 => Rndu, 0x45 => Rndd, 0x46 => Rnde, 0x47 => Rndz,
        0x48 => Mac, 0x49 => Mach, 0x4a => Lzd, 0x4b => Fbh, 0x4c => Fbl, 0x4d => Cbit, 0x4e => Addc, 0x4f => Subb,
        0x52 => Add3 => FROM_HPG, 0x53 => Macl => WIDE, 0x54 => Srnd => WIDE,
        0x58 => Dp4a, 0x59 => Dpas => FROM_HPG, 0x5a => Dpasw => XeHpg..=XeLpg, 0x5b => Mad, 0x5d => Madm => FROM_HPG,
        0x61 => Mov, 0x62 => Sel, 0x63 => Movi, 0x64 => Not, 0x65 => And, 0x66 => Or, 0x67 => Xor,
        0x68 => Shr, 0x69 => Shl, 0x6b => Bfn => FROM_HPG, 0x6c => Asr, 0x6e => Ror, 0x6f => Rol,
        0x70 => Cmp, 0x71 => Cmpn, 0x72 => Csel, 0x77 => Bfrev, 0x78 => Bfe, 0x79 => Bfi1, 0x7a => Bfi2,
    }
};

pub(super) const LANES: Codes<u8> = codes!("execution size": 0 => 1, 1 => 2, 2 => 4, 3 => 8, 4 => 16, 5 => 32);

pub(super) const PREDICATES: Codes<Option<PredicateControl>> = {
    use PredicateControl::*;
    codes! { "predicate":
        0 => None, 1 => Some(Lane),
        2 => Some(Any) => WIDE, 3 => Some(All) => WIDE,
        2 => Some(AnyVertical) => NARROW, 3 => Some(AllVertical) => NARROW,
        4 => Some(AnyOf(2)) => NARROW, 5 => Some(AllOf(2)) => NARROW,
        6 => Some(AnyOf(4)) => NARROW, 7 => Some(AllOf(4)) => NARROW,
        8 => Some(AnyOf(8)) => NARROW, 9 => Some(AllOf(8)) => NARROW,
        10 => Some(AnyOf(16)) => NARROW, 11 => Some(AllOf(16)) => NARROW,
        12 => Some(AnyOf(32)) => NARROW, 13 => Some(AllOf(32)) => NARROW,
    }
};

pub(super) const CONDITIONS: Codes<Option<Condition>> = {
    use Condition::*;
    codes! { "condition":
        0 => None, 1 => Some(Eq), 2 => Some(Ne), 3 => Some(Gt), 4 => Some(Ge), 5 => Some(Lt), 6 => Some(Le),
        8 => Some(Overflow), 9 => Some(Unordered),
    }
};

pub(super) const MATH_FUNCTIONS: Codes<MathFunction> = {
    use MathFunction::*;
    codes! { "math function":
        1 => Inv, 2 => Log, 3 => Exp, 4 => Sqrt, 5 => Rsqrt, 6 => Sin, 7 => Cos, 14 => Invm, 15 => Rsqtm,
        11 => QuotientRemainder => ONLY_LP, 12 => Quotient => ONLY_LP, 13 => Remainder => ONLY_LP,
    }
};

pub(super) const SYNC_FUNCTIONS: Codes<SyncFunction> = {
    use SyncFunction::*;
    codes! { "sync function":
        0 => Nop, 2 => AllRead, 3 => AllWritten, 12 => Flush => Xe2..=Xe3, 13 => Fence => WIDE, 14 => Barrier, 15 => Host,
    }
};

pub(super) const SHARED_FUNCTIONS: Codes<SharedFunction> = {
    use SharedFunction::*;
    codes! { "shared function":
        0 => Null, 2 => Sampler, 3 => Gateway, 4 => DataPort2, 5 => RenderCache, 6 => Urb,
        9 => ReadOnlyPort => XeLp..=XeHpc, 10 => DataPort0, 11 => PixelInterpolator, 12 => DataPort1,
        7 => ThreadSpawner => ONLY_LP, 8 => MotionEstimation => ONLY_LP, 13 => Refinement => ONLY_LP,
        1 => UntypedLowBandwidth => FROM_HPG, 7 => BindlessDispatch => FROM_HPG, 8 => RayTracing => FROM_HPG,
        13 => Typed => FROM_HPG, 14 => Shared => FROM_HPG, 15 => Untyped => FROM_HPG,
    }
};

/// The upper four bits of an architecture register's number.
pub(super) const FILES: Codes<File> = {
    use File::*;
    codes! { "register file":
        0 => Null, 1 => Address, 2 => Accumulator, 3 => Flag, 4 => ChannelEnable, 5 => Message,
        6 => Scalar => Xe3..=Xe3, 7 => State, 8 => Control, 9 => Notification, 10 => InstructionPointer,
        11 => ThreadDependency, 12 => Timestamp, 13 => FlowControl, 15 => Debug,
    }
};

pub(super) const TYPES: Codes<DataType> = {
    use DataType::*;
    codes! { "type":
        0 => UB, 1 => UW, 2 => UD, 3 => UQ, 4 => B, 5 => W, 6 => D, 7 => Q, 9 => HF, 10 => F, 11 => DF,
        8 => Bf8 => WIDE, 12 => Hf8 => Xe3..=Xe3, 13 => BF => FROM_HPG, 14 => Tf32 => WIDE,
    }
};

pub(super) const IMMEDIATE_TYPES: Codes<DataType> = {
    use DataType::*;
    codes! { "type of immediate":
        0 => UV, 1 => UW, 2 => UD, 3 => UQ, 4 => V, 5 => W, 6 => D, 7 => Q, 8 => VF, 9 => HF, 10 => F, 11 => DF,
    }
};

pub(super) const TERNARY_IMMEDIATE_TYPES: Codes<DataType> =
    codes!("type of immediate": 1 => DataType::UW, 5 => DataType::W, 9 => DataType::HF);

pub(super) const PRECISIONS: Codes<DataType> = {
    use DataType::*;
    codes! { "precision":
        0x00 => UB, 0x04 => B, 0x10 => U4, 0x14 => S4, 0x20 => U2, 0x24 => S2, 0x09 => HF, 0x0d => BF,
        0x08 => Bf8 => WIDE, 0x0c => Hf8 => Xe3..=Xe3, 0x0e => Tf32 => WIDE,
    }
};

pub(super) const DEPTHS: Codes<u8> = codes!("systolic depth": 0 => 1, 1 => 2, 2 => 4, 3 => 8);

pub(super) const STRIDES: Codes<u8> = codes!("stride": 0 => 0, 1 => 1, 2 => 2, 3 => 4);
pub(super) const DESTINATION_STRIDES: Codes<u8> = codes!("stride of a destination": 1 => 1, 2 => 2, 3 => 4);
pub(super) const WIDTHS: Codes<u8> = codes!("width": 0 => 1, 1 => 2, 2 => 4, 3 => 8, 4 => 16);
pub(super) const VERTICAL_STRIDES: Codes<Option<u8>> = codes! { "vertical stride":
    0 => Some(0), 1 => Some(1), 2 => Some(2), 3 => Some(4), 4 => Some(8), 5 => Some(16), 6 => Some(32),
    7 => None => WIDE, 15 => None => NARROW,
};
pub(super) const TERNARY_DESTINATION_STRIDES: Codes<u8> = codes!("stride of a destination": 0 => 1, 1 => 2);
pub(super) const TERNARY_VERTICAL_STRIDES: Codes<u8> = codes!("vertical stride": 0 => 0, 1 => 1, 2 => 4, 3 => 8);

pub(super) const EXTENDED_ACCUMULATORS: Codes<Option<u8>> = codes! { "extended accumulator":
    0 => Some(0), 1 => Some(1), 2 => Some(2), 3 => Some(3), 4 => Some(4), 5 => Some(5), 6 => Some(6), 7 => Some(7),
    8 => None,
};

impl crate::Isa {
    pub(crate) fn shared_function(self, code: u32) -> Option<SharedFunction> {
        SHARED_FUNCTIONS.meaning(self.generation, code.into()).ok()
    }
}
