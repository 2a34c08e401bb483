//! Intel's virtual ISA (vISA) as plain data, with no MLIR.
//!
//! A [`Program`] holds [`Kernel`]s, and prints as vISA assembly through [`Display`](std::fmt::Display).
//! [`parse`] reads such text back, and [`verify`] checks that a program is legal on a [`Device`].

#[macro_use]
mod keyword;

mod device;
mod model;
mod parse;
mod print;
pub mod printf;
mod reserved;
mod verify;

pub use device::{CacheControls, Device, Fp64, Int64, Int64Op, UnknownDevice};
pub use model::*;
pub use parse::{InlineAssembler, ParseError, parse, parse_for};
pub use reserved::{LONGEST_SYMBOL, is_reserved};
pub use verify::{VerifyError, verify};
