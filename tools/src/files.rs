//! Reading and writing files, where `-` is standard input or output.

use std::{
    fs::{self, Permissions},
    io::{self, Read, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use genx_driver::Diagnostics;
use serde::Serialize;
use tempfile::TempPath;

use crate::Result;

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut input = vec![];
    let bytes = if is_standard(path) { io::stdin().read_to_end(&mut input).map(|_| input) } else { fs::read(path) };
    bytes.map_err(|error| cannot("read", path, error))
}

pub(crate) fn cannot(verb: &str, path: &Path, why: impl std::fmt::Display) -> Diagnostics {
    Diagnostics::error(format_args!("cannot {verb} '{}': {why}", path.display()))
}

pub fn json(value: &impl Serialize) -> Vec<u8> {
    (serde_json::to_string_pretty(value).expect("reports are plain data") + "\n").into_bytes()
}

/// Writes each file whole. None is touched until all have been written under temporary names.
pub fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, Vec<u8>)>) -> Result {
    let mut staged = vec![];
    for (path, bytes) in files {
        staged.extend(stage(path, &bytes).map_err(|error| cannot("write", path, error))?);
    }
    staged.into_iter().try_for_each(|(file, path)| file.persist(&path).map_err(|error| cannot("write", &path, error)))
}

/// Returns a temporary file and the path that it is to replace. Pipes and devices are written at once.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<(TempPath, PathBuf)>> {
    if is_standard(path) {
        let mut output = io::stdout();
        return output.write_all(bytes).and_then(|()| output.flush()).map(|()| None);
    }
    let path = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => return fs::write(path, bytes).map(|()| None),
        // Replace what a link points to, not the link.
        Ok(_) => path.canonicalize()?,
        Err(_) => path.to_owned(),
    };
    let folder = path.parent().unwrap_or(Path::new("."));
    let file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder);
    // Its own error would name a temporary file that the user knows nothing of.
    let mut file = file.map_err(|error| error.kind())?;
    file.write_all(bytes)?;
    Ok(Some((file.into_temp_path(), path)))
}
