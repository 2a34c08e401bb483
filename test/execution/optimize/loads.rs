//! Early loads. Each buffer is exactly as long as the source reads, so a load beyond it would be a fault.

use crate::harness::*;

const NOT_UNROLLED: &str = "!0 = distinct !{!0, !1}\n !1 = !{!\"llvm.loop.unroll.disable\"}";
const READ_ONLY: &str = "noalias readonly";

/// A loop over `%n` rows of 16 numbers, which mixes each row `%row` into `%sum` and then runs `more`.
fn rows(promise: &str, more: &str, branch: &str) -> String {
    let stir =
        |n: u32| format!("%t{n} = lshr <16 x i32> %s{n}, splat (i32 3)\n %s{} = xor <16 x i32> %t{n}, %s{n}\n", n + 1);
    let stirring: String = (0..STIRS).map(stir).collect();
    format!(
        "define spir_kernel void @k(ptr addrspace(1) {promise} align 64 %in, i32 %n, ptr addrspace(1) align 64 %out) {{
         start:\n %none = icmp eq i32 %n, 0\n br i1 %none, label %end, label %round
         round:
           %i = phi i32 [0, %start], [%next, %round]\n %sum = phi <16 x i32> [zeroinitializer, %start], [%new, %round]
           %from = getelementptr <16 x i32>, ptr addrspace(1) %in, i32 %i\n %row = load <16 x i32>, ptr addrspace(1) %from
           %s0 = mul <16 x i32> %sum, %row\n {stirring} %new = add <16 x i32> %s{STIRS}, %row
           %next = add i32 %i, 1\n {more}
           %again = icmp ult i32 %next, %n\n %done = icmp uge i32 %next, %n\n {branch}, !llvm.loop !0
         end:
           %r = phi <16 x i32> [zeroinitializer, %start], [%new, %round]\n store <16 x i32> %r, ptr addrspace(1) %out
           ret void }}\n {NOT_UNROLLED}"
    )
}

/// So many make a round long enough to hide a load.
const STIRS: u32 = 10;

fn stir(sum: u32, row: u32) -> u32 {
    (0..STIRS).fold(sum.wrapping_mul(row), |sum, _| sum >> 3 ^ sum).wrapping_add(row)
}

const REPEAT: &str = "br i1 %again, label %round, label %end";

fn mix(sum: u32, row: u32) -> u32 {
    ((sum >> 3 ^ row).wrapping_pow(2) ^ sum).wrapping_add(row)
}

fn loads(kernel: &TestKernel) -> usize {
    kernel.visa().matches("lsc_load").count()
}

#[test]
fn a_loop_loads_a_round_early_and_nothing_past_its_last() {
    for branch in [REPEAT, "br i1 %done, label %end, label %round"] {
        for device in devices() {
            let kernel = compile(&rows("", "", branch), device);
            for count in [0, 1, 2, 5] {
                let input = dwords(16 * count);
                let expected =
                    Vec::from_iter((0..16).map(|lane| input.iter().copied().skip(lane).step_by(16).fold(0, stir)));
                assert_eq!(
                    kernel.run(&[buffer(&input), value(count as i32), zeros::<u32>(16)]).get::<u32>(2),
                    expected
                );
            }
        }
        assert_eq!(loads(&compile(&rows("", "", branch), device("pvc"))), 2);
    }
}

#[test]
fn a_store_keeps_the_loads_in_place_unless_they_are_promised_not_to_see_it() {
    let to_next_row =
        "%to = getelementptr <16 x i32>, ptr addrspace(1) %in, i32 %next\n store <16 x i32> %new, ptr addrspace(1) %to";
    let input = dwords(16 * 4);
    let expected =
        Vec::from_iter(input[..16].iter().map(|&first| (0..2).fold(stir(0, first), |sum, _| stir(sum, sum))));
    for promise in ["", "noalias"] {
        let kernel = compile(&rows(promise, to_next_row, REPEAT), device("pvc"));
        assert_eq!(kernel.run(&[buffer(&input), value(3), zeros::<u32>(16)]).get::<u32>(2), expected);
    }
    let elsewhere = "store volatile <16 x i32> %new, ptr addrspace(1) %out";
    let count = |promise| loads(&compile(&rows(promise, elsewhere, REPEAT), device("pvc")));
    assert_eq!(["readonly", "noalias", READ_ONLY].map(count), [1, 1, 2]);
}

