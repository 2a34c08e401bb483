//! mlir-opt's driver, with our dialects and the registered passes.

use std::{
    ffi::{CString, OsStr, OsString},
    fs,
    io::{self, Read, Write},
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::{Path, PathBuf},
};

use super::{glue, text};
use crate::Language;

/// The version of LLVM and MLIR that is linked in.
pub fn llvm_version() -> String {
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
        let to_c = |argument: OsString| CString::new(argument.into_vec()).expect("arguments hold no NUL").into_raw();
        // LLVM keeps pointers into the arguments.
        let arguments = arguments.into_iter().map(to_c).collect::<Vec<_>>().leak();
        let [help, version] = [help, version].map(text::to_ref);
        let files = unsafe { glue::genxOptParse(arguments.len() as i32, arguments.as_mut_ptr(), help, version) };
        let path = |name| PathBuf::from(OsStr::from_bytes(unsafe { text::bytes_of(name) }));
        Self { input: files.reads_input.then(|| path(files.input)), output: path(files.output) }
    }

    /// Gives the output, and whether all went well. Diagnostics go to standard error.
    pub fn run(&self, source: &[u8], name: &str) -> (Vec<u8>, bool) {
        let (mut succeeded, is_llvm) = (false, Language::of(source, name) == Language::Llvm);
        let output = text::written(|write, sink| {
            succeeded = unsafe { glue::genxOptRun(text::to_ref(source), text::to_ref(name), is_llvm, write, sink) };
        });
        (output, succeeded)
    }
}

/// Runs a whole command line, and returns the exit status. Unlike `genx-opt`, it does not check the input's limits.
pub fn opt_main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let opt = Opt::parse(arguments, "The genx optimizer", env!("CARGO_PKG_VERSION"));
    let run = || {
        let Some(input) = &opt.input else { return Ok(opt.run(&[], "").1) };
        let name = if is_standard(input) { "<stdin>".into() } else { input.to_string_lossy() };
        let (output, succeeded) = opt.run(&read(input).map_err(|error| (input, error))?, &name);
        match &opt.output {
            path if is_standard(path) => io::stdout().write_all(&output).and_then(|()| io::stdout().flush()),
            path if succeeded => fs::write(path, output),
            _ => Ok(()),
        }
        .map_or_else(|error| Err((&opt.output, error)), |()| Ok(succeeded))
    };
    let succeeded = run().inspect_err(|(path, error)| eprintln!("error: '{}': {error}", path.display()));
    u8::from(!succeeded.unwrap_or(false))
}

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = vec![];
    if is_standard(path) { io::stdin().read_to_end(&mut bytes).map(|_| bytes) } else { fs::read(path) }
}
