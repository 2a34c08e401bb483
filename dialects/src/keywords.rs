//! What the dialects take from the vISA model, so that it is declared only there: sets of keywords, opcodes and registers.

use genx_visa::{Opcode, Predefined, UnitOp};

use crate::{
    genx::SyncOp,
    ir::{Attr, AttrValue, Ir, generated::Field},
};

/// Each row has a set's name in ODS, the model's enum, the keyword for `None` if there is one, and a summary.
macro_rules! sets {
    ($($set:ident = $model:ident $(or $none:literal)?, $summary:literal;)*) => {
        $(
            pub use genx_visa::$model as $set;
            numbered!($set);
        )*

        /// The text of `ods/VisaKeywords.td`.
        pub fn visa_keywords_in_ods() -> String {
            let header = "// Generated from dialects/src/keywords.rs. See docs/internals/testing.md to bring it up to date.\n";
            [header.to_owned(), $(definition(stringify!($set), $summary, &[$($none)?], $set::KEYWORDS)),*].concat()
        }
    };
}

sets! {
    AtomicOp = AtomicOp, "an atomic update";
    CachePolicy = Cache, "how one cache level treats an access";
    DataSize = DataSize, "an element's size in memory; `d8u32` and `d16u32` take a dword in registers";
    ElementType = Type, "a vISA type; `v` and `uv` are eight packed nibbles, `vf` four floats";
    FenceFlush = FenceOp, "what a fence does to the caches";
    FenceUnit = LscUnit, "the unit whose accesses a fence orders";
    GlobalKind = GlobalKind, "who uses a global";
    Input = InputKind, "what a variable holds when the thread starts";
    Modifier = Modifier or "none", "what is done to a source first";
    Precision = Precision, "the element format of a dpas operand";
    Reduction = Reduction or "none", "how a guard's lanes combine";
    Scope = FenceScope, "the threads that must see a memory effect";
}

fn definition(name: &str, summary: &str, none: &[&str], keywords: &[&str]) -> String {
    let (cases, is_optional) = ([none, keywords].concat(), none.len());
    format!("def {name} : VisaKeywords<{name:?}, {summary:?},\n    {cases:?}, {is_optional}>;\n")
}

impl<T: Field> Field for Option<T> {
    fn from_bits(bits: u64) -> Option<Self> {
        bits.checked_sub(1).map_or(Some(None), |bits| T::from_bits(bits).map(Some))
    }

    fn to_bits(self) -> u64 {
        self.map_or(0, |value| value.to_bits() + 1)
    }
}

/// Each row has a type that the IR holds as a string, how that is read, and how it is written.
macro_rules! named {
    ($($ty:ty: $read:expr, $write:expr;)*) => {$(
        impl<'c> AttrValue<'c> for $ty {
            fn from_attr(attr: Attr<'c>) -> Option<Self> {
                $read(&attr.get::<String>()?)
            }

            fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
                $write(self).to_attr(ir)
            }
        }
    )*};
}

named! {
    Opcode: Opcode::from_mnemonic, Opcode::to_string;
    Predefined: Predefined::from_name, Predefined::to_string;
    SyncOp: SyncOp::from_keyword, SyncOp::to_string;
    &'static UnitOp: UnitOp::by_name, |row: &UnitOp| row.name.clone();
}
