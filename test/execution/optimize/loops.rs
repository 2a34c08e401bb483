//! The shapes that loops are given.

use crate::harness::*;

#[test]
fn a_matrix_product_of_any_number_of_rounds_clears_no_accumulator() {
    let source = "!sum = vector<128xi32>
        func.func @k(%a: memref<3x64xi32>, %b: memref<128xi32>, %n: index, %out: memref<2x128xi32>) attributes {genx.kernel} {
          %c0 = arith.constant 0 : index\n %c1 = arith.constant 1 : index\n %zero = arith.constant dense<0> : !sum
          %right = vector.load %b[%c0] : memref<128xi32>, !sum\n %end = arith.addi %n, %c1 : index
          %r:3 = scf.while (%i = %c0, %x = %zero, %y = %zero) : (index, !sum, !sum) -> (index, !sum, !sum) {
            %left = vector.load %a[%i, %c0] : memref<3x64xi32>, vector<64xi32>
            %x2 = genx.dpas <a = u8, b = u8, rows = 8> %left, %right, %x : (vector<64xi32>, !sum, !sum) -> !sum
            %y2 = genx.dpas <a = u8, b = s8, rows = 8> %left, %right, %y : (vector<64xi32>, !sum, !sum) -> !sum
            %next = arith.addi %i, %c1 : index\n %again = arith.cmpi ult, %next, %end : index
            scf.condition(%again) %next, %x2, %y2 : index, !sum, !sum
          } do {\n ^next(%i: index, %x: !sum, %y: !sum):\n scf.yield %i, %x, %y : index, !sum, !sum }
          vector.store %r#1, %out[%c0, %c0] : memref<2x128xi32>, !sum\n vector.store %r#2, %out[%c1, %c0] : memref<2x128xi32>, !sum
          return }";
    let kernel = compile(source, device("pvc"));
    let rounds: Vec<u8> = (1..=3).flat_map(|round| [round; 256]).collect();
    for (more, total) in [(0_i64, 1), (1, 3), (2, 6)] {
        let found =
            kernel.run(&[buffer(&rounds), buffer(&[255_u8; 512]), value(more), zeros::<i32>(256)]).get::<i32>(3);
        assert_eq!(found, [[32 * total * 255; 128], [-32 * total; 128]].concat());
    }
    assert_eq!(kernel.visa().matches(" %null.0 ").count(), 2);
}

#[test]
fn a_loop_whose_values_shift_along_has_one_jump_and_leaves_the_old_ones_readable() {
    let source = "define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
        entry:\n br label %loop
        loop:\n %i = phi i32 [0, %entry], [%next, %loop]
          %a = phi i32 [1, %entry], [%sum, %loop]\n %b = phi i32 [1, %entry], [%a, %loop]\n %c = phi i32 [0, %entry], [%b, %loop]
          %sum = add i32 %a, %c\n %next = add i32 %i, 1\n %again = icmp ult i32 %next, %n
          br i1 %again, label %loop, label %done, !llvm.loop !0
        done:\n %x = insertelement <3 x i32> poison, i32 %sum, i32 0\n %y = insertelement <3 x i32> %x, i32 %a, i32 1
          %z = insertelement <3 x i32> %y, i32 %b, i32 2\n store <3 x i32> %z, ptr addrspace(1) %out\n ret void }
        !0 = distinct !{!0, !1}\n !1 = !{!\"llvm.loop.unroll.disable\"}";
    let kernel = compile(source, device("pvc"));
    for (rounds, expected) in [(1, [1, 1, 1]), (2, [2, 1, 1]), (7, [13, 9, 6])] {
        assert_eq!(kernel.run(&[zeros::<i32>(3), value(rounds)]).get::<i32>(0), expected);
    }
    assert_eq!(kernel.visa().matches("jmp ").count(), 1);
}

