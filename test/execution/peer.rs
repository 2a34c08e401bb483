//! Whole kernels as Intel's compiler builds them run in the simulator, and give what ours give.

use crate::{harness::*, intel};

fn on_both(source: &str) -> impl Iterator<Item = TestKernel> {
    ["skl", "tgllp", "dg2", "pvc", "bmg"].into_iter().flat_map(|name| intel::both(source, device(name)))
}

#[test]
fn a_masked_loop_in_each_thread() {
    let body = "entry:
          %ids = call <3 x i32> @llvm.genx.local.id.v3i32()
          %id = extractelement <3 x i32> %ids, i32 0
          %at = getelementptr <8 x i32>, <8 x i32> addrspace(1)* %data, i32 %id
          %first = load <8 x i32>, <8 x i32> addrspace(1)* %at
          br label %loop
        loop:
          %n = phi <8 x i32> [%first, %entry], [%rest, %loop]
          %sum = phi <8 x i32> [zeroinitializer, %entry], [%more, %loop]
          %one = insertelement <8 x i32> undef, i32 %base, i32 0
          %bases = shufflevector <8 x i32> %one, <8 x i32> undef, <8 x i32> zeroinitializer
          %digit = urem <8 x i32> %n, %bases
          %rest = udiv <8 x i32> %n, %bases
          %more = add <8 x i32> %sum, %digit
          %left = icmp ne <8 x i32> %rest, zeroinitializer
          %again = call i1 @llvm.genx.any.v8i1(<8 x i1> %left)
          br i1 %again, label %loop, label %done
        done:
          store <8 x i32> %more, <8 x i32> addrspace(1)* %at";
    let rest = "declare <3 x i32> @llvm.genx.local.id.v3i32()\ndeclare i1 @llvm.genx.any.v8i1(<8 x i1>)";
    let numbers: Vec<u32> = (0..24).map(|n: u32| n.pow(7)).collect();
    let digit_sum = |n: &u32| n.to_string().bytes().map(|digit| u32::from(digit - b'0')).sum();
    let expected: Vec<u32> = numbers.iter().map(digit_sum).collect();
    for kernel in on_both(&intel::kernel("<8 x i32> addrspace(1)* %data, i32 %base", body, rest)) {
        assert_eq!(kernel.threads([3, 1, 1]).run(&[buffer(&numbers), value(10)]).get::<u32>(0), expected);
    }
}

#[test]
fn wide_integers_and_floats() {
    let body = "%x = load <8 x i64>, <8 x i64> addrspace(1)* %data
        %square = mul <8 x i64> %x, %x
        %mixed = xor <8 x i64> %square, %x
        %back = shufflevector <8 x i64> %mixed, <8 x i64> undef, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
        store <8 x i64> %back, <8 x i64> addrspace(1)* %data
        %low = trunc <8 x i64> %x to <8 x i16>
        %float = sitofp <8 x i16> %low to <8 x float>
        %power = fmul <8 x float> %float, %float
        store <8 x float> %power, <8 x float> addrspace(1)* %floats";
    let numbers = [0, 1, -1, i64::MAX, i64::MIN, 0x1234_5678_9abc, -77_777_777_777, 40_000];
    let mixed: Vec<_> = numbers.iter().rev().map(|&x| x.wrapping_mul(x) ^ x).collect();
    for kernel in on_both(&intel::kernel("<8 x i64> addrspace(1)* %data, <8 x float> addrspace(1)* %floats", body, ""))
    {
        let results = kernel.run(&[buffer(&numbers), zeros::<f32>(8)]);
        assert_eq!(results.get::<i64>(0), mixed);
        assert_eq!(results.get::<f32>(1), numbers.map(|x| f32::from(x as i16) * f32::from(x as i16)));
    }
}
