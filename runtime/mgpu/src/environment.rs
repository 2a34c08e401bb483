//! The environment variables, by which a program is told where and how to run its kernels.

use std::{env, fs::File, io::Write, path::PathBuf};

use genx_diagnostics::{Checked, Refusal};
use genx_launch::SimulatorSettings;
use genx_simulator::{Checks, Profile};
use serde::{Deserialize, Serialize};

/// The environment variable that chooses the back end: `simulator`, which is the default, `machine` for the
/// simulator on machine code, or `level-zero`.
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

/// A line of the file that [`STATS_VARIABLE`] names.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LaunchProfile {
    /// Tells the loaded `gpu.binary`s apart.
    pub module: u32,
    pub kernel: String,
    pub executed: Profile,
}

impl LaunchProfile {
    pub(crate) fn record(&self) -> Checked {
        let Some(path) = stats_file() else { return Ok(()) };
        let line = serde_json::to_string(self).expect("a profile is plain data") + "\n";
        let file = File::options().create(true).append(true).open(&path);
        let written = file.and_then(|mut file| file.write_all(line.as_bytes()));
        written.map_err(|error| format!("{STATS_VARIABLE}: cannot write '{}': {error}", path.display()).into())
    }
}

fn stats_file() -> Option<PathBuf> {
    env::var_os(STATS_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// The simulator's settings and whether its findings are errors, or `None` for Level Zero.
pub(crate) fn simulator_settings() -> Checked<Option<(SimulatorSettings, bool)>> {
    match &*env::var_os(BACKEND_VARIABLE).unwrap_or_default().to_string_lossy() {
        "" | "simulator" | "machine" => {}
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

pub(crate) fn runs_machine_code() -> bool {
    env::var_os(BACKEND_VARIABLE).is_some_and(|backend| backend == "machine")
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
