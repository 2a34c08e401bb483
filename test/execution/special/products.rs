//! Integer intrinsics against exact arithmetic.

use super::*;

const SIGNS: [&str; 4] = ["ss", "su", "us", "uu"];

/// Small numbers, and those near each power of two that a type ends at.
pub fn samples() -> Vec<[u64; 3]> {
    let mut random = fastrand::Rng::with_seed(4);
    let mut draw = || {
        let near = [0, 0, 1 << 7, 1 << 15, 1 << 31, 1 << 32, 1 << 63, random.u64(..) >> random.u32(..64)];
        near[random.usize(..near.len())].wrapping_add_signed(random.i64(-3..=3))
    };
    (0..12 * LANES).map(|_| [draw(), draw(), draw()]).collect()
}

fn exact(Call { name, result, arguments }: &Call, sample: [u64; 3]) -> u64 {
    let is_signed = |letter: usize| name.as_bytes()[letter] == b's';
    let extend = |value: u64, bits: u32, signed| match signed {
        true => i128::from((value << (64 - bits)) as i64 >> (64 - bits)),
        false => i128::from(value << (64 - bits) >> (64 - bits)),
    };
    let read = |index: usize, letter| extend(sample[index], bits(arguments[index]), is_signed(letter));
    let byte = |index: usize, at: u32| extend(sample[index] >> (8 * at), 8, is_signed(1));
    let value = match &name[2..] {
        "mul" => read(0, 0).wrapping_mul(read(1, 1)),
        "mul.sat" => read(0, 1).saturating_mul(read(1, 1)),
        "mad" | "mad.sat" => read(0, 0) * read(1, 1) + read(2, 1),
        "shl.sat" => read(0, 1) << (sample[1] % u64::from(bits(result).max(bits(arguments[0])).max(32))),
        "dp4a" | "dp4a.sat" => read(0, 1) + (0..4).map(|at| byte(1, at) * byte(2, at)).sum::<i128>(),
        other => panic!("no meaning for {other}"),
    };
    let least = if is_signed(0) { -1 << (bits(result) - 1) } else { 0 };
    (if name.ends_with(".sat") { value.clamp(least, least + (1 << bits(result)) - 1) } else { value }) as u64
}

pub fn with_signs(forms: &[(&str, &'static str, &[&'static str])]) -> Vec<Call> {
    let each =
        |&(name, result, arguments): &(&str, _, &[_])| SIGNS.map(|it| call(format!("{it}{name}"), result, arguments));
    forms.iter().flat_map(each).collect()
}

fn check_ours(calls: &[Call], devices: &[&str]) {
    devices.iter().for_each(|name| check(compile(&kernel_of(calls), device(name)), calls, &samples(), exact));
}

#[test]
fn the_signs_in_a_name_mean_what_they_do_to_intel() {
    let calls = with_signs(&[
        ("mul", "i32", &["i16"; 2]),
        ("mul", "i16", &["i8"; 2]),
        ("mad", "i32", &["i16", "i16", "i32"]),
        ("shl.sat", "i32", &["i32"; 2]),
        ("shl.sat", "i8", &["i16"; 2]),
        ("dp4a", "i32", &["i32"; 3]),
        ("dp4a.sat", "i32", &["i32"; 3]),
    ]);
    check(intel::compile(&kernel_of(&calls), device("pvc")), &calls, &samples(), exact);
    check_ours(&calls, &["skl", "pvc"]);
}

#[test]
fn saturation_is_exact_at_every_width() {
    let calls = with_signs(&[
        ("mul.sat", "i64", &["i64"; 2]),
        ("mul.sat", "i32", &["i64"; 2]),
        ("mul.sat", "i64", &["i32"; 2]),
        ("mad.sat", "i32", &["i32"; 3]),
        ("mad.sat", "i16", &["i16"; 3]),
        ("mad.sat", "i8", &["i32", "i32", "i8"]),
        ("shl.sat", "i64", &["i64"; 2]),
        ("shl.sat", "i64", &["i32"; 2]),
        ("shl.sat", "i16", &["i64"; 2]),
    ]);
    check_ours(&calls, &["pvc"]);
}

