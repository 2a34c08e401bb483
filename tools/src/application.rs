//! Running a SYCL or OpenCL executable, with our driver as its only one.

use std::{
    env,
    ffi::OsString,
    os::unix::process::ExitStatusExt,
    path::PathBuf,
    process::{Command, ExitCode},
};

use genx_driver::{Device, Diagnostics};
use genx_environment::*;
use genx_system::Temporary;

use crate::{
    Result, files,
    runtime::{OPENCL, VENDOR_FILE},
    stats::{Measuring, read_launches},
};

pub struct Application<'a> {
    /// The executable, and its arguments.
    pub command: &'a [OsString],
    pub device: &'static Device,
    /// The simulator's environment variables.
    pub settings: Vec<(&'static str, String)>,
    pub ocloc: Option<&'a PathBuf>,
    pub uses_intels_compiler: bool,
}

impl Application<'_> {
    /// Gives the executable's status, unless that is 0 although a kernel has failed.
    pub fn run(self, measuring: &Measuring) -> Result<ExitCode> {
        let folder = Temporary::folder_with("launches.jsonl", b"")
            .map_err(|error| Diagnostics::error(format_args!("cannot write a temporary file: {error}")))?;
        let [launches, faults] = ["launches.jsonl", "faults"].map(|name| folder.path().join(name));
        let backend = match (self.uses_intels_compiler, measuring.runs_machine_code()) {
            (true, _) => "intel",
            (_, true) => "machine",
            _ => "simulator",
        };
        let vendors = folder.write(VENDOR_FILE, OPENCL.place_in(&folder)?.as_os_str().as_encoded_bytes());
        vendors.map_err(|error| files::cannot("write", folder.path(), error))?;
        let (title, mut command) = (self.command[0].to_string_lossy(), Command::new(&self.command[0]));
        command.args(&self.command[1..]).envs(self.settings);
        // With the last two, a loader would add other drivers, and SYCL would take a GPU of Level Zero's.
        command
            .env("OCL_ICD_VENDORS", folder.path())
            .env_remove("OCL_ICD_FILENAMES")
            .env("ONEAPI_DEVICE_SELECTOR", "opencl:*");
        command
            .env(DEVICE_VARIABLE, self.device.product_name())
            .env(BACKEND_VARIABLE, backend)
            .env(FAULTS_VARIABLE, &faults);
        command.env(COMPILER_VARIABLE, env::current_exe().unwrap_or_default().with_file_name("genx-ocloc"));
        command
            .envs(self.ocloc.map(|path| ("GENX_OCLOC", path)))
            .envs(measuring.wants_files().then_some((STATS_VARIABLE, &launches)));
        let status = genx_system::run(&mut command);
        let status = status.map_err(|error| Diagnostics::error(format_args!("cannot run '{title}': {error}")))?;
        if let Some(signal) = status.signal() {
            return Err(Diagnostics::error(format_args!("'{title}' was ended by signal {signal}")));
        }
        if status.success() && faults.exists() {
            return Err(Diagnostics::error(format_args!("a kernel of '{title}' has failed")));
        }
        if measuring.wants_files() {
            let (total, kernels) = read_launches(&launches)?;
            files::write_all(measuring.files(&(title.into_owned(), vec![]), total, Some(kernels))?)?;
        }
        Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
    }
}
