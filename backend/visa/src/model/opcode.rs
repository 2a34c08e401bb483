//! The table of ALU instructions.

use std::fmt;

use crate::{Device, Type};

keywords! {
    /// What `cmp` tests. With a NaN, only `Ne` holds.
    pub enum Relation {
        Eq = "eq",
        Ne = "ne",
        Gt = "gt",
        Ge = "ge",
        Lt = "lt",
        Le = "le",
    }
}

/// One row of the table.
#[derive(Debug)]
#[non_exhaustive]
pub struct OpcodeInfo {
    /// Without the suffix of `cmp` and `bfn`.
    pub mnemonic: &'static str,
    pub destinations: usize,
    pub sources: usize,
    /// The types that operands may have. Only `mov` and `cmp` mix integers with floats.
    pub types: &'static [Type],
    pub saturation: Saturation,
    pub modifiers: Modifiers,
    /// Whether a device has the instruction, for some type.
    pub available: fn(&Device) -> bool,
}

/// The destinations on which an opcode takes `.sat`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saturation {
    Never,
    Floats,
    Always,
}

/// The source modifiers that an opcode takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifiers {
    None,
    /// `(-)`, `(abs)` and `(-abs)`.
    Arithmetic,
    /// `(~)`. These opcodes also work on predicates.
    Logic,
}

use Type::*;
const ANY: &[Type] = &[UB, B, UW, W, UD, D, UQ, Q, HF, BF, F, DF];
const NUMBERS: &[Type] = &[UB, B, UW, W, UD, D, UQ, Q, HF, F, DF];
const NUMBERS_BUT_Q: &[Type] = &[UB, B, UW, W, UD, D, HF, F, DF];
const INTEGERS: &[Type] = &[UB, B, UW, W, UD, D, UQ, Q];
const UP_TO_DWORDS: &[Type] = &[UB, B, UW, W, UD, D];
const WORDS_AND_UP: &[Type] = &[UW, W, UD, D, UQ, Q];
const WORDS_DWORDS: &[Type] = &[UW, W, UD, D];
const DWORDS: &[Type] = &[UD, D];
const MATH: &[Type] = &[HF, F];

