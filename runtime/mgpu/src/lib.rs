//! `libgenx_runtime.so`: the `mgpu*` functions that upstream's `gpu-to-llvm` makes host code call. It links no MLIR.
//!
//! It is a thin client of [`genx_launch`]. Rust code sees only the [`Object`] that the compiler hands to this library in
//! a `gpu.binary`.

mod arguments;
mod client;
mod functions;
mod helpers;
mod host_checks;
mod object;

use genx_environment::output;
pub use object::{HostArgument, KernelInterface, Object};

type Result<T = ()> = std::result::Result<T, genx_diagnostics::Diagnostics>;

/// The interface has no way to return an error, so a fault ends the program.
fn or_exit<T>(outcome: Result<T>) -> T {
    outcome.unwrap_or_else(|diagnostics| {
        output::flush_host();
        output::say(diagnostics);
        std::process::exit(1)
    })
}
