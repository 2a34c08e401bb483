//! mlir-opt with our dialects and passes.

use std::{env, process::ExitCode};

use clap::{Arg, ArgAction, Command, ValueHint};
use genx::{Result, files, help, interrupt};
use genx_dialects::ir::Opt;

/// The flags of mlir-opt that the shell completes.
const COMMON_FLAGS: &str = "canonicalize cse emit-bytecode list-passes mlir-print-debuginfo mlir-print-ir-after-all \
    mlir-print-ir-before-all mlir-print-op-generic mlir-timing pass-pipeline show-dialects split-input-file \
    verify-diagnostics";

fn main() -> ExitCode {
    help::answer_queries(outline());
    let outcome = interrupt::guard(|| genx_driver::on_large_stack(optimize)?);
    outcome.unwrap_or_else(|diagnostics| {
        files::say(diagnostics);
        ExitCode::FAILURE
    })
}

fn optimize() -> Result<ExitCode> {
    genx_driver::register_passes();
    let opt = Opt::parse(env::args_os(), help::OPT, format!("genx-opt {}", help::version()).leak());
    let (output, succeeded) = match &opt.input {
        Some(input) => {
            let (source, name) = (files::read_source(input)?, files::name(input));
            genx_driver::check_limits(&source, &name)?;
            opt.run(&source, &name)
        }
        None => opt.run(&[], ""),
    };
    // With `--split-input-file`, the parts that have no fault are still shown.
    if opt.input.is_some() && (succeeded || files::is_standard(&opt.output)) {
        files::write_all([(opt.output.as_path(), output)])?;
    }
    Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The command line as completions know it. LLVM parses the real one.
fn outline() -> Command {
    let flag = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
    Command::new("genx-opt")
        .args([Arg::new("file"), Arg::new("output").short('o')].map(|file| file.value_hint(ValueHint::FilePath)))
        .args(genx_driver::passes().map(|pass| flag(pass.name).help(pass.summary)))
        .args(COMMON_FLAGS.split_whitespace().map(flag))
}
