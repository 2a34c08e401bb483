//! The ALU instructions that combine lanes, give flags or make narrow floats.

use crate::{Test, dwords, floats, from_dwords, on};

fn counting(device: &'static str) -> Test {
    let from = |first: u8| dwords(floats((first..first + 32).map(f32::from)));
    Test { x: from(1), y: from(2), ..on(device) }
}

#[test]
fn four_lanes_share_a_dot_product() {
    for (opcode, low, high) in [("dp2", 8.0, 72.0), ("dp3", 20.0, 128.0), ("dp4", 40.0, 200.0), ("dph", 25.0, 137.0)] {
        let lines = format!("{opcode} (8) r_f(0,0)<1> x_f(0,0)<1;1,0> y_f(0,0)<1;1,0>");
        counting("skl").gives(&lines, &floats([[low; 4], [high; 4]].concat()));
        counting("skl").gives(&format!("setp (M1_NM, 16) p 1:uw\n(p) {lines}"), &floats([low]));
    }
}

#[test]
fn lines_planes_and_blends() {
    let test = counting("skl");
    test.gives("line (4) r_f(0,0)<1> x_f(0,4)<0;4,1> y_f(0,0)<1;1,0>", &floats([18.0, 23.0, 28.0, 33.0]));
    let plane = (2..10_u8).chain(18..26).map(f32::from).map(|u| 5.0 * u + 6.0 * (u + 8.0) + 8.0);
    let plane = floats(plane);
    for ignored in ["0;1,0", "0;0,0", "4294967295;3,4294967295"] {
        test.gives(&format!("plane (16) r_f(0,0)<1> x_f(0,4)<{ignored}> y_f(0,0)<{ignored}>"), &plane);
    }
    test.gives("lrp (4) r_f(0,0)<1> 0.25:f x_f(0,0)<1;1,0> y_f(1,0)<0;1,0>", &floats([7.75, 8.0, 8.25, 8.5]));
}

#[test]
fn pairs_of_bytes_give_their_differences() {
    let test = Test { x: vec![1, 200, 7, 7], y: vec![4, 100, 9, 2], ..on("skl") };
    let even_words = |lines| from_dwords(&test.run(lines).r)[..2].iter().map(|both| both & 0xffff).collect::<Vec<_>>();
    assert_eq!(even_words("sad2 (4) r_uw(0,0)<1> x_ub(0,0)<1;1,0> y_ub(0,0)<1;1,0>"), [103, 7]);
    assert_eq!(even_words("sad2 (4) r_uw(0,0)<1> x_b(0,0)<1;1,0> y_b(0,0)<1;1,0>"), [159, 7]);
    assert_eq!(even_words("sad2add.sat (4) r_uw(0,0)<1> x_ub(0,0)<1;1,0> y_ub(0,0)<1;1,0> 65500:uw"), [65535, 65507]);
}

#[test]
fn flags_mark_overflow_and_final_results() {
    let flagged = |line: &str| format!("setp (M1_NM, 32) p 0:ud\n{line}\nmov (1) r(0,4)<1> p");
    on("pvc").gives(&flagged("(p) add3.o (4) r(0,0)<1> x(0,0)<1;1,0> 0xfffffffd:ud 1:uw"), &[!1, !0, 0, 1, 0b1100]);
    let test = Test { x: dwords(floats([4.0, 0.0, f32::INFINITY, 0.25])), ..on("pvc") };
    let with_flags = |values| [floats(values), vec![0b0110]].concat();
    test.gives(&flagged("invm (4) r_f(0,0)<1> p 2.0:f x_f(0,0)<1;1,0>"), &with_flags([0.5, f32::INFINITY, 0.0, 8.0]));
    test.gives(&flagged("rsqtm (4) r_f(0,0)<1> p x_f(0,0)<1;1,0>"), &with_flags([0.5, f32::INFINITY, 0.0, 2.0]));
}

#[test]
fn narrow_floats_round_to_even() {
    // Two ties, just over a tie, the largest number; a NaN with a low payload, two denormals, a negative tie.
    let halves = [0x3d80_3c80, 0x7bff_3c81, 0x0081_7c01, 0xbd80_0080];
    let test = Test { x: dwords(halves), ..on("pvc") };
    test.gives("fcvt (M1_NM, 8) r_ub(0,0)<1> x_hf(0,0)<1;1,0>", &[0x7c3d_3e3c, 0xbe00_017e]);
    test.gives("fcvt (2) r_hf(0,0)<1> x_ub(0,0)<1;1,0>", &[0x3c00_8000]);
    let test = Test { x: dwords([0x3f80_1000, 0x3f80_3000, 0x807f_ffff, 0x7f80_0001]), ..on("pvc") };
    test.gives("fcvt (4) r(0,0)<1> x_f(0,0)<1;1,0>", &[0x3f80_0000, 0x3f80_4000, 0x8000_0000, 0x7fc0_0000]);
}

#[test]
fn stochastic_rounding_goes_up_as_often_as_the_dropped_bits_say() {
    // Both values are a quarter of the way from 1 to the next.
    let test = Test { x: dwords([0x3f80_0800, 0x3c40]), y: dwords([0x1800_17ff, 0xffc0_bf00]), ..on("pvc") };
    test.gives("srnd (M1_NM, 2) r_hf(0,0)<1> x_f(0,0)<0;1,0> y_uw(0,0)<1;1,0>", &[0x3c01_3c00]);
    test.gives("srnd (M1_NM, 4) r_ub(0,0)<1> x_hf(0,2)<0;1,0> y_ub(0,4)<1;1,0>", &[0x3d3d_3c3c]);
}
