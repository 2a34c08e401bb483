//! `genx-tools NAME ARGUMENTS...` is the program of that name, so that the wheel holds MLIR once.
//!
//! It is also the worker that does one job for the Python package. In a process of its own, a job cannot harm the
//! interpreter, needs no GIL, and can be stopped at any point. Nor does our LLVM meet the front end's.

#[path = "../../../tools/src/allocator.rs"]
mod allocator;
mod arguments;
mod compile;
mod keywords;
mod message;
mod run;
mod stub;
mod worker;

use std::{env, process::ExitCode};

use genx::{commands, files};

const OWN: [(&str, commands::Main); 2] = [("worker", worker::main), ("stub", stub::main)];

fn main() -> ExitCode {
    let arguments = Vec::from_iter(env::args_os().skip(1));
    match commands::ALL.iter().chain(&OWN).find(|(name, _)| arguments.first().is_some_and(|first| first == name)) {
        Some((_, main)) => main(arguments),
        None => {
            let names = commands::ALL.map(|(name, _)| name).join(", ");
            files::say(format_args!("genx-tools is a part of genx's Python package; run one of {names}"));
            ExitCode::from(2)
        }
    }
}