#[test]
fn a_loop_that_ends_by_its_data_loads_nothing_early() {
    let until_zero = "%first = extractelement <16 x i32> %row, i32 0\n %zero = icmp eq i32 %first, 0\n br i1 %zero, label %end, label %round";
    let input = [vec![7; 16], vec![0; 16]].concat();
    let results =
        compile(&rows(READ_ONLY, "", until_zero), device("pvc")).run(&[buffer(&input), value(9), zeros::<u32>(16)]);
    assert_eq!(results.get::<u32>(2), [stir(stir(0, 7), 0); 16]);
}

#[test]
fn indices_are_loaded_early_through_a_pointer_that_the_loop_carries() {
    let source = "define spir_kernel void @k(ptr addrspace(1) noalias readonly align 64 %indices, ptr addrspace(1) align 64 %data, i32 %n) {
        start:\n br label %round
        round:
          %at = phi ptr addrspace(1) [%indices, %start], [%later, %round]\n %left = phi i32 [%n, %start], [%less, %round]
          %which = load <8 x i32>, ptr addrspace(1) %at, align 32\n %places = getelementptr i32, ptr addrspace(1) %data, <8 x i32> %which
          %old = call <8 x i32> @llvm.masked.gather(<8 x ptr addrspace(1)> %places, i32 4, <8 x i1> splat (i1 true), <8 x i32> poison)
          %new = add <8 x i32> %old, %which\n store <8 x i32> %new, ptr addrspace(1) %data
          %later = getelementptr i8, ptr addrspace(1) %at, i32 32\n %less = sub i32 %left, 1
          %again = icmp ne i32 %less, 0\n br i1 %again, label %round, label %end, !llvm.loop !0
        end:\n ret void }";
    let source = &format!("{source}\n{NOT_UNROLLED}");
    let indices = Vec::from_iter(dwords(24).iter().map(|n| n >> 29));
    let round = |data: Vec<u32>, which: &[u32]| which.iter().map(|&index| data[index as usize] + index).collect();
    let expected = indices.chunks(8).fold((10..18).collect(), round);
    for device in devices() {
        let results = compile(source, device).run(&[buffer(&indices), buffer(&Vec::from_iter(10..18)), value(3)]);
        assert_eq!(results.get::<u32>(1), expected);
    }
    assert_eq!(loads(&compile(source, device("pvc"))), 3);
}

#[test]
fn only_a_load_of_read_only_memory_rises_above_a_barrier() {
    let source = |promise| {
        format!(
            "func.func @k(%table: memref<4xi32> {promise}, %data: memref<2xi32>) attributes {{genx.kernel}} {{
               %id = gpu.thread_id x\n %one = arith.constant 1 : index\n %other = arith.xori %id, %one : index
               %own = arith.index_cast %id : index to i32\n memref.store %own, %data[%id] : memref<2xi32>\n gpu.barrier
               %entry = memref.load %table[%other] : memref<4xi32>\n %theirs = memref.load %data[%other] : memref<2xi32>
               %sum = arith.addi %entry, %theirs : i32\n gpu.barrier\n memref.store %sum, %data[%id] : memref<2xi32>\n return }}"
        )
    };
    for (promise, early) in [("", 0), ("{llvm.noalias, llvm.readonly}", 1)] {
        let kernel = compile(&source(promise), device("pvc")).threads([2, 1, 1]);
        assert_eq!(kernel.run(&[buffer(&[10, 20, 30, 40]), buffer(&[7, 7])]).get::<i32>(1), [21, 10]);
        assert_eq!(kernel.visa().split(" barrier").next().unwrap().matches("lsc_load").count(), early);
    }
}

