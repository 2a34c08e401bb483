//! All that does not depend on how instructions are written: memory, messages, threads and their groups, barriers, the
//! checks, and the launch that drives them. An instruction set implements the traits of [`interface`].
//!
//! A test sees to it that nothing here names an instruction set.

mod actor;
pub(crate) mod barrier;
mod console;
pub(crate) mod dispatch;
pub(crate) mod error;
pub(crate) mod float;
pub(crate) mod garbage;
mod group;
mod image;
pub(crate) mod interface;
pub(crate) mod lanes;
pub(crate) mod launch;
pub(crate) mod limits;
pub(crate) mod load;
pub(crate) mod log;
pub(crate) mod memory;
pub(crate) mod message;
mod observer;
mod printed;
mod schedule;
pub(crate) mod thread;
pub(crate) mod watch;

pub use console::Console;
pub use error::{Error, Fault, FaultKind, IllegalCode};
pub use image::{Encoding, Image};
pub use launch::{Argument, FastPath, Launch, Statistics};
pub use memory::{Buffer, Memory};
pub use observer::{Finding, FindingKind, Note, Observer, Site, Step};
pub use watch::{Checks, Traced};
