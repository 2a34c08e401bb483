//! Subroutines and stack calls.

use super::{check, input};
use crate::{harness::*, intel::Release};

/// A function of each kind that is not inlined, with the instruction that calls it.
const KINDS: [(&str, &str); 2] = [("noinline", " call "), ("\"VCStackCall\"", " fcall ")];

#[test]
fn recursion_keeps_each_levels_registers_and_memory() {
    for device in devices() {
        let kernel = compile(input!("recursion.ll"), device);
        let found = kernel.clone().named("fibonacci").run(&[value(10), zeros::<i32>(8)]).get::<i32>(1);
        assert_eq!(found, Vec::from_iter((1..=8).map(|first| 89 * first)));
        assert_eq!(kernel.named("sixth").run(&[zeros::<i32>(8)]).get::<i32>(0), [13; 8]);
    }
}

#[test]
fn a_stack_that_is_too_small_is_a_fault_and_an_option_enlarges_it() {
    let mut target = Target::new(device("pvc"));
    let fault = |target| {
        compile_for(input!("recursion.ll"), target)
            .named("fibonacci")
            .step_limit(20_000)
            .fault(&[value(200), zeros::<i32>(8)])
    };
    assert_contains(&fault(target), "out-of-bounds");
    target.stack_bytes = 32768;
    assert_contains(&fault(target), "step limit");
}

#[test]
fn a_function_of_another_module_gets_a_stack_through_a_pointer_too() {
    let source = "define spir_kernel void @k(i64 %address) {
        %function = inttoptr i64 %address to ptr
        call void %function()
        ret void
    }";
    assert_contains(&compile(source, device("pvc")).visa(), "SpillMemOffset=8192");
}

#[test]
fn a_function_pointer_goes_through_memory_to_another_kernel() {
    for device in devices() {
        let kernel = compile(input!("pointers.ll"), device).visa_only();
        let table = kernel.clone().named("fill").run(&[zeros::<u64>(2)]).get::<u64>(0);
        let apply = |which: i32| {
            let arguments = [buffer(&table), value(which), buffer(&[1, 2, 3, 4])];
            kernel.clone().named("apply").threads([4, 1, 1]).run(&arguments).get::<i32>(2)
        };
        assert_eq!([apply(0), apply(1)], [[2, 4, 6, 8], [2, 1, 4, 3]]);
    }
}

#[test]
fn predicates_aggregates_and_more_than_the_registers_hold_pass_both_ways() {
    let input: Vec<i32> = (0..600).map(|n| n * 7 % 23 - 11).collect();
    let mut expected: Vec<_> = input.iter().map(|x| 2 * x).collect();
    for lane in 0..37 {
        expected[lane] = if input[lane] < 0 { expected[lane] } else { 1000 + 5 };
    }
    for (attribute, instruction) in KINDS.into_iter().chain([("", " ifcall ")]) {
        let source = format!(
            "%R = type {{i8, <600 x i32>, <37 x i1>, double}}
             define %R @f(i1 %flag, <37 x i1> %p, <600 x i32> %x, {{i8, double}} %pair) {attribute} {{
               %byte = extractvalue {{i8, double}} %pair, 0\n %real = extractvalue {{i8, double}} %pair, 1
               %chosen = select i1 %flag, i8 %byte, i8 0\n %y = add <600 x i32> %x, %x
               %q = xor <37 x i1> %p, splat (i1 true)
               %r0 = insertvalue %R poison, i8 %chosen, 0\n %r1 = insertvalue %R %r0, <600 x i32> %y, 1
               %r2 = insertvalue %R %r1, <37 x i1> %q, 2\n %r3 = insertvalue %R %r2, double %real, 3
               ret %R %r3
             }}
             define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
               %x = load <600 x i32>, ptr addrspace(1) %in, align 64\n %first = load <37 x i32>, ptr addrspace(1) %in, align 64
               %p = icmp slt <37 x i32> %first, zeroinitializer\n %pointer = freeze ptr @f
               %r = call %R {}(i1 true, <37 x i1> %p, <600 x i32> %x, {{i8, double}} {{i8 5, double 0x000003e800000000}})
               %byte = extractvalue %R %r, 0\n %y = extractvalue %R %r, 1\n %q = extractvalue %R %r, 2
               %real = extractvalue %R %r, 3\n %halves = bitcast double %real to <2 x i32>
               %high = extractelement <2 x i32> %halves, i32 1\n %low = zext i8 %byte to i32\n %sum = add i32 %high, %low
               %one = insertelement <37 x i32> poison, i32 %sum, i32 0
               %sums = shufflevector <37 x i32> %one, <37 x i32> poison, <37 x i32> zeroinitializer
               store <600 x i32> %y, ptr addrspace(1) %out, align 64
               call void @llvm.masked.store(<37 x i32> %sums, ptr addrspace(1) %out, i32 4, <37 x i1> %q)
               ret void
             }}",
            if attribute.is_empty() { "%pointer" } else { "@f" }
        );
        let source = if attribute.is_empty() { source } else { source.replace("%pointer = freeze ptr @f", "") };
        for device in [device("dg2"), device("pvc")] {
            let kernel = compile(&source, device);
            assert_eq!(kernel.run(&[buffer(&input), zeros::<i32>(600)]).get::<i32>(1), expected);
            assert_contains(&kernel.visa(), instruction);
        }
    }
}

