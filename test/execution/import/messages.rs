//! The `llvm.genx` intrinsics that reach memory.

use super::*;

/// `%at` holds four addresses in `%in`, 16 bytes apart, and `%to` the same in `%out`. `%mask` has lane 1 clear.
const ADDRESSES: &str = "%offsets = add <4 x i32> <i32 0, i32 16, i32 32, i32 48>, zeroinitializer
    %from = getelementptr i8, ptr addrspace(1) %in, <4 x i32> %offsets
    %into = getelementptr i8, ptr addrspace(1) %out, <4 x i32> %offsets
    %at = ptrtoint <4 x ptr addrspace(1)> %from to <4 x i64>
    %to = ptrtoint <4 x ptr addrspace(1)> %into to <4 x i64>
    %mask = icmp ne <4 x i32> %offsets, splat (i32 16)\n";

/// Checks what an intrinsic returns when `%in` counts from 100, and `%old` is all ones.
#[track_caller]
fn check_read<T: Pod + PartialEq + Debug>(result: &str, name: &str, arguments: &str, expected: &[T]) {
    let (call, declaration) = intrinsic(result, &format!("genx.{name}"), arguments.split("; "));
    let body = format!(
        "{ADDRESSES}%old = xor {result} zeroinitializer, splat ({} -1)
         %r = {call}
         store {result} %r, ptr addrspace(1) %out",
        result.trim_end_matches('>').rsplit(' ').next().unwrap()
    );
    check_llvm(&body, &declaration, &(100..116).collect::<Vec<i32>>(), expected);
}

#[test]
fn svm_gathers_lay_out_blocks_by_their_size() {
    let gather = |ty| format!("<4 x i1> %mask; i32 1; <4 x i64> %at; {ty} %old");
    check_read("<8 x i32>", "svm.gather", &gather("<8 x i32>"), &[100, -1, 108, 112, 101, -1, 109, 113]);
    check_read("<16 x i8>", "svm.gather", &gather("<16 x i8>"), &[0xffff_0064_u32, !0, 0xffff_006c, 0xffff_0070]);
    check_read("<8 x i16>", "svm.gather", &gather("<8 x i16>"), &[0xffff_0064_u32, !0, 0xffff_006c, 0xffff_0070]);
}

#[test]
fn an_lsc_load_is_channel_major_and_merges() {
    let arguments =
        "<4 x i1> %mask; i8 0; i8 1; i8 2; i16 1; i32 4; i8 3; i8 3; i8 1; i8 0; <4 x i64> %at; i32 0; <12 x i32> %old";
    let expected = [101, -1, 109, 113, 102, -1, 110, 114, 103, -1, 111, 115];
    check_read("<12 x i32>", "lsc.load.merge.stateless", arguments, &expected);
}

/// Checks `%out`, which starts as sevens, after an intrinsic has run with the two halves of `%data` as `%x` and `%y`.
#[track_caller]
fn check_written(result: &str, name: &str, arguments: &str, first_two_of_each_row: [[i32; 2]; 4]) {
    let (call, declaration) = intrinsic(result, &format!("genx.{name}"), arguments.split("; "));
    let body = format!(
        "{ADDRESSES}%data = load <8 x i32>, ptr addrspace(1) %in
         %x = call <4 x i32> @llvm.vector.extract.v4i32.v8i32(<8 x i32> %data, i64 0)
         %y = call <4 x i32> @llvm.vector.extract.v4i32.v8i32(<8 x i32> %data, i64 4)
         {call}"
    );
    let expected = first_two_of_each_row.map(|[first, second]| [first, second, 7, 7]);
    let arguments = [buffer(&[7, 7, -3, 0x1234, 20, 21, 7, 23]), buffer(&[7; 16])];
    check(&llvm(&body, &declaration), &arguments, expected.as_flattened());
}

