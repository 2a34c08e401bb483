//! mlir-lsp-server with our dialects.

use std::{ffi::OsString, process::ExitCode};

use clap::Parser;
use genx_dialects::ir::serve_editor;
use genx_driver::confine;

use crate::{files, help};

/// A language server for MLIR with genx's dialects. An editor starts it, and talks to it on standard input and output
#[derive(Parser)]
#[command(name = "genx-lsp-server", version)]
struct Options {
    /// How much to log to standard error
    #[arg(long, value_name = "LEVEL", value_parser = ["error", "info", "verbose"], default_value = "error")]
    log: String,
    /// The only transport. Some editors ask for it by name
    #[arg(long)]
    stdio: bool,
}

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    let Options { log, .. } = help::start(help::LSP_SERVER, arguments);
    let arguments = ["genx-lsp-server", "--log", &log].map(OsString::from);
    match confine::on_large_stack(|| serve_editor(arguments)).map_err(files::say) {
        Ok(true) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}
