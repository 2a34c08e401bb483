//! The drivers of mlir-opt and mlir-lsp-server, with our dialects and the registered passes.

use std::{
    ffi::{CString, OsStr, OsString, c_char},
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::PathBuf,
};

use super::{glue, text};

/// The version of LLVM and MLIR that is linked in.
pub fn llvm_version() -> String {
    // SAFETY: it is a literal.
    unsafe { text::from_ref(glue::genxLlvmVersion()) }.into_owned()
}

/// A command line of mlir-opt. LLVM keeps the other options in globals, so a process can have only one.
#[non_exhaustive]
pub struct Opt {
    /// `None` if the command only lists dialects or passes.
    pub input: Option<PathBuf>,
    pub output: PathBuf,
}

impl Opt {
    /// Ends the process after `--help`, `--version` or wrong usage.
    pub fn parse(arguments: impl IntoIterator<Item = OsString>, help: &str, version: &'static str) -> Self {
        let arguments = for_llvm(arguments);
        let [help, version] = [help, version].map(text::to_ref);
        // SAFETY: the arguments and the version are static, and the help is not kept.
        let files = unsafe { glue::genxOptParse(arguments.len() as i32, arguments.as_mut_ptr(), help, version) };
        // SAFETY: the glue keeps the names for good.
        let path = |name| PathBuf::from(OsStr::from_bytes(unsafe { text::bytes_of(name) }));
        Self { input: files.reads_input.then(|| path(files.input)), output: path(files.output) }
    }

    /// Gives the output for MLIR text or bytecode, and whether all went well. Diagnostics go to standard error.
    pub fn run(&self, source: &[u8], name: &str) -> (Vec<u8>, bool) {
        let mut succeeded = false;
        let output = text::written(|write, sink| {
            // SAFETY: the driver copies the source, and writes only during this call.
            succeeded = unsafe { glue::genxOptRun(text::to_ref(source), text::to_ref(name), write, sink) };
        });
        (output, succeeded)
    }
}

/// Speaks the language server protocol on standard input and output, and says whether the editor has ended it properly.
pub fn serve_editor(arguments: impl IntoIterator<Item = OsString>) -> bool {
    let arguments = for_llvm(arguments);
    // SAFETY: the arguments are static.
    unsafe { glue::genxServeEditor(arguments.len() as i32, arguments.as_mut_ptr()) }
}

/// LLVM keeps pointers into a command line.
fn for_llvm(arguments: impl IntoIterator<Item = OsString>) -> &'static mut [*mut c_char] {
    let to_c = |argument: OsString| CString::new(argument.into_vec()).expect("arguments hold no NUL").into_raw();
    arguments.into_iter().map(to_c).collect::<Vec<_>>().leak()
}
