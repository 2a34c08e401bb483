//! Runs vISA programs without a GPU, by the vISA specification and with none of the compiler's logic.
//!
//! Put the buffers in a [`Memory`], describe the [`Launch`], [`run`] it, and read the buffers back.
//! [`run_observed`] also tells what the launch's [`Checks`] find.

mod alu;
mod argument;
mod barrier;
mod call;
mod console;
mod dpas;
mod error;
mod fast;
mod fence;
mod float;
mod flow;
mod garbage;
mod group;
mod image;
mod launch;
mod layout;
mod limits;
mod load;
mod log;
mod memory;
mod message;
mod observer;
mod operand;
mod printed;
mod schedule;
mod thread;
mod watch;

pub use console::Console;
pub use error::{Error, Fault, FaultKind};
pub use image::{Encoding, Image};
pub use launch::{Argument, Launch, Statistics, run, run_observed};
pub use load::load;
pub use memory::{Buffer, Memory};
pub use observer::{Finding, FindingKind, Note, Observer, Site, Step};
pub use watch::{Checks, Traced};
