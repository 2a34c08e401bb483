//! Right vISA of which Intel's finalizer makes wrong code, unless genx steers it.

use std::fmt::Debug;

use bytemuck::Pod;
use genx_driver::{Grid, Simulation};

use super::oclocs;
use crate::harness::*;

const BYTES: usize = 128;

/// A kernel around `lines`. They have the input in `x`, and leave the result in `y`, which starts as zeros like `t`.
/// Each has an alias for every type, such as `x_w`.
fn kernel(lines: &str, device: &Device) -> String {
    let types = ["d", "ud", "w", "uw", "ub", "f", "hf", "uq", "df"].into_iter().zip([4, 4, 2, 2, 1, 4, 2, 8, 8]);
    let declare = |name| {
        let alias =
            |(ty, size)| format!(".decl {name}_{ty} v_type=G type={ty} num_elts={} alias=<{name}, 0>\n", BYTES / size);
        format!(".decl {name} v_type=G type=ud num_elts=32 align=GRF\n") + &types.clone().map(alias).collect::<String>()
    };
    let (load, store) = match device.lsc_max_lanes {
        Some(_) => {
            ("lsc_load.ugm (M1_NM, 1) x:d32x32t flat[at]:a64", "lsc_store.ugm (M1_NM, 1) flat[at]:a64 y:d32x32t")
        }
        None => ("svm_block_ld (8) at(0,0)<0;1,0> x.0", "svm_block_st (8) at(0,0)<0;1,0> y.0"),
    };
    let clear = |name| {
        (0..BYTES as u32 / device.grf_bytes)
            .map(|row| format!("mov (M1_NM, {}) {name}({row},0)<1> 0x0:ud\n", device.grf_bytes / 4))
            .collect::<String>()
    };
    format!(
        ".version 3.6\n.kernel \"test\"\n.decl at v_type=G type=uq num_elts=1 align=GRF\n.decl a v_type=A num_elts=4\n\
         {}.input at offset={} size=8\n.kernel_attr Target=\"cm\"\n.function \"entry\"\nentry:\n\
         or (M1_NM, 1) %cr0(0,0)<1> %cr0(0,0)<0;1,0> 0x4c0:ud\n{load}\n{}{lines}\n{store}\nret (M1, 1)\n",
        ["x", "t", "y"].map(declare).concat(),
        2 * device.grf_bytes,
        ["t", "y"].map(clear).concat(),
    )
}

/// The vISA and the machine code of each `ocloc` must give `expected` at the start of `y`.
#[track_caller]
fn check<I: Pod, O: Pod + PartialEq + Debug>(devices: &[&str], lines: &str, input: &[I], expected: &[O]) {
    let mut bytes = bytemuck::cast_slice::<_, u8>(input).to_vec();
    bytes.resize(BYTES, 0);
    let mut grid = Grid::default();
    (grid.checks.dependences, grid.checks.operands) = (true, true);
    for device in devices.iter().copied().map(device) {
        let visa =
            Simulation::of_visa(&kernel(lines, device), "test", device).unwrap_or_else(|error| panic!("{error}"));
        let finished = oclocs(device).map(|(release, ocloc)| {
            (
                format!("{release:?} machine code"),
                visa.clone().finished(&ocloc).unwrap_or_else(|error| panic!("{error}")),
            )
        });
        for (form, simulation) in finished.chain([("vISA".to_owned(), visa.clone())]) {
            let outcome = simulation.run(None, grid, &[buffer(&bytes)]).unwrap_or_else(|fault| panic!("{fault}"));
            let result: Vec<O> = bytemuck::pod_collect_to_vec(outcome.buffers[0].as_ref().unwrap());
            assert_eq!(result[..expected.len()], *expected, "as {form} on {}", device.name);
            assert!(outcome.findings.is_empty(), "{:#?}", outcome.findings);
        }
    }
}

