//! The way back from machine code.

use genx_diagnostics::SourceLocation;
use serde::{Deserialize, Serialize};

use crate::Mark;

/// An instruction of a device binary, with what is known of the vISA instruction that it was made from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NativeOrigin {
    /// The index of its section in the binary.
    pub section: usize,
    pub offset: u32,
    /// The line of the assembly, if that was parsed.
    pub line: Option<u32>,
    pub location: Option<SourceLocation>,
    pub marks: Vec<Mark>,
}
