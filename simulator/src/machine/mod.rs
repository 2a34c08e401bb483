//! Machine code, on the [core](crate::core).
//!
//! A [`binary`] is [linked](link) and decoded into [`code`]. An instruction is [translated](translate) when it first runs,
//! into a few [steps](micro) on one flat file of [registers].

mod binary;
mod branch;
mod code;
mod link;
mod math_macro;
mod message;
mod micro;
mod payload;
mod registers;
mod start;
mod thread;
mod timing;
mod translate;
mod watch;

pub use binary::{Binary, LoadedBinary};