#[test]
fn callees_share_the_threads_globals_and_have_arrays_of_their_own() {
    for (attribute, instruction) in KINDS {
        let source = format!(
            "@count = internal global i32 100\n @squares = internal constant [4 x i32] [i32 0, i32 1, i32 4, i32 9]
             define i32 @inner(i32 %i) {attribute} {{
               %own = alloca [4096 x i32]\n %place = getelementptr i32, ptr %own, i32 %i\n store volatile i32 -1, ptr %place
               %entry = getelementptr i32, ptr @squares, i32 %i\n %square = load i32, ptr %entry
               %old = load i32, ptr @count\n %new = add i32 %old, %square\n store i32 %new, ptr @count\n ret i32 %old
             }}
             define i32 @outer(i32 %i) {attribute} {{
               %own = alloca [4096 x i32]\n %place = getelementptr i32, ptr %own, i32 %i\n store volatile i32 1000, ptr %place
               %old = call i32 @inner(i32 %i)\n %kept = load volatile i32, ptr %place\n %r = add i32 %old, %kept\n ret i32 %r
             }}
             define spir_kernel void @k(i32 %i, ptr addrspace(1) %out) {{
               %first = call i32 @inner(i32 2)\n %second = call i32 @outer(i32 %i)\n %last = load i32, ptr @count
               %a = insertelement <3 x i32> poison, i32 %first, i32 0\n %b = insertelement <3 x i32> %a, i32 %second, i32 1
               %c = insertelement <3 x i32> %b, i32 %last, i32 2\n store <3 x i32> %c, ptr addrspace(1) %out\n ret void
             }}"
        );
        assert_contains(&check(&source, &[value(3), zeros::<i32>(3)], &[100, 1104, 113]), instruction);
    }
}

#[test]
fn a_constant_table_holds_functions_and_a_callee_takes_its_own_copy_by_value() {
    let source = "@table = internal constant [2 x ptr] [ptr @clear, ptr @peek]
        define internal i32 @clear(ptr byval(i32) %p) {\n store i32 0, ptr %p\n ret i32 1 }
        define internal i32 @peek(ptr byval(i32) %p) {\n %x = load i32, ptr %p\n %y = call i32 @clear(ptr byval(i32) %p)
          %r = add i32 %x, %y\n ret i32 %r }
        define i32 @through(i32 %i, i32 %x) noinline {
          %cell = alloca i32\n store i32 %x, ptr %cell\n %entry = getelementptr ptr, ptr @table, i32 %i
          %f = load ptr, ptr %entry\n %r = call i32 %f(ptr byval(i32) %cell)
          %after = load i32, ptr %cell\n %sum = add i32 %r, %after\n ret i32 %sum }
        define spir_kernel void @k(i32 %i, ptr addrspace(1) %out) {
          %r = call i32 @through(i32 %i, i32 20)\n store i32 %r, ptr addrspace(1) %out\n ret void }";
    check(source, &[value(0), zeros::<i32>(1)], &[21]);
    check(source, &[value(1), zeros::<i32>(1)], &[41]);
}

