//! mlir-opt with our dialects and passes.

use std::{ffi::OsString, path::Path, process::ExitCode};

use clap::{Arg, ArgAction, Command, ValueHint};
use genx_dialects::{Language, ir::Opt, is_binary};
use genx_driver::{Diagnostics, Refusal, confine};

use crate::{Result, files, help, interrupt};

/// The flags of mlir-opt that the shell completes.
const COMMON_FLAGS: &str = "canonicalize cse emit-bytecode list-passes mlir-print-debuginfo mlir-print-ir-after-all \
    mlir-print-ir-before-all mlir-print-op-generic mlir-timing pass-pipeline show-dialects split-input-file \
    verify-diagnostics";

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    help::answer_queries(outline(), &arguments);
    genx_driver::register_passes();
    let opt = Opt::parse(arguments, help::OPT, format!("genx-opt {}", help::version()).leak());
    match opt.input.as_deref().map_or_else(|| Ok(opt.run(&[], "").1), |input| optimize_file(&opt, input)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(diagnostics) => {
            files::say(diagnostics);
            ExitCode::FAILURE
        }
    }
}

/// Says whether all went well.
fn optimize_file(opt: &Opt, input: &Path) -> Result<bool> {
    let name = files::name(input);
    let (source, buffer) = admit(files::read_source(input)?, &name)?;
    let (output, succeeded) = optimize(opt, &source, &buffer, &name)?;
    // With `--split-input-file`, the parts that have no fault are still shown.
    if succeeded || files::is_standard(&opt.output) {
        interrupt::guard(|| files::write_all([(opt.output.as_path(), output)]))?;
    }
    Ok(succeeded)
}

/// MLIR within the limits, and the name of its buffer. Other faults of a text are left to mlir-opt's driver, since the
/// text may expect them.
fn admit(source: Vec<u8>, name: &str) -> Result<(Vec<u8>, String)> {
    match Language::of(&source, name) {
        Language::Mlir if is_binary(&source) => {
            confine::with_module(&source, name, |_| Some(())).map(|_| (source, name.into()))
        }
        Language::Mlir => confine::check_text(&source, name).map(|()| (source, name.into())),
        Language::Llvm | Language::Spirv => {
            let (bytecode, warnings) =
                confine::with_module(&source, name, |module| module.inspect(|op| Ok(op.bytecode())))?;
            warnings.iter().for_each(files::say);
            // Under the file's own name, diagnostics would quote the bytecode as its lines.
            Ok((bytecode, format!("{name} as MLIR")))
        }
    }
}

fn optimize(opt: &Opt, source: &[u8], buffer: &str, name: &str) -> Result<(Vec<u8>, bool)> {
    // A pass may run ocloc, so the child has files and children of its own to clean up.
    let run = || {
        confine::allow_waiting();
        interrupt::guard(|| Ok(confine::survive(|| Some(opt.run(source, buffer)))))
    };
    let fault = |refusal| Diagnostics::error_at(Some(confine::nowhere_in(name)), refusal);
    confine::in_child(run).map_err(fault)??.map(Option::unwrap_or_default).or_else(|crash| {
        // Our own reader can tell where upstream's crashes.
        confine::with_module(source, name, |_| Some(()))?;
        Err(fault(Refusal::unsupported(format_args!("a pass {crash} on this file"))))
    })
}

/// The command line as completions know it. LLVM parses the real one.
fn outline() -> Command {
    let flag = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
    Command::new("genx-opt")
        .args([Arg::new("file"), Arg::new("output").short('o')].map(|file| file.value_hint(ValueHint::FilePath)))
        .args(genx_driver::passes().map(|pass| flag(pass.name).help(pass.summary)))
        .args(COMMON_FLAGS.split_whitespace().map(flag))
}
