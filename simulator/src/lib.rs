//! Runs vISA programs without a GPU, by the vISA specification and with none of the compiler's logic.
//!
//! Put the buffers in a [`Memory`], describe the [`Launch`], [`run`] it, and read the buffers back.

mod alu;
mod argument;
mod barrier;
mod call;
mod dpas;
mod error;
mod fast;
mod float;
mod flow;
mod garbage;
mod group;
mod image;
mod launch;
mod layout;
mod load;
mod memory;
mod message;
mod operand;
mod printed;
mod schedule;
mod thread;

pub use error::{Error, Fault, FaultKind};
pub use image::{Encoding, Image};
pub use launch::{Argument, Launch, Statistics, run};
pub use load::load;
pub use memory::{Buffer, Memory};
