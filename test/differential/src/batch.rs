//! Many programs in one run of `ocloc`, which takes longer to start than to finish a small kernel.

use genx_driver::{Compiled, Zebin};
use genx_ocloc::Job;
use genx_visa::Program;

use crate::check::without_panic;
use crate::{Case, Counts, Failure};

/// As [`Case::run`] on each of the `cases`, which are for one device and one `ocloc`.
pub fn run_together(cases: &[Case]) -> Vec<Result<Counts, Failure>> {
    let checked: Vec<_> =
        cases.iter().map(|case| without_panic(|| case.check_visa(&case.program, &case.expected))).collect();
    let shared = checked.iter().flatten().map(|(compiled, _)| compiled).filter(|compiled| can_share(compiled));
    let zebin = cases.first().and_then(|first| build(first, shared));
    let finish = |(case, checked): (&Case, Result<(Compiled, Counts), Failure>)| {
        let (compiled, mut counts) = checked?;
        match zebin.as_ref().filter(|_| can_share(&compiled)) {
            Some(zebin) => {
                counts += without_panic(|| {
                    case.check_binary(&case.program, &case.expected, &compiled, (zebin.clone(), vec![]))
                })?
            }
            None if case.ocloc.is_some() => return case.run(),
            None => {}
        }
        Ok(counts)
    };
    cases.iter().zip(checked).map(finish).collect()
}

/// The names of globals and functions might clash.
fn can_share(compiled: &Compiled) -> bool {
    let Program { functions, globals, .. } = Job::from(compiled).program;
    functions.is_empty() && globals.is_empty()
}

/// `None` if that fails, so that each program is tried alone.
fn build<'a>(first: &Case, all: impl Iterator<Item = &'a Compiled>) -> Option<Zebin> {
    let (ocloc, jobs) = (first.ocloc.as_ref()?, Vec::from_iter(all.map(Job::from)));
    let program =
        Program { kernels: jobs.iter().flat_map(|job| job.program.kernels.clone()).collect(), ..Program::default() };
    ocloc.zebin(Job::new(&program, first.device, jobs.into_iter().flat_map(|job| job.parameters).collect())).ok()
}
