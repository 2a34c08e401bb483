//! Messages for the user.

use std::fmt;

use genx_dialects::ir::{Diagnostic, Position, Severity};
use genx_visa::{Kernel, SourceLocation};

/// Why a step failed: at least one error, with its notes and whatever was said before it. It prints a line for each.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// An error that belongs to no place in a file.
    pub fn error(message: impl fmt::Display) -> Self {
        Self::error_at(None, message)
    }

    pub(crate) fn error_at(position: Option<Position>, message: impl fmt::Display) -> Self {
        Self(vec![Diagnostic { severity: Severity::Error, position, message: message.to_string() }])
    }

    /// An error about a kernel as a whole.
    pub(crate) fn error_in(kernel: &Kernel, message: impl fmt::Display) -> Self {
        Self::error_at(source_position(kernel.location.as_ref()), message)
    }

    pub(crate) fn note(mut self, position: Option<Position>, message: impl fmt::Display) -> Self {
        self.0.push(Diagnostic { severity: Severity::Note, position, message: message.to_string() });
        self
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

/// vISA keeps no columns, so this is the start of the line.
pub(crate) fn line_position(file: &str, line: u32) -> Position {
    Position { file: file.to_owned(), line, column: 1 }
}

pub(crate) fn source_position(location: Option<&SourceLocation>) -> Option<Position> {
    location.map(|location| line_position(&location.file, location.line))
}
