//! The Rust API, as a front end uses it.

#[path = "../../driver/examples/elementwise.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod elementwise;

use std::thread;

use genx_driver::{
    Ocloc, Simulation,
    dialects::{self, Access, DataSize, Message, Space, attribute, genx, lsc, with_segments},
    melior::{
        Context,
        dialect::DialectRegistry,
        ir::{
            BlockLike, Location, Module, RegionLike, Type, Value,
            operation::{OperationBuilder, OperationLike},
        },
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
fn ops_with_optional_operands_are_built_with_the_dialect_modules() {
    let context = &front_end_context();
    let shell = "func.func @k(%data: !llvm.ptr<1>, %other: vector<4xi32>) attributes {genx.kernel} {
        %address = llvm.ptrtoint %data : !llvm.ptr<1> to i64
        %mask = arith.constant dense<[true, false, true, false]> : vector<4xi1>
        return }";
    let module = Module::parse(context, shell).unwrap();
    let body = module.body().first_operation().unwrap().region(0).unwrap().first_block().unwrap();
    let first = body.first_operation().unwrap();
    let [address, mask] = [first, first.next_in_block().unwrap()].map(|op| Value::from(op.result(0).unwrap()));
    let (at, ints) = (Location::new(context, "program.toy", 1, 1), Type::parse(context, "vector<4xi32>").unwrap());
    let add = |op| body.insert_operation_before(body.terminator().unwrap(), op);
    let access = attribute(context, Access { space: Space::Global, align: 16, is_volatile: false });

    let load = genx::LoadOperation::builder(context, at).result(ints).address(address).mask(mask);
    let load = load.passthru(body.argument(1).unwrap().into()).access(access).build();
    let mixed = add(with_segments(context, load, &[1, 1, 1])).result(0).unwrap().into();
    let message = Message { space: Space::Global, data: DataSize::D32, vector: 4, scale: 1, offset: 16, channels: 0 };
    let block = lsc::load(context, ints, address, attribute(context, message), at);
    let block = add(with_segments(context, block, &[1, 0, 0])).result(0).unwrap().into();
    let sum = add(genx::add(context, &[mixed, block], at).into()).result(0).unwrap().into();
    add(genx::store(context, address, sum, access, at).into());

    let visa = genx_driver::compile_module(&module, pvc()).unwrap().visa();
    let results = assemble(&visa, device("pvc")).run(&[buffer(&[1, 2, 3, 4, 10, 20, 30, 40]), vector(&[5, 6, 7, 8])]);
    assert_eq!(results.get::<i32>(0)[..4], [11, 26, 33, 48]);
}

#[test]
fn an_op_without_its_segments_is_refused_at_its_place() {
    let context = &front_end_context();
    let (at, i64) = (Location::new(context, "program.toy", 7, 3), Type::parse(context, "i64").unwrap());
    let module = Module::new(at);
    let body = module.body();
    let address = body.append_operation(genx::undef(context, i64, at).into()).result(0).unwrap().into();
    let access = attribute(context, Access { space: Space::Global, align: 8, is_volatile: false });
    body.append_operation(genx::load(context, i64, address, access, at).into());
    let error = genx_driver::compile_module(&module, pvc()).unwrap_err().to_string();
    assert_contains(&error, "program.toy:7:3: error: 'genx.load' op operand count (1) does not match");
    assert_eq!(dialects::visa::KernelOperation::name(), "visa.kernel");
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
