//! The environment variables, by which a program is told where and how to run its kernels.

pub mod output;

use std::{env, fs::File, io::Write, path::PathBuf};

use genx_diagnostics::{Checked, Refusal};
use genx_launch::SimulatorSettings;
use genx_simulator::{Checks, Profile};
use serde::{Deserialize, Serialize};

/// The environment variable that chooses the back end: `simulator`, which is the default, `machine` for the
/// simulator on machine code, or `level-zero`. The OpenCL driver also takes `intel`, for the code of Intel's compiler.
pub const BACKEND_VARIABLE: &str = "GENX_BACKEND";
/// The environment variable that limits the instructions of each group in the simulator.
pub const STEP_LIMIT_VARIABLE: &str = "GENX_STEP_LIMIT";
/// The environment variable that chooses the simulator's [checks](genx_simulator::Checks).
pub const CHECKS_VARIABLE: &str = "GENX_CHECKS";
/// The environment variable that makes their findings errors, if it is 1.
pub const STRICT_VARIABLE: &str = "GENX_STRICT";
/// The environment variable that chooses the [threads to trace](genx_simulator::Traced).
pub const TRACE_VARIABLE: &str = "GENX_TRACE";
/// The environment variable that names a file, to which the simulator adds a [`LaunchProfile`] for each launch.
pub const STATS_VARIABLE: &str = "GENX_STATS";
/// The environment variable that names the device of the OpenCL driver.
pub const DEVICE_VARIABLE: &str = "GENX_DEVICE";
/// The environment variable that says where that driver finds `genx-ocloc`, if not on the `PATH`.
pub const COMPILER_VARIABLE: &str = "GENX_COMPILER";
/// The environment variable that names a file, which that driver creates when a kernel fails.
pub const FAULTS_VARIABLE: &str = "GENX_FAULTS";

/// A program may pay no heed to OpenCL's error codes.
pub fn note_fault() {
    env::var_os(FAULTS_VARIABLE).into_iter().for_each(|path| _ = File::create(path));
}

pub fn backend() -> String {
    env::var_os(BACKEND_VARIABLE).unwrap_or_default().to_string_lossy().into()
}

/// A line of the file that [`STATS_VARIABLE`] names.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LaunchProfile {
    /// Tells the loaded modules apart.
    pub module: u32,
    pub kernel: String,
    pub executed: Profile,
}

impl LaunchProfile {
    /// Adds one to the file, if there is a file.
    pub fn record(module: u32, kernel: &str, executed: Profile) -> Checked {
        let Some(path) = stats_file() else { return Ok(()) };
        let line = serde_json::to_string(&Self { module, kernel: kernel.to_owned(), executed })
            .expect("a profile is plain data")
            + "\n";
        let file = File::options().create(true).append(true).open(&path);
        let written = file.and_then(|mut file| file.write_all(line.as_bytes()));
        written.map_err(|error| format!("{STATS_VARIABLE}: cannot write '{}': {error}", path.display()).into())
    }
}

fn stats_file() -> Option<PathBuf> {
    env::var_os(STATS_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// The simulator's settings and whether its findings are errors, or `None` for Level Zero.
pub fn simulator_settings() -> Checked<Option<(SimulatorSettings, bool)>> {
    match &*backend() {
        "" | "simulator" | "machine" | "intel" => {}
        "level-zero" => return Ok(None),
        other => {
            return Err(format!("{BACKEND_VARIABLE} is '{other}', not 'simulator', 'machine' or 'level-zero'").into());
        }
    }
    let (mut settings, is_strict) = (SimulatorSettings::default(), setting(STRICT_VARIABLE, is_one)?.unwrap_or(false));
    let checks = setting(CHECKS_VARIABLE, str::parse)?.unwrap_or(Checks::QUICK);
    settings.checks = if is_strict { checks.throughout() } else { checks };
    settings.step_limit = setting(STEP_LIMIT_VARIABLE, number)?.unwrap_or(settings.step_limit);
    settings.trace = setting(TRACE_VARIABLE, str::parse)?;
    settings.profiles = stats_file().is_some();
    Ok(Some((settings, is_strict)))
}

/// What an environment variable says, unless it is absent or empty.
fn setting<T>(variable: &str, parse: fn(&str) -> Checked<T>) -> Checked<Option<T>> {
    let text = env::var_os(variable).filter(|text| !text.is_empty());
    text.map(|text| parse(&text.to_string_lossy()).map_err(|refusal| refusal.about(variable))).transpose()
}

fn number(text: &str) -> Checked<u64> {
    text.parse().map_err(|_| Refusal::bad_input(format_args!("'{text}' is not a number")))
}

fn is_one(text: &str) -> Checked<bool> {
    ["0", "1"].contains(&text).then_some(text == "1").ok_or_else(|| format!("'{text}' is neither 0 nor 1").into())
}
