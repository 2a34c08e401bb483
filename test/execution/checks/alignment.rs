//! Alignments that the source claims, and that are false.

use genx_driver::FindingKind::Alignment;

use super::Subject;
use crate::harness::*;

#[test]
fn a_false_alignment_of_an_access_is_found() {
    let mask = "%first = load <8 x i32>, ptr addrspace(1) %data\n%mask = icmp ugt <8 x i32> %first, splat (i32 2)";
    for access in [
        "store i32 1, ptr addrspace(1) %at, align 16".to_owned(),
        "store <2 x i32> zeroinitializer, ptr addrspace(1) %at, align 16".to_owned(),
        format!("{mask}\ncall void @llvm.masked.store(<8 x i32> %first, ptr addrspace(1) align 16 %at, <8 x i1> %mask)"),
        "%places = getelementptr [4 x i32], ptr addrspace(1) %at, <2 x i32> <i32 0, i32 5>
        call void @llvm.masked.scatter(<2 x i32> zeroinitializer, <2 x ptr addrspace(1)> align 16 %places, <2 x i1> splat (i1 1))"
            .to_owned(),
    ] {
        let body = format!("%at = getelementptr i32, ptr addrspace(1) %data, i32 %n\n{access} ; here");
        Subject::llvm(&body, "").is_clean(4).finds(2, Alignment, "offset 8 of buffer 0 is not at a multiple of 16");
    }
}

/// A dword of ones is stored at byte 6 of a private array of so many `bytes`, of which the start is then copied out.
fn at_byte_6(bytes: u32, claim: u32) -> Subject {
    let body = format!(
        "%array = alloca [{bytes} x i8], align 4\nstore <16 x i8> zeroinitializer, ptr %array, align 4
        %at = getelementptr i8, ptr %array, i32 6\nstore i32 -1, ptr %at, align {claim} ; here
        %start = load <16 x i8>, ptr %array, align 4\nstore <16 x i8> %start, ptr addrspace(1) %data"
    );
    Subject::llvm(&body, "")
}

#[test]
fn a_false_alignment_in_a_private_array_is_found() {
    at_byte_6(16, 2).is_clean(0);
    at_byte_6(8000, 2).is_clean(0);
    at_byte_6(8000, 4).faults(0, "misaligned");
    for kernel in &at_byte_6(16, 4).finds(0, Alignment, "multiple of 4").kernels {
        assert_eq!(kernel.run(&Subject::arguments(0)).get::<u32>(0)[..4], [0, 0xffff_0000, 0xffff, 0]);
    }
}

#[test]
fn a_false_assumption_is_found() {
    const PART: &str = "memref<16xi32, strided<[1], offset: ?>>";
    let of_subview = format!(
        "%part = memref.subview %data[%i] [16] [1] : memref<256xi32> to {PART}
        %aligned = memref.assume_alignment %part, 64 : {PART}
        %c3 = arith.constant 3 : index\nmemref.store %n, %aligned[%c3] : {PART} // here"
    );
    Subject::mlir("", &of_subview).is_clean(16).finds(4, Alignment, "offset 16 of buffer 0");

    let in_llvm = "%at = getelementptr i32, ptr addrspace(1) %data, i32 %n
        call void @llvm.assume(i1 true) [\"nonnull\"(ptr addrspace(1) %at), \"align\"(ptr addrspace(1) %at, i64 32)]
        %next = getelementptr i32, ptr addrspace(1) %at, i32 1\nstore i32 1, ptr addrspace(1) %next ; here";
    Subject::llvm(in_llvm, "").is_clean(8).finds(7, Alignment, "offset 28 of buffer 0");

    let of_view = "gpu.module @m { gpu.func @k(%data: memref<1024xi8>, %n: i32) kernel {
        %c0 = arith.constant 0 : index\n%i = arith.index_cast %n : i32 to index
        %view = memref.view %data[%i][] : memref<1024xi8> to memref<16xi32>
        %aligned = memref.assume_alignment %view, 64 : memref<16xi32> // here
        memref.store %n, %aligned[%c0] : memref<16xi32>\ngpu.return } }";
    for device in ["dg2", "pvc"].map(device) {
        let found = |n: i32| compile(of_view, device).findings(&[zeros::<u8>(1024), value(n)]);
        assert_eq!(found(128), []);
        assert_eq!((found(16)[0].kind, found(16)[0].site.location.as_ref().unwrap().line), (Alignment, 5));
    }
}