/// A variable that only these lines use, as the finalizer wants it before it joins two instructions.
fn with_own(ty: &str, lines: &str) -> String {
    format!(".decl own v_type=G type={ty} num_elts=16 align=GRF\n{lines}")
}

#[test]
fn a_sum_wraps_before_it_is_clamped() {
    let sum = "add (M1_NM, 2) own(0,0)<1> x_d(0,0)<1;1,0> 0x10:d\n";
    let clamped = with_own("d", &format!("{sum}mov.sat (M1_NM, 2) y_ud(0,0)<1> own(0,0)<1;1,0>"));
    check(&["tgllp", "bmg"], &clamped, &[i32::MAX, 1], &[0_u32, 17]);
    let added = with_own("d", &format!("{sum}add.sat (M1_NM, 2) y_d(0,0)<1> own(0,0)<1;1,0> 0x1:d"));
    check(&["tgllp", "bmg"], &added, &[i32::MAX, 1], &[i32::MIN + 16, 18]);
}

#[test]
fn a_magnitude_wraps_before_it_is_used() {
    let lines = "mov (M1_NM, 2) own(0,0)<1> (abs)x_w(0,0)<1;1,0>
        add.sat (M1_NM, 2) y_w(0,0)<1> own(0,0)<1;1,0> x_w(0,2)<1;1,0>";
    check(&["tgllp", "bmg"], &with_own("w", lines), &[i16::MIN, -3, 5, 5], &[i16::MIN + 5, 8]);
    let indirect = "addr_add (M1_NM, 1) a(0)<1> &x[0] x_uw(0,2)<0;1,0>
        add (M1_NM, 2) own(0,0)<1> 0x0:w (-)r[a(0),0]<1;1,0>:w
        mov (M1_NM, 2) y_f(0,0)<1> own(0,0)<1;1,0>";
    check(&["bmg"], &with_own("w", indirect), &[i16::MIN, -3, 0], &[-32768.0_f32, 3.0]);
}

#[test]
fn packed_immediates_repeat_as_their_reader_says() {
    let lines = "mov (M1_NM, 2) own(0,0)<1> 0xf3:v\nmov (M1_NM, 8) y_d(0,0)<1> own(0,0)<0;2,1>";
    check(&["tgllp", "bmg"], &with_own("d", lines), &[0], &[3, -1, 3, -1, 3, -1, 3, -1]);
}

#[test]
fn exact_roots_and_quotients_heed_their_regions() {
    let input = [4.0_f32, -1.0, 9.0, -1.0, 16.0, -1.0, 25.0, -1.0];
    let input = [input; 4].concat();
    check(&["pvc", "bmg"], "sqrtm (M1_NM, 16) y_f(0,0)<1> x_f(0,0)<2;1,0>", &input, &[2.0_f32, 3.0, 4.0, 5.0]);
    let quotients = "divm (M1_NM, 16) y_f(0,0)<1> x_f(0,0)<1;1,0> x_f(0,0)<0;2,1>";
    check(&["pvc", "bmg"], quotients, &input, &[1.0_f32, 1.0, 2.25, 1.0]);
}

#[test]
fn half_floats_reach_an_indirect_destination() {
    let [zero, one, two, three, four] = [0.0, 1.0, 2.0, 3.0, 4.0].map(f16::from_f32);
    let address = "addr_add (M1_NM, 1) a(0)<1> &y[0] x_uw(0,4)<0;1,0>\n";
    let input = [one, two, three, four, f16::from_bits(4)];
    let sums = format!("{address}add (M1_NM, 4) r[a(0),0]<1>:hf x_hf(0,0)<1;1,0> 0xbc00:hf");
    check(&["tgllp", "bmg"], &sums, &input, &[zero, zero, zero, one, two, three, zero]);
    let widened = format!("{address}mov (M1_NM, 4) r[a(0),0]<1>:f x_hf(0,0)<1;1,0>");
    check(&["pvc", "bmg"], &widened, &input, &[0.0_f32, 1.0, 2.0, 3.0, 4.0, 0.0]);
}

