//! Reading and writing files, where `-` is standard input or output.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::Path,
};

use genx_driver::{
    Diagnostics, Refusal,
    limits::{self, Limit},
};
use genx_system::Staged;
use serde::Serialize;

use crate::{Result, compiling::Named};

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call a source file.
pub fn name(path: &Path) -> String {
    if is_standard(path) { "<stdin>".to_owned() } else { path.to_string_lossy().into_owned() }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_within(limits::DATA_BYTES, path)
}

/// A pipe or a device may never end.
fn read_within(limit: Limit, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = vec![];
    let mut take = |input: &mut dyn Read| input.take(limit.most + 1).read_to_end(&mut bytes);
    let read =
        if is_standard(path) { take(&mut io::stdin()) } else { File::open(path).and_then(|mut it| take(&mut it)) };
    let count = read.map_err(|error| cannot("read", path, error))?;
    limit.check(count).map(|()| bytes).map_err(|limit| {
        Diagnostics::error(Refusal::from(limit).about(format_args!("cannot read '{}'", path.display())))
    })
}

/// Reads MLIR, LLVM IR or vISA.
pub fn read_source(path: &Path) -> Result<Vec<u8>> {
    without_byte_order_mark(read_within(limits::SOURCE_BYTES, path)?, path)
}

pub(crate) fn read_named(path: &Path) -> Result<Named> {
    Ok((name(path), read_source(path)?))
}

/// Refuses text that is not in UTF-8 or the like.
pub fn without_byte_order_mark(mut bytes: Vec<u8>, path: &Path) -> Result<Vec<u8>> {
    match bytes[..] {
        [0xef, 0xbb, 0xbf, ..] => _ = bytes.drain(..3),
        [0xff, 0xfe, ..]
        | [0xfe, 0xff, ..]
        | [0, 0, 0xfe, 0xff, ..]
        | [1..=127, 0, _, 0, ..]
        | [0, 1..=127, 0, _, ..] => {
            return Err(cannot("read", path, "it is in UTF-16 or UTF-32; save it as UTF-8"));
        }
        _ => {}
    }
    Ok(bytes)
}

/// Writes a line to standard error, which may be closed.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub(crate) fn cannot(verb: &str, path: &Path, why: impl Display) -> Diagnostics {
    Diagnostics::error(format_args!("cannot {verb} '{}': {why}", path.display()))
}

pub fn json(value: &impl Serialize) -> Vec<u8> {
    (serde_json::to_string_pretty(value).expect("reports are plain data") + "\n").into_bytes()
}

/// Writes each file whole. None is touched until all have been written under temporary names, and the streams too.
pub fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, Vec<u8>)>) -> Result {
    let (streams, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, _)| is_stream(path));
    let mut staged = Staged::default();
    files.iter().try_for_each(|(path, bytes)| staged.add(path, bytes))?;
    for (path, bytes) in streams {
        match write_stream(path, &bytes) {
            // The reader has all that it wants.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
            written => written.map_err(|error| cannot("write", path, error))?,
        }
    }
    staged.commit()
}

pub fn print(text: impl Into<Vec<u8>>) -> Result {
    write_all([(Path::new("-"), text.into())])
}

fn is_standard_output(path: &Path) -> bool {
    is_standard(path) || path == Path::new("/dev/stdout")
}

/// Whether this is a pipe or a device, which cannot be replaced.
fn is_stream(path: &Path) -> bool {
    is_standard_output(path) || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn write_stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut output = io::stdout();
    if is_standard_output(path) {
        output.write_all(bytes).and_then(|()| output.flush())
    } else {
        fs::write(path, bytes)
    }
}
