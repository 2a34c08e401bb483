//! `dpas` in every format, and `dpasw`.

use super::*;

/// The finalizer's number for a format, and its bits.
type Format = (u32, usize);

const INTEGERS: [Format; 6] = [(3, 2), (4, 2), (5, 4), (6, 4), (7, 8), (8, 8)];
const BF16: Format = (9, 16);
const F16: Format = (10, 16);
const TF32: Format = (12, 32);

/// Small numbers of the format, and the same packed into dwords.
fn matrix((number, bits): Format, count: usize, random: &mut fastrand::Rng) -> (Vec<i32>, Vec<u32>) {
    let span = 1 << bits.min(8);
    let range = if bits > 8 {
        -2..3
    } else if number % 2 == 0 {
        -span / 2..span / 2
    } else {
        0..span
    };
    let values: Vec<_> = (0..count).map(|_| random.i32(range.clone())).collect();
    let encode = |value: i32| match (number, bits) {
        BF16 => bf16::from_f32(value as f32).to_bits().into(),
        F16 => f16::from_f32(value as f32).to_bits().into(),
        TF32 => (value as f32).to_bits(),
        _ => value as u32 & (span as u32 - 1),
    };
    let pack = |chunk: &[i32]| (0..).zip(chunk).map(|(at, &value)| encode(value) << (at * bits)).sum();
    let dwords = values.chunks(32 / bits).map(pack).collect();
    (values, dwords)
}

/// Each of two threads multiplies the same A and B. For `dpasw`, each loads half of A.
fn check_product(name: &str, [a, b]: [Format; 2], sum: &str, rows: usize, device: &'static Device, with_intel: bool) {
    let (columns, inner) = (device.dpas_lanes.unwrap() as usize, 8 * (32 / a.1.max(b.1)).min(8));
    let mut random = fastrand::Rng::with_seed(3);
    let [(a_values, a_dwords), (b_values, b_dwords)] =
        [(a, rows * inner), (b, inner * columns)].map(|(format, count)| matrix(format, count, &mut random));
    let packed = 32 / b.1;
    let term = |at: usize, k: usize| {
        a_values[at / columns * inner + k] * b_values[(k / packed * columns + at % columns) * packed + k % packed]
    };
    let expected: Vec<f32> =
        (0..rows * columns).map(|at| (0..inner).map(|k| term(at, k)).sum::<i32>() as f32).collect();

    let (count, shares) = (expected.len(), if name == "dpasw" { 2 } else { 1 });
    let [ta, tb] = [a_dwords.len() / shares, b_dwords.len()].map(|dwords| format!("<{dwords} x i32>"));
    let (tc, floats) = (format!("<{count} x {sum}>"), format!("<{count} x float>"));
    let to_floats = match sum {
        "i32" => format!("sitofp {tc} %c to {floats}"),
        "half" => format!("fpext {tc} %c to {floats}"),
        "i16" => format!("call {floats} @llvm.genx.bf.cvt.v{count}f32.v{count}i16({tc} %c)"),
        _ => format!("bitcast {tc} %c to {floats}"),
    };
    let function =
        format!("{tc} @llvm.genx.{name}.nosrc0.v{count}{}", sum.replace("float", "f32").replace("half", "f16"));
    let body = format!(
        "%ids = call <3 x i32> @llvm.genx.local.id.v3i32()
         %id = extractelement <3 x i32> %ids, i32 0
         %share = urem i32 %id, {shares}
         %from = getelementptr {ta}, {ta} addrspace(1)* %as, i32 %share
         %a = load {ta}, {ta} addrspace(1)* %from, align 4
         %b = load {tb}, {tb} addrspace(1)* %bs, align 64
         %c = call {function}({tb} %b, {ta} %a, i32 {})
         %floats = {to_floats}
         %to = getelementptr {floats}, {floats} addrspace(1)* %out, i32 %id
         store {floats} %floats, {floats} addrspace(1)* %to, align 32",
        b.0 | a.0 << 8 | 8 << 16 | (rows as u32) << 24
    );
    let rest = format!(
        "declare {function}({tb}, {ta}, i32)
         declare {floats} @llvm.genx.bf.cvt.v{count}f32.v{count}i16(<{count} x i16>)
         declare <3 x i32> @llvm.genx.local.id.v3i32()"
    );
    let parameters = format!("{ta} addrspace(1)* %as, {tb} addrspace(1)* %bs, {floats} addrspace(1)* %out");
    let source = intel::kernel(&parameters, &body, &rest);
    for kernel in with_intel.then(|| intel::compile(&source, device)).into_iter().chain([compile(&source, device)]) {
        let results = kernel.threads([2, 1, 1]).run(&[buffer(&a_dwords), buffer(&b_dwords), zeros::<f32>(2 * count)]);
        assert_eq!(results.get::<f32>(2), expected.repeat(2), "{a:?} by {b:?} in {sum}");
    }
}

#[test]
fn dpas_on_every_pair_of_integer_formats() {
    for (index, formats) in INTEGERS.into_iter().flat_map(|a| INTEGERS.map(|b| [a, b])).enumerate() {
        let device = device(["dg2", "pvc", "bmg"][index % 3]);
        check_product("dpas", formats, "i32", 1 << (index % 4), device, index % 10 == 5);
    }
}

#[test]
fn dpas_on_floats_with_each_type_of_sum() {
    for (format, sum) in [(BF16, "float"), (BF16, "i16"), (F16, "float"), (F16, "half"), (TF32, "float")] {
        check_product("dpas", [format; 2], sum, 4, device("pvc"), sum == "float");
    }
    check_product("dpas", [BF16; 2], "float", 8, device("dg2"), false);
}

#[test]
fn a_pair_of_threads_shares_a() {
    check_product("dpasw", [F16; 2], "float", 8, device("dg2"), true);
    check_product("dpasw", [INTEGERS[3], INTEGERS[4]], "i32", 4, device("dg2"), true);
}
