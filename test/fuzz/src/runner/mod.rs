//! Running cases where they can crash.

mod crash;
mod worker;

pub use crash::{HANG, cpu_time};
pub use worker::{Workers, serve};
