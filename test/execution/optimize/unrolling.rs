//! Loops are unrolled where the source asks and where it pays, and give the same results.

use itertools::iproduct;

use crate::harness::*;

/// Hashes the numbers below `bound` until the hash is `%stop`, and logs each hash. A store is left for each copy of the body.
fn hashing(bound: &str, hint: &str) -> String {
    format!(
        "define spir_kernel void @k(ptr addrspace(1) %log, i32 %n, i32 %stop) {{
         entry:\n br label %test
         test:\n %i = phi i32 [0, %entry], [%next, %latch]\n %old = phi i32 [1, %entry], [%new, %latch]
           %more = icmp ult i32 %i, {bound}\n br i1 %more, label %body, label %done
         body:\n %product = mul i32 %old, 31\n %new = xor i32 %product, %i
           %is_found = icmp eq i32 %new, %stop\n br i1 %is_found, label %done, label %latch
         latch:\n %next = add i32 %i, 1\n %slot = getelementptr i32, ptr addrspace(1) %log, i32 %next
           store i32 %new, ptr addrspace(1) %slot\n br label %test, !llvm.loop !0
         done:\n %last = phi i32 [%old, %test], [%i, %body]\n store i32 %last, ptr addrspace(1) %log\n ret void }}
         !0 = distinct !{{!0, !1}}\n !1 = !{{!\"llvm.loop.unroll.{hint}}}"
    )
}

fn hashes(bound: u32, stop: u32) -> [u32; 16] {
    let (mut log, mut hash) = ([0; 16], 1_u32);
    for i in 0..bound {
        hash = hash.wrapping_mul(31) ^ i;
        if hash == stop {
            log[0] = i;
            return log;
        }
        log[i as usize + 1] = hash;
    }
    log[0] = hash;
    log
}

#[test]
fn a_loop_with_two_exits_gets_the_copies_that_it_asks_for() {
    let (full, four, none) = ("full\"", "count\", i32 4", "disable\"");
    let cases = [("10", full, 10), ("10", four, 4), ("3", four, 3), ("%n", four, 4), ("%n", full, 1), ("10", none, 1)];
    for (bound, hint, copies) in cases {
        let kernel = compile(&hashing(bound, hint), device("pvc"));
        for (n, stop) in iproduct!([0, 1, 4, 7, 13], [0, 2, 6].map(|round| hashes(15, 0)[round])) {
            let found = kernel.run(&[zeros::<u32>(16), value(n), value(stop)]).get::<u32>(0);
            assert_eq!(found, hashes(bound.parse().unwrap_or(n), stop), "{bound} rounds, {hint}");
        }
        assert_eq!(kernel.visa().matches("lsc_store").count(), copies + 1, "{bound} rounds, {hint}");
    }
}

#[test]
fn a_remark_says_why_a_loop_stays() {
    let remarks = |bound| compile(&hashing(bound, "full\""), device("pvc")).remarks();
    assert_contains(&remarks("%n"), "this loop is not unrolled: its number of rounds is not known");
    assert_contains(&remarks("60000"), "this loop is not unrolled");
}

#[test]
fn a_nest_that_indexes_a_vector_is_unrolled_unasked() {
    let source = crate::text::mlir(
        "%data: memref<16xi32>",
        "%from = vector.load %data[%c0] : memref<16xi32>, vector<16xi32>
         %to = scf.for %i = %c0 to %c4 step %c1 iter_args(%outer = %from) -> vector<16xi32> {
           %row = scf.for %j = %c0 to %i step %c1 iter_args(%inner = %outer) -> vector<16xi32> {
             %below = affine.apply affine_map<()[i, j] -> (4 * i + j)>()[%i, %j]
             %above = affine.apply affine_map<()[i, j] -> (4 * j + i)>()[%i, %j]
             %x = vector.extract %inner[%above] : i32 from vector<16xi32>
             %next = vector.insert %x, %inner[%below] : i32 into vector<16xi32>
             scf.yield %next : vector<16xi32> }
           scf.yield %row : vector<16xi32> }
         vector.store %to, %data[%c0] : memref<16xi32>, vector<16xi32>",
    );
    let numbers = dwords(16);
    let mirrored = Vec::from_iter(iproduct!(0..4, 0..4).map(|(i, j): (usize, usize)| numbers[4 * i.min(j) + i.max(j)]));
    for device in devices() {
        let kernel = compile(&source, device);
        assert_eq!(kernel.run(&[buffer(&numbers)]).get::<u32>(0), mirrored);
        assert!(!kernel.visa().contains("addr_add") && !kernel.visa().contains("jmp"));
    }
}
