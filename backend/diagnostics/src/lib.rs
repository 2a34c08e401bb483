//! What every part of genx tells its user: errors and their kinds, warnings, and the limits on inputs.

mod diagnostic;
pub mod limits;
mod location;
mod refusal;

pub use diagnostic::{Diagnostic, Diagnostics, Position, Severity};
pub use location::SourceLocation;
pub use refusal::{Checked, ErrorKind, Refusal, one_of};
