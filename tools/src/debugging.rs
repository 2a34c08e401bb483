//! The options of `genx-run` for checks and traces.

use clap::Args;
use genx_driver::{Checks, Diagnostics, Grid, Traced};
use genx_environment::{CHECKS_VARIABLE, STRICT_VARIABLE, TRACE_VARIABLE};

use crate::Result;

#[derive(Args)]
#[command(next_help_heading = "Debugging")]
pub struct Debugging {
    /// What to warn of: all, none, some of undefined,races,barriers,memory,dependences,operands, or quick, which is all
    /// on the first groups of a long launch [default: all; for a program, quick]
    #[arg(long, value_name = "LIST")]
    checks: Option<Checks>,

    /// Check nothing, which is faster and lets groups run on all cores
    #[arg(long, conflicts_with = "checks")]
    no_checks: bool,

    /// Check every group, and make what the checks find errors
    #[arg(long)]
    pub strict: bool,

    /// Write each instruction and its values to standard error; of one group with =X,Y,Z, or of one thread with
    /// =X,Y,Z/X,Y,Z. `all` stands for any group or thread
    #[arg(long, value_name = "GROUP/THREAD", require_equals = true, num_args = 0..=1, default_missing_value = "all")]
    trace: Option<Traced>,
}

impl Debugging {
    fn chosen(&self) -> Option<Checks> {
        self.checks.or(self.no_checks.then_some(Checks::NONE))
    }

    pub fn checks(&self) -> Checks {
        let checks = self.chosen().unwrap_or(Checks::ALL);
        if self.strict { checks.throughout() } else { checks }
    }

    /// The threads to trace, which must be in the grid.
    pub fn trace(&self, grid: Grid) -> Result<Option<Traced>> {
        let Some(traced) = self.trace else { return Ok(None) };
        for (what, id, sizes) in [("group", traced.group, grid.groups), ("thread", traced.thread, grid.threads)] {
            if let Some(id) = id.filter(|id| id.iter().zip(sizes).any(|(&id, size)| id >= size)) {
                return Err(Diagnostics::error(format_args!(
                    "--trace names {what} {id:?}, which is not among {sizes:?}"
                )));
            }
        }
        Ok(Some(traced))
    }

    /// What tells the runtime library of the options that are given.
    pub fn environment(&self) -> impl Iterator<Item = (&'static str, String)> {
        let values = [
            (CHECKS_VARIABLE, self.chosen().map(|checks| checks.to_string())),
            (STRICT_VARIABLE, self.strict.then(|| "1".to_owned())),
            (TRACE_VARIABLE, self.trace.map(|traced| traced.to_string())),
        ];
        values.into_iter().filter_map(|(variable, value)| Some((variable, value?)))
    }
}
