//! Where the libraries that run in a host program come from.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use genx_driver::Diagnostics;
use genx_system::Temporary;

use crate::{Result, files};

/// Holds the path of an OpenCL driver, in the folder that `OCL_ICD_VENDORS` names.
pub(crate) const VENDOR_FILE: &str = "genx.icd";

pub(crate) static MGPU: Library =
    Library { name: "libgenx_runtime.so", embedded: include_bytes!(env!("GENX_EMBEDDED_RUNTIME")) };
pub(crate) static OPENCL: Library =
    Library { name: "libgenx_opencl.so", embedded: include_bytes!(env!("GENX_EMBEDDED_OPENCL")) };

pub(crate) struct Library {
    name: &'static str,
    /// Empty unless the build script has built it.
    embedded: &'static [u8],
}

impl Library {
    /// Puts a copy in `folder` if it is in this program, or on a path that `mlir-runner` would split at a comma.
    pub fn place_in(&self, folder: &Temporary) -> Result<PathBuf> {
        let installed = self.embedded.is_empty().then(|| self.installed()).transpose()?;
        match installed.filter(|path| !path.to_string_lossy().contains(',')) {
            Some(path) => Ok(path),
            None => {
                folder.write(self.name, &self.bytes()?).map_err(|error| files::cannot("write", folder.path(), error))
            }
        }
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        if self.embedded.is_empty() { files::read(&self.installed()?) } else { Ok(self.embedded.to_vec()) }
    }

    /// Cargo always refreshes the library in `deps`, and an installation has it in `lib`.
    fn installed(&self) -> Result<PathBuf> {
        let (program, name) = (env::current_exe().unwrap_or_default(), self.name);
        let folder = program.parent().unwrap_or(Path::new("."));
        let found =
            ["deps", ".", "../lib"].map(|place| folder.join(place).join(name)).into_iter().find(|it| it.is_file());
        found.ok_or_else(|| {
            Diagnostics::error(format_args!("{name} is neither beside '{}' nor in ../lib", program.display()))
        })
    }
}

pub fn install_opencl(folder: &Path) -> Result {
    let unwritable = |error| files::cannot("write", folder, error);
    let folder = fs::create_dir_all(folder).and_then(|()| folder.canonicalize()).map_err(unwritable)?;
    let (library, vendor) = (folder.join(OPENCL.name), folder.join(VENDOR_FILE));
    files::write_all([(&*library, OPENCL.bytes()?), (&*vendor, library.as_os_str().as_encoded_bytes().to_vec())])
}
