//! The vISA instruction set, on the [core](crate::core).

mod alu;
mod argument;
mod branch;
mod call;
mod dpas;
mod fast;
mod message;
mod operand;
mod program;
mod routine;
mod start;
mod sync;
mod thread;
mod watch;

pub(crate) use call::failed;
pub use program::{LoadedProgram, run, run_observed};
