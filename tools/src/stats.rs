//! What launches have executed, and the files that say so.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use clap::Args;
use genx_driver::Profile;
use genx_environment::LaunchProfile;
use serde::Serialize;

use crate::{Result, compiling::Named, files, profile};

#[derive(Args)]
#[command(next_help_heading = "Machine code and its cost")]
pub struct Measuring {
    /// Finish FILE with ocloc, and run the machine code
    #[arg(long)]
    machine: bool,

    /// Write counts of the executed instructions, as JSON. For machine code, it also has cycles and bytes
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,

    /// Show where the cycles go: in an HTML file, or without one as a table. It implies --machine
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    profile: Option<Option<PathBuf>>,
}

impl Measuring {
    pub fn runs_machine_code(&self) -> bool {
        self.machine || self.profile.is_some()
    }

    pub fn wants_files(&self) -> bool {
        self.stats.is_some() || self.profile.is_some()
    }

    /// The files that are asked for. `kernels` are those of a whole program.
    pub(crate) fn files(
        &self,
        source: &Named,
        total: Profile,
        kernels: Option<Vec<KernelStats>>,
    ) -> Result<Vec<(&Path, Vec<u8>)>> {
        let report = self.profile.as_ref().map(|file| {
            let report = profile::Report::new(&total, source);
            let (path, text) =
                file.as_deref().map_or_else(|| (Path::new("-"), report.table()), |file| (file, report.page()));
            (path, text.into_bytes())
        });
        let stats = self.stats.as_deref().map(|path| (path, files::json(&Stats { kernels, ..total.into() })));
        Ok(report.into_iter().chain(stats).collect())
    }
}

/// What `--stats` writes.
#[derive(Serialize)]
pub struct Stats {
    #[serde(flatten)]
    total: Profile,
    /// The messages of machine code that spill or fill.
    #[serde(skip_serializing_if = "Option::is_none")]
    spills: Option<u64>,
    /// In the order of their modules and names.
    #[serde(skip_serializing_if = "Option::is_none")]
    kernels: Option<Vec<KernelStats>>,
}

impl From<Profile> for Stats {
    fn from(mut total: Profile) -> Self {
        let listings = std::mem::take(&mut total.listings);
        let spills = listings.values().flatten().filter(|it| it.spills).map(|it| it.runs).sum();
        Self { spills: total.timing.is_some().then_some(spills), total, kernels: None }
    }
}

#[derive(Serialize)]
pub(crate) struct KernelStats {
    name: String,
    launches: u64,
    #[serde(flatten)]
    executed: Profile,
}

/// Sums the lines that the runtime library wrote.
pub(crate) fn read_launches(path: &Path) -> Result<(Profile, Vec<KernelStats>)> {
    let (mut total, mut kernels) = (Profile::default(), BTreeMap::new());
    for launch in serde_json::Deserializer::from_slice(&files::read(path)?).into_iter() {
        let LaunchProfile { module, kernel: name, mut executed, .. } =
            launch.map_err(|error| files::cannot("read", path, error))?;
        let first = KernelStats { name: name.clone(), launches: 0, executed: Profile::default() };
        let kernel = kernels.entry((module, name.clone())).or_insert(first);
        // Outlining gives the kernels of all modules one name.
        let listings = std::mem::take(&mut executed.listings);
        kernel.launches += 1;
        kernel.executed.add(&executed);
        executed.listings =
            listings.into_values().map(|listing| (format!("{name} in module {module}"), listing)).collect();
        total.add(&executed);
    }
    // Each module has a text of its own.
    if kernels.keys().next().map(|key| key.0) != kernels.keys().next_back().map(|key| key.0) {
        total.by_visa_line.clear();
    }
    Ok((total, kernels.into_values().collect()))
}
