//! How large an input may be. `docs/reference/limits.md` has the same table.
//!
//! Each limit is far above what real kernels need, and low enough that what is past it can be refused in a few seconds
//! and in 4 GB of address space.

use std::fmt;

/// The most of something. It prints as the error for an input that has more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    pub most: u64,
    /// What is counted, in the plural.
    pub subject: &'static str,
}

impl Limit {
    pub fn check(self, amount: impl TryInto<u64>) -> Result<(), Self> {
        if amount.try_into().is_ok_and(|amount| amount <= self.most) { Ok(()) } else { Err(self) }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "too many {}: the limit is {}", self.subject, self.most)
    }
}

macro_rules! limits {
    ($($name:ident = $most:expr, $subject:literal;)*) => {
        $(#[doc = concat!("The most ", $subject, ".")]
        pub const $name: Limit = Limit { most: $most, subject: $subject };)*

        pub const ALL: &[Limit] = &[$($name),*];
    };
}

limits! {
    SOURCE_BYTES = 1 << 28, "bytes in a source file";
    DATA_BYTES = 1 << 31, "bytes in a file of data";
    STATEMENTS = 4_000_000, "ops and other statements in a file";
    FUNCTION_STATEMENTS = 1_000_000, "ops and other statements in a function";
    FUNCTIONS = 50_000, "functions in a file";
    WORD_BYTES = 20_000, "characters in a number or a keyword";
    NESTING = 1 << 14, "levels of nesting";
    REGION_NESTING = 2_000, "levels of regions or scopes";
    METADATA_NESTING = 100_000, "levels of LLVM metadata";
    AFFINE_OPERATORS = 2_000, "operators in an affine expression";
    EXPRESSION_NESTING = 64, "levels in a vISA expression";
    ALIAS_NESTING = 64, "levels of vISA aliases";
    EXPANDED_PARTS = 1 << 22, "parts in a type, attribute or constant, once it is written out";
    INTEGER_BITS = 1 << 16, "bits in an integer type";
    LANES = 1 << 20, "lanes in a vector";
    VALUE_BYTES = 1 << 16, "bytes in a vector that is left after optimization";
    INDEXED_BYTES = 1 << 15, "bytes in a vector that is indexed at run time";
    CONSTANT_LANES = 1 << 25, "lanes in the constants that a reader or a pass makes";
    ZEROED_ELEMENTS = 1 << 25, "elements in a `zeroinitializer`, unless it is a global of numbers";
    PARAMETERS = 1 << 12, "arguments of a kernel";
    AGGREGATE_PARTS = 1 << 14, "scalars and vectors in one value";
    AGGREGATE_NESTING = 128, "levels of structs and arrays in a type in memory";
    CALL_NESTING = 100, "levels of inlined calls";
    CALL_DISTANCE = 2_000, "calls on the shortest way from a kernel to a function";
    INLINED_OPS = 1_000_000, "ops in a kernel with its calls inlined";
    UNROLLED_OPS = 250_000, "ops that one op is unrolled into";
    MADE_OPS = 3_000_000, "ops that one pass makes";
    GLOBAL_BYTES = 1 << 30, "bytes in a global";
    INITIAL_BYTES = 1 << 27, "bytes of initial values in the globals of a module";
    READING_BYTES = 3 << 29, "bytes of memory to read bytecode or bitcode";
    READING_SECONDS = 3, "seconds of CPU to read bytecode or bitcode, and one more for each 2 MB";
}
