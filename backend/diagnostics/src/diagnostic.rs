//! Messages for the user.

use std::fmt;

/// A place in a file. Lines and columns count from 1; 0 is unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
    Remark,
}

/// A message for the user. It prints as `file:line:col: error: ...`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub position: Option<Position>,
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = &self.position {
            write!(f, "{position}: ")?;
        }
        write!(f, "{}: {}", format!("{:?}", self.severity).to_lowercase(), self.message)
    }
}

/// Why a step failed: at least one error, with its notes and whatever was said before it. It prints a line for each.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// An error that belongs to no place in a file.
    pub fn error(message: impl fmt::Display) -> Self {
        Self::error_at(None, message)
    }

    pub fn error_at(position: Option<Position>, message: impl fmt::Display) -> Self {
        Self(vec![Diagnostic { severity: Severity::Error, position, message: message.to_string() }])
    }

    pub fn note(mut self, position: Option<Position>, message: impl fmt::Display) -> Self {
        self.0.push(Diagnostic { severity: Severity::Note, position, message: message.to_string() });
        self
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}