#[test]
fn gathered_lanes_keep_their_size_and_sign() {
    let lines = "addr_add (M1_NM, 4) a(0)<1> &x[8] x_uw(0,0)<1;1,0>\nmov (M1_NM, 4) y_f(0,0)<1> r[a(0),0]<1,0>:ub";
    check(&["dg2"], lines, &[3_u8, 0, 1, 0, 0, 0, 1, 0, 10, 20, 30, 200], &[200.0_f32, 20.0, 10.0, 20.0]);
    let lines = "addr_add (M1_NM, 2) a(0)<1> &x[4] x_uw(0,0)<1;1,0>
        mov (M1_NM, 2) own(0,0)<1> r[a(0),0]<1,0>:uw
        max (M1_NM, 2) y_uw(0,0)<1> x_uw(0,4)<1;1,0> own(0,0)<1;1,0>";
    check(&["pvc"], &with_own("uw", lines), &[2_u16, 0, 1, 0xf000, 7, 7], &[0xf000_u16, 7]);
}

#[test]
fn a_splat_is_compared_in_every_lane() {
    let lines = ".decl p v_type=P num_elts=16
        addr_add (M1_NM, 1) a(0)<1> &x[0] x_uw(0,1)<0;1,0>
        and (M1_NM, 16) own(0,0)<1> r[a(0),0]<0;1,0>:ub 0x1:uw
        cmp.ne (M1_NM, 16) p own(0,0)<1;1,0> 0x0:w
        (p) sel (M1_NM, 16) y_uw(0,0)<1> 0x5:uw 0x6:uw";
    check(&["bmg"], &with_own("ub", lines), &[3_u16, 0], &[5_u16; 16]);
}

#[test]
fn a_select_reads_the_lanes_that_a_masked_write_has_left() {
    let lines = ".decl p v_type=P num_elts=4
        setp (M1_NM, 4) p 0x5:uw
        mov (M1_NM, 4) own(0,0)<1> x_d(0,0)<1;1,0>
        (p) mov (M1_NM, 4) own(0,0)<1> x_d(0,4)<1;1,0>
        (p) sel (M1_NM, 4) y_d(0,0)<1> 0x9:d own(0,0)<1;1,0>";
    check(&["tgllp", "bmg"], &with_own("d", lines), &[1, 2, 3, 4, 5, 6, 7, 8], &[9, 2, 9, 4]);
}

#[test]
fn a_masked_write_is_read_under_other_bits_of_its_mask() {
    for (reader, expected) in [
        ("sel (M3_NM, 4) y_d(0,0)<1> own(0,0)<1;1,0> 0x9:d", [5, 2, 9, 9]),
        ("add (M3_NM, 4) y_d(0,0)<1> own(0,0)<1;1,0> 0x9:d", [14, 11, 0, 0]),
        ("add (M1_NM, 4) y_d(0,0)<1> own(0,1)<0;1,0> 0x9:d", [11, 0, 11, 0]),
    ] {
        let lines = format!(
            ".decl p v_type=P num_elts=16
            setp (M1_NM, 16) p 0x305:uw
            mov (M1_NM, 4) own(0,0)<1> x_d(0,0)<1;1,0>
            (p) mov (M1_NM, 4) own(0,0)<1> x_d(0,4)<1;1,0>
            (p) {reader}"
        );
        check(&["tgllp", "bmg"], &with_own("d", &lines), &[1, 2, 3, 4, 5, 6, 7, 8], &expected);
    }
}

#[test]
fn a_transposed_region_is_not_taken_for_the_result_before_it() {
    let lines = ".decl p v_type=P num_elts=4
        and (M1_NM, 4) own(0,0)<1> x_d(0,0)<1;1,0> 0x1:d
        cmp.ne (M1_NM, 4) p own(0,0)<1;2,2> 0x0:d
        (p) sel (M1_NM, 4) y_d(0,0)<1> 0x5:d 0x6:d";
    check(&["dg2", "bmg"], &with_own("d", lines), &[1, 1, 0, 0], &[5, 6, 5, 6]);
}

