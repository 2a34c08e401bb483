//! What the launches of a whole program executed.

use std::{collections::BTreeMap, path::Path};

use genx_driver::Profile;
use genx_runtime::LaunchProfile;
use serde::Serialize;

use crate::{Result, files};

#[derive(Serialize)]
pub(crate) struct Stats {
    #[serde(flatten)]
    total: Profile,
    /// In the order of their modules and names.
    kernels: Vec<KernelStats>,
}

#[derive(Serialize)]
struct KernelStats {
    name: String,
    launches: u64,
    #[serde(flatten)]
    executed: Profile,
}

impl Stats {
    /// Sums the lines that the runtime library wrote.
    pub fn read(path: &Path) -> Result<Self> {
        let (mut total, mut kernels) = (Profile::default(), BTreeMap::new());
        for launch in serde_json::Deserializer::from_slice(&files::read(path)?).into_iter() {
            let launch: LaunchProfile = launch.map_err(|error| files::cannot("read", path, error))?;
            let first = KernelStats { name: launch.kernel.clone(), launches: 0, executed: Profile::default() };
            let kernel = kernels.entry((launch.module, launch.kernel)).or_insert(first);
            kernel.launches += 1;
            kernel.executed.add(&launch.executed);
            total.add(&launch.executed);
        }
        // Each module has a text of its own.
        if kernels.keys().next().map(|key| key.0) != kernels.keys().next_back().map(|key| key.0) {
            total.by_visa_line.clear();
        }
        Ok(Self { total, kernels: kernels.into_values().collect() })
    }
}
