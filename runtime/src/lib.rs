//! `libgenx_runtime.so`: the `mgpu*` functions that upstream's `gpu-to-llvm` makes host code call. It links no MLIR.
//!
//! Rust code sees only the [`Object`] that the compiler hands to this library in a `gpu.binary`, and the
//! [`Profile`] of what has run.

mod arguments;
mod backend;
mod helpers;
mod host_checks;
mod level_zero;
mod mgpu;
mod object;
mod process;
mod profile;
mod session;
mod simulator;

pub use object::{Argument, Kernel, Object};
pub use profile::{LaunchProfile, Profile};

/// The environment variable that chooses the back end: `simulator`, which is the default, or `level-zero`.
pub const BACKEND_VARIABLE: &str = "GENX_BACKEND";
/// The environment variable that limits the instructions of each group in the simulator.
pub const STEP_LIMIT_VARIABLE: &str = "GENX_STEP_LIMIT";
/// The environment variable that chooses the simulator's [checks](genx_simulator::Checks).
pub const CHECKS_VARIABLE: &str = "GENX_CHECKS";
/// The environment variable that makes their findings errors, if it is 1.
pub const STRICT_VARIABLE: &str = "GENX_STRICT";
/// The environment variable that chooses the [threads to trace](genx_simulator::Traced).
pub const TRACE_VARIABLE: &str = "GENX_TRACE";
/// The environment variable that names a file, to which the simulator adds a [`LaunchProfile`] for each launch.
pub const STATS_VARIABLE: &str = "GENX_STATS";

/// Why the program must stop, and the place in its source if that is known.
#[derive(Debug)]
struct Fault {
    place: Option<String>,
    message: String,
}

impl<T: Into<String>> From<T> for Fault {
    fn from(message: T) -> Self {
        Self { place: None, message: message.into() }
    }
}

type Result<T = ()> = std::result::Result<T, Fault>;
