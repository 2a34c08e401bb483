//! The differential tester's quick run, and checks that the tester itself finds and shrinks faults.

use genx_differential::{Case, Counts, run_together};

use crate::{
    harness::{Device, assert_contains, device, devices},
    machine::oclocs,
};

/// The same programs that `genx-differential --count 280` tests.
const PROGRAMS: u64 = 280;

fn run_on(is_wanted: impl Fn(&Device) -> bool) {
    let mut counts = Counts::default();
    let seeds = (0..PROGRAMS).zip(devices().collect::<Vec<_>>().into_iter().cycle());
    for (seed, device) in seeds.filter(|&(_, device)| is_wanted(device)) {
        let case = Case::new(seed, device);
        counts += case.run().unwrap_or_else(|failure| panic!("{}", case.shrink(failure).0));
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
fn random_programs_agree_as_machine_code() {
    let pairs =
        devices().filter(|device| device.name != "skl").flat_map(|device| oclocs(device).map(move |it| (device, it.1)));
    for (turn, (device, ocloc)) in (0..).zip(pairs) {
        let seeds = PROGRAMS + 16 * turn..PROGRAMS + 16 * (turn + 1);
        let cases: Vec<_> = seeds.map(|seed| Case::new(seed, device).through(ocloc.clone())).collect();
        // One runs alone, for all the checks.
        for (case, outcome) in cases.iter().zip([cases[0].run()].into_iter().chain(run_together(&cases[1..]))) {
            assert_eq!(outcome.unwrap_or_else(|failure| panic!("{}", case.shrink(failure).0)).binaries, 1);
        }
    }
}

#[test]
fn random_kernels_for_work_items_agree() {
    for (seed, device) in (0..48).zip(devices().collect::<Vec<_>>().into_iter().cycle()) {
        let case = Case::for_work_items(seed, device);
        case.run().unwrap_or_else(|failure| panic!("{}", case.shrink(failure).0));
    }
    for (device, (_, ocloc)) in ["dg2", "lnl"].map(device).map(|it| (it, oclocs(it).last().unwrap())) {
        let cases = Vec::from_iter((48..60).map(|seed| Case::for_work_items(seed, device).through(ocloc.clone())));
        for (case, outcome) in cases.iter().zip(run_together(&cases)) {
            assert_eq!(outcome.unwrap_or_else(|failure| panic!("{}", case.shrink(failure).0)).binaries, 1);
        }
    }
}

/// Seeds whose faults need a whole program: a missing wait for `a0`, a lost fill, and the guards of fused threads.
/// A change to the generator needs new ones.
#[test]
fn programs_that_debians_finalizer_would_get_wrong_agree() {
    for (seed, name) in [
        (878, "pvc"),
        (643, "dg2"),
        (3129, "tgllp"),
        (7596, "tgllp"),
        (13563, "tgllp"),
        (14317, "dg2"),
        (206648, "pvc"),
    ] {
        let (_, debians) = oclocs(device(name)).next().unwrap();
        Case::new(seed, device(name)).through(debians).run().unwrap_or_else(|failure| panic!("{seed}: {failure:?}"));
    }
}

/// In this seed's loop, one of two fused threads loads a register while the other, which is off, has a value there.
#[test]
fn a_fused_thread_that_is_off_misses_no_wait() {
    let (_, current) = oclocs(device("mtl")).last().unwrap();
    Case::for_work_items(43101, device("mtl")).through(current).run().unwrap_or_else(|failure| panic!("{failure:?}"));
}

#[test]
fn programs_have_all_that_the_tester_is_meant_to_cover() {
    let sources: String = (0..PROGRAMS).map(|seed| Case::new(seed, device("pvc")).source()).collect();
    for expected in ["spir_kernel", "memref<?x", "vector.gather", "genx.dpas", "llvm.genx.dpas2", "genx.barrier"] {
        assert!(sources.contains(expected), "no {expected}");
    }
}

#[test]
fn a_seed_always_gives_the_same_program() {
    let source = |seed| Case::new(seed, device("dg2")).source();
    assert_eq!(source(7), source(7));
    assert_ne!(source(7), source(8));
}

#[test]
fn a_wrong_instruction_is_found_and_shrunk() {
    // vISA does not say which arguments are memrefs.
    let cases =
        (0..PROGRAMS).map(|seed| Case::new(seed, device("pvc"))).filter(|case| !case.source().contains("memref"));
    let mut cases = cases.map(|case| case.tampered(|visa| visa.replace("xor (", "or (")));
    let (failure, case) = cases.find_map(|case| Some((case.run().err()?, case))).expect("some program needs its xor");
    let (shrunk, _) = case.shrink(failure);
    assert_contains(&shrunk, "wrong result");
    assert_contains(&shrunk, "--count 1 --device pvc");
    let instructions = shrunk.lines().filter(|line| line.contains(" = genx.")).count();
    assert!((1..=8).contains(&instructions), "{shrunk}");
}
