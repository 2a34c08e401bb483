//! What a kernel and the runtime that loads it agree on, whether it comes as vISA or as a device binary: its
//! [`Global`]s, and the [print buffer](printf).
//!
//! ```
//! use genx_abi::printf::{self, Segment};
//!
//! let segments = printf::pieces(b"sum: %8.3f")?;
//! assert!(matches!(&segments[..], [Segment::Text(_), Segment::Conversion(sum)] if sum.is_float()));
//! # Ok::<(), genx_diagnostics::Refusal>(())
//! ```

mod global;
pub mod printf;

pub use global::{Global, GlobalKind, GlobalPointer};
