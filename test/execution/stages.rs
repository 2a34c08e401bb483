//! IR from after any stage goes on from there, through the library. `test/lit/stages` has the tools.

use std::{fs, path::PathBuf};

use genx_dialects::ir::Module;
use genx_driver::{Compiled, Diagnostics, ErrorKind, Memrefs, OpLevel, confine};
use itertools::Itertools;

use crate::harness::*;

const STAGES: [&str; 6] = ["import", "optimize", "memory", "emulate", "legalize", "assign"];
const EVERYTHING: &str = include_str!("../lit/stages/Inputs/everything.mlir");

/// A module as text without locations, as `genx-opt` prints it, and as bytecode.
struct Stored {
    text: String,
    bytecode: Vec<u8>,
}

/// The module after each of the passes, which take what they can of `target`.
fn after_each(source: &str, passes: &[String], target: Target) -> Vec<Stored> {
    let options = target.chosen().to_string();
    let store = |module: &mut Module, name: &str| {
        let pass = genx_passes::passes().find(|pass| pass.name == name).unwrap();
        let is_taken = |word: &&str| pass.options.iter().any(|option| word.starts_with(option.name));
        module.run(&format!("{name}{{{}}}", options.split(' ').filter(is_taken).join(" ")))?;
        Some((module.to_string(), module.inspect(|op| Ok(op.bytecode()))?))
    };
    let lower = |module: &mut Module| passes.iter().map(|name| store(module, name)).collect::<Option<Vec<_>>>();
    let (stored, _) =
        confine::with_module(source.as_bytes(), "source", lower).unwrap_or_else(|error| panic!("{error}"));
    stored.into_iter().map(|(text, bytecode)| Stored { text, bytecode }).collect()
}

fn after_each_stage(source: &str, target: Target) -> Vec<Stored> {
    after_each(source, &STAGES.map(|stage| format!("genx-{stage}")), target)
}

fn go_on(stored: impl AsRef<[u8]>, target: Target) -> Result<Compiled, Diagnostics> {
    genx_driver::compile(stored.as_ref(), "stored", target)
}

/// The vISA with its marks, but not its lines of the source.
fn instructions(compiled: &Compiled) -> String {
    let is_place = |line: &&str| ["FILE ", "LOC "].iter().any(|start| line.trim_start().starts_with(start));
    compiled.visa().lines().filter(|line| !is_place(line)).join("\n")
}

/// Later stages are told only the device, so they take all else from the IR.
fn assert_goes_on(name: &str, source: &str, target: Target, is_tried: impl Fn(usize) -> bool) {
    let whole = genx_driver::compile(source.as_bytes(), "source", target).unwrap();
    let peaks = |compiled: &Compiled| {
        Vec::from_iter(compiled.report(None).kernels.iter().map(|kernel| kernel.pressure.peak_registers))
    };
    for (number, (stored, stage)) in after_each_stage(source, target).iter().zip(STAGES).enumerate() {
        let told = if stage == "import" { target } else { Target::new(target.device) };
        let resume = |bytes: &[u8]| go_on(bytes, told).unwrap_or_else(|error| panic!("{name} after {stage}: {error}"));
        let place = format!("{name} after {stage} on {}", target.device.name);
        if is_tried(number) {
            let from_text = resume(stored.text.as_bytes());
            assert!(instructions(&from_text) == instructions(&whole), "{place}, as text:\n{}", from_text.visa());
            assert_eq!((from_text.target(), peaks(&from_text)), (target, peaks(&whole)), "{place}");
        }
        if is_tried(number + 1) {
            assert!(resume(&stored.bytecode).visa() == whole.visa(), "{place}, as bytecode");
        }
    }
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), "..", folder])).unwrap();
    itertools::sorted(entries.map(|entry| entry.unwrap().path())).collect()
}

