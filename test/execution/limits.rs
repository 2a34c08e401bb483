//! Inputs that are past each limit get an error with a place, and large ones within the limits compile.

use std::{fs, path::Path, process::Command};

use genx_dialects::{LLVM_PREFIX, ir::Context};
use genx_driver::{
    Diagnostics, Simulation, compile,
    limits::{self, Limit},
};

use crate::harness::{Target, assert_contains, device};

const DEEP: usize = 200_000;

fn refusal(source: impl AsRef<[u8]>, name: &str) -> Diagnostics {
    compile(source.as_ref(), name, Target::new(device("pvc"))).map(drop).expect_err("it compiles")
}

/// Text must be refused at a line.
#[track_caller]
fn assert_past(limit: Limit, source: impl AsRef<[u8]>, name: &str) {
    let Diagnostics(errors) = refusal(source, name);
    assert_contains(&errors[0].message, &limit.to_string());
    assert!(errors[0].position.as_ref().is_some_and(|at| at.line > 0 || name.ends_with("bc")), "{}", errors[0]);
}

fn mlir(before: &str, body: &str) -> String {
    format!(
        "{before}\nfunc.func @k(%m: memref<?xi32>, %c: i1, %n: index) attributes {{genx.kernel}} {{\n{body}\nreturn }}"
    )
}

