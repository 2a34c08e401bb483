//! The library that front ends call: source in; vISA, SPIR-V, a device binary and a report out.
//!
//! ```
//! use genx_driver::{Device, Target};
//!
//! let source = "func.func @nothing() attributes {genx.kernel} { return }";
//! let compiled = genx_driver::compile(source.as_bytes(), "nothing.mlir", Target::new(Device::by_name("pvc")?))?;
//! assert!(compiled.visa().contains(".kernel \"nothing\""));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`compile_module`] takes a module that a front end has built with [`melior`] and our [`dialects`]. Any number of threads may compile at
//! once.

mod arrays;
mod attributes;
mod compile;
#[doc(hidden)]
pub mod confine;
mod declared;
mod finalizer;
mod host;
mod image;
mod leave_out;
mod linking;
mod opencl;
mod report;
mod signature;
mod simulate;
mod source_map;
mod spills;

pub use arrays::{Array, Dtype, DtypeKind};
pub use compile::{Compiled, compile, compile_linked, compile_module, declared_target};
pub use genx_diagnostics::{Diagnostic, Diagnostics, ErrorKind, Position, Refusal, Severity, limits};
pub use genx_dialects::{Element, Shape, ir::register_dialects, melior};
pub use genx_ocloc::Ocloc;
pub use genx_passes::{Conventions, Heeded, Memrefs, OpLevel, Options, Stage, Target, TargetOption};
pub use genx_simulator::{
    Checks, Console, Encoding, Finding, FindingKind, ListedInstruction, Note, Observer, Profile, Site, Stall, Step,
    Timing, Traced,
};
pub use genx_visa::{Device, NativeOrigin};
pub use genx_zebin::Zebin;
pub use host::{HostProgram, ObjectFormat, compile_program, passes, register_passes};
pub use image::ImageFormat;
pub use linking::{Linking, Specialization, Strictness};
pub use report::{KernelReport, LaunchReport, NativeReport, Report};
pub use simulate::{Argument, Grid, Outcome, Prepared, Simulation};
pub use source_map::SourceLine;
pub use spills::{LineReport, PressureReport};

/// Our ops, and the values of their attributes, for a front end that builds them with [`melior`].
pub mod dialects {
    pub use genx_builders::{genx, lsc, visa, with_segments};
    pub use genx_dialects::{FastMath, ir::attribute, values::*};
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/guides/embedding.md")]
struct EmbeddingPage;
