//! The library that front ends call: source in; vISA, SPIR-V, a device binary and a report out.
//!
//! ```ignore
//! let compiled = genx_driver::compile(&source, "saxpy.mlir", Target::new(Device::by_name("pvc")?))?;
//! let visa = compiled.visa();
//! let zebin = Ocloc::find(None).zebin(&compiled)?;
//! ```
//!
//! [`compile_module`] takes a module that a front end has built with [`melior`]. Any number of threads may compile at
//! once.

mod arrays;
mod attributes;
mod compile;
mod declared;
mod finalizer;
mod host;
mod image;
mod report;
mod signature;
mod simulate;
mod source_map;
mod spills;

pub use arrays::{Array, Dtype, DtypeKind};
pub use compile::{Compiled, STACK_BYTES, check_limits, compile, compile_module, declared_target, on_large_stack};
pub use genx_diagnostics::{Diagnostic, Diagnostics, ErrorKind, Position, Refusal, Severity, limits};
pub use genx_dialects::{Element, Shape, ir::register_dialects, melior};
pub use genx_ocloc::Ocloc;
pub use genx_passes::{Conventions, Memrefs, OpLevel, Target};
pub use genx_simulator::{
    Checks, Console, Encoding, Finding, FindingKind, Note, Observer, Profile, Site, Step, Traced,
};
pub use genx_visa::Device;
pub use genx_zebin::Zebin;
pub use host::{HostProgram, ObjectFormat, compile_program, passes, register_passes};
pub use image::ImageFormat;
pub use report::{KernelReport, NativeReport, Report};
pub use simulate::{Argument, Grid, Outcome, Simulation};
pub use source_map::SourceLine;
pub use spills::{LineReport, PressureReport};
