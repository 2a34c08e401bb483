//! Messages for the user.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{ErrorKind, Refusal};

/// A place in a file. Lines and columns count from 1; 0 is unknown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
    Note,
    Remark,
}

/// A message for the user. It prints as `file:line:col: error: ...`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    /// Every error has one, and nothing else does.
    pub kind: Option<ErrorKind>,
    pub position: Option<Position>,
    pub message: String,
}

impl Diagnostic {
    /// An error that is made this way is about bad input.
    pub fn new(severity: Severity, position: Option<Position>, message: impl fmt::Display) -> Self {
        let kind = (severity == Severity::Error).then_some(ErrorKind::BadInput);
        Self { severity, kind, position, message: message.to_string() }
    }

    pub fn error(position: Option<Position>, refusal: impl Into<Refusal>) -> Self {
        let Refusal { kind, message } = refusal.into();
        Self { severity: Severity::Error, kind: Some(kind), position, message }
    }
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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// An error that belongs to no place in a file.
    pub fn error(refusal: impl Into<Refusal>) -> Self {
        Self::error_at(None, refusal)
    }

    pub fn error_at(position: Option<Position>, refusal: impl Into<Refusal>) -> Self {
        Self(vec![Diagnostic::error(position, refusal)])
    }

    pub fn note(mut self, position: Option<Position>, message: impl fmt::Display) -> Self {
        self.0.push(Diagnostic::new(Severity::Note, position, message));
        self
    }

    /// The kind of the first error. A step that fails without one has a bug.
    pub fn kind(&self) -> ErrorKind {
        self.0.iter().find_map(|diagnostic| diagnostic.kind).unwrap_or(ErrorKind::Bug)
    }
}

impl From<Refusal> for Diagnostics {
    fn from(refusal: Refusal) -> Self {
        Self::error(refusal)
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}
