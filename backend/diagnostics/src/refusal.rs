//! Errors that have no place yet.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::limits::Limit;

/// Who can do something about an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// The input, or an option, is wrong.
    BadInput,
    /// The input is valid, but genx or the device cannot do what it asks.
    Unsupported,
    /// The input is past one of the [limits](crate::limits), or needs more than the device has.
    Limit,
    /// genx is at fault.
    Bug,
}

impl ErrorKind {
    /// Every kind, at the index that `as` gives it.
    pub const ALL: [Self; 4] = [Self::BadInput, Self::Unsupported, Self::Limit, Self::Bug];
}

/// Why a step cannot go on. Plain text converts to one about bad input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub kind: ErrorKind,
    pub message: String,
}

pub type Checked<T = ()> = Result<T, Refusal>;

impl Refusal {
    pub fn bad_input(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::BadInput, message: message.to_string() }
    }

    pub fn unsupported(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Unsupported, message: message.to_string() }
    }

    pub fn limit(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Limit, message: message.to_string() }
    }

    pub fn bug(cause: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Bug, message: format!("internal compiler error: {cause}") }
    }

    /// The same, with what it is about before the message.
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }
}

impl From<Limit> for Refusal {
    fn from(limit: Limit) -> Self {
        Self::limit(limit)
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self { kind: ErrorKind::BadInput, message }
    }
}

impl From<&str> for Refusal {
    fn from(message: &str) -> Self {
        Self::bad_input(message)
    }
}

impl From<fmt::Arguments<'_>> for Refusal {
    fn from(message: fmt::Arguments) -> Self {
        Self::bad_input(message)
    }
}

/// Returns a [`Refusal`] of bad input, with a formatted message, unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Refusal::bad_input(format_args!($($message)*)));
        }
    }};
}

/// Refuses a `value` that is none of the `legal` ones.
pub fn one_of<T: PartialEq + fmt::Display>(what: &str, value: T, legal: &[T]) -> Checked {
    require!(
        legal.contains(&value),
        "{what} is {value}, and must be {}",
        legal.iter().map(T::to_string).collect::<Vec<_>>().join(" or ")
    );
    Ok(())
}
