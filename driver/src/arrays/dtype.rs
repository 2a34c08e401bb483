//! The types of an array's elements.

use std::fmt;

use serde::{Deserialize, Serialize};

/// It prints as NumPy or `ml_dtypes` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dtype {
    pub kind: DtypeKind,
    pub bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DtypeKind {
    Bool,
    Signed,
    Unsigned,
    Float,
    Complex,
    /// Bytes of any type, such as a struct, or `bf16` as NumPy saves it.
    Raw,
    BFloat,
    /// `f8E4M3FN`.
    E4M3,
    /// `f8E5M2`.
    E5M2,
    /// `f8E8M0FNU`.
    E8M0,
}

impl Dtype {
    /// Whether elements of the type `given` can stand for these.
    pub(super) fn takes(self, given: Self) -> bool {
        use DtypeKind::*;
        let is_alike = match self.kind {
            Bool | Signed | Unsigned => matches!(given.kind, Bool | Signed | Unsigned),
            Raw => matches!(given.kind, Raw | Signed | Unsigned),
            Float | Complex | BFloat | E4M3 | E5M2 | E8M0 => given.kind == self.kind,
        };
        is_alike && given.bytes == self.bytes
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.kind {
            DtypeKind::Bool => return f.write_str("bool"),
            DtypeKind::E4M3 => return f.write_str("float8_e4m3fn"),
            DtypeKind::E5M2 => return f.write_str("float8_e5m2"),
            DtypeKind::E8M0 => return f.write_str("float8_e8m0fnu"),
            DtypeKind::BFloat => "bfloat",
            DtypeKind::Signed => "int",
            DtypeKind::Unsigned => "uint",
            DtypeKind::Float => "float",
            DtypeKind::Complex => "complex",
            DtypeKind::Raw => "void",
        };
        write!(f, "{name}{}", self.bytes.saturating_mul(8))
    }
}
