//! Each error says who can do something about it. `test/lit/embedding` has the same for the C API.

use genx_driver::{
    Diagnostics,
    ErrorKind::{self, *},
    Severity, Simulation,
};

use crate::{harness::*, text::mlir};

#[track_caller]
fn assert_kind(refusal: Option<Diagnostics>, kind: ErrorKind, expected: &str) {
    let refusal = refusal.unwrap_or_else(|| panic!("there is no error with `{expected}`"));
    assert_contains(&refusal.to_string(), expected);
    assert_eq!(refusal.kind(), kind, "{refusal}");
    assert!(refusal.0.iter().all(|each| each.kind.is_some() == (each.severity == Severity::Error)), "{refusal:?}");
}

fn assembly(text: &str) -> String {
    mlir("", &format!("genx.asm \"{text}\", \"\" () : () -> ()"))
}

#[test]
fn the_compiler_tells_the_kinds_apart() {
    let wide = "%v = genx.undef : vector<8192xi32>\ngenx.asm \"\", \"r\" (%v) : (vector<8192xi32>) -> ()";
    let cases = [
        ("no.such_op".to_owned(), "", BadInput, "no.such_op"),
        (mlir("", "%x = genx.read_register \"%nothing\" 0 : i32"), "", BadInput, "names no predefined variable"),
        (assembly("mov (M1, 1) nothing(0,0)<1> 0:d"), "", BadInput, "'nothing' is not declared"),
        (assembly("breakpoint"), "", Unsupported, "a debugger's instruction"),
        (mlir("", "gpu.printf \"hello\""), "cm-runtime=1", Unsupported, "the CM runtime has none"),
        (mlir("%v: vector<2000000xi8>", ""), "", Limit, "too many lanes"),
        (mlir("%a: vector<1500xi32>, %b: vector<1500xi32>", ""), "", Limit, "bytes of registers"),
        (mlir("", wide), "", Limit, "registers that a variable may span"),
    ];
    for (source, options, kind, expected) in cases {
        assert_kind(try_compile(&source, format!("device=pvc {options}").parse().unwrap()).err(), kind, expected);
    }
}

#[test]
fn a_kind_outlasts_the_pass_that_compiles_a_gpu_module() {
    let program = format!("{}\nfunc.func @main() {{ return }}", assembly("breakpoint"));
    let (target, format) = (Target::new(device("pvc")), genx_driver::ObjectFormat::Visa);
    let refusal = genx_driver::compile_program(program.as_bytes(), "program", "main", target, format).err();
    assert_kind(refusal, Unsupported, "a debugger's instruction");
}

#[test]
fn the_reader_of_visa_tells_the_kinds_apart() {
    let scopes = "{\n".repeat(3000);
    let cases =
        [("mov", BadInput, "expected"), ("breakpoint", Unsupported, "does not run"), (&scopes, Limit, "levels")];
    for (line, kind, expected) in cases {
        assert_kind(Simulation::of_visa(&format!(".kernel k\n{line}\n"), "k", device("pvc")).err(), kind, expected);
    }
}

#[test]
fn a_panic_in_a_pass_is_a_bug() {
    use genx_dialects::ir::{Pass, register_passes};
    static BROKEN: Pass = Pass { name: "broken", summary: "", options: &[], run: |_| panic!("on purpose") };
    register_passes([&BROKEN]);
    let refusal = genx_driver::confine::with_module(b"module {}", "empty", |module| module.run("broken")).err();
    assert_kind(refusal, Bug, "internal compiler error: on purpose");
}