/// Each file takes the next of its devices, and each of its stages the other form.
fn assert_all_go_on(files: impl IntoIterator<Item = (PathBuf, Vec<&'static Device>)>) {
    let mut count = 0;
    for (path, devices) in files {
        let target = Target::new(devices[count % devices.len()]);
        let is_tried = |number: usize| tests_all() || (number + count).is_multiple_of(2);
        assert_goes_on(&path.to_string_lossy(), &fs::read_to_string(&path).unwrap(), target, is_tried);
        count += 1;
    }
    assert!(count >= 3);
}

#[test]
fn the_benchmark_goes_on_to_the_same_instructions() {
    let kernels = files_in("benchmark/kernels").into_iter().filter_map(|folder| {
        let launch: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("launch.json")).ok()?).unwrap();
        let devices = launch["devices"].as_array().unwrap().iter().map(|name| device(name.as_str().unwrap()));
        Some((folder.join("kernel.ll"), devices.collect())).filter(|(path, _)| path.exists())
    });
    assert_all_go_on(kernels);
}

#[test]
fn the_examples_go_on_to_the_same_instructions() {
    let examples = files_in("examples").into_iter().filter(|path| path.is_file());
    assert_all_go_on(examples.map(|path| (path, ["pvc", "bmg"].map(device).into())));
}

#[test]
fn calls_go_on_to_the_same_instructions() {
    assert_all_go_on(files_in("test/lit/control/Inputs").into_iter().map(|path| (path, devices().collect())));
}

fn unpromoted(name: &str) -> Target {
    let mut target = Target::new(device(name));
    target.promote_array_registers = 0;
    target
}

#[test]
fn options_are_taken_from_the_ir() {
    let mut target = unpromoted("dg2");
    (target.registers, target.max_lanes, target.stack_bytes, target.always_fuse) = (256, 16, 4096, true);
    (target.conventions.memrefs, target.conventions.op_level) = (Memrefs::Descriptor, OpLevel::Subgroup);
    let source = EVERYTHING.replace("gpu.thread_id x", "gpu.subgroup_id : index");
    assert_goes_on("everything", &source, target, |_| true);
}

/// Runs [`EVERYTHING`] with the checks, which need its marks to find the overrun.
fn assert_runs(text: &str, target: Target) -> Result<(), Diagnostics> {
    let kernel = try_compile(text, target)?.threads([2, 1, 1]).checked();
    let data = || array(&Vec::from_iter((0..32).map(|lane| lane % 16)), &[2, 16]);
    let results = kernel.run(&[data(), value(0_i64)]);
    let raised = |bound: i32| (0..16).map(move |lane| lane.max(bound));
    assert_eq!(results.get::<i32>(0), Vec::from_iter(raised(6).chain(raised(3))));
    assert_eq!(Vec::from_iter(itertools::sorted(results.printed().lines())), ["3 13", "6 20"]);
    assert_contains(&format!("{:?}", kernel.findings(&[data(), value(1_i64)])), "array");
    Ok(())
}

#[test]
fn text_from_after_each_stage_runs_and_is_checked() {
    for target in ["tgllp", "ptl"].map(unpromoted) {
        after_each_stage(EVERYTHING, target).iter().for_each(|stored| assert_runs(&stored.text, target).unwrap());
    }
}

#[test]
fn text_from_the_middle_of_a_stage_runs_or_is_refused() {
    let target = unpromoted("dg2");
    let names = Vec::from_iter(genx_passes::passes().skip(1).map(|pass| pass.name.to_owned()));
    let starts =
        [EVERYTHING.to_owned()].into_iter().chain(after_each_stage(EVERYTHING, target).into_iter().map(|it| it.text));
    let stages = names.chunk_by(|_, next| !STAGES.contains(&next.trim_start_matches("genx-")));
    for (start, passes) in starts.zip(stages) {
        for (stored, pass) in after_each(&start, &passes[1..], target).iter().zip(&passes[1..]) {
            if let Err(refusal) = assert_runs(&stored.text, target) {
                assert!(passes[0] == "genx-import" && refusal.kind() != ErrorKind::Bug, "after {pass}: {refusal}");
            }
        }
    }
}

/// As the first release stored it.
fn without_record(text: &str) -> String {
    format!("module {{\n{}", text.split_once('\n').unwrap().1)
}