#[test]
fn an_extension_is_negated_after_its_source_has_changed() {
    let lines = "mov (M1_NM, 2) own(0,0)<1> x_w(0,0)<1;1,0>
        mul (M1_NM, 2) x_w(0,0)<1> x_w(0,0)<1;1,0> x_w(0,0)<1;1,0>
        add (M1_NM, 2) y_d(0,0)<1> x_w(0,0)<1;1,0> (-)own(0,0)<1;1,0>";
    check(&["bmg"], &with_own("d", lines), &[3_i16, -4], &[6, 20]);
}

#[test]
fn a_negated_predicate_keeps_its_value() {
    let lines = ".decl p v_type=P num_elts=32\n.decl q v_type=P num_elts=32
        cmp.ne (M1_NM, 32) p x_w(0,0)<1;1,0> 0x0:w
        not (M1_NM, 32) q p
        mov (M1_NM, 1) y_ud(0,0)<1> q";
    check(&["tgllp", "bmg"], lines, &[0_i16, 1, 1], &[!6_u32]);
}

#[test]
fn a_clamp_reaches_the_lanes_that_a_select_keeps() {
    let lines = ".decl p v_type=P num_elts=4
        setp (M1_NM, 4) p 0x3:uw
        add (M1_NM, 4) y_f(0,0)<1> x_f(0,0)<1;1,0> x_f(0,0)<1;1,0>
        (p) sel.sat (M1_NM, 4) y_f(0,0)<1> y_f(0,0)<1;1,0> x_f(0,0)<1;1,0>";
    check(&["bmg"], lines, &[3.0_f32, 0.25, 3.0, 0.25], &[1.0_f32, 0.5, 1.0, 0.25]);
}

#[test]
fn an_addend_may_be_the_bits_of_a_product_of_words() {
    let lines = ".decl addend v_type=G type=hf num_elts=16 alias=<own, 0>
        mul (M1_NM, 16) own(0,0)<1> x_w(1,0)<1;1,0> 0x3c00:w
        mad (M1_NM, 16) y_hf(0,0)<1> x_hf(0,0)<1;1,0> x_hf(0,0)<1;1,0> addend(0,0)<1;1,0>";
    let input = [[f16::from_f32(2.0); 16], [f16::from_bits(1); 16]].concat();
    check(&["mtl"], &with_own("w", lines), &input, &[f16::from_f32(5.0); 16]);
}

#[test]
fn strided_qwords_move_whole() {
    let lines = "mov (M1_NM, 2) y_uq(0,0)<2> x_uq(0,2)<2;1,0>";
    check(&["tgllp", "mtl"], lines, &[0, 0, 1 << 32 | 2, 0, 3_u64 << 32 | 4], &[1 << 32 | 2, 0, 3_u64 << 32 | 4, 0]);
}

#[test]
fn a_strided_move_gathers_what_several_have_written() {
    let lines = "mov (M1_NM, 1) own(0,0)<1> x_d(0,0)<0;1,0>
        mov (M1_NM, 4) own(0,1)<1> x_d(0,2)<2;1,0>
        mov (M1_NM, 2) y_d(0,2)<1> own(0,0)<4;1,0>";
    check(&["bmg"], &with_own("d", lines), &[10, 11, 12, 13, 14, 15, 16, 17, 18], &[0, 0, 10, 18, 0, 0, 0]);
    let lines = "mov (M1_NM, 1) own(0,0)<1> x_d(0,0)<0;1,0>
        mov (M1_NM, 2) own(0,2)<2> x_d(0,1)<1;1,0>
        mov (M1_NM, 1) own(0,6)<1> x_d(0,3)<0;1,0>
        mov (M1_NM, 4) y_d(0,0)<1> own(0,0)<2;1,0>";
    check(&["mtl"], &with_own("d", lines), &[10, 11, 12, 13], &[10, 11, 12, 13]);
}