macro_rules! opcodes {
    ($($(#[$doc:meta])* $name:ident $(($suffix:ty))? = $mnemonic:literal, $destinations:literal <- $sources:literal,
        $types:expr, $saturation:ident, $modifiers:ident $(, if $feature:ident)?;)*) => {
        /// An ALU instruction. Integer sources are extended by their own type, and the exact result is cut, or with
        /// `.sat` clamped, to the type of the destination.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum Opcode {
            $($(#[$doc])* $name $(($suffix))?,)*
        }

        impl Opcode {
            pub fn info(self) -> &'static OpcodeInfo {
                match self {
                    $(Self::$name { .. } => &OpcodeInfo {
                        mnemonic: $mnemonic,
                        destinations: $destinations,
                        sources: $sources,
                        types: $types,
                        saturation: Saturation::$saturation,
                        modifiers: Modifiers::$modifiers,
                        available: opcodes!(@available $($feature)?),
                    },)*
                }
            }

            /// The opcode written `text`, such as `add`, `cmp.lt` or `bfn.x96`; without `.sat`.
            pub fn from_mnemonic(text: &str) -> Option<Self> {
                let split = text.split_once('.').filter(|_| text != Self::Add3o.info().mnemonic);
                let (mnemonic, suffix) = split.map_or((text, None), |(a, b)| (a, Some(b)));
                match mnemonic {
                    $($mnemonic => opcodes!(@parse suffix $name $($suffix)?),)*
                    _ => None,
                }
            }
        }
    };
    (@available) => { |_| true };
    (@available $feature:ident) => { |device| device.$feature };
    (@parse $text:ident $name:ident) => { $text.is_none().then_some(Self::$name) };
    (@parse $text:ident $name:ident $suffix:ty) => { <$suffix as Suffix>::parse($text?).map(Self::$name) };
}

opcodes! {
    /// Converts between any types, but `bf` only to and from `f`. From a predicate, one lane takes all its bits.
    Mov = "mov", 1 <- 1, ANY, Always, Arithmetic;
    /// Copies to or from a surface or sampler variable, whose element `n` is column `n` of row 0.
    Movs = "movs", 1 <- 1, &[UD], Never, None;
    /// Between `hf` and the E5M2 in a `ub` or the E4M3 in a `b`, or from `f` to the `tf32` in a `ud`; to nearest.
    Fcvt = "fcvt", 1 <- 1, &[UB, B, HF, F, UD], Never, None, if narrow_floats;
    /// From `f` to `hf`, or from `hf` to E5M2: adds the random bits of `b` to those that it then drops.
    Srnd = "srnd", 1 <- 2, &[UB, UW, HF, F], Never, None, if narrow_floats;
    /// The first source where the instruction's predicate holds, else the second.
    Sel = "sel", 1 <- 2, NUMBERS, Always, Arithmetic;
    /// Writes a predicate, or all ones and zeros. It cannot be predicated.
    Cmp(Relation) = "cmp", 1 <- 2, NUMBERS, Never, Arithmetic;
    /// Sets a predicate from the bits of a scalar, or from the lowest bit of each lane.
    Setp = "setp", 1 <- 1, &[UB, UW, UD], Never, None;
    /// Adds a number of bytes to a register address.
    AddrAdd = "addr_add", 1 <- 2, &[UW, W], Never, None;
    /// Of a NaN and a number, the number.
    Min = "min", 1 <- 2, NUMBERS, Always, Arithmetic;
    /// Of a NaN and a number, the number.
    Max = "max", 1 <- 2, NUMBERS, Always, Arithmetic;

    Add = "add", 1 <- 2, NUMBERS, Always, Arithmetic;
    Add3 = "add3", 1 <- 3, WORDS_DWORDS, Always, Arithmetic, if add3;
    /// The instruction's predicate enables nothing: it is set where the sum does not fit the destination.
    Add3o = "add3.o", 1 <- 3, WORDS_DWORDS, Never, Arithmetic, if add3;
    /// The sum, and a carry of 0 or 1.
    Addc = "addc", 2 <- 2, &[UD], Never, None;
    /// The difference, and a borrow of 0 or 1.
    Subb = "subb", 2 <- 2, &[UD], Never, None;
    /// `(a + b + 1) >> 1`.
    Avg = "avg", 1 <- 2, UP_TO_DWORDS, Always, Arithmetic;
    /// Only the destination may be a 64-bit integer, and then both sources are dwords.
    Mul = "mul", 1 <- 2, NUMBERS, Floats, Arithmetic;
    /// The high dword of the product.
    Mulh = "mulh", 1 <- 2, DWORDS, Never, Arithmetic;
    /// `a * b + c`, rounded once.
    Mad = "mad", 1 <- 3, NUMBERS_BUT_Q, Floats, Arithmetic;
    /// `a * b + c` in 64 bits, on at most a register of lanes: the low dwords, and in the next register the high ones.
    /// `c` is unsigned.
    Madw = "madw", 1 <- 3, DWORDS, Never, Arithmetic;
    /// `a` plus the dot product of the four bytes of `b` and of `c`.
    Dp4a = "dp4a", 1 <- 3, DWORDS, Always, None, if dp4a;
    /// On floats, `a * inv(b)`. On integers it needs [`Device::integer_divide`].
    Div = "div", 1 <- 2, NUMBERS_BUT_Q, Floats, Arithmetic;
    /// The remainder, with the sign of `a`.
    Mod = "mod", 1 <- 2, UP_TO_DWORDS, Never, Arithmetic, if integer_divide;
    /// In each even lane, the sum of `abs(a - b)` over that lane and the next. Odd lanes are undefined.
    Sad2 = "sad2", 1 <- 2, &[UB, B, UW, W], Always, Arithmetic, if vector_arithmetic;
    /// `sad2` plus `c`.
    Sad2add = "sad2add", 1 <- 3, &[UB, B, UW, W], Always, Arithmetic, if vector_arithmetic;

    And = "and", 1 <- 2, INTEGERS, Never, Logic;
    Or = "or", 1 <- 2, INTEGERS, Never, Logic;
    Xor = "xor", 1 <- 2, INTEGERS, Never, Logic;
    Not = "not", 1 <- 1, INTEGERS, Never, Logic;
    /// Each bit is bit `a + 2 * b + 4 * c` of the truth table.
    Bfn(u8) = "bfn", 1 <- 3, WORDS_DWORDS, Never, None, if bfn;
    /// Shifts use the low 5 bits of the count, also on bytes and words, and 6 bits on qwords.
    Shl = "shl", 1 <- 2, INTEGERS, Always, Arithmetic;
    /// The first source is unsigned.
    Shr = "shr", 1 <- 2, INTEGERS, Always, Arithmetic;
    /// The first source is signed.
    Asr = "asr", 1 <- 2, INTEGERS, Always, Arithmetic;
    Rol = "rol", 1 <- 2, WORDS_AND_UP, Never, None, if rotate;
    Ror = "ror", 1 <- 2, WORDS_AND_UP, Never, None, if rotate;
    /// Extracts a field. The sources are its width, its offset and the value.
    Bfe = "bfe", 1 <- 3, DWORDS, Never, None;
    /// Inserts a field. The sources are its width, its offset, the field and the value.
    Bfi = "bfi", 1 <- 4, DWORDS, Never, None;
    /// Reverses the bits.
    Bfrev = "bfrev", 1 <- 1, &[UD], Never, None;
    /// Counts the ones, into a `ud`.
    Cbit = "cbit", 1 <- 1, &[UB, UW, UD], Never, None;
    /// Counts leading zeros, or in a `d` leading copies of the sign; all ones if there is no other bit.
    Fbh = "fbh", 1 <- 1, DWORDS, Never, None;
    /// Counts trailing zeros; all ones for zero.
    Fbl = "fbl", 1 <- 1, &[UD], Never, None;
    /// Counts leading zeros; 32 for zero.
    Lzd = "lzd", 1 <- 1, &[UD], Never, None;

    /// `a - rndd(a)`.
    Frc = "frc", 1 <- 1, &[F], Never, Arithmetic;
    /// Rounds down.
    Rndd = "rndd", 1 <- 1, &[F], Always, Arithmetic;
    /// Rounds up.
    Rndu = "rndu", 1 <- 1, &[F], Always, Arithmetic;
    /// Rounds to the nearest integer, ties to even.
    Rnde = "rnde", 1 <- 1, &[F], Always, Arithmetic;
    /// Rounds toward zero.
    Rndz = "rndz", 1 <- 1, &[F], Always, Arithmetic;
    Inv = "inv", 1 <- 1, &[HF, F, DF], Always, Arithmetic;
    Sqrt = "sqrt", 1 <- 1, MATH, Always, Arithmetic;
    Rsqrt = "rsqrt", 1 <- 1, MATH, Always, Arithmetic;
    /// To base 2.
    Log = "log", 1 <- 1, MATH, Always, Arithmetic;
    /// To base 2.
    Exp = "exp", 1 <- 1, MATH, Always, Arithmetic;
    /// `exp(b * log(abs(a)))`.
    Pow = "pow", 1 <- 2, MATH, Always, Arithmetic;
    Sin = "sin", 1 <- 1, MATH, Always, Arithmetic;
    Cos = "cos", 1 <- 1, MATH, Always, Arithmetic;
    /// The correctly rounded quotient.
    Divm = "divm", 1 <- 2, &[F, DF], Always, Arithmetic, if ieee_divide_sqrt;
    /// The correctly rounded square root.
    Sqrtm = "sqrtm", 1 <- 1, &[F, DF], Always, Arithmetic, if ieee_divide_sqrt;
    /// A first guess at `a / b`, and a predicate that says where it is final: a NaN, an infinity or zero.
    Invm = "invm", 2 <- 2, &[F, DF], Never, Arithmetic, if math_macros;
    /// As `invm`, for `1 / sqrt(a)`.
    Rsqtm = "rsqtm", 2 <- 1, &[F, DF], Never, Arithmetic, if math_macros;

    /// Each four lanes get the dot product of their first two.
    Dp2 = "dp2", 1 <- 2, &[F], Always, Arithmetic, if vector_arithmetic;
    /// Each four lanes get the dot product of their first three.
    Dp3 = "dp3", 1 <- 2, &[F], Always, Arithmetic, if vector_arithmetic;
    /// Each four lanes get their dot product.
    Dp4 = "dp4", 1 <- 2, &[F], Always, Arithmetic, if vector_arithmetic;
    /// As `dp4`, with 1 for the fourth lane of `a`.
    Dph = "dph", 1 <- 2, &[F], Always, Arithmetic, if vector_arithmetic;
    /// `a[0] * b + a[3]`.
    Line = "line", 1 <- 2, &[F], Always, Arithmetic, if vector_arithmetic;
    /// `a[0] * u + a[1] * v + a[3]`, where `b` has eight of `u`, then eight of `v`, for each eight lanes. The regions
    /// of the sources are ignored.
    Plane = "plane", 1 <- 2, &[F], Always, None, if vector_arithmetic;
    /// `a * b + (1 - a) * c`.
    Lrp = "lrp", 1 <- 3, &[F], Always, Arithmetic, if vector_arithmetic;
}

/// What follows the dot in a mnemonic.
trait Suffix: Sized {
    fn parse(text: &str) -> Option<Self>;
}

impl Suffix for Relation {
    fn parse(text: &str) -> Option<Self> {
        Self::from_name(text)
    }
}

impl Suffix for u8 {
    fn parse(text: &str) -> Option<Self> {
        Self::from_str_radix(text.strip_prefix('x')?, 16).ok()
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.info().mnemonic)?;
        match self {
            Self::Cmp(relation) => write!(f, ".{relation}"),
            Self::Bfn(table) => write!(f, ".x{table:02x}"),
            _ => Ok(()),
        }
    }
}
