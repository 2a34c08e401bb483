//! `libgenx_opencl.so`: an installable client driver (ICD) for OpenCL, whose one device is the simulator.
//!
//! It links no MLIR, and runs `genx-ocloc` to build a program. [`abi`] turns each call into one of a safe function of
//! [`api`], under the one lock of the [`driver`]. Rust code sees only the [`Executable`] that the compiler hands over.

mod abi;
mod api;
pub mod archive;
mod compiler;
mod driver;
mod error;
mod executable;
mod objects;
mod schedule;

pub use executable::{Executable, KernelInterface, Parameter, VisaProgram};