#[test]
fn a_spilled_vector_takes_a_load_inside_a_register() {
    let source = r#"func.func @test(%data: memref<1100xi32>, %part: memref<64xi32>) attributes {genx.kernel} {
          %first = arith.constant 0 : index
          %loaded = vector.load %part[%first] : memref<64xi32>, vector<64xi32>
          %nothing = ub.poison : vector<1100xi32>
          %some = vector.insert_strided_slice %loaded, %nothing {offsets = [2], strides = [1]} : vector<64xi32> into vector<1100xi32>
          %rest = vector.load %data[%first] : memref<1100xi32>, vector<1000xi32>
          %all = vector.insert_strided_slice %rest, %some {offsets = [99], strides = [1]} : vector<1000xi32> into vector<1100xi32>
          vector.store %all, %data[%first] : memref<1100xi32>, vector<1100xi32>
          return
        }"#;
    let stored = compile(source, device("mtl")).shipped().run(&[zeros::<u32>(1100), buffer(&dwords(64))]).get::<u32>(0);
    assert_eq!(stored[2..66], dwords(64));
}

#[test]
fn a_long_fma_of_half_floats_rounds_once() {
    let source = r#"func.func @test(%data: memref<32xf16>) attributes {genx.kernel} {
          %first = arith.constant 0 : index
          %x = vector.load %data[%first] : memref<32xf16>, vector<32xf16>
          %square = arith.mulf %x, %x : vector<32xf16>
          %minus = arith.negf %square : vector<32xf16>
          %error = math.fma %x, %x, %minus : vector<32xf16>
          vector.store %error, %data[%first] : memref<32xf16>, vector<32xf16>
          return
        }"#;
    // The square of 1 + 2^-6 ends in a 2^-12 that a half float has no room for.
    let results = compile(source, device("dg2")).shipped().run(&[buffer(&[f16::from_f32(1.015_625); 32])]);
    assert_eq!(results.get::<f16>(0), [f16::from_f32(1.0 / 4096.0); 32]);
}

#[test]
fn a_selection_by_comparison_can_be_a_nan() {
    let lines = ".decl p v_type=P num_elts=2
        cmp.ge (M1_NM, 2) p x_f(0,0)<1;1,0> x_f(0,2)<1;1,0>
        (p) sel (M1_NM, 2) y_f(0,0)<1> x_f(0,0)<1;1,0> x_f(0,2)<1;1,0>";
    let input = [1.0, 5.0, f32::NAN, 2.0];
    check(&["dg2", "pvc"], lines, &input, &[f32::NAN, 5.0].map(f32::to_bits));
}

#[test]
fn widened_brain_floats_saturate() {
    let lines = ".decl narrow v_type=G type=bf num_elts=4 alias=<x, 0>
        mov (M1_NM, 4) own(0,0)<1> narrow(0,0)<1;1,0>
        mov.sat (M1_NM, 4) y_f(0,0)<1> own(0,0)<1;1,0>";
    check(
        &["dg2", "pvc"],
        &with_own("f", lines),
        &[3.0, -1.0, 0.5, 1.0].map(bf16::from_f32),
        &[1.0_f32, 0.0, 0.5, 1.0],
    );
}

#[test]
fn exact_roots_start_inside_a_register() {
    let squares: Vec<_> = (0..16).map(|root| (root * root) as f32).collect();
    check(&["pvc"], "sqrtm (M1_NM, 8) y_f(0,0)<1> x_f(0,4)<1;1,0>", &squares, &[4.0_f32, 5.0, 6.0, 7.0]);
}

