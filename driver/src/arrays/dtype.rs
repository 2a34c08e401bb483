//! The types of an array's elements.

use std::fmt;

use serde::{Deserialize, Serialize};

/// It prints as NumPy names it.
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
    /// Bytes of a type that NumPy lacks, such as `bf16`.
    Raw,
}

impl Dtype {
    /// Whether elements of the type `given` can stand for these.
    pub(super) fn takes(self, given: Self) -> bool {
        use DtypeKind::*;
        let is_alike = match self.kind {
            Bool | Signed | Unsigned => matches!(given.kind, Bool | Signed | Unsigned),
            Raw => matches!(given.kind, Raw | Signed | Unsigned),
            Float | Complex => given.kind == self.kind,
        };
        is_alike && given.bytes == self.bytes
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.kind {
            DtypeKind::Bool => return f.write_str("bool"),
            DtypeKind::Signed => "int",
            DtypeKind::Unsigned => "uint",
            DtypeKind::Float => "float",
            DtypeKind::Complex => "complex",
            DtypeKind::Raw => "void",
        };
        write!(f, "{name}{}", self.bytes.saturating_mul(8))
    }
}
