//! The programs. Each is a function of its command line, so that one file can also hold them all.

pub mod lsp_server;
pub mod ocloc;
pub mod opt;
pub mod run;
pub mod translate;

use std::{ffi::OsString, process::ExitCode};

/// The first argument is the program's name.
pub type Main = fn(arguments: Vec<OsString>) -> ExitCode;

pub const ALL: [(&str, Main); 5] = [
    ("genx-lsp-server", lsp_server::main),
    ("genx-ocloc", ocloc::main),
    ("genx-opt", opt::main),
    ("genx-run", run::main),
    ("genx-translate", translate::main),
];
