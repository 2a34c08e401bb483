//! The way from vISA to a device binary through Intel's offline compiler, and all that genx knows of that tool's faults.
//!
//! `ocloc` takes no vISA, so a [`Job`] wraps it in SPIR-V as inline assembly. [`Ocloc`] runs the tool, and mends and
//! checks what it writes. [`apply_workarounds`] keeps the vISA clear of what the finalizer gets wrong.
//!
//! ```
//! use genx_ocloc::{Job, Ocloc};
//!
//! let device = genx_visa::Device::by_name("pvc")?;
//! let mut program = genx_visa::parse(".kernel idle\nret (M1, 1)")?;
//! genx_ocloc::apply_workarounds(&mut program, device)?;
//! let zebin = Ocloc::find(None).zebin(Job::new(&program, device, vec![vec![]]))?;
//! assert!(zebin.module().kernel("idle").is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binary;
mod headers;
mod job;
mod options;
mod origins;
mod quirks;
mod readable;
mod run;
mod spirv;
mod tool;
mod waits;
mod work_items;
mod workarounds;

pub use job::{ImageShape, Job, ParameterType};
pub use options::{LARGE_REGISTER_FILE, finalizer_flags};
pub use tool::{FINISHING_VARIABLE, Ocloc};
pub use workarounds::apply_workarounds;