#[test]
fn nested_counted_loops_test_at_their_ends_and_load_four_rows_at_once() {
    let source = "func.func @k(%in: memref<?x300x16xi32>, %out: memref<16xi32>) attributes {genx.kernel} {
        %c0 = arith.constant 0 : index\n %c1 = arith.constant 1 : index\n %c300 = arith.constant 300 : index
        %three = arith.constant dense<3> : !v\n %zero = arith.constant dense<0> : !v
        %planes = memref.dim %in, %c0 : memref<?x300x16xi32>
        %r = scf.for %plane = %c0 to %planes step %c1 iter_args(%outer = %zero) -> !v {
          %inner = scf.for %i = %c0 to %c300 step %c1 iter_args(%sum = %outer) -> !v {
            %row = vector.load %in[%plane, %i, %c0] {alignment = 64} : memref<?x300x16xi32>, !v
            %a = arith.shrui %sum, %three : !v\n %b = arith.xori %a, %row : !v\n %c = arith.muli %b, %b : !v
            %d = arith.xori %c, %sum : !v\n %new = arith.addi %d, %row : !v\n scf.yield %new : !v }
          scf.yield %inner : !v }
        vector.store %r, %out[%c0] : memref<16xi32>, !v\n return }";
    let kernel = compile(&format!("!v = vector<16xi32>\n{source}"), device("pvc"));
    for planes in [0, 1, 3] {
        let input = dwords(4800 * planes);
        let expected = Vec::from_iter((0..16).map(|lane| input.iter().copied().skip(lane).step_by(16).fold(0, mix)));
        assert_eq!(kernel.run(&[array(&input, &[planes as u64, 300, 16]), zeros::<u32>(16)]).get::<u32>(1), expected);
    }
    assert_eq!((kernel.visa().matches(" jmp ").count(), loads(&kernel)), (5, 2));
}

#[test]
fn a_loop_may_step_to_what_the_loop_before_it_loaded_last() {
    let round = |sum: &str, at: &str| {
        format!(
            "%{sum}.from = getelementptr i32, ptr addrspace(1) %in, i32 %{at}
             %{sum}.row = load i32, ptr addrspace(1) %{sum}.from
             %{sum}.a = lshr i32 %{sum}, 3\n %{sum}.b = xor i32 %{sum}.a, %{sum}.row\n %{sum}.c = mul i32 %{sum}.b, %{sum}.b
             %{sum}.d = xor i32 %{sum}.c, %{sum}\n %{sum}.new = add i32 %{sum}.d, %{sum}.row"
        )
    };
    let (first, second) = (round("s", "i"), round("t", "at"));
    let source = format!(
        "define spir_kernel void @k(ptr addrspace(1) %in, i32 %n, ptr addrspace(1) %out) {{
         start:\n br label %first
         first:
           %i = phi i32 [0, %start], [%i.new, %first]\n %s = phi i32 [0, %start], [%s.new, %first]\n {first}
           %i.new = add i32 %i, 1\n %more = icmp ult i32 %i.new, %n\n br i1 %more, label %first, label %second
         second:
           %j = phi i32 [0, %first], [%j.new, %second]\n %at = phi i32 [0, %first], [%s.row, %second]
           %t = phi i32 [%s.new, %first], [%t.new, %second]\n {second}
           %j.new = add i32 %j, 1\n %again = icmp ult i32 %j.new, %n\n br i1 %again, label %second, label %end
         end:\n store i32 %t.new, ptr addrspace(1) %out\n ret void }}"
    );
    let results = compile(&source, device("pvc")).run(&[buffer(&[50, 60, 1]), value(3), zeros::<u32>(1)]);
    assert_eq!(results.get::<u32>(2), [[50, 60, 1, 50, 60, 60].into_iter().fold(0, mix)]);
}
