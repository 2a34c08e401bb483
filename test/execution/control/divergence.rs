//! The `llvm.genx.simdcf` intrinsics, and what becomes a `goto`.

use super::check;
use crate::{harness::*, intel, text::splat};

const INPUT: [i32; 16] = [5, -3, 0, 9, -1, 2, 7, -8, 1, 1, -2, 4, 0, 6, -7, 3];

/// A kernel on the 16 lanes `%x`. `V` and `P` stand for their type and that of their predicates.
fn kernel(body: &str, rest: &str) -> String {
    let body = format!("%x = load V, V addrspace(1)* %in\n{body}");
    let expand = |text: &str| text.replace('V', "<16 x i32>").replace('P', "<16 x i1>").replace("EM", "<32 x i1>");
    intel::kernel(&expand("V addrspace(1)* %in, V addrspace(1)* %out"), &expand(&body), &expand(rest))
}

#[test]
fn cm_masks_assignments_and_reductions() {
    let source = kernel(
        &format!(
            "%y = alloca V\n store V %x, V* %y
             %wide = alloca <32 x i32>\n store <32 x i32> zeroinitializer, <32 x i32>* %wide
             %sum = alloca i32\n store i32 0, i32* %sum
             %positive = icmp sgt V %x, zeroinitializer
             %any = call i1 @llvm.genx.simdcf.any.v16i1(P %positive)
             br i1 %any, label %then, label %else
             then:
             %squared = mul V %x, %x\n store V %squared, V* %y
             %gated = call V @llvm.genx.simdcf.predicate.v16i32(V %x, V zeroinitializer)
             %on = extractelement V %gated, i32 0\n %off = extractelement V %gated, i32 1
             %both = add i32 %on, %off\n store i32 %both, i32* %sum
             br label %end
             else:
             %old = load <32 x i32>, <32 x i32>* %wide
             %new = call <32 x i32> @llvm.genx.wrregioni.v32i32.v16i32.i16.i1(<32 x i32> %old, V {}, i32 0, i32 16, i32 1, i16 64, i32 undef, i1 true)
             store <32 x i32> %new, <32 x i32>* %wide
             br label %end
             end:
             %all = load <32 x i32>, <32 x i32>* %wide
             %half = call V @llvm.genx.rdregioni.v16i32.v32i32.i16(<32 x i32> %all, i32 0, i32 16, i32 1, i16 64, i32 undef)
             %last = load V, V* %y\n %marked = sub V %last, %half
             %total = load i32, i32* %sum\n %r = insertelement V %marked, i32 %total, i32 15
             store V %r, V addrspace(1)* %out",
            splat(16, "i32 1")
        ),
        "declare i1 @llvm.genx.simdcf.any.v16i1(P)\n declare V @llvm.genx.simdcf.predicate.v16i32(V, V)
         declare <32 x i32> @llvm.genx.wrregioni.v32i32.v16i32.i16.i1(<32 x i32>, V, i32, i32, i32, i16, i32, i1)
         declare V @llvm.genx.rdregioni.v16i32.v32i32.i16(<32 x i32>, i32, i32, i32, i16, i32)",
    );
    let mut expected = INPUT.map(|x| if x > 0 { x * x } else { x - 1 });
    expected[15] = INPUT[0];
    check(&source, &[buffer(&INPUT), zeros::<i32>(16)], &expected);
}

