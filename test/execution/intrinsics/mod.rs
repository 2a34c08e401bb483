//! Each intrinsic that we import, against what Intel's compiler does with it. The calls are in `calls/`.

mod compilers;
mod kernel;
mod messages;
mod opencl;
mod results;
mod samples;
mod table;

use std::{collections::BTreeMap, env};

use itertools::Itertools;

use self::{
    compilers::{Built, Compiler},
    results::Launch,
    table::{By, Case, Exemption, Subject},
};
use crate::harness::tests_all;

macro_rules! tables {
    ($($name:ident)*) => {
        const TABLES: &[&str] = &[$(stringify!($name)),*];
        $(#[test] fn $name() { check(stringify!($name)); })*
    };
}

tables!(integers floats matrices regions legacy lsc images units system spirv);

/// How an intrinsic is checked, from the best way on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Evidence {
    Results,
    Message,
    ResultsOfTwin,
    MessageOfTwin,
    StatedReason,
}

#[test]
fn each_imported_intrinsic_has_a_row() {
    let cases: Vec<_> = TABLES.iter().flat_map(|name| table::read(name, true)).collect();
    let evidence = |case: &Case| match (&case.twin, case.compared.by) {
        _ if case.exemption.is_some() => Evidence::StatedReason,
        (None, By::Results) => Evidence::Results,
        (None, _) => Evidence::Message,
        (Some(_), By::Results) => Evidence::ResultsOfTwin,
        (Some(_), _) => Evidence::MessageOfTwin,
    };
    let rows = cases.iter().flat_map(|case| case.intrinsics().iter().map(|name| (name.as_str(), evidence(case))));
    let in_opencl = Vec::from_iter(opencl::builtins().into_iter().chain(crate::work_items::tested_builtins()));
    let rows = rows.chain(in_opencl.iter().map(|name| (name.as_str(), Evidence::Results)));
    let best: BTreeMap<_, _> = rows.into_grouping_map().min().into_iter().collect();

    let page = genx_passes::intrinsics_page();
    let imported = page.lines().filter(|line| line.contains("` | emitted")).filter_map(|line| line.split('`').nth(1));
    let is_intels = |name: &&str| ["llvm.genx.", "llvm.vc.", "__spirv_"].iter().any(|start| name.starts_with(start));
    let missing: Vec<_> = imported.filter(is_intels).filter(|name| !best.contains_key(name)).collect();
    assert!(missing.is_empty(), "test/execution/intrinsics/calls has no row for {missing:?}");

    let ordinary: usize = TABLES.iter().map(|name| table::read(name, false).len()).sum();
    println!("{} calls of {} intrinsics; an ordinary run takes {ordinary}", cases.len(), best.len());
    for (evidence, names) in best.iter().map(|(name, way)| (way, name)).into_group_map().into_iter().sorted() {
        println!("{evidence:?}: {}: {}", names.len(), names.iter().join(" "));
    }
}

/// The most kernels in a module.
const BATCH: usize = 100;

fn check(table: &str) {
    let wanted = env::var("GENX_CALLS").ok();
    let mut cases = table::read(table, tests_all() || wanted.is_some());
    cases.retain(|case| wanted.as_ref().is_none_or(|part| case.text.contains(part)));
    // A refusal would take the other kernels of its module with it.
    let is_alone = |case: &Case| {
        matches!((&case.subject, &case.exemption), (Subject::Program(..), _) | (_, Some(Exemption::Refused)))
    };
    let module = |(index, case): &(usize, &Case)| (case.device.name, is_alone(case).then_some(*index));
    let mut faults = vec![];
    for (_, group) in cases.iter().enumerate().into_group_map_by(module) {
        for batch in group.into_iter().map(|(_, case)| case).collect_vec().chunks(BATCH) {
            let [ours, theirs] = [Compiler::Ours, Compiler::Intels].map(|compiler| compiler.build(batch));
            for ((case, ours), theirs) in batch.iter().zip(ours).zip(theirs) {
                let Err(fault) = judge(case, &ours, &theirs) else { continue };
                faults.push(format!("{}\n    {}", case.text, fault.trim_end().replace('\n', "\n    ")));
                if wanted.is_some() {
                    println!("{}", Compiler::Ours.source(&[case]));
                    [ours, theirs].iter().flatten().for_each(|built| println!("{}", built.listing()));
                }
            }
        }
    }
    assert!(
        faults.is_empty(),
        "{} of {} calls fail:\n{}",
        faults.len(),
        cases.len(),
        faults.iter().sorted().join("\n")
    );
}

fn judge(case: &Case, ours: &Result<Built, String>, theirs: &Result<Built, String>) -> Result<(), String> {
    let launch = Launch::of(case);
    let [ours, theirs] = [ours, theirs].map(|built| built.as_ref().map_err(String::clone));
    let comparison = if case.compared.by == By::Results {
        let run = |built: &Built| launch.run(&built.module.1, &built.kernel);
        let ours = run(ours?)?;
        theirs.and_then(run).map(|theirs| launch.difference(&ours, &theirs, case.compared))
    } else {
        let is_exact = case.compared.by == By::Message;
        let sent = |built: &Built| match is_exact {
            true => messages::sent(&built.listing(), case.device, &launch),
            false => messages::ordered(&built.listing(), case.device),
        };
        let ours = sent(ours?)?;
        theirs.and_then(sent).map(|theirs| {
            let agree = if is_exact { ours == theirs } else { theirs.iter().all(|each| ours.contains(each)) };
            (!agree || theirs.is_empty()).then(|| format!("we send {ours:#?}, and Intel {theirs:#?}"))
        })
    };
    match (comparison, case.exemption) {
        (Ok(None), None) | (Ok(Some(_)), Some(Exemption::Differs)) | (Err(_), Some(Exemption::Refused)) => Ok(()),
        (Ok(None), _) => Err("the compilers agree, so the row's reason does not hold".to_owned()),
        (Ok(Some(difference)), _) => Err(difference),
        (Err(log), _) => Err(format!("Intel's: {log}")),
    }
}