#[test]
fn each_of_two_narrow_lanes_has_its_own_flag() {
    let second = ".decl p v_type=P num_elts=2\nsetp (M1_NM, 2) p 0x2:uw\n";
    let input: Vec<u16> = (10..26).collect();
    check(&["pvc"], &format!("{second}(p) sel (M1_NM, 2) y_uw(0,0)<1> 0x7:uw x_uw(0,0)<8;1,0>"), &input, &[10_u16, 7]);
    check(&["pvc"], &format!("{second}(p) mov (M1_NM, 2) y_uw(0,1)<1> x_uw(0,0)<8;1,0>"), &input, &[0_u16, 0, 18]);
    let compared = ".decl p v_type=P num_elts=2
        and (M1_NM, 2) own(0,0)<1> x_ub(0,0)<4;1,0> 0x1:uw
        cmp.ne (M1_NM, 2) p own(0,0)<1;1,0> 0x0:w
        (p) sel (M1_NM, 2) y_d(0,0)<1> 0x5:d 0x6:d";
    check(&["pvc"], &with_own("ub", compared), &[3, 2], &[5, 6]);
}

#[test]
fn a_single_lane_selects_by_its_own_flag() {
    let lines = ".decl p v_type=P num_elts=32
        setp (M1_NM, 32) p 0x10000:ud
        (p) sel (M5_NM, 1) y_uw(0,1)<1> x(0,0)<0;1,0> 0xffff:ud";
    check(&["dg2"], lines, &[7], &[0_u16, 7]);
}

#[test]
fn doubles_are_written_under_a_predicate_anywhere() {
    let lines = ".decl p v_type=P num_elts=4
        setp (M1_NM, 4) p 0xd:uw
        (p) add (M1_NM, 4) y_df(0,1)<1> x_df(0,0)<1;1,0> x_df(0,4)<1;1,0>";
    check(&["pvc"], lines, &[1.0, 2.0, 3.0, 4.0, 0.5, 0.5, 0.5, 0.5], &[0.0, 1.5, 0.0, 3.5, 4.5]);
}

#[test]
fn words_are_packed_into_the_middle_of_a_register() {
    let input: Vec<u32> = (1..33).collect();
    let expected: Vec<u16> = [0; 5].into_iter().chain(1..33).collect();
    check(&["pvc"], "mov (M1_NM, 32) y_uw(0,5)<1> x_uw(0,0)<2;1,0>", &input, &expected);
}

#[test]
fn indirect_qwords_reach_a_strided_destination() {
    let lines = "addr_add (M1_NM, 1) a(0)<1> &x[0] x_uw(0,0)<0;1,0>
        mov (M1_NM, 4) own(0,0)<1> r[a(0),0]<1;1,0>:uq
        mov (M1_NM, 4) y_uq(0,0)<2> own(0,0)<1;1,0>";
    check(&["pvc"], &with_own("uq", lines), &[8_u64, 1, 2, 3, 4], &[1_u64, 0, 2, 0, 3, 0, 4]);
}

#[test]
fn bytes_are_read_before_they_are_overwritten() {
    let lines = "mov (M1_NM, 8) y(0,0)<1> x(0,0)<1;1,0>\nxor (M1_NM, 8) y_ub(0,0)<1> y_ub(0,2)<0;1,0> x_ub(0,8)<1;1,0>";
    let input = [0_u8, 0, 16, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8];
    check(&["tgllp", "dg2"], lines, &input, &[17_u8, 18, 19, 20, 21, 22, 23, 24]);
}

#[test]
fn the_bits_of_a_constant_are_added_as_half_floats() {
    let lines = ".decl addend v_type=G type=hf num_elts=1 alias=<own, 0>
        mov (M1_NM, 1) own(0,0)<1> 0xbc00:uw
        mad (M1_NM, 16) y_hf(0,0)<1> x_hf(0,0)<1;1,0> x_hf(0,0)<1;1,0> addend(0,0)<0;1,0>";
    check(&["dg2"], &with_own("uw", lines), &[2.0, 3.0].map(f16::from_f32), &[3.0, 8.0, -1.0].map(f16::from_f32));
}
