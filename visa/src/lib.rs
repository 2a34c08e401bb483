//! Intel's virtual ISA (vISA) as plain data, with no MLIR.
//!
//! A [`Program`] holds [`Kernel`]s, and prints as vISA assembly through [`Display`](std::fmt::Display).
//! A [`Device`] says what a GPU can do.

#[macro_use]
mod keyword;

mod device;
mod model;
mod print;

pub use device::{CacheControls, Device, Fp64, Int64, Int64Op, UnknownDevice};
pub use model::*;
