//! Keeps untrusted input from harming the process that has called us, as `docs/reference/limits.md` promises.
//!
//! Upstream's readers, verifiers and passes trust their input: they crash, loop or allocate without bound on some. So a
//! source is read, verified and lowered in a child process, once, and only the result and the diagnostics come back.
//! The child also counts the source against the limits: a text by its tokens, and a binary file once it is read.

mod child;
mod read;
mod spirv;
mod text;

use std::mem;

pub use child::{Crash, allow_waiting, in_child, on_large_stack, survive};
use genx_diagnostics::{Checked, Diagnostic, Diagnostics, ErrorKind, Position, Refusal, Severity};
use genx_dialects::{
    Language,
    ir::{self, Context, Module, Op},
    melior,
};
use read::Unread;
use serde::{Serialize, de::DeserializeOwned};

use crate::Linking;

/// Some editors start a text file with it.
pub(crate) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What was made, with the warnings and remarks.
pub type Diagnosed<T> = Result<(T, Vec<Diagnostic>), Diagnostics>;

/// Reads `source` in a child, and gives what `work` makes of it there.
pub fn with_module<T: Serialize + DeserializeOwned + Send>(
    source: &[u8],
    name: &str,
    work: impl Fn(&mut Module) -> Option<T> + Sync,
) -> Diagnosed<T> {
    with_linked_module(source, name, &Linking::default(), work)
}

pub(crate) fn with_linked_module<T: Serialize + DeserializeOwned + Send>(
    source: &[u8],
    name: &str,
    linking: &Linking,
    work: impl Fn(&mut Module) -> Option<T> + Sync,
) -> Diagnosed<T> {
    let source = source.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(source);
    tracing::info!(name, bytes = source.len(), "reading");
    let (made, mut diagnostics) = in_context(name, |context| read::read(context, source, name, linking), work)?;
    match &made {
        Err(Unread::Refused(error)) => diagnostics.push(error.clone()),
        Err(Unread::Untranslated) => {
            diagnostics.iter_mut().flat_map(|each| &mut each.kind).for_each(|kind| *kind = ErrorKind::Unsupported);
        }
        Err(Unread::ParserCrashes(crash)) => diagnostics.push(read::locate_crash_of_parser(source, name, crash)),
        Err(Unread::Diagnosed) | Ok(_) => {}
    }
    conclude(name, made.ok().flatten(), diagnostics)
}

/// As [`with_module`], for bytecode that we have written of a module within the limits.
pub(crate) fn with_bytecode<T: Serialize + DeserializeOwned + Send>(
    bytecode: &[u8],
    name: &str,
    work: impl Fn(&mut Module) -> Option<T> + Sync,
) -> Diagnosed<T> {
    let (made, diagnostics) = in_context(name, |context| context.parse(bytecode, name).ok_or(Unread::Diagnosed), work)?;
    conclude(name, made.ok().flatten(), diagnostics)
}

/// As [`with_bytecode`], in this process, for passes of ours that start programs.
pub(crate) fn with_bytecode_here<T: Send>(
    bytecode: &[u8],
    name: &str,
    work: impl FnOnce(&mut Module) -> Option<T> + Send,
) -> Diagnosed<T> {
    on_large_stack(|| {
        let context = Context::default();
        let made = context.parse(bytecode, name).and_then(|mut module| work(&mut module));
        conclude(name, made, context.take_diagnostics())
    })?
}

/// What `work` has made, if there was a module for it, and all that the context has collected.
type Attempt<T> = (Result<Option<T>, Unread>, Vec<Diagnostic>);

fn in_context<T: Serialize + DeserializeOwned + Send>(
    name: &str,
    read: impl Fn(&Context) -> Result<Module<'_>, Unread> + Sync,
    work: impl Fn(&mut Module) -> Option<T> + Sync,
) -> Result<Attempt<T>, Diagnostics> {
    crate::register_passes();
    let attempt = in_child(|| {
        let context = Context::default();
        let made = read(&context).map(|mut module| {
            let made = work(&mut module);
            discard(module);
            made
        });
        let diagnostics = context.take_diagnostics();
        discard(context);
        (made, diagnostics)
    });
    attempt.map_err(|refusal| Diagnostics::error_at(Some(nowhere_in(name)), refusal))
}

/// A child is about to end, and need not free anything.
fn discard<T>(value: T) {
    if child::is_child() {
        mem::forget(value);
    }
}

fn conclude<T>(name: &str, made: Option<T>, mut diagnostics: Vec<Diagnostic>) -> Diagnosed<T> {
    for error in diagnostics.iter_mut().filter(|each| each.severity == Severity::Error) {
        error.position.get_or_insert_with(|| nowhere_in(name));
    }
    match made {
        Some(made) => Ok((made, diagnostics)),
        None => Err(Diagnostics(diagnostics)),
    }
}

/// The place of an error that has none within the file.
pub fn nowhere_in(name: &str) -> Position {
    Position { file: name.to_owned(), line: 0, column: 0 }
}

/// Refuses MLIR text that is past the limits, for a program that parses it by other means.
pub fn check_text(text: &[u8], name: &str) -> Result<(), Diagnostics> {
    text::check(&Context::default(), text, name, Language::Mlir).map_err(|error| Diagnostics(vec![error]))
}

/// The bytecode of a module in a front end's own context, if it is within the limits and verifies.
pub(crate) fn bytecode_of(module: &melior::ir::Module) -> Result<Vec<u8>, Diagnostics> {
    ir::bytecode_of(module, |module| read::check(module.peaks())).map_err(Diagnostics)
}

/// Lets `run` apply upstream's `passes` to `module`, unless they crash.
pub(crate) fn guard_upstream(module: Op, passes: &str, run: &dyn Fn() -> Option<()>) -> Checked<Option<()>> {
    let outcome = if child::is_child() {
        survive(run)
    } else {
        // The module is in the host's own pass manager, so a child tries the passes on a copy first.
        let bytecode = module.bytecode();
        let crash = in_child(|| survive(|| Context::default().parse(&bytecode, "")?.run(passes)).err())?;
        crash.map_or_else(|| Ok(run()), Err)
    };
    outcome.map_err(|crash| Refusal::unsupported(format_args!("MLIR's `{passes}` {crash} on this module")))
}
