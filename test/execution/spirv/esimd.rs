//! ESIMD, as SPIR-V, as the front end's LLVM IR, and as what `llvm-spirv -r` makes of the SPIR-V.

use genx_driver::Linking;

use super::{kernel_of, link};
use crate::harness::*;

const SPIRV: &[u8] = include_bytes!("modules/esimd.spv");

fn check(module: &TestKernel) {
    let kernel = |name| kernel_of(module, name);
    let numbers = Vec::from_iter(0..64);
    let ints = |name, first: i32| kernel(name).run(&[buffer(&[&[first], &numbers[1..]].concat())]).get::<i32>(0);

    let total = |at: i32| (0..7).filter(|row| row % 4 == at / 16).map(|row| row + at % 16).sum::<i32>();
    assert_eq!(ints("InRegisters", 7), Vec::from_iter((0..64).map(total)));
    assert_eq!(ints("Unrolled", 0), Vec::from_iter((0..64).map(|at| at % 8 * 8 + at / 8)));
    assert_eq!(ints("Assembly", 0)[..16], Vec::from_iter((0..32).step_by(2)));
    assert_eq!([0, 1].map(|which| kernel("ByPointer").run(&[buffer(&[which, 7])]).get::<i32>(0)[1]), [49, 14]);
    assert_eq!(ints("RawSend", 0)[..16], numbers[16..32]);
    assert_eq!(ints("NarrowSurface", 0)[..16], [4, 5, 6, 7, 0, 0, 0, 0, 20, 21, 22, 23, 0, 0, 0, 0]);

    let floats = Vec::from_iter((0..16).map(|lane| lane as f32 * 1.5 - 9.0));
    let remainders = kernel("Remainder").run(&[buffer(&floats)]).get::<f32>(0);
    assert_eq!(remainders, Vec::from_iter(floats.iter().map(|&x| libm::remainderf(x, 4.0))));
    for (found, x) in kernel("Sine").run(&[buffer(&floats)]).get::<f32>(0).into_iter().zip(floats) {
        assert!((found - x.sin()).abs() < 1e-6, "sin {x} is not {found}");
    }

    let ids = kernel("Ids").groups([2, 1, 1]).threads([3, 1, 1]).run(&[zeros::<u32>(6)]);
    assert_eq!(ids.get::<u32>(0), [0, 1, 2, 100, 101, 102]);
    kernel("Asserts").run(&[buffer(&[1])]);
    assert_contains(&kernel("Asserts").fault(&[buffer(&[0])]), "it is positive");

    let report = module.compiled().report(None);
    let in_registers = report.kernels.iter().find(|each| each.name.ends_with("InRegisters")).unwrap();
    assert_eq!(in_registers.private_bytes, 0);
}

#[test]
fn spirv_runs() {
    for name in ["pvc", "bmg"] {
        check(&link(SPIRV, &Linking::default(), device(name)).shipped());
    }
}

#[test]
fn the_front_ends_llvm_ir_runs() {
    check(&link(include_bytes!("modules/esimd.bc"), &Linking::default(), device("pvc")));
}

#[test]
fn spirv_that_was_turned_back_into_llvm_ir_runs() {
    check(&link(include_bytes!("modules/esimd.reversed.bc"), &Linking::default(), device("bmg")));
}

#[test]
fn the_byte_order_of_a_module_makes_no_difference() {
    let swapped = Vec::from_iter(SPIRV.chunks(4).flat_map(|word| word.iter().rev().copied()));
    let [little, big] = [SPIRV, &swapped].map(|module| link(module, &Linking::default(), device("pvc")).visa());
    assert_eq!(little, big);
}

#[test]
fn a_module_that_is_cut_short_is_refused_at_an_instruction() {
    for (length, expected) in
        [(1001, "source:1:1: error: the file is cut short"), (SPIRV.len() - 4, "this function has no end")]
    {
        let refusal = try_link(&SPIRV[..length], &Linking::default(), Target::new(device("pvc"))).err().unwrap();
        assert_contains(&refusal.to_string(), expected);
    }
}

#[test]
fn a_race_is_told_by_the_lines_of_the_users_own_file() {
    let module = include_bytes!("../../../examples/esimd/histogram.spv");
    let kernel = link(module, &Linking::default(), device("bmg")).threads([2, 1, 1]);
    let findings = format!("{:?}", kernel.findings(&[zeros::<u8>(32), zeros::<u32>(16)]));
    for line in [23, 25] {
        assert_contains(&findings, &format!("histogram.cpp\", line: {line}"));
    }
}
