//! The options that say how to launch a kernel, which `genx-run` and the Python package share.

use std::num::NonZeroUsize;

use clap::Args;
use genx_driver::{Diagnostics, Grid, Target};
use genx_environment::STEP_LIMIT_VARIABLE;

use crate::{Result, argument, debugging::Debugging};

#[derive(Args)]
pub struct Launching {
    /// The number of thread groups
    #[arg(long, value_name = "X,Y,Z", default_value = "1,1,1", value_parser = argument::sizes)]
    groups: [u32; 3],

    /// The number of hardware threads in each group. For a kernel at subgroup or workgroup level it counts lanes, and at
    /// lane level work-items
    #[arg(long, value_name = "X,Y,Z", default_value = "1,1,1", value_parser = argument::sizes)]
    threads: [u32; 3],

    /// Stop when one group has executed this many instructions [default: 100000000]
    #[arg(long, value_name = "N")]
    step_limit: Option<u64>,

    /// The most host threads that run groups, with --no-checks [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    pub debugging: Debugging,
}

impl Launching {
    pub fn grid(&self, target: Target) -> Result<Grid> {
        let mut grid = Grid::default();
        (grid.groups, grid.jobs, grid.step_limit) =
            (self.groups, self.jobs, self.step_limit.unwrap_or(grid.step_limit));
        grid.threads = target.conventions.op_level.hardware_threads(self.threads).map_err(Diagnostics::error)?;
        (grid.checks, grid.trace) = (self.debugging.checks(), self.debugging.trace(grid)?);
        Ok(grid)
    }

    /// The environment variables of the simulator in another process.
    pub(crate) fn environment(&self) -> Vec<(&'static str, String)> {
        let step_limit = self.step_limit.map(|limit| (STEP_LIMIT_VARIABLE, limit.to_string()));
        self.debugging.environment().chain(step_limit).collect()
    }
}
