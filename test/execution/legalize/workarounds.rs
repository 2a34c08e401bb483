//! What is restated for Intel's finalizer computes the same. `test/lit/tools/native.test` reads the native code.

use crate::{harness::*, intel};

const X: [i32; 8] = [i32::MIN, -70_000, -1, 0, 1, 61, 0x1234_5678, i32::MAX];

/// `body` makes the eight qwords `%r` from the eight dwords `%x`.
fn widening(body: &str) -> String {
    let body = format!(
        "%x = load <8 x i32>, <8 x i32> addrspace(1)* %in
         {body}
         store <8 x i64> %r, <8 x i64> addrspace(1)* %out"
    );
    intel::kernel("<8 x i32> addrspace(1)* %in, <8 x i64> addrspace(1)* %out", &body, "")
}

#[test]
fn a_product_with_a_negative_word_has_both_halves() {
    for factor in [-1, -61, -32768] {
        let factors = vec![format!("i64 {factor}"); 8].join(", ");
        let source =
            widening(&format!("%wide = sext <8 x i32> %x to <8 x i64>\n%r = mul <8 x i64> %wide, <{factors}>"));
        assert_computes(devices(), &source, &[buffer(&X), zeros::<i64>(8)], &X.map(|x| i64::from(x) * factor));
    }
}

#[test]
fn a_mul_into_qwords_keeps_its_signs_and_its_predicate() {
    for (factor, number) in [("-61:d", -61), ("0xfffffffe:ud", 0xffff_fffe)] {
        let source = widening(&format!(
            r#"%p = icmp ne <8 x i32> %x, zeroinitializer
               %sevens = sext <8 x i1> %p to <8 x i64>
               %start = xor <8 x i64> %sevens, <i64 7, i64 7, i64 7, i64 7, i64 7, i64 7, i64 7, i64 7>
               %r = call <8 x i64> asm "($2) mul (M1, 8) $0 $1 {factor}", "=r,r,^cr,0"(<8 x i32> %x, <8 x i1> %p, <8 x i64> %start)"#
        ));
        let expected = X.map(|x| if x == 0 { 7 } else { i64::from(x) * number });
        assert_computes(["pvc", "bmg"].map(device), &source, &[buffer(&X), zeros::<i64>(8)], &expected);
    }
}

#[test]
fn with_calls_on_fused_eus_a_vote_still_counts_32_lanes() {
    for (vote, all_agree, one_differs) in [("and", 1, 0), ("or", 0, 1)] {
        let source = format!(
            r#"define internal void @mark(i32 addrspace(1)* %out) noinline "VCStackCall" {{
                 store i32 1, i32 addrspace(1)* %out
                 ret void
               }}
               define dllexport spir_kernel void @k(<32 x i16> addrspace(1)* %in, i32 addrspace(1)* %out) {{
                 %x = load <32 x i16>, <32 x i16> addrspace(1)* %in
                 %p = icmp ne <32 x i16> %x, zeroinitializer
                 %vote = call i1 @llvm.vector.reduce.{vote}.v32i1(<32 x i1> %p)
                 br i1 %vote, label %yes, label %end
               yes:
                 call void @mark(i32 addrspace(1)* %out)
                 br label %end
               end:
                 ret void
               }}
               declare i1 @llvm.vector.reduce.{vote}.v32i1(<32 x i1>)"#
        );
        let kernel = compile(&source, device("dg2"));
        assert_contains(&kernel.visa(), "SimdSize=16");
        for odd_lane in [None, Some(0), Some(15), Some(16), Some(31)] {
            let lanes: Vec<i16> =
                (0..32).map(|lane| if Some(lane) == odd_lane { one_differs } else { all_agree }).collect();
            let expected = if odd_lane.is_some() { one_differs } else { all_agree };
            assert_eq!(
                kernel.run(&[buffer(&lanes), zeros::<i32>(1)]).get::<i32>(1),
                [i32::from(expected)],
                "{vote}, {odd_lane:?}"
            );
        }
    }
}
