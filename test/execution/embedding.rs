//! The Rust API, as a front end uses it.

#[path = "../../driver/examples/elementwise.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod elementwise;

use std::{
    env, fs,
    process::{self, Command},
    thread,
};

use genx_driver::{
    Ocloc, Simulation,
    melior::{
        Context,
        dialect::DialectRegistry,
        ir::{BlockLike, Location, Module, operation::OperationBuilder},
    },
};

use crate::harness::*;

const SAXPY: &str = include_str!("../../examples/saxpy.mlir");

fn front_end_context() -> Context {
    let registry = DialectRegistry::new();
    genx_driver::register_dialects(&registry);
    let context = Context::new_with_registry(&registry, false);
    context.load_all_available_dialects();
    context
}

fn pvc() -> Target {
    Target::new(device("pvc"))
}

#[test]
fn the_example_front_end_computes_its_expression() {
    let (x, y): (Vec<_>, Vec<_>) = (0..1024).map(|at| (at as f32, 3.0 - at as f32 / 8.0)).unzip();
    let expected: Vec<_> = x.iter().zip(&y).map(|(x, y)| (x * x + 2.0).sqrt() - y / 0.3).collect();
    let compiled = elementwise::compile("x x * 2 + sqrt y 0.3 / -", pvc()).unwrap();
    let kernel = assemble(&compiled.visa(), device("pvc")).threads([16, 1, 1]);
    assert_eq!(kernel.run(&[buffer(&x), buffer(&y), zeros::<f32>(1024)]).get::<f32>(2), expected);
}

#[test]
fn a_fault_points_into_the_front_ends_source() {
    let compiled = elementwise::compile("x", pvc()).unwrap();
    let fault = Simulation::of(&compiled).unwrap().run(None, <_>::default(), &[1, 64, 64].map(zeros::<f32>));
    assert_contains(&fault.unwrap_err().to_string(), "expression:1:");
}

#[test]
fn a_module_is_left_as_it_is() {
    let context = front_end_context();
    let module = Module::parse(&context, SAXPY).unwrap();
    let before = module.as_operation().to_string();
    let compiled = genx_driver::compile_module(&module, pvc()).unwrap();
    assert_eq!(compiled.report(None).kernels[0].name, "saxpy");
    assert_eq!(module.as_operation().to_string(), before);
}

#[test]
fn an_invalid_module_gives_its_diagnostics() {
    let context = front_end_context();
    let at = Location::new(&context, "program.toy", 7, 3);
    let module = Module::new(at);
    module.body().append_operation(OperationBuilder::new("arith.addi", at).build().unwrap());
    let diagnostics = genx_driver::compile_module(&module, pvc()).unwrap_err();
    assert_contains(&diagnostics.to_string(), "program.toy:7:3: error: 'arith.addi' op requires");
}

#[test]
fn threads_get_what_one_thread_gets() {
    let work = |index: usize| {
        let target = Target::new(device(["skl", "tgllp", "dg2", "pvc"][index % 4]));
        let context = front_end_context();
        let compiled = genx_driver::compile_module(&Module::parse(&context, SAXPY).unwrap(), target).unwrap();
        let report = compiled.report(Some(&Ocloc::find(Some("ocloc".into())).zebin(&compiled).unwrap()));
        let refusal = genx_driver::compile(b"no.such_op", &format!("{index}.mlir"), target).unwrap_err();
        assert_contains(&refusal.to_string(), &format!("{index}.mlir:1:"));
        (compiled.visa(), report.kernels[0].native.unwrap(), refusal)
    };
    let together =
        thread::scope(|scope| [0, 1, 2, 3].map(|index| scope.spawn(move || work(index))).map(|it| it.join().unwrap()));
    assert_eq!(together, [0, 1, 2, 3].map(work));
}

#[test]
fn a_target_is_read_from_its_options() {
    let target: Target = " device=pvc  registers=256".parse().unwrap();
    assert_eq!((target.device.name, target.registers), ("pvc", 256));
    assert_eq!(target.to_string().parse(), Ok(target));
    assert_contains(&"device=pvc register=256".parse::<Target>().unwrap_err(), "`register=256` is not NAME=VALUE");
}

/// LLVM keeps a command line in globals, so this starts the tests' program again to run it.
#[test]
fn a_front_end_can_have_an_opt_of_its_own() {
    const COMMAND_LINE: &str = "GENX_TEST_OPT";
    if let Ok(words) = env::var(COMMAND_LINE) {
        genx_driver::register_passes();
        process::exit(genx_dialects::ir::opt_main(words.split(' ').map(Into::into)).into());
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("k.mlir"), SAXPY).unwrap();
    let status = |words| {
        let mut again = Command::new(env::current_exe().unwrap());
        again.arg("a_front_end_can_have_an_opt_of_its_own").env(COMMAND_LINE, words).current_dir(&folder);
        again.output().unwrap().status.code()
    };
    assert_eq!(status("opt k.mlir --genx-import -o imported.mlir"), Some(0));
    assert_contains(&fs::read_to_string(folder.path().join("imported.mlir")).unwrap(), "genx.constant");
    assert_eq!(status("opt missing.mlir"), Some(1));
}