#[test]
fn dp4a_and_bfn_are_one_instruction_where_the_device_has_them() {
    let source = "func.func @k(%x: vector<8xi32>, %y: vector<8xi32>, %out: memref<8xi32>) attributes {genx.kernel} {
        %c0 = arith.constant 0 : index
        %ones = arith.constant dense<0x01010101> : vector<8xi32>
        %sum = genx.dp4a %x, %y, %ones : vector<8xi32>
        %mixed = genx.bfn 202 %x, %sum, %y : vector<8xi32>
        vector.store %mixed, %out[%c0] : memref<8xi32>, vector<8xi32>
        return }";
    let (x, y) = ([0, 1, !0, 77, 1 << 31, 5, 6, 7_u32], [!0, 0xff00, 0x0102_0304, 9, 0, 1, 2, 0xf0f0_f0f0_u32]);
    let sum = |x: u32, y: u32| x.wrapping_add(y.to_le_bytes().into_iter().map(u32::from).sum());
    let expected: Vec<_> = x.into_iter().zip(y).map(|(x, y)| y & sum(x, y) | !y & x).collect();
    for device in devices() {
        let kernel = compile(source, device);
        assert_eq!(kernel.run(&[vector(&x), vector(&y), zeros::<u32>(8)]).get::<u32>(2), expected);
        assert_eq!([" dp4a ", " bfn.xca "].map(|name| kernel.visa().contains(name)), [device.dp4a, device.bfn]);
    }
}

#[test]
fn wide_sums_give_both_halves() {
    let (v, pair) = ("<16 x i32>", "{<16 x i32>, <16 x i32>}");
    for sign in ["s", "u"] {
        let body = format!(
            "%all = load [3 x {v}], [3 x {v}] addrspace(1)* %in
             %x = extractvalue [3 x {v}] %all, 0
             %y = extractvalue [3 x {v}] %all, 1
             %z = extractvalue [3 x {v}] %all, 2
             %pair = call {pair} @llvm.genx.{sign}imad.v16i32.v16i32({v} %x, {v} %y, {v} %z)
             store {pair} %pair, {pair} addrspace(1)* %imad
             %both = call <32 x i32> @llvm.genx.{sign}madw.v32i32.v16i32({v} %x, {v} %y, {v} %z)
             store <32 x i32> %both, <32 x i32> addrspace(1)* %madw
             %three = call {{<16 x i1>, {v}}} @llvm.genx.add3c.v16i1.v16i32({v} %x, {v} %y, {v} %z)
             %carry = extractvalue {{<16 x i1>, {v}}} %three, 0
             %bits = bitcast <16 x i1> %carry to i16
             store i16 %bits, i16 addrspace(1)* %carries"
        );
        let rest = format!(
            "declare {pair} @llvm.genx.{sign}imad.v16i32.v16i32({v}, {v}, {v})
             declare <32 x i32> @llvm.genx.{sign}madw.v32i32.v16i32({v}, {v}, {v})
             declare {{<16 x i1>, {v}}} @llvm.genx.add3c.v16i1.v16i32({v}, {v}, {v})"
        );
        let parameters = format!(
            "[3 x {v}] addrspace(1)* %in, {pair} addrspace(1)* %imad, <32 x i32> addrspace(1)* %madw, \
             i16 addrspace(1)* %carries"
        );
        let lanes: Vec<_> = samples()[..16].iter().map(|sample| sample.map(|value| value as u32)).collect();
        let input: Vec<_> = (0..3).flat_map(|index| lanes.iter().map(move |lane| lane[index])).collect();
        let read = |value: u32| if sign == "s" { i128::from(value as i32) } else { value.into() };
        let half = |shift: u32| lanes.iter().map(move |&[x, y, z]| ((read(x) * read(y) + read(z)) >> shift) as u32);
        let carries = |lane: &[u32; 3]| lane.iter().map(|&value| u64::from(value)).sum::<u64>() >> 32 != 0;
        let source = intel::kernel(&parameters, &body, &rest);
        for kernel in [compile(&source, device("dg2")), compile(&source, device("bmg"))] {
            let results = kernel.run(&[buffer(&input), zeros::<u32>(32), zeros::<u32>(32), zeros::<u16>(1)]);
            assert_eq!(results.get::<u32>(1), half(32).chain(half(0)).collect::<Vec<_>>());
            assert_eq!(results.get::<u32>(2), half(0).chain(half(32)).collect::<Vec<_>>());
            assert_eq!(
                results.get::<u16>(3),
                [lanes.iter().rev().fold(0, |all, it| all << 1 | u16::from(carries(it)))]
            );
        }
    }
}
