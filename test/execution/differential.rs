//! The differential tester's quick run, and checks that the tester itself finds and shrinks faults.

use genx_differential::{Case, Counts};

use crate::harness::{Device, assert_contains, device, devices};

/// The same programs that `genx-differential --count 280` tests.
const PROGRAMS: u64 = 280;

fn run_on(is_wanted: impl Fn(&Device) -> bool) {
    let mut counts = Counts::default();
    let seeds = (0..PROGRAMS).zip(devices().collect::<Vec<_>>().into_iter().cycle());
    for (seed, device) in seeds.filter(|&(_, device)| is_wanted(device)) {
        let case = Case::new(seed, device);
        counts += case.run().unwrap_or_else(|failure| panic!("{}", case.shrink(failure)));
    }
    // Any result agrees with an unspecified one.
    assert!(counts.compared_bytes > counts.unspecified_bytes, "{counts:?}");
}

#[test]
fn random_programs_agree_on_narrow_registers() {
    run_on(|device| device.grf_bytes == 32);
}

#[test]
fn random_programs_agree_on_wide_registers() {
    run_on(|device| device.grf_bytes != 32);
}

#[test]
fn a_seed_always_gives_the_same_program() {
    let source = |seed| Case::new(seed, device("dg2")).source();
    assert_eq!(source(7), source(7));
    assert_ne!(source(7), source(8));
}

#[test]
fn a_wrong_instruction_is_found_and_shrunk() {
    let mut cases =
        (0..PROGRAMS).map(|seed| Case::new(seed, device("pvc")).tampered(|visa| visa.replace("xor (", "or (")));
    let (failure, case) = cases.find_map(|case| Some((case.run().err()?, case))).expect("some program needs its xor");
    let shrunk = case.shrink(failure);
    assert_contains(&shrunk, "wrong result");
    assert_contains(&shrunk, "--count 1 --device pvc");
    let instructions = shrunk.lines().filter(|line| line.contains(" = genx.")).count();
    assert!((1..=8).contains(&instructions), "{shrunk}");
}