#[test]
fn ir_without_a_record_is_judged_by_its_ops() {
    let target = unpromoted("pvc");
    for (stored, stage) in after_each_stage(EVERYTHING, target).iter().zip(STAGES) {
        let text = without_record(&stored.text);
        assert_runs(&text, target).unwrap();
        let is_doubted = compile_for(&text, target).remarks().contains("warning: this IR does not record its device");
        assert_eq!(is_doubted, matches!(stage, "legalize" | "assign"), "after {stage}");
    }
}

#[track_caller]
fn assert_bad_input(text: &str, options: &str, expected: &str) {
    let refusal = go_on(text, options.parse().unwrap()).err().unwrap_or_else(|| panic!("this goes on:\n{text}"));
    assert_contains(&refusal.to_string(), expected);
    assert!(refusal.0.iter().any(|error| error.position.as_ref().is_some_and(|at| at.line > 0)), "{refusal}");
    assert_ne!(refusal.kind(), ErrorKind::Bug, "{refusal}");
}

const SAXPY: &str = include_str!("../../examples/saxpy.mlir");

#[test]
fn an_option_cannot_change_once_a_stage_has_heeded_it() {
    let stored = after_each_stage(SAXPY, "device=pvc registers=256".parse().unwrap());
    let changes = [
        ("memrefs=descriptor", 0),
        ("xegpu-op-level=subgroup", 0),
        ("device=bmg", 1),
        ("registers=128", 1),
        ("always-fuse=1", 1),
        ("promote-array-registers=1", 1),
        ("promote-total-registers=1", 1),
        ("stack-bytes=64", 2),
        ("max-lanes=16", 4),
        ("cm-runtime=1", 6),
        ("device=pvc-xt-c0", 6),
    ];
    for ((change, first), (stage, stored)) in itertools::iproduct!(changes, stored.iter().enumerate()) {
        let options = format!("device=pvc {change}");
        if stage >= first {
            assert_bad_input(&stored.text, &options, &format!("so it cannot go on with `{change}`"));
        } else {
            let target = go_on(&stored.text, options.parse().unwrap()).unwrap().target();
            assert_contains(&target.to_string(), change);
        }
    }
}

#[test]
fn edited_ir_is_checked() {
    let stored = after_each_stage(SAXPY, Target::new(device("pvc")));
    let before_return = |line: &str| ("    return", format!("    {line}\n    return"));
    let claim = |stage: &str| ("genx.stage = \"optimize\"", format!("genx.stage = \"{stage}\""));
    let beside = |line: &str| ("\n}\n", format!("\n  {line}\n}}\n"));
    let division = "%x = genx.undef : i64\n%y = genx.udiv %x, %x : i64";
    let edits = [
        (0, before_return("%new = arith.constant 1 : i32"), "`arith.constant` has not been imported"),
        (1, claim("memory"), "`genx.load` was not lowered to messages"),
        (1, claim("legalize"), "it is not a bale"),
        (1, claim("assign"), "`func.func` cannot stand beside kernels that are assigned"),
        (1, claim("finished"), "in `genx.stage`: `finished` is not one of import, optimize,"),
        (1, ("registers=128", "registers=many".into()), "in `genx.options`: `registers=many` needs a number"),
        (3, before_return(division), "is past `genx-emulate`, but is not as that stage leaves it"),
        (4, beside("gpu.module @more {}"), "`gpu.module` cannot stand beside"),
        (5, beside("visa.kernel \"saxpy\" [] [] slm 0 private 0 { visa.ret }"), "two kernels or functions are named"),
        (5, ("\"mad\" (32)", "\"mad\" (32) pieces [32]".into()), "is a bale"),
        (5, ("\"mad\" (32)", "\"and\" (32)".into()), "takes 3 operands"),
        (5, ("\"mad\" (32)", "\"add3\" (32)".into()), "is not legal on pvc"),
    ];
    for (stage, (old, new), expected) in edits {
        assert_contains(&stored[stage].text, old);
        assert_bad_input(&stored[stage].text.replacen(old, &new, 1), "device=pvc", expected);
    }
}