#[test]
fn scattered_stores() {
    let arguments = "<4 x i1> %mask; i32 1; <4 x i64> %to; <8 x i32> %data";
    check_written("void", "svm.scatter", arguments, [[7, 20], [7, 7], [-3, 7], [0x1234, 23]]);
    let bytes =
        "<4 x i1> %mask; i8 4; i8 0; i8 0; i16 1; i32 5; i8 5; i8 1; i8 1; i8 0; <4 x i64> %to; <4 x i32> %x; i32 0";
    check_written("void", "lsc.store.stateless", bytes, [[7, 0x707], [7, 7], [7, 0xfd07], [7, 0x3407]]);
}

#[test]
fn an_svm_scatter_of_small_elements_counts_its_blocks_in_bytes() {
    let body = |ty: &str, log| {
        let (call, declaration) = intrinsic(
            "void",
            "genx.svm.scatter",
            format!("<4 x i1> %mask; i32 {log}; <4 x i64> %to; {ty} %x").split("; "),
        );
        llvm(&format!("{ADDRESSES}%x = load {ty}, ptr addrspace(1) %in\n{call}"), &declaration)
    };
    let data: Vec<u8> = (1..=32).collect();
    for (ty, log, bytes) in [
        ("<16 x i8>", 0, 1),
        ("<16 x i8>", 1, 2),
        ("<8 x i16>", 0, 2),
        ("<8 x half>", 1, 2),
        ("<8 x bfloat>", 1, 2),
        ("<8 x i16>", 2, 4),
        ("<16 x i16>", 3, 8),
    ] {
        let mut expected = [0; 64];
        for lane in [0, 2, 3] {
            expected[16 * lane..][..bytes].copy_from_slice(&data[bytes.max(4) * lane..][..bytes]);
        }
        check(&body(ty, log), &[buffer(&data), zeros::<u8>(64)], &expected);
    }
    assert_refused(
        &body("<16 x i16>", 2),
        device("pvc"),
        "vector<16xi16> does not hold 4 bytes for each of 4 addresses",
    );
}

#[test]
fn the_two_compare_exchanges_order_their_operands_differently() {
    let svm = "<4 x i1> %mask; <4 x i64> %to; <4 x i32> %x; <4 x i32> %y; <4 x i32> undef";
    check_written("<4 x i32>", "svm.atomic.cmpxchg", svm, [[7, 7], [7, 7], [-3, 7], [7, 7]]);
    let lsc = "<4 x i1> %mask; i8 18; i8 0; i8 0; i16 1; i32 0; i8 3; i8 1; i8 1; i8 0; <4 x i64> %to; <4 x i32> %x; \
               <4 x i32> %y; i32 0; <4 x i32> undef";
    check_written("<4 x i32>", "lsc.xatomic.stateless", lsc, [[20, 7], [7, 7], [7, 7], [7, 7]]);
}

#[test]
fn an_svm_minimum_is_unsigned_unless_it_says_otherwise() {
    let arguments = "<4 x i1> %mask; <4 x i64> %to; <4 x i32> %x; <4 x i32> undef";
    check_written("<4 x i32>", "svm.atomic.min", arguments, [[7, 7]; 4]);
    check_written("<4 x i32>", "svm.atomic.imin", arguments, [[7, 7], [7, 7], [-3, 7], [7, 7]]);
}

#[test]
fn slm_globals_lie_beyond_the_size_that_the_kernel_reserves() {
    let body = "store volatile i32 1, ptr addrspace(3) @shared
        store volatile <4 x i32> splat (i32 2), ptr addrspace(3) null
        %x = load volatile i32, ptr addrspace(3) @shared
        store i32 %x, ptr addrspace(1) %out";
    let source =
        llvm(body, "@shared = addrspace(3) global i32 undef").replace("%out) {", "%out) \"VCSLMSize\"=\"16\" {");
    check(&source, &[zeros::<i32>(1), zeros::<i32>(1)], &[1]);
}
