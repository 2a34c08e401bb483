//! The pattern layer, through passes made for the purpose, and the lit tests that each real pass must have.

use std::{collections::BTreeSet, fs, path::Path};

use genx_dialects::{
    AluOp::{Add, Mul, Sub},
    Function, genx,
    ir::{Builder, Op, Pass, PassContext, Pattern, PatternKind, PatternSet, Result, Value, register_passes},
    lowerings,
    melior::{self, dialect::DialectRegistry, pass::PassManager},
    optimizations,
};

use crate::harness::assert_contains;

const SOURCE: &str = "
func.func @first(%x: i32) -> i32 {
  %0 = genx.add %x, %x : i32
  %1 = genx.sub %0, %x : i32
  %2 = genx.mul %1, %x : i32
  return %2 : i32
}
func.func @second(%x: i32) -> i32 {
  %0 = genx.mul %x, %x : i32
  return %0 : i32
}";

/// The module after a pass that is named `name` and does `run`, or the pass's errors.
fn after(name: &'static str, run: fn(&mut PassContext) -> Option<()>) -> std::result::Result<String, Vec<String>> {
    register_passes([&*Box::leak(Box::new(Pass { name, summary: "", options: &[], run }))]);
    let registry = DialectRegistry::new();
    genx_driver::register_dialects(&registry);
    let context = melior::Context::new_with_registry(&registry, false);
    let (sender, receiver) = std::sync::mpsc::channel();
    context.attach_diagnostic_handler(move |diagnostic| sender.send(diagnostic.to_string()).is_ok());
    let (mut module, manager) = (melior::ir::Module::parse(&context, SOURCE).unwrap(), PassManager::new(&context));
    melior::utility::parse_pass_pipeline(manager.as_operation_pass_manager(), &format!("builtin.module({name})"))
        .unwrap();
    manager.run(&mut module).map(|()| module.as_operation().to_string()).map_err(|_| receiver.try_iter().collect())
}

type Rule = for<'c> fn(Op<'c>, &Builder<'c>) -> Result<'c, bool>;

fn walk(context: &mut PassContext, table: &[Pattern<Rule>]) -> Option<()> {
    context.edit(|module, b| PatternSet::new(module, table.iter().copied())?.walk(module, b, |rule, op| rule(op, b)))
}

fn to_or<'c>(_: Op, alu: genx::Alu<'c>, b: &Builder<'c>) -> Value<'c> {
    b.or(alu.inputs[0], alu.inputs[1])
}

fn to_xor<'c>(_: Op, alu: genx::Alu<'c>, b: &Builder<'c>) -> Value<'c> {
    b.xor(alu.inputs[0], alu.inputs[1])
}

#[test]
fn two_lowerings_of_one_op_are_an_error() {
    lowerings! {
        static PATTERNS() = {
            "sums": genx::Alu[Add, Sub] => to_or,
            "differences": genx::Alu[Sub] => to_xor,
        }
    }
    let errors = after("test-two-lowerings", |context| walk(context, PATTERNS)).unwrap_err();
    assert_eq!(errors, ["internal compiler error: both `sums` and `differences` lower `genx.sub`"]);
}

#[test]
fn a_root_that_our_dialects_lack_is_an_error() {
    let errors = after("test-misspelt-root", |context| {
        let row = Pattern { name: "sums", roots: &["tosa.add", "genx.ad"], kind: PatternKind::Lowering, rule: () };
        context.edit(|module, _| PatternSet::new(module, [row]).map(drop))
    });
    assert_eq!(errors.unwrap_err(), ["internal compiler error: the root `genx.ad` of `sums` is no op"]);
}

#[test]
fn optimizations_share_a_root_and_the_first_that_applies_wins() {
    optimizations! {
        static PATTERNS() = {
            "never": genx::Alu => never,
            "differences": genx::Alu[Sub] => to_xor,
            "sums": genx::Alu[Add, Sub] => to_or,
        }
    }
    fn never(_: Op, _: genx::Alu, _: &Builder) -> bool {
        false
    }
    let module = after("test-shared-root", |context| walk(context, PATTERNS)).unwrap();
    for op in ["%0 = genx.or %arg0", "%1 = genx.xor %0", "%2 = genx.mul %1"] {
        assert_contains(&module, op);
    }
}

#[test]
fn a_set_applies_within_its_own_pattern_and_stops_at_the_first_error() {
    let errors = after("test-nested", |context| {
        context.edit(|module, b| {
            let row = Pattern {
                name: "note",
                roots: &["genx.add", "genx.sub", "genx.mul"],
                kind: PatternKind::Check,
                rule: (),
            };
            let (set, functions, mut seen) = (PatternSet::new(module, [row])?, Function::all_in(module), vec![]);
            let outcome = set.walk(functions[0].0, b, |(), op| {
                seen.push(op.name());
                if op.name() == Sub.op_name() {
                    return Err(op.error("stop"));
                }
                set.walk(functions[1].0, b, |(), inner| {
                    seen.push(inner.name());
                    Ok(false)
                })?;
                Ok(false)
            });
            assert_eq!(seen, [Add, Mul, Sub].map(|kind| kind.op_name()));
            outcome
        })
    });
    assert_eq!(errors.unwrap_err(), ["stop"]);
}

#[test]
fn a_walk_keeps_the_op_that_it_goes_on_to() {
    lowerings! {
        static PATTERNS() = {
            "erase-next": genx::Alu[Add] => erase_next,
        }
    }
    fn erase_next<'c>(op: Op<'c>, _: genx::Alu, b: &Builder<'c>) {
        b.replace(op.next().unwrap(), op.result());
    }
    let errors = after("test-erase-next", |context| walk(context, PATTERNS)).unwrap_err();
    assert_eq!(errors, ["internal compiler error: moving or erasing genx.sub, which a walk is at"]);
}

#[test]
fn each_pass_runs_alone_in_a_lit_test() {
    let names: BTreeSet<_> = genx_driver::passes().map(|pass| pass.name).collect();
    let mut untested = names.clone();
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    for file in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("lit")).flat_map(|folder| entries(&folder)) {
        let text = fs::read_to_string(file).unwrap_or_default();
        for line in text.lines().filter(|line| line.contains("RUN:")) {
            let flags = line.split([' ', '\'', '"', '=']).filter_map(|word| word.strip_prefix("--"));
            if let [only] = flags.filter(|flag| names.contains(flag)).collect::<Vec<_>>()[..] {
                untested.retain(|&name| name != only);
            }
        }
    }
    assert!(untested.is_empty(), "no test in test/lit runs just one of {untested:?}");
}
