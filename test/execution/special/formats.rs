//! The narrow float formats, against a search for the nearest value.

use super::*;

/// The value of each byte without its sign. E5M2 has infinity after its largest number, and E4M3 a NaN.
fn magnitudes(exponent_bits: u32) -> Vec<f32> {
    let (fraction_bits, bias) = (7 - exponent_bits, (1 << (exponent_bits - 1)) - 1);
    let value = |byte: i32| {
        let (exponent, fraction) = (byte >> fraction_bits, byte & ((1 << fraction_bits) - 1));
        let digits = fraction + (exponent.min(1) << fraction_bits);
        digits as f32 * 2_f32.powi(exponent.max(1) - bias - fraction_bits as i32)
    };
    (0..=if exponent_bits == 5 { 0x7c } else { 0x7f }).map(value).collect()
}

fn nearest(half: u64, exponent_bits: u32) -> u64 {
    let (value, all) = (f16::from_bits(half as u16).to_f32().abs(), magnitudes(exponent_bits));
    let distance = |&byte: &usize| ((all[byte] - value).abs().to_bits(), byte % 2);
    (0..all.len()).min_by_key(distance).unwrap() as u64 | half >> 8 & 0x80
}

fn widened(byte: u64, exponent_bits: u32) -> u64 {
    u64::from(f16::from_f32(magnitudes(exponent_bits)[byte as usize & 0x7f]).to_bits()) | (byte & 0x80) << 8
}

fn expected(call: &Call, [x, random, _]: [u64; 3]) -> u64 {
    match (call.name.as_str(), call.result) {
        ("qf.cvt", "i8") => nearest(x, 5),
        ("qf.cvt", _) => widened(x, 5),
        ("hf8.cvt", "i8") => nearest(x, 4),
        ("hf8.cvt", _) => widened(x, 4),
        ("tf32.cvt", _) => {
            let unit = f64::from(f32::from_bits(x as u32 & 0x7f80_0000)) / 1024.0;
            (((f64::from(f32::from_bits(x as u32)) / unit).round_ties_even() * unit) as f32).to_bits().into()
        }
        (_, "i8") => (x + (random & 0xff)) >> 8,
        _ => f16::from_f32(f32::from_bits((x + (random & 0x1fff)) as u32 & !0x1fff)).to_bits().into(),
    }
}

/// Finite at each size: a float in the range of halves, with a half in its low word, and a byte in that.
fn samples() -> Vec<[u64; 3]> {
    let mut random = fastrand::Rng::with_seed(2);
    let mut draw = |index| {
        let byte = if index % 4 == 0 { 0 } else { random.u64(..0x7c) };
        let half = random.u64(..0x7b) << 8 | byte | random.u64(..) & 0x8080;
        [random.u64(0x3900..0x4700) << 16 | random.u64(..2) << 31 | half, random.u64(..), 0]
    };
    (0..16 * LANES).map(&mut draw).collect()
}

#[test]
fn tf32_bf8_and_stochastic_rounding() {
    let calls = [
        call("tf32.cvt", "i32", &["f32"]),
        call("qf.cvt", "i8", &["f16"]),
        call("qf.cvt", "f16", &["i8"]),
        call("srnd", "f16", &["f32"; 2]),
        call("srnd", "i8", &["f16"; 2]),
    ];
    let source = kernel_of(&calls);
    for kernel in intel::both(&source, device("ptl")).into_iter().chain([compile(&source, device("pvc"))]) {
        check(kernel, &calls, &samples(), expected);
    }
    assert_refused(&kernel_of(&calls[..1]), device("dg2"), "dg2 cannot run `genx.to_tf32`: it has no tf32");
}

#[test]
fn hf8_and_biased_rounding() {
    let calls = [
        call("hf8.cvt", "i8", &["f16"]),
        call("hf8.cvt", "f16", &["i8"]),
        call("biased.rounding.bf8", "i8", &["f16", "i8"]),
    ];
    for kernel in intel::both(&kernel_of(&calls), device("ptl")) {
        check(kernel, &calls, &samples(), expected);
    }
    check(compile(&kernel_of(&calls[..2]), device("bmg")), &calls[..2], &samples(), expected);
}

#[test]
fn a_first_guess_is_final_for_special_values() {
    let body = "%x = load <4 x float>, <4 x float> addrspace(1)* %data
        %q = call {<4 x float>, <4 x i1>} @llvm.vc.internal.invm.v4f32.v4i1(<4 x float> splat (float 2.0), <4 x float> %x)
        %r = call {<4 x float>, <4 x i1>} @llvm.vc.internal.rsqrtm.v4f32.v4i1(<4 x float> %x)
        %quotient = extractvalue {<4 x float>, <4 x i1>} %q, 0
        %root = extractvalue {<4 x float>, <4 x i1>} %r, 0
        %final = extractvalue {<4 x float>, <4 x i1>} %r, 1
        %guess = select <4 x i1> %final, <4 x float> %quotient, <4 x float> %root
        store <4 x float> %guess, <4 x float> addrspace(1)* %data";
    let rest = "declare {<4 x float>, <4 x i1>} @llvm.vc.internal.invm.v4f32.v4i1(<4 x float>, <4 x float>)
        declare {<4 x float>, <4 x i1>} @llvm.vc.internal.rsqrtm.v4f32.v4i1(<4 x float>)";
    let kernel = compile(&intel::kernel("<4 x float> addrspace(1)* %data", body, rest), device("pvc"));
    let found = kernel.run(&[buffer(&[16.0, -4.0, 0.0, f32::INFINITY])]).get::<f32>(0);
    assert_eq!(found, [0.25, -0.5, f32::INFINITY, 0.0]);
}
