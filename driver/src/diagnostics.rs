//! The places in the source that vISA names.

use genx_diagnostics::{Diagnostics, Position, Refusal};
use genx_visa::{Kernel, SourceLocation};

/// An error about a kernel as a whole.
pub(crate) fn error_in(kernel: &Kernel, refusal: impl Into<Refusal>) -> Diagnostics {
    Diagnostics::error_at(source_position(kernel.location.as_ref()), refusal)
}

/// vISA keeps no columns, so this is the start of the line.
pub(crate) fn line_position(file: &str, line: u32) -> Position {
    Position { file: file.to_owned(), line, column: 1 }
}

pub(crate) fn source_position(location: Option<&SourceLocation>) -> Option<Position> {
    location.map(|location| line_position(&location.file, location.line))
}
