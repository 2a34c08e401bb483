//! Machine code: Intel's and ours.

mod damage;
mod encoding;
mod opencl;
mod patch;
mod workarounds;

use std::{
    cell::OnceCell,
    env,
    hash::{DefaultHasher, Hash, Hasher},
};

use genx_driver::{Compiled, ErrorKind, Grid, Ocloc, Outcome, Simulation};

use crate::{
    harness::{Argument, Device, Target},
    intel::Release,
};

/// One of so many kernels also runs as machine code, unless `GENX_TEST_MACHINE` has another number.
const ONE_IN: u64 = 40;

pub fn ocloc() -> Ocloc {
    Ocloc::find(Some(Release::Current.program().into()))
}

/// Each that compiles for the device.
pub fn oclocs(device: &Device) -> impl Iterator<Item = (Release, Ocloc)> {
    let older = Some(Release::of(device)).filter(|release| matches!(release, Release::Debian));
    older.into_iter().chain([Release::Current]).map(|release| (release, Ocloc::find(Some(release.program().into()))))
}

/// The binary of a test's kernel, which is made when that first runs. It is `None` if genx says that it can't have one.
#[derive(Default)]
pub struct Shipped(OnceCell<Option<Simulation>>);

impl Shipped {
    /// The same kernels have their turn in every run.
    pub fn sometimes(source: &str, target: Target) -> Option<Self> {
        let one_in = env::var("GENX_TEST_MACHINE").map_or(ONE_IN, |number| number.parse().unwrap());
        let mut hasher = DefaultHasher::new();
        (source, target.device.name).hash(&mut hasher);
        (target.device.name != "skl" && hasher.finish().is_multiple_of(one_in)).then(Self::default)
    }

    /// Its vISA has run without a fault or a finding, and so must this.
    pub fn run(
        &self,
        compiled: &Compiled,
        kernel: Option<&str>,
        mut grid: Grid,
        arguments: &[Argument],
    ) -> Option<Outcome> {
        let simulation = self.0.get_or_init(|| match ocloc().traced_zebin(compiled) {
            Ok(built) => Some(Simulation::of_machine_code(compiled, built).unwrap()),
            Err(refusal) if refusal.kind() != ErrorKind::Bug && !refusal.to_string().contains("ocloc ('") => None,
            Err(failure) => panic!("{failure}"),
        });
        (grid.checks.dependences, grid.checks.operands) = (true, true);
        grid.step_limit = grid.step_limit.saturating_mul(8);
        let outcome = simulation
            .as_ref()?
            .run(kernel, grid, arguments)
            .unwrap_or_else(|fault| panic!("as machine code: {fault}"));
        if let Some(finding) = outcome.findings.first() {
            panic!(
                "as machine code: {finding}{}",
                finding.notes.iter().map(|note| format!("\n{note}")).collect::<String>()
            );
        }
        Some(outcome)
    }
}
