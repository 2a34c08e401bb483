//! Intel's virtual ISA (vISA) as plain data, with no MLIR.
//!
//! A [`Program`] holds [`Kernel`]s, and prints as vISA assembly through [`Display`](std::fmt::Display).
//! [`parse`] reads such text back, and [`verify`] checks that a program is legal on a [`Device`].
//!
//! ```
//! let text = ".kernel twice
//!     .decl x v_type=G type=df num_elts=4 align=GRF
//!     add (M1, 4) x(0,0)<1> x(0,0)<1;1,0> x(0,0)<1;1,0>
//!     ret (M1, 1)";
//! let program = genx_visa::parse(text)?;
//! genx_visa::verify(&program, genx_visa::Device::by_name("pvc")?)?;
//! let illegal = genx_visa::verify(&program, genx_visa::Device::by_name("dg2")?).unwrap_err();
//! assert_eq!(illegal.message, "dg2 has no doubles");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[macro_use(keywords)]
extern crate genx_device;

mod finalizers;
mod model;
mod parse;
mod print;
mod verify;

pub use finalizers::{LONGEST_SYMBOL, is_reserved, reads_unaligned_svm_blocks};
pub use genx_abi::{Global, GlobalKind, GlobalPointer, printf};
pub use genx_device::{
    AtomicOp, BlockShape, Cache, Caching, DataSize, Device, Direction, Fp64, Generation, Int64, Int64Op, Owners, Reach,
    Type, Unit, UnknownDevice,
};
pub use genx_diagnostics::SourceLocation;
pub use model::*;
pub use parse::{InlineAssembler, ParseError, parse, parse_for};
pub use verify::{VerifyError, verify};

/// vISA has no syntax for data, so a [`Global`] is written in comments that start with this, and that only we read.
const GLOBAL_MARK: &str = "//.genx_";
