//! The programs, and what they share with the Python package. This is no library for other programs.
#![doc(hidden)]

mod application;
pub mod argument;
mod build_options;
pub mod commands;
pub mod compiling;
pub mod debugging;
pub mod files;
pub mod finishing;
pub mod flags;
mod help;
pub mod interrupt;
pub mod launching;
pub mod npy;
pub mod profile;
mod program;
mod runtime;
mod source;
pub mod stats;

use std::fmt::Display;

use clap::{CommandFactory, error::ErrorKind};
use genx_driver::Diagnostics;

pub type Result<T = ()> = std::result::Result<T, Diagnostics>;

/// As [`wrong_usage`], without showing the usage.
fn refuse(message: impl Display) -> ! {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}

/// Exits as clap does for a command line that it cannot parse.
fn wrong_usage<Program: CommandFactory>(message: impl Display) -> ! {
    Program::command().error(ErrorKind::InvalidValue, message).exit()
}
