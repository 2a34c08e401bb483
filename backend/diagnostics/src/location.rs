//! The place in the source that an instruction comes from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Position;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLocation {
    /// Any text.
    pub file: Arc<str>,
    pub line: u32,
}

impl SourceLocation {
    /// Instructions keep no columns, so this is the start of the line.
    pub fn position(&self) -> Position {
        Position { file: self.file.to_string(), line: self.line, column: 1 }
    }
}
