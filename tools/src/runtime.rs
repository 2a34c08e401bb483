//! Where `libgenx_runtime.so` comes from.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use genx_driver::Diagnostics;
use genx_system::Temporary;

use crate::{Result, files};

const NAME: &str = "libgenx_runtime.so";

/// Empty unless the build script has built the library.
static EMBEDDED: &[u8] = include_bytes!(env!("GENX_EMBEDDED_RUNTIME"));

/// Puts a copy in `folder` if the library is in this program, or on a path that `mlir-runner` would split at a comma.
pub(crate) fn place_in(folder: &Temporary) -> Result<PathBuf> {
    let write = |bytes| folder.write(NAME, bytes).map_err(|error| files::cannot("write", folder.path(), error));
    if !EMBEDDED.is_empty() {
        return write(EMBEDDED);
    }
    let path = installed()?;
    if path.to_string_lossy().contains(',') {
        return write(&fs::read(&path).map_err(|error| files::cannot("read", &path, error))?);
    }
    Ok(path)
}

/// Cargo always refreshes the library in `deps`, and an installation has it in `lib`.
fn installed() -> Result<PathBuf> {
    let program = env::current_exe().unwrap_or_default();
    let folder = program.parent().unwrap_or(Path::new("."));
    let found = ["deps", ".", "../lib"].map(|place| folder.join(place).join(NAME)).into_iter().find(|it| it.is_file());
    found.ok_or_else(|| {
        Diagnostics::error(format_args!("{NAME} is neither beside '{}' nor in ../lib", program.display()))
    })
}
