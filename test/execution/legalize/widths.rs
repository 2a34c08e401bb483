//! Ops of any width.

use super::*;

#[test]
fn arithmetic_of_any_width_covers_every_lane() {
    for width in [1, 2, 3, 7, 13, 33, 45, 100, 300] {
        let x = scrambled(width);
        let body = "%square = genx.mul %x, %x : !x
                    %y = genx.sub %square, %x : !x";
        check(body, &x, &lanes(width, |lane| x[lane] * x[lane] - x[lane]));
    }
}

#[test]
fn the_wider_of_source_and_result_sets_the_pieces() {
    let bytes = lanes(77, |lane| (lane * 37) as i8);
    check("%y = genx.sext %x : !x to !y", &bytes, &lanes(77, |lane| i64::from(bytes[lane])));
    let qwords = lanes(77, |lane| (lane as i64).wrapping_mul(0x0123_4567_89ab_cdef));
    check("%y = genx.trunc %x : !x to !y", &qwords, &lanes(77, |lane| qwords[lane] as i8));
}

#[test]
fn each_piece_gets_its_slice_of_a_constant() {
    let (x, constant) = (scrambled(45), lanes(45, |lane| (lane * lane * lane) as i32));
    let body = format!("%c = genx.constant dense<{constant:?}> : !x\n%y = genx.add %x, %c : !x");
    check(&body, &x, &lanes(45, |lane| x[lane] + constant[lane]));
}

#[test]
fn every_piece_keeps_the_source_line() {
    let visa = visa_for::<f32, f32>(100, 100, "%y = genx.fmul %x, %x : !x", "pvc");
    let line_five = visa.split("LOC ").find(|part| part.starts_with("5\n")).unwrap();
    assert_eq!(instructions(line_five, "mul").len(), 4);
}

#[test]
fn an_option_limits_instructions_to_sixteen_lanes() {
    let x = lanes(64, |lane| lane as i16 - 20);
    let body = "%zero = genx.constant dense<0> : !x
                %p = genx.icmp slt %x, %zero : !x
                %twice = genx.add %x, %x : !x
                %y = genx.select %p, %twice, %x : !x";
    for device in devices() {
        let mut target = Target::new(device);
        target.max_lanes = 16;
        let kernel = compile_for(&super::kernel::<i16, i16>(64, 64, body), target);
        assert!(!kernel.visa().contains(", 32)"));
        let results = kernel.run(&[buffer(&x), zeros::<i16>(64), value(0)]);
        assert_eq!(results.get::<i16>(1), lanes(64, |lane| x[lane] * if x[lane] < 0 { 2 } else { 1 }));
    }
}

#[test]
fn instructions_with_a_limit_of_their_own_stay_within_it() {
    let widest = |visa: &str, opcode| instructions(visa, opcode).iter().any(|line| line.contains(", 32)"));
    let words = lanes(32, |lane| 1000 - 77 * lane as i16);
    let divide = "%one = genx.constant dense<1> : !x
                  %odd = genx.or %x, %one : !x
                  %big = genx.constant dense<30000> : !x
                  %y = genx.sdiv %big, %odd : !x";
    check(divide, &words, &lanes(32, |lane| 30000 / (words[lane] | 1)));
    assert!(!widest(&visa_for::<i16, i16>(32, 32, divide, "tgllp"), "div"));

    let (halves, fma) = (lanes(32, |lane| f16::from_f32(lane as f32)), "%y = genx.fma %x, %x, %x : !x");
    check(fma, &halves, &lanes(32, |lane| f16::from_f32((lane * lane + lane) as f32)));
    let mads_on = |name| visa_for::<f16, f16>(32, 32, fma, name);
    assert!(!widest(&mads_on("skl"), "mad") && !widest(&mads_on("tgllp"), "mad") && widest(&mads_on("pvc"), "mad"));

    let floats = lanes(32, |lane| lane as f32 / 3.0);
    check("%y = genx.fconvert %x : !x to !y", &floats, &lanes(32, |lane| bf16::from_f32(floats[lane])));
}

#[test]
fn bitcasts_and_dpas_are_not_split() {
    let body = "%a = genx.read %x <0 [0, 64, 1]> : (!x) -> vector<64xi32>
                %bytes = genx.bitcast %x : !x to vector<512xi8>
                %y = genx.dpas <a = s8, b = s8, rows = 8> %a, %bytes : (vector<64xi32>, vector<512xi8>) -> !y";
    let kernel = compile(&kernel::<i32, i32>(128, 128, body), device("pvc"));
    let visa = kernel.visa();
    assert_eq!(visa.matches("dpas.").count(), 1);
    assert!(instructions(&visa, "mov").iter().all(|line| !line.contains(", 32)")));
    // Every byte of A and of B is 2, and each sum has 32 products.
    let results = kernel.run(&[buffer(&[0x0202_0202; 128]), zeros::<i32>(128), value(0)]);
    assert_eq!(results.get::<i32>(1), [2 * 2 * 32; 128]);
}

#[test]
fn a_value_larger_than_any_variable_is_refused() {
    // An operand of inline assembly cannot be cut into parts.
    let body = r#"%y = genx.asm "mov (M1, 4) $0 $1", "=r,r"(%x) : (!x) -> !y"#;
    assert_refused(&kernel::<i64, i64>(2048, 2048, body), device("skl"), "larger than the 256 registers");
}