#[test]
fn mlir_has_function_values_and_passes_memrefs() {
    let source = "
        func.func private @fill(%m: memref<?xi32>, %i: index) {
          %size = memref.dim %m, %i : memref<?xi32>\n %x = arith.index_cast %size : index to i32
          memref.store %x, %m[%i] : memref<?xi32>\n return }
        func.func private @leave(%m: memref<?xi32>, %i: index) { return }
        func.func @k(%flag: i1, %m: memref<?xi32>) attributes {genx.kernel} {
          %fill = func.constant @fill : (memref<?xi32>, index) -> ()\n %leave = func.constant @leave : (memref<?xi32>, index) -> ()
          %f = arith.select %flag, %fill, %leave : (memref<?xi32>, index) -> ()\n %i = arith.constant 0 : index
          func.call_indirect %f(%m, %i) : (memref<?xi32>, index) -> ()\n return }";
    check(source, &[value(true), zeros::<i32>(3)], &[3, 0, 0]);
    check(source, &[value(false), zeros::<i32>(3)], &[0, 0, 0]);
}

#[test]
fn long_names_stay_apart() {
    let stem = "é".repeat(100);
    let define = |(end, add)| {
        format!("define i32 @\"{stem}{end}\"(i32 %x) \"VCStackCall\" {{\n %r = add i32 %x, {add}\n ret i32 %r }}\n")
    };
    let source = [("a", 1), ("b", 10)].map(define).concat()
        + &format!(
            "define spir_kernel void @k(ptr addrspace(1) %out) {{
               %a = call i32 @\"{stem}a\"(i32 0)\n %b = call i32 @\"{stem}b\"(i32 %a)
               store i32 %b, ptr addrspace(1) %out\n ret void }}"
        );
    check(&source, &[zeros::<i32>(1)], &[11]);
}

#[test]
fn with_fused_eus_code_around_stack_calls_has_at_most_16_lanes() {
    let source =
        "define <32 x i16> @f(<32 x i16> %x) \"VCStackCall\" {\n %r = add <32 x i16> %x, %x\n ret <32 x i16> %r }
        define spir_kernel void @k(<32 x i16> %x, ptr addrspace(1) align 64 %out) {
          %y = mul <32 x i16> %x, %x\n %r = call <32 x i16> @f(<32 x i16> %y)
          store <32 x i16> %r, ptr addrspace(1) %out, align 64\n ret void }";
    assert_contains(&check(source, &[vector(&[3_i16; 32]), zeros::<i16>(32)], &[18_i16; 32]), ", 32)");
    assert!(!compile(source, device("dg2")).visa().contains(", 32)"));
}

#[test]
fn calls_still_work_inside_the_wrapper() {
    for (release, name) in [(Release::Debian, "dg2"), (Release::Debian, "pvc"), (Release::Current, "bmg")] {
        let wrapped = |source| release.wrapped(source, device(name));
        assert_eq!(wrapped(input!("recursion.ll")).named("sixth").run(&[zeros::<i32>(8)]).get::<i32>(0), [13; 8]);
        assert_eq!(wrapped(input!("switch.ll")).run(&[value(0_i64), zeros::<i32>(1)]).get::<i32>(1), [147]);
        let sums = wrapped(input!("modes.mlir")).run(&[value(1.0_f32), value(1e-10_f32), zeros::<f32>(4)]);
        assert_eq!(sums.get::<f32>(2)[..2], [1.0_f32.next_up(), 1.0]);
        let pointers = wrapped(input!("pointers.ll"));
        let table = pointers.clone().named("fill").run(&[zeros::<u64>(2)]).get::<u64>(0);
        let swapped = pointers.named("apply").threads([2, 1, 1]).run(&[buffer(&table), value(1), buffer(&[1, 2])]);
        assert_eq!(swapped.get::<i32>(2), [2, 1]);
    }
}
