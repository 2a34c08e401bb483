//! Temporary files and folders.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use crate::leftovers;

/// A file or a folder that is removed when this is dropped, or by [`abandon`](crate::abandon).
#[derive(Debug)]
pub struct Temporary(PathBuf);

impl Temporary {
    /// A new folder in the system's place for them, with one file in it.
    pub fn folder_with(name: &str, bytes: &[u8]) -> io::Result<Self> {
        let folder = Self::make(|| Ok(TempDir::with_prefix("genx-")?.keep()))?;
        folder.write(name, bytes).map(|_| folder)
    }

    /// Takes charge of what `make` creates.
    pub(crate) fn make(make: impl FnOnce() -> io::Result<PathBuf>) -> io::Result<Self> {
        let mut leftovers = leftovers();
        Ok(Self(leftovers.paths.push_mut(make()?).clone()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Adds a file to the folder, and gives its path.
    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let (_lock, path) = (leftovers(), self.0.join(name));
        fs::write(&path, bytes).map(|()| path)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        leftovers().paths.extract_if(.., |path| *path == self.0).for_each(|path| remove(&path));
    }
}

pub(crate) fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}
