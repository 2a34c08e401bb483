//! `libgenx_runtime.so`: the `mgpu*` functions that upstream's `gpu-to-llvm` makes host code call. It links no MLIR.
//!
//! It is a thin client of [`genx_launch`]. Rust code sees only the [`Object`] that the compiler hands to this library in
//! a `gpu.binary`, and the environment that it reads.

mod arguments;
mod client;
mod environment;
mod functions;
mod helpers;
mod host_checks;
mod object;
mod process;

pub use environment::*;
pub use object::{HostArgument, KernelInterface, Object};

type Result<T = ()> = std::result::Result<T, genx_diagnostics::Diagnostics>;
