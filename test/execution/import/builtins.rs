//! Calls of `__spirv_*` functions.

use super::*;
use crate::intel;

#[test]
fn ids_are_those_that_intels_compiler_gives() {
    let names =
        ["GlobalInvocationId", "LocalInvocationId", "WorkgroupId", "WorkgroupSize", "NumWorkgroups", "GlobalSize"];
    let function = |name: &str| format!("i64 @_Z{}__spirv_BuiltIn{name}i", 15 + name.len());
    let mut body = format!("%row = call spir_func {}(i32 1)\n", function(names[0]));
    for (column, name) in names.iter().enumerate() {
        body += &format!(
            "%{name} = call spir_func {}(i32 1)
             %at{column} = getelementptr [6 x i64], [6 x i64] addrspace(1)* %out, i64 %row, i32 {column}
             store i64 %{name}, i64 addrspace(1)* %at{column}\n",
            function(name)
        );
    }
    let rest = names.map(|name| format!("declare spir_func {}(i32)\n", function(name))).concat();
    let expected: Vec<u64> = (0..6).flat_map(|id| [id, id % 3, id / 3, 3, 2, 6]).collect();
    for kernel in intel::both(&intel::kernel("[6 x i64] addrspace(1)* %out", &body, &rest), device("bmg")) {
        assert_eq!(kernel.groups([1, 2, 1]).threads([1, 3, 1]).run(&[zeros::<u64>(36)]).get::<u64>(0), expected);
    }
}

#[test]
fn math_functions_by_their_mangled_names() {
    let x = [0.3, 1.0, 2.5, 7.25_f32];
    type Function = fn(f32) -> f32;
    let functions: [(&str, Function); 8] = [
        ("exp", f32::exp),
        ("native_exp", f32::exp),
        ("half_exp10", libm::exp10f),
        ("native_log", f32::ln),
        ("native_log10", f32::log10),
        ("native_rsqrt", |x| x.sqrt().recip()),
        ("trunc", f32::trunc),
        ("rint", f32::round_ties_even),
    ];
    for (name, function) in functions {
        let callee = format!("<4 x float> @_Z{}__spirv_ocl_{name}Dv4_f", 12 + name.len());
        let body = format!("%x = load <4 x float>, ptr addrspace(1) %in\n%y = call {callee}(<4 x float> %x)");
        let source = llvm(&(body + &stores(&["<4 x float> %y"])), &format!("declare {callee}(<4 x float>)"));
        let found = compile(&source, device("pvc")).run(&[buffer(&x), zeros::<f32>(4)]).get::<f32>(1);
        let is_close = |(x, found): (f32, &f32)| (found - function(x)).abs() <= 1e-5 * function(x).abs();
        assert!(x.into_iter().zip(&found).all(is_close), "{name} gives {found:?}");
    }
}

#[test]
fn a_control_barrier_fences_and_waits() {
    let callee = "void @_Z22__spirv_ControlBarrieriii";
    let source = llvm(&format!("call {callee}(i32 2, i32 2, i32 272)"), &format!("declare {callee}(i32, i32, i32)"));
    let visa = compile(&source, device("pvc")).visa();
    assert!(visa.find("lsc_fence").unwrap() < visa.find("    barrier").unwrap());
}

#[test]
fn a_refusal_gives_its_reason() {
    let source = llvm("call i32 @llvm.genx.bdpas()", "declare i32 @llvm.genx.bdpas()");
    assert_refused(&source, device("pvc"), "`llvm.genx.bdpas` is not supported: only devices after ptl have it");
}

#[test]
fn a_variable_may_be_loaded_as_wider_elements() {
    let body =
        "%both = load i64, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize\n".to_owned() + &stores(&["i64 %both"]);
    let source = llvm(&body, "@__spirv_BuiltInWorkgroupSize = external addrspace(1) global <3 x i32>");
    let results = compile(&source, device("pvc")).threads([2, 3, 1]).run(&[zeros::<u64>(1), zeros::<u64>(1)]);
    assert_eq!(results.get::<u32>(1), [2, 3]);
}