#[test]
fn goto_and_join_carry_their_masks_through_a_loop() {
    let source = kernel(
        &format!(
            "br label %start\n start:\n br label %round
             round:
             %on = phi EM [{all}, %start], [%still, %round]\n %waiting = phi P [zeroinitializer, %start], [%more, %round]
             %n = phi V [%x, %start], [%kept, %round]
             %low = shufflevector EM %on, EM undef, V <{lanes}>
             %less = sub V %n, {one}\n %half = ashr V %less, {one}\n %kept = select P %low, V %half, V %n
             %again = icmp sgt V %kept, zeroinitializer
             %went = call {{EM, P, i1}} @llvm.genx.simdcf.goto.v32i1.v16i1(EM %on, P %waiting, P %again)
             %still = extractvalue {{EM, P, i1}} %went, 0\n %more = extractvalue {{EM, P, i1}} %went, 1
             %none = extractvalue {{EM, P, i1}} %went, 2\n br i1 %none, label %end, label %round
             end:
             %joined = call {{EM, i1}} @llvm.genx.simdcf.join.v32i1.v16i1(EM %still, P %more)
             %back = extractvalue {{EM, i1}} %joined, 0\n %seen = call EM @llvm.genx.simdcf.get.em.v32i1(EM %back)
             %front = shufflevector EM %seen, EM undef, V <{lanes}>
             %r = select P %front, V %kept, V {one}\n store V %r, V addrspace(1)* %out",
            all = splat(32, "i1 1"),
            one = splat(16, "i32 1"),
            lanes = (0..16).map(|lane| format!("i32 {lane}")).collect::<Vec<_>>().join(", ")
        ),
        "declare {EM, P, i1} @llvm.genx.simdcf.goto.v32i1.v16i1(EM, P, P)
         declare {EM, i1} @llvm.genx.simdcf.join.v32i1.v16i1(EM, P)\n declare EM @llvm.genx.simdcf.get.em.v32i1(EM)",
    );
    let last =
        |x| std::iter::successors(Some((x - 1) >> 1), |&n: &i32| (n > 0).then_some((n - 1) >> 1)).last().unwrap();
    check(&source, &[buffer(&INPUT), zeros::<i32>(16)], &INPUT.map(last));
}

#[test]
fn an_unmasked_region_stores_every_lane_and_a_saved_mask_comes_back() {
    let source = kernel(
        "%y = alloca V\n store V zeroinitializer, V* %y
         %positive = icmp sgt V %x, zeroinitializer
         %any = call i1 @llvm.genx.simdcf.any.v16i1(P %positive)\n br i1 %any, label %then, label %end
         then:
         %saved = call i32 @llvm.genx.unmask.begin()\n store V %x, V* %y\n call void @llvm.genx.unmask.end(i32 %saved)
         br label %end
         end:
         %odd = bitcast i32 43690 to EM\n %bits = call i32 @llvm.genx.simdcf.savemask.v32i1(EM %odd)
         %all = call EM @llvm.genx.simdcf.unmask.v32i1(i32 %bits, i32 -1)
         %again = call EM @llvm.genx.simdcf.remask.v32i1(EM %all, i32 %bits)
         %changed = xor EM %all, %again\n %word = bitcast EM %changed to i32
         %last = load V, V* %y\n %r = insertelement V %last, i32 %word, i32 0\n store V %r, V addrspace(1)* %out",
        "declare i1 @llvm.genx.simdcf.any.v16i1(P)\n declare i32 @llvm.genx.unmask.begin()
         declare void @llvm.genx.unmask.end(i32)\n declare i32 @llvm.genx.simdcf.savemask.v32i1(EM)
         declare EM @llvm.genx.simdcf.unmask.v32i1(i32, i32)\n declare EM @llvm.genx.simdcf.remask.v32i1(EM, i32)",
    );
    let mut expected = INPUT;
    expected[0] = !43690;
    check(&source, &[buffer(&INPUT), zeros::<i32>(16)], &expected);
}

#[test]
fn branches_go_forward_and_backward_by_goto_and_all_else_is_no_mask() {
    let visa = compile(include_str!("../../../examples/divergence.mlir"), device("pvc")).visa();
    let gotos: Vec<_> = visa.lines().filter(|line| line.contains(" goto ")).collect();
    let is_backward = |line: &&str| visa.find(&format!("{}:", line.rsplit(' ').next().unwrap())) < visa.find(*line);
    assert!(gotos.iter().any(is_backward) && !gotos.iter().all(is_backward), "{visa}");
    assert_eq!(visa.matches("(M1, ").count(), gotos.len(), "{visa}");
}

