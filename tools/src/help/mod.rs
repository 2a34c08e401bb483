//! What the programs say about themselves: examples, versions, devices and completions.

use std::{ffi::OsString, process, sync::LazyLock};

use clap::{Arg, ArgAction, Command, Parser, value_parser};
use clap_complete::Shell;
use genx_driver::Device;

use crate::files;

/// The tests run each line of these that starts with `$`.
pub const LSP_SERVER: &str = include_str!("lsp_server.txt");
pub const OCLOC: &str = include_str!("ocloc.txt");
pub const OPT: &str = include_str!("opt.txt");
pub const RUN: &str = include_str!("run.txt");
pub const TRANSLATE: &str = include_str!("translate.txt");

const DEVICES: &str = "list-devices";
const COMPLETIONS: &str = "completions";

pub fn version() -> &'static str {
    static VERSION: LazyLock<String> =
        LazyLock::new(|| format!("{} (LLVM {})", env!("CARGO_PKG_VERSION"), genx_dialects::ir::llvm_version()));
    &VERSION
}

/// Parses the command line. Ends the program if that is wrong, or only asks about the program.
pub fn start<Options: Parser>(examples: &'static str, arguments: Vec<OsString>) -> Options {
    let mut command = answer_queries(Options::command().after_help(examples), &arguments);
    let matches = command.try_get_matches_from_mut(arguments).unwrap_or_else(|error| error.exit());
    Options::from_arg_matches(&matches).unwrap_or_else(|error| error.format(&mut command).exit())
}

/// Adds the options that need no file to `command`. If one of them is given, answers it and ends the program.
pub fn answer_queries(command: Command, arguments: &[OsString]) -> Command {
    let query = |name| Arg::new(name).long(name).exclusive(true).help_heading("About the program");
    let mut command = command.version(version()).args([
        query(DEVICES).action(ArgAction::SetTrue).help("List the devices, and the other names that --device takes"),
        query(COMPLETIONS).value_name("SHELL").value_parser(value_parser!(Shell)).help("Print completions for a shell"),
    ]);
    let is_query =
        |argument: &str| [DEVICES, COMPLETIONS].iter().any(|name| argument.starts_with(&format!("--{name}")));
    if !arguments.iter().take_while(|&argument| argument != "--").any(|argument| is_query(&argument.to_string_lossy()))
    {
        return command;
    }
    let matches = command.try_get_matches_from_mut(arguments).unwrap_or_else(|error| error.exit());
    let answer = match matches.get_one::<Shell>(COMPLETIONS) {
        Some(&shell) => completions(shell, command),
        None => devices().into_bytes(),
    };
    process::exit(files::print(answer).map_err(files::say).is_err().into())
}

fn completions(shell: Shell, mut command: Command) -> Vec<u8> {
    let (name, mut script) = (command.get_name().to_owned(), vec![]);
    clap_complete::generate(shell, &mut command, name, &mut script);
    script
}

fn devices() -> String {
    let row = |[name, bytes, counts, others]: [&str; 4]| format!("{name:8}{bytes:16}{counts:28}{others}\n");
    let device = |device: &Device| {
        let counts: Vec<_> = device.register_counts.iter().map(u32::to_string).collect();
        let others = Device::products().iter().filter(|product| product.name == device.name);
        let others: Vec<_> = others.map(|product| product.product_name()).collect();
        row([device.name, &device.grf_bytes.to_string(), &counts.join(","), &others.join(" ")])
    };
    row(["DEVICE", "REGISTER BYTES", "REGISTERS", "OTHER NAMES"]) + &String::from_iter(Device::all().iter().map(device))
}