#[test]
fn a_loop_that_turns_out_never_to_run_goes_away() {
    let loops = [
        "cf.br ^test(%zero : i32)
         ^test(%i: i32):\n %next = genx.add %i, %one : i32\n %again = genx.icmp slt %i, %none : i32
           cf.cond_br %again, ^body(%next : i32), ^done",
        "cf.switch %none : i32, [default: ^body(%zero : i32), 0: ^done]
         ^test(%i: i32):\n %next = genx.add %i, %one : i32\n %again = genx.icmp slt %next, %n : i32
           cf.cond_br %again, ^body(%next : i32), ^done",
    ];
    for start in loops {
        let source = format!(
            "func.func @k(%out: i64 {{genx.parameter = #genx.parameter<role = pointer>}}, %n: i32) attributes {{genx.kernel}} {{
               %zero = genx.constant 0 : i32\n %one = genx.constant 1 : i32\n %none = genx.and %n, %zero : i32
               {start}
             ^body(%j: i32):\n genx.store <global, align 4> %out, %j : (i64, i32) -> ()
               cf.br ^test(%j : i32)
             ^done:\n return }}"
        );
        let kernel = compile(&source, device("pvc"));
        assert_eq!(kernel.run(&[buffer(&[7]), value(3)]).get::<i32>(0), [7]);
        assert!(!kernel.visa().contains("lsc_store"));
    }
}

#[test]
fn lanes_that_are_compared_as_an_integer_vote_and_are_counted_under_a_guard() {
    let numbers: Vec<u32> = (0..16).map(|lane| 3 << lane).collect();
    let tests = [
        ("icmp ne i16 %bits, 0", "%more, label %loop, label %done", 17),
        ("icmp eq i16 %bits, 0", "%more, label %done, label %loop", 17),
        ("icmp eq i16 %bits, -1", "%more, label %loop, label %done", 2),
        ("icmp ne i16 %bits, -1", "%more, label %done, label %loop", 2),
    ];
    for (test, branch, most) in tests {
        let source = format!(
            "define spir_kernel void @k(ptr addrspace(1) %data) {{
             entry:\n %first = load V, ptr addrspace(1) %data\n br label %loop
             loop:\n %x = phi V [%first, %entry], [%half, %loop]\n %n = phi V [zeroinitializer, %entry], [%count, %loop]
               %is = icmp ugt V %x, splat (i32 1)\n %all = sext <16 x i1> %is to V\n %count = sub V %n, %all
               %half = lshr V %x, splat (i32 1)\n %bits = bitcast <16 x i1> %is to i16\n %more = {test}\n br i1 {branch}
             done:\n store V %count, ptr addrspace(1) %data\n ret void }}"
        );
        for device in devices() {
            let kernel = compile(&source.replace('V', "<16 x i32>"), device);
            let expected = Vec::from_iter(numbers.iter().map(|number| number.ilog2().min(most)));
            assert_eq!(kernel.run(&[buffer(&numbers)]).get::<u32>(0), expected, "{test}");
            assert!(!kernel.visa().contains(" sel "));
        }
    }
}

#[test]
fn results_pass_out_of_deeply_nested_ifs() {
    const DEPTH: i32 = 300;
    // Each level swaps the two results of the one within it.
    let open = |level| {
        format!(
            "%n{level} = arith.constant {level} : i32\n %is{level} = arith.cmpi eq, %x, %n{level} : i32
             %r{level}:2 = scf.if %is{level} -> (i32, i32) {{\n scf.yield %n{level}, %y : i32, i32\n }} else {{\n"
        )
    };
    let close = |level| format!("}}\n scf.yield %r{level}#1, %r{level}#0 : i32, i32\n");
    let (opened, closed): (String, String) = ((0..DEPTH).map(open).collect(), (1..DEPTH).rev().map(close).collect());
    let source = format!(
        "func.func @k(%x: i32, %y: i32, %out: memref<i32>) attributes {{genx.kernel}} {{
           {opened} scf.yield %y, %y : i32, i32\n {closed} }}
           %r = arith.subi %r0#0, %r0#1 : i32\n memref.store %r, %out[] : memref<i32>\n return }}"
    );
    let kernel = compile(&source, device("pvc"));
    for (x, expected) in [(0, -1000), (1, 999), (150, -850), (DEPTH - 1, 701), (DEPTH, 0)] {
        assert_eq!(kernel.run(&[value(x), value(1000), zeros::<i32>(1)]).get::<i32>(2), [expected]);
    }
}