fn llvm(before: &str, body: &str) -> String {
    format!("{before}\ndefine spir_kernel void @k(ptr addrspace(1) %p) {{\n{body}\nret void\n}}")
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

/// `line` for each number below `count`, with `THIS` and `NEXT` replaced by it and the one after it.
fn chain(count: usize, line: &str) -> String {
    (0..count).map(|at| line.replace("THIS", &at.to_string()).replace("NEXT", &(at + 1).to_string()) + "\n").collect()
}

/// What one of LLVM's own tools, which have no limits, makes of `text`.
fn converted(tool: &str, flags: &[&str], text: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let mut command = Command::new("bash");
    command.args(["-c", "ulimit -s hard && exec \"$@\"", "bash"]).arg(Path::new(LLVM_PREFIX).join("bin").join(tool));
    let output = command.args(flags).arg(file.path()).args(["-o", "-"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn bitcode(text: &str) -> Vec<u8> {
    converted("llvm-as", &["--disable-verify"], text)
}

fn bytecode(text: &str) -> Vec<u8> {
    converted(
        "mlir-opt",
        &["--emit-bytecode", "--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=false"],
        text,
    )
}

#[test]
fn the_manual_has_each_limit() {
    let page = include_str!("../../docs/reference/limits.md");
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    for limit in limits::ALL {
        let row = page.lines().find_map(|line| line.strip_prefix(&format!("| {} | ", limit.subject)));
        assert_eq!(row.and_then(|row| row.split(' ').next()).map(digits), Some(limit.most.to_string()), "{limit}");
    }
}

#[test]
fn a_huge_file_is_refused() {
    let message = refusal(vec![0; limits::SOURCE_BYTES.most as usize + 1], "k.mlir").to_string();
    assert_eq!(message, format!("k.mlir:0:0: error: {}", limits::SOURCE_BYTES));
}

#[test]
fn too_many_statements_are_refused() {
    assert_past(limits::STATEMENTS, ".\n".repeat(limits::STATEMENTS.most as usize + 1), "k.mlir");
}

#[test]
fn too_long_a_function_is_refused() {
    let (limit, most) = (limits::FUNCTION_STATEMENTS, limits::FUNCTION_STATEMENTS.most as usize);
    assert_past(limit, mlir("", &"gpu.barrier\n".repeat(most)), "k.mlir");
    let fences = llvm("", &"fence seq_cst\n".repeat(most));
    assert_past(limit, &fences, "k.ll");
    assert_past(limit, bitcode(&fences), "k.bc");
    // The parser stops at the first dot, so only the count reads on.
    let halves = mlir("", &".\n".repeat(most / 2 + 1)).repeat(2);
    assert_contains(&refusal(halves, "k.mlir").to_string(), "k.mlir:3:2: error: expected three consecutive dots");
}

#[test]
fn too_many_functions_are_refused() {
    let count = limits::FUNCTIONS.most as usize;
    let calls = llvm(&chain(count, "define void @fTHIS() { ret void }"), "");
    assert_past(limits::FUNCTIONS, &calls, "k.ll");
    assert_past(limits::FUNCTIONS, bitcode(&calls), "k.bc");
    let declarations = mlir(&chain(count, "func.func private @fTHIS()"), "");
    assert_past(limits::FUNCTIONS, &declarations, "k.mlir");
    assert_past(limits::FUNCTIONS, bytecode(&declarations), "k.mlirbc");
}

#[test]
fn deep_nesting_in_mlir_text_is_refused() {
    assert_past(limits::REGION_NESTING, mlir("", &nested("scf.if %c {\n", "", "}\n", DEEP)), "k.mlir");
    let affine = |expression: String| format!("#map = affine_map<(d0) -> ({expression})>");
    let sources = [
        format!("!type = {}", nested("tuple<", "i32", ">", DEEP)),
        format!("!type = {}", nested("() -> (", "i32", ")", DEEP)),
        format!("#list = {}", nested("[", "1", "]", DEEP)),
        format!("#place = loc({})", nested("\"name\"(", "unknown", ")", DEEP)),
        format!("#a0 = 1\n{}", chain(20_000, "#aNEXT = [#aTHIS]")),
        affine(nested("(", "d0", ")", DEEP)),
    ];
    sources.iter().for_each(|source| assert_past(limits::NESTING, source, "k.mlir"));
    for start in ["-", "d0 floordiv 2 + "] {
        assert_past(limits::AFFINE_OPERATORS, affine(start.repeat(DEEP) + "d0"), "k.mlir");
    }
}

#[test]
fn deep_nesting_in_llvm_text_is_refused() {
    let sources = [
        format!("@g = global {} undef", nested("[1 x ", "i32", "]", DEEP)),
        format!("@g = global i64 {}", nested("add (i64 ", "1", ", i64 1)", DEEP)),
        format!("@g = global ptr {}@g", "no_cfi ".repeat(DEEP)),
        format!("!0 = {}", nested("!{", "", "}", DEEP)),
        format!("%t0 = type i32\n{}", chain(20_000, "%tNEXT = type { %tTHIS }")),
        llvm(&(chain(20_000, "%tTHIS = type { %tNEXT }") + "%t20000 = type {}"), "alloca %t0, align 4"),
    ];
    sources.iter().for_each(|source| assert_past(limits::NESTING, source, "k.ll"));
    let load = format!("load {}, ptr addrspace(1) %p", nested("{", "i32", "}", 1000));
    assert_past(limits::AGGREGATE_NESTING, llvm("", &load), "k.ll");
}

#[test]
fn deep_metadata_is_refused() {
    let source = llvm(&(chain(100_001, "!THIS = distinct !{!NEXT}") + "!100001 = !{}"), "fence seq_cst, !hint !0");
    assert_past(limits::METADATA_NESTING, &source, "k.ll");
    assert_past(limits::METADATA_NESTING, bitcode(&source), "k.bc");
}

#[test]
fn deep_nesting_in_binary_files_is_refused() {
    let regions = nested("module {", "", "}", limits::REGION_NESTING.most as usize + 2);
    assert_past(limits::REGION_NESTING, bytecode(&regions), "k.mlirbc");
    let lists = format!("module attributes {{a.b = {}}} {{}}", nested("[", "1", "]", 17_000));
    assert_contains(&refusal(bytecode(&lists), "k.mlirbc").to_string(), &limits::NESTING.to_string());
    let arrays = format!("@g = external global {}", nested("[1 x ", "i32", "]", 17_000));
    assert_past(limits::NESTING, bitcode(&arrays), "k.bc");
}

#[test]
fn deep_nesting_in_visa_is_refused() {
    let parentheses = format!(".decl v v_type=P num_elts={}", nested("(", "1", ")", DEEP));
    for (limit, text) in [(limits::REGION_NESTING, "{".repeat(DEEP)), (limits::EXPRESSION_NESTING, parentheses)] {
        let error = Simulation::of_visa(&format!(".kernel k\n{text}"), "k.visaasm", device("pvc")).unwrap_err();
        assert!(error.to_string().starts_with("k.visaasm:2:") && error.to_string().ends_with(&limit.to_string()));
        assert_past(limit, llvm("", &format!("call void asm \"{text}\", \"\"()")), "k.ll");
    }
}

#[test]
fn long_chains_in_visa_are_refused() {
    let aliases = chain(100, ".decl vNEXT v_type=G type=d num_elts=1 alias=<vTHIS, 0>");
    let aliases = format!(".decl v0 v_type=G type=d num_elts=1\n{aliases}");
    let calls = chain(DEEP, ".global_function fTHIS\nfcall (M1, 1) fNEXT 0 0\nfret (M1, 1)");
    let statements = chain(5, &(".kernel kTHIS\n".to_owned() + &"LOC 1\n".repeat(1 << 20)));
    for (limit, text) in
        [(limits::ALIAS_NESTING, aliases), (limits::FUNCTIONS, calls), (limits::STATEMENTS, statements)]
    {
        let error = Simulation::of_visa(&format!(".kernel k\n{text}"), "k.visaasm", device("pvc")).unwrap_err();
        assert_contains(&error.to_string(), &limit.to_string());
    }
}

#[test]
fn names_that_double_at_each_step_are_refused() {
    let limit = limits::EXPANDED_PARTS;
    assert_past(limit, format!("!t0 = i32\n{}", chain(60, "!tNEXT = tuple<!tTHIS, !tTHIS>")), "k.mlir");
    assert_past(
        limit,
        format!("#l0 = loc(unknown)\n{}", chain(60, "#lNEXT = loc(callsite(#lTHIS at #lTHIS))")),
        "k.mlir",
    );
    let source = llvm(&(chain(60, "%tTHIS = type { %tNEXT, %tNEXT }") + "%t60 = type { i8 }"), "alloca %t0, align 4");
    assert_past(limit, &source, "k.ll");
    assert_past(limit, bitcode(&source), "k.bc");
}

#[test]
fn huge_vectors_and_numbers_are_refused() {
    let splat = mlir("", "%v = arith.constant dense<1> : vector<1000x1000000xi32>");
    assert_past(limits::LANES, &splat, "k.mlir");
    assert_past(limits::LANES, bytecode(&splat), "k.mlirbc");
    assert_past(limits::LANES, llvm("", "store <1000000000 x i32> splat (i32 1), ptr addrspace(1) %p"), "k.ll");
    assert_past(limits::LANES, bitcode(&llvm("", "load <1000000000 x i32>, ptr addrspace(1) %p, align 4")), "k.bc");
    assert_past(limits::INTEGER_BITS, mlir("", "%v = arith.constant dense<[1, 2]> : vector<2xi16000000>"), "k.mlir");
    assert_past(limits::INTEGER_BITS, bitcode("@g = external global i8000000"), "k.bc");
    assert_past(limits::WORD_BYTES, format!("@g = global i32 {}", "9".repeat(DEEP)), "k.ll");
    let copy = "%v = load <100000 x i32>, ptr addrspace(1) %p\nstore volatile <100000 x i32> %v, ptr addrspace(1) %p";
    assert_past(limits::VALUE_BYTES, llvm("", copy), "k.ll");
    let load = "<1000000 x i32> @llvm.genx.oword.ld.v1000000i32";
    let owords = llvm(&format!("declare {load}(i32, i32, i32)"), &format!("call {load}(i32 0, i32 1, i32 0)"));
    assert_past(limits::VALUE_BYTES, owords, "k.ll");
    assert_past(limits::AGGREGATE_PARTS, llvm("", "load [1000000000 x i32], ptr addrspace(1) %p"), "k.ll");
}

#[test]
fn huge_constants_are_refused() {
    let splats = chain(200, "store <1000000 x i64> splat (i64 NEXT), ptr addrspace(1) %p");
    assert_past(limits::CONSTANT_LANES, llvm("", &splats), "k.ll");
    let zeros = llvm("", "store { [1000000000 x i32] } zeroinitializer, ptr addrspace(1) %p");
    assert_past(limits::ZEROED_ELEMENTS, &zeros, "k.ll");
    assert_past(limits::ZEROED_ELEMENTS, bitcode("@g = global [1000000000 x ptr] zeroinitializer"), "k.bc");
    let memref = "memref<200000000xi32>";
    let source = mlir(&format!("memref.global @g : {memref} = dense<7>"), &format!("memref.get_global @g : {memref}"));
    assert_past(limits::INITIAL_BYTES, source, "k.mlir");
    let global =
        "llvm.mlir.global @g(dense<7> : tensor<200000000xi32>) {addr_space = 1 : i32} : !llvm.array<200000000 x i32>";
    assert_past(limits::INITIAL_BYTES, mlir(global, "llvm.mlir.addressof @g : !llvm.ptr<1>"), "k.mlir");
    let source = llvm("@g = addrspace(1) global [1000000000 x i32] zeroinitializer", "store i8 1, ptr addrspace(1) @g");
    assert_contains(&refusal(source, "k.ll").to_string(), &format!("the limit is {}", limits::GLOBAL_BYTES.most));
}

#[test]
fn calls_without_bound_are_refused() {
    let calls = |depth, body: &str| {
        let functions = chain(depth, &format!("define void @fTHIS() {{\n{body}\nret void\n}}"));
        llvm(&format!("{functions}define void @f{depth}() {{ ret void }}"), "call void @f0()")
    };
    assert_past(limits::INLINED_OPS, calls(80, "call void @fNEXT()\ncall void @fNEXT()"), "k.ll");
    assert_past(limits::CALL_NESTING, calls(1000, "call void @fNEXT()"), "k.ll");
    let outlined = calls(3000, "call void @fNEXT()").replace("() {", "() noinline {");
    assert_past(limits::CALL_DISTANCE, outlined, "k.ll");
}

#[test]
fn unrolling_without_bound_is_refused() {
    let body = "%v = arith.constant dense<1.0> : vector<1000000xf32>
                %sum = vector.reduction <add>, %v : vector<1000000xf32> into f32";
    assert_past(limits::UNROLLED_OPS, mlir("", body), "k.mlir");
}

#[test]
fn too_many_arguments_are_refused() {
    assert_past(
        limits::PARAMETERS,
        format!("define spir_kernel void @k({}i8) {{ ret void }}", "i8, ".repeat(5000)),
        "k.ll",
    );
}

#[test]
fn what_is_large_but_within_the_limits_compiles() {
    let brackets = "([{<".repeat(DEEP / 4);
    let sources = [
        mlir(&format!("// {brackets}\n#text = \"\\\"{brackets}\"\n#list = {}", nested("[", "1", "]", 10_000)), ""),
        mlir(&chain(20_000, "#setTHIS = affine_set<(d0) : (d0 - 1 >= 0, d0 <= 9)>"), ""),
        mlir("", &nested("scf.if %c {\n", "gpu.barrier", "}\n", 100)),
        llvm(&format!("; {brackets}\n/* {brackets} */ @\"{brackets}\" = global i8 0"), ""),
        llvm("@g = addrspace(1) global [200000000 x i32] zeroinitializer", "store i8 1, ptr addrspace(1) @g"),
    ];
    for source in sources {
        assert_contains(&compile(source.as_bytes(), "k", Target::new(device("pvc"))).unwrap().visa(), ".kernel \"k\"");
    }
}

/// Upstream's readers crash on some of these.
#[test]
fn a_damaged_binary_file_gets_an_error() {
    let body =
        "%v = arith.constant dense<[1, 2]> : vector<2xi32>\nvector.store %v, %m[%n] : memref<?xi32>, vector<2xi32>";
    let context = Context::default();
    let whole = context.parse(mlir("", body).as_bytes(), "k").unwrap().inspect(|module| Ok(module.bytecode())).unwrap();
    let damage = |at: usize| {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x02;
        compile(&bytes, "k.mlirbc", Target::new(device("pvc"))).err()
    };
    let errors: Vec<_> = (0..whole.len() / 2).filter_map(damage).collect();
    assert!(errors.iter().any(|error| error.to_string().starts_with("k.mlirbc:0:0: error: the file is damaged")));
}

#[test]
fn text_that_crashes_upstreams_readers_gets_an_error() {
    let tile = "%t = xegpu.create_nd_tdesc %m : memref<?xi32>
                  -> !xegpu.tensor_desc<32xindex, #xegpu.layout<sg_layout = [2], sg_data = [16]>>";
    assert_contains(&refusal(mlir("", tile), "k.mlir").to_string(), "k.mlir:4:1: error: this line is malformed");
    let matrix = "%a = memref.alloca() : memref<40x64xi16>
                  %d = xegpu.create_mem_desc %a : memref<40x64xi16> -> !xegpu.mem_desc<8x16xi16>";
    assert_contains(&refusal(mlir("", matrix), "k.mlir").to_string(), "k.mlir:4:24: error: 'xegpu.create_mem_desc' op");
    let store = "call void @llvm.masked.store(<1 x i8> poison, ptr addrspace(1) %p, i32 48, <1 x i1> poison)";
    assert_contains(&refusal(llvm("", store), "k.ll").to_string(), "Invalid alignment argument");
}

#[test]
fn text_that_ends_within_a_token_gets_the_parsers_error() {
    for end in ["\"open", "\"\\", "@", "@\"open", "%", "/* open"] {
        for name in ["k.mlir", "k.ll"] {
            assert_contains(&refusal(format!("\n{end}"), name).to_string(), &format!("{name}:2:"));
        }
    }
}

#[test]
fn a_number_of_millions_of_digits_is_refused() {
    assert_past(limits::WORD_BYTES, format!("@g = global i32 {}", "9".repeat(20 * DEEP)), "k.ll");
}

#[test]
fn an_error_may_quote_bytes_that_are_no_utf8() {
    assert_contains(&refusal(b"@g = global ptr @\"caf\xe9\"", "k.ll").to_string(), "caf\u{fffd}");
}

#[test]
fn a_fault_in_an_llvm_global_is_at_its_line() {
    for name in ["@pointer", "@0", r#"@"a \22=\\ b""#] {
        let globals = format!(
            "@own = global fp128 0xL00000000000000003FFF000000000000\n\n  {name} = addrspace(1) constant ptr @own"
        );
        let error = refusal(llvm(&globals, &format!("load ptr, ptr addrspace(1) {name}")), "k.ll").to_string();
        assert!(error.starts_with("k.ll:3:1: error:") && error.contains("f128"), "{error}");
    }
}

#[test]
fn a_name_that_visa_cannot_hold_is_refused() {
    for name in ["", r"a\00b"] {
        let source = format!(
            "\n\"func.func\"() <{{sym_name = \"{name}\", function_type = () -> ()}}> ({{ func.return }}) {{genx.kernel}} : () -> ()"
        );
        let error = refusal(source, "k.mlir").to_string();
        assert_eq!(error, "k.mlir:2:1: error: a kernel's name cannot be empty or hold a NUL");
    }
}

#[test]
fn a_kernel_that_asks_for_more_than_the_device_has_is_refused() {
    let wide = refusal("define spir_kernel void @k(<2048 x i32> %v) { ret void }", "k.ll").to_string();
    assert_contains(&wide, "k.ll:1:1: error: the arguments of kernel 'k' need");
    let source = "func.func @k() attributes {genx.kernel, genx.named_barriers = 256 : i32} { return }";
    assert_contains(
        &refusal(source, "k.mlir").to_string(),
        "k.mlir:1:1: error: a kernel has at most 32 named barriers",
    );
}
