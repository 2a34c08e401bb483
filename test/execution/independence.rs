//! A kernel's code does not depend on what else is in its module.

use std::{fs, path::PathBuf};

use genx_visa::Program;
use itertools::Itertools;

use crate::harness::*;

/// The vISA of each kernel and of what it reaches, without source lines. Symbols are numbered as they appear.
fn code_of(source: &str, device: &'static Device) -> Vec<(String, String)> {
    let mut program: Program = genx_visa::parse(&compile(source, device).visa()).unwrap();
    let functions = program.functions.iter_mut().map(|function| &mut function.body);
    let instructions = program.kernels.iter_mut().chain(functions).flat_map(|body| &mut body.instructions);
    instructions.for_each(|instruction| instruction.location = None);
    let code = |kernel| {
        let bodies = program.reached_from(kernel);
        // Declarations are sorted by those names.
        let mut text = bodies.iter().join("\n").lines().filter(|line| !line.starts_with(".funcdecl")).join("\n");
        let names = bodies.iter().flat_map(|body| body.named_functions()).map(|(name, _)| name).unique();
        for (number, name) in names.enumerate() {
            text = text.replace(&format!("\"{name}\""), &format!("#{number}"));
            text = text.replace(&format!(") {name} "), &format!(") #{number} "));
            text.extend(program.globals.iter().find(|global| global.name == name).map(|it| format!("{:?}", it.data)));
        }
        text
    };
    program.kernels.iter().map(|kernel| (kernel.name.clone(), code(kernel))).collect()
}

/// Compiles each part alone, and then the `pairs` of them together.
fn check(
    parts: &[String],
    pairs: impl IntoIterator<Item = (usize, usize)>,
    join: impl Fn(&[&str]) -> String,
    device: &'static Device,
) {
    let alone: Vec<_> = parts.iter().map(|part| code_of(&join(&[part]), device)).collect();
    for (first, second) in pairs {
        let together = code_of(&join(&[&parts[first], &parts[second]]), device);
        let names = together.iter().map(|kernel| &kernel.0).join(" and ");
        for (found, expected) in together.iter().zip_eq(alone[first].iter().chain(&alone[second])) {
            assert!(found == expected, "on {}, with {names}:\n{}\nAlone:\n{}", device.name, found.1, expected.1);
        }
    }
}

/// Each in a pair. All pairs would take minutes.
fn neighbours(parts: &[String]) -> impl Iterator<Item = (usize, usize)> {
    (0..parts.len()).circular_tuple_windows().step_by(2)
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let folder = format!("{}/../{folder}", env!("CARGO_MANIFEST_DIR"));
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).sorted()
}

#[test]
fn pairs_of_examples() {
    let files = files_in("examples").filter(|path| path.extension().is_some_and(|extension| extension == "mlir"));
    let examples: Vec<_> = files.map(|path| fs::read_to_string(path).unwrap()).collect();
    assert!(examples.len() > 1);
    let join = |parts: &[&str]| parts.iter().map(|part| format!("module {{\n{part}}}\n")).collect();
    check(&examples, neighbours(&examples), join, device("bmg"));
}

/// LLVM IR in one file, where each part has its own attribute groups and nothing is declared twice.
fn link(parts: &[&str]) -> String {
    let parts: Vec<_> =
        parts.iter().zip(1..).map(|(part, number)| part.replace(" #", &format!(" #{number}"))).collect();
    let is_shared = |line: &&str| line.starts_with("target ") || line.starts_with("declare ");
    let (shared, own): (Vec<_>, Vec<_>) = parts.iter().flat_map(|part| part.lines()).partition(is_shared);
    let shared =
        shared.into_iter().unique_by(|line| line.split('(').next()).sorted_by_key(|line| !line.starts_with('t'));
    shared.chain(own).join("\n")
}

#[test]
fn pairs_of_benchmark_kernels() {
    let kernels = files_in("benchmark/kernels").filter_map(|folder| fs::read_to_string(folder.join("kernel.ll")).ok());
    let kernels: Vec<_> = kernels.collect();
    assert!(kernels.len() > 1);
    check(&kernels, neighbours(&kernels), link, device("pvc"));
}

/// What the kernels share, and then each kernel.
fn sharing() -> (&'static str, Vec<String>) {
    let mut parts = include_str!("../lit/tools/Inputs/sharing.ll").split("\n; ---");
    (parts.next().unwrap(), parts.map(|part| format!(";{part}\n")).collect())
}

#[test]
fn pairs_that_share_callees_globals_and_printf() {
    let (shared, kernels) = sharing();
    let pairs = (0..kernels.len()).permutations(2).map(|pair| (pair[0], pair[1]));
    check(&kernels, pairs, |parts| shared.to_owned() + &parts.concat(), device("pvc"));
}

#[test]
fn unused_functions_and_globals() {
    let (shared, kernels) = sharing();
    for kernel in &kernels {
        let unused = kernels.iter().filter(|&other| other != kernel).join("").replace("spir_kernel", "internal");
        let [crowded, alone] = [unused, String::new()].map(|rest| format!("{shared}{rest}{kernel}"));
        assert_eq!(code_of(&crowded, device("tgllp")), code_of(&alone, device("tgllp")));
    }
}

#[test]
fn each_version_of_a_shared_callee_computes_the_same() {
    let (shared, kernels) = sharing();
    let all = compile(&(shared.to_owned() + &kernels.concat()), device("pvc"));
    let run = |name: &str| all.clone().named(name).run(&[zeros::<i32>(16), value(3)]);
    for (name, expected) in [("k_calls", 18), ("k_addresses", 6), ("k_rounds", 6), ("k_even", 0), ("k_odd", 1)] {
        assert_eq!(run(name).get::<i32>(0)[0], expected, "{name}");
    }
    assert_eq!([run("k_says").printed(), run("k_answers").printed()], ["up", "yes"]);
}

#[test]
fn a_kernel_that_loads_a_pointer_knows_the_strings_of_the_others() {
    let source = r#"@text = internal addrspace(2) constant [3 x i8] c"hi\00"
        @format = internal addrspace(2) constant [3 x i8] c"%s\00"
        declare spir_func i32 @printf(ptr addrspace(2), ...)
        define spir_kernel void @give(ptr addrspace(1) %slot) {
          store ptr addrspace(2) @text, ptr addrspace(1) %slot
          ret void
        }
        define spir_kernel void @take(ptr addrspace(1) %slot) {
          %text = load ptr addrspace(2), ptr addrspace(1) %slot
          call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, ptr addrspace(2) %text)
          ret void
        }"#;
    let (_, code) = code_of(source, device("pvc")).pop().unwrap();
    assert_contains(&code, &format!("{:?}", b"hi\0"));
}