#[test]
fn a_loop_whose_lanes_come_back_is_no_goto() {
    let source = kernel(
        &format!(
            "br label %start\n start:\n br label %round
             round:
             %p = phi P [zeroinitializer, %start], [%here, %round]\n %n = phi V [zeroinitializer, %start], [%next, %round]
             %next = add V %n, {}\n %here = icmp eq V %x, %next
             %any = call i1 @llvm.genx.any.v16i1(P %here)\n br i1 %any, label %round, label %end
             end:\n %r = select P %p, V %x, V %next\n store V %r, V addrspace(1)* %out",
            splat(16, "i32 1")
        ),
        "declare i1 @llvm.genx.any.v16i1(P)",
    );
    let visa = check(&source, &[buffer(&INPUT), zeros::<i32>(16)], &INPUT.map(|x| if x == 7 { 7 } else { 8 }));
    assert_contains(&visa, ".any) jmp");
}

#[test]
fn a_branch_counts_no_padding_of_a_predicate_that_also_guards_a_wider_message() {
    for (vote, flags, expected) in [("or", [false; 4], [0; 4]), ("and", [true; 4], [1, 0, 0, 0])] {
        let source = format!(
            "define spir_kernel void @k(<4 x i1> %flags, ptr addrspace(1) %out) {{
               %places = getelementptr i32, ptr addrspace(1) %out, <4 x i32> <i32 3, i32 1, i32 2, i32 0>
               call void @llvm.masked.scatter(<4 x i32> zeroinitializer, <4 x ptr addrspace(1)> %places, i32 4, <4 x i1> %flags)
               %wide = shufflevector <4 x i1> %flags, <4 x i1> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
               call void @llvm.masked.store(<8 x i16> zeroinitializer, ptr addrspace(1) %out, i32 2, <8 x i1> %wide)
               %holds = call i1 @llvm.vector.reduce.{vote}(<4 x i1> %flags)\n br i1 %holds, label %then, label %end
             then:\n store volatile i32 1, ptr addrspace(1) %out\n br label %end
             end:\n ret void }}"
        );
        check(&source, &[vector(&flags), zeros::<i32>(4)], &expected);
    }
}

#[test]
fn a_trap_in_one_lane_of_a_callee_fails_the_run() {
    let source = kernel(
        "call void @check(V %x)\n store V %x, V addrspace(1)* %out",
        "declare i1 @llvm.genx.simdcf.any.v16i1(P)\n declare void @llvm.trap()
         define void @check(V %x) noinline {
           %zero = icmp eq V %x, zeroinitializer\n %any = call i1 @llvm.genx.simdcf.any.v16i1(P %zero)
           br i1 %any, label %stop, label %end
         stop:\n call void @llvm.trap()\n unreachable
         end:\n ret void }",
    );
    assert_contains(&compile(&source, device("pvc")).fault(&[buffer(&INPUT), zeros::<i32>(16)]), "the thread traps");
    check(&source, &[buffer(&[7; 16]), zeros::<i32>(16)], &[7; 16]);
}

#[test]
fn copies_and_matrices_move_as_a_whole_though_their_rows_have_as_many_lanes_as_the_branch() {
    let source = "!rows = memref<2x8xi32, strided<[16, 2]>>
        func.func @k(%in: memref<32xi32>, %copied: memref<2x8xi32>, %moved: memref<2x8xi32>) attributes {genx.kernel} {
          %c0 = arith.constant 0 : index
          %none = arith.constant 0 : i32
          %odd = arith.constant dense<[false, true, false, true, false, true, false, true]> : vector<8xi1>
          %rows = memref.reinterpret_cast %in to offset: [0], sizes: [2, 8], strides: [16, 2] : memref<32xi32> to !rows
          genx.simd_if %odd : vector<8xi1> {
            memref.copy %rows, %copied : !rows to memref<2x8xi32>
            %matrix = vector.transfer_read %rows[%c0, %c0], %none {in_bounds = [true, true]} : !rows, vector<2x8xi32>
            vector.store %matrix, %moved[%c0, %c0] : memref<2x8xi32>, vector<2x8xi32>
            genx.yield
          }
          return
        }";
    let arguments = [buffer(&Vec::from_iter(0..32)), zeros::<i32>(16), zeros::<i32>(16)];
    let (results, even) = (compile(source, device("pvc")).run(&arguments), Vec::from_iter((0..32).step_by(2)));
    assert_eq!([results.get::<i32>(1), results.get::<i32>(2)], [even.clone(), even]);
}
