//! Output files that appear whole or not at all.

use std::{
    fs::{self, File, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use genx_diagnostics::Diagnostics;

use crate::{Temporary, leftovers};

/// Files that have been written under temporary names. Dropping this leaves all as it was.
#[derive(Debug, Default)]
pub struct Staged {
    /// Each with the path that it is to replace.
    files: Vec<(Temporary, PathBuf)>,
    folders: Vec<Temporary>,
}

impl Staged {
    /// Makes a folder and those around it, where they are missing.
    pub fn add_folder(&mut self, path: &Path) -> Result<(), Diagnostics> {
        for folder in Vec::from_iter(path.ancestors()).into_iter().rev() {
            if !Path::new(".").join(folder).is_dir() {
                let made = Temporary::make(|| fs::create_dir(folder).map(|()| folder.into()));
                self.folders.push(made.map_err(|error| cannot_write(path, error))?);
            }
        }
        Ok(())
    }

    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Diagnostics> {
        self.files.push(stage(path, bytes).map_err(|error| cannot_write(path, error))?);
        Ok(())
    }

    /// Gives the files their names. No signal comes between the first and the last.
    pub fn commit(self) -> Result<(), Diagnostics> {
        let mut leftovers = leftovers();
        leftovers.paths.retain(|path| !self.folders.iter().any(|folder| folder.path() == path));
        self.files
            .iter()
            .try_for_each(|(file, path)| fs::rename(file.path(), path).map_err(|error| cannot_write(path, error)))
    }
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<(Temporary, PathBuf)> {
    // Replace what a link points to, not the link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut opened: Option<File> = None;
    let temporary = Temporary::make(|| {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".genx-").permissions(Permissions::from_mode(0o666));
        // Its own error would name a temporary file that the user knows nothing of.
        let file = builder.tempfile_in(path.parent().unwrap_or(Path::new("."))).map_err(|error| error.kind())?;
        let (file, name) = file.keep()?;
        opened = Some(file);
        Ok(name)
    })?;
    let mut file = opened.expect("it was made above");
    match fs::metadata(&path) {
        Ok(older) if older.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        // Not every file system has permissions.
        Ok(older) => _ = file.set_permissions(older.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    file.write_all(bytes).map(|()| (temporary, path))
}

fn cannot_write(path: &Path, error: io::Error) -> Diagnostics {
    Diagnostics::error(format_args!("cannot write '{}': {error}", path.display()))
}
