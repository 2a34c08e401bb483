//! Regions, immediates and predicates.

use genx_simulator::FaultKind;

use crate::{from_dwords, on};

#[test]
fn a_row_is_one_register() {
    let lines = "mov (8) r(0,0)<1> x(1,1)<4;2,1>";
    on("dg2").gives(lines, &[9, 10, 13, 14, 17, 18, 21, 22]);
    on("pvc").gives(lines, &[17, 18, 21, 22, 25, 26, 29, 30]);
}

#[test]
fn aliases_share_bytes() {
    let lines = ".decl inner v_type=G type=ub num_elts=8 alias=<r_uw, 4>
        mov (4) r(0,0)<1> 0x11111111:ud
        mov (4) inner(0,1)<2> x(0,2)<1;1,0>";
    on("pvc").gives(lines, &[0x1111_1111, 0x0311_0211, 0x0511_0411, 0x1111_1111]);
}

#[test]
fn sources_are_read_before_the_destination_is_written() {
    on("pvc").gives("mov (4) x(0,1)<1> x(0,0)<1;1,0>\nmov (8) r(0,0)<1> x(0,0)<1;1,0>", &[0, 0, 1, 2, 3, 5]);
}

#[test]
fn packed_immediates() {
    on("dg2").gives("mov (4) r_d(0,0)<1> 0x87f1:v", &[1, !0, 7, !7]);
    on("dg2").gives("mov (4) r_d(0,0)<1> 0x87f1:uv", &[1, 15, 7, 8]);
    on("dg2").gives("mov (4) r_f(0,0)<1> 0x7fc03000:vf", &[0.0, 1.0, -2.0, 31.0].map(f32::to_bits));
}

#[test]
fn the_mask_offset_picks_a_slice_of_each_predicate() {
    let start = "mov (4) r(0,0)<1> 9:ud\nsetp (M1_NM, 32) p 0x00500003:ud\n";
    on("dg2").gives(&format!("{start}(p) mov (M6_NM, 4) r(0,0)<1> x(0,0)<1;1,0>"), &[0, 9, 2, 9]);
    on("dg2").gives(&format!("{start}(!p) sel (M6_NM, 4) r(0,0)<1> x(0,0)<1;1,0> 7:ud"), &[7, 1, 7, 3]);
    let bits = |lines: &str, expected| on("dg2").gives(&format!("{start}{lines}\nmov (1) r(0,0)<1> p"), &[expected]);
    bits("cmp.gt (M3_NM, 8) p x(0,0)<1;1,0> 4:ud", 0x0050_e003);
    bits("not (M5_NM, 8) p p", 0x00af_0003);
    bits("setp (M1_NM, 32) q 0x0f0f0f0f:ud\nor (M3_NM, 8) p p q", 0x0050_0f03);
    bits("setp (M5_NM, 16) p 0x1234:uw", 0x1234_0003);
    bits("setp (M3_NM, 8) p x(0,0)<1;1,0>", 0x0050_aa03);
    bits("setp (M1_NM, 1) p 0x10:uw", 0x0050_0010);
}

#[test]
fn any_and_all_see_every_declared_lane() {
    for (bits, expected) in [(0, [0, 0, 1]), (0x80, [1, 0, 1]), (0xff, [1, 1, 0])] {
        let lines = format!(
            ".decl eight v_type=P num_elts=8
            setp (M1_NM, 8) eight {}:uw
            (eight.any) sel (1) r(0,0)<1> 1:ud 0:ud
            (eight.all) sel (1) r(0,1)<1> 1:ud 0:ud
            (!eight.all) sel (1) r(0,2)<1> 1:ud 0:ud",
            0x5a00 | bits
        );
        on("pvc").gives(&lines, &expected);
    }
}

#[test]
fn undefined_bits_are_garbage_and_the_same_on_every_run() {
    let lines = ".decl four v_type=P num_elts=4
        mov (8) x(0,0)<1> 0:ud
        lifetime.start x
        mov (1) r(0,1)<1> x(0,0)<0;1,0>
        setp (M1_NM, 4) four 5:uw
        mov (1) r(0,2)<1> four";
    let r = from_dwords(&on("pvc").run(lines).r);
    assert!(r[0] != 0 && r[1] != 0 && r[2] > 0xf && r[2] & 0xffff_000f == 5, "{r:x?}");
    assert_eq!(r, from_dwords(&on("pvc").run(lines).r));
}

#[test]
fn indirect_regions() {
    let single = "addr_add (1) a(0)<1> &x[8] 12:uw\naddr_add (1) a(1)<1> a(0)<1> -4:w\n";
    on("pvc").gives(&format!("{single}mov (4) r(0,0)<1> r[a(1),-8]<2;1,0>:ud"), &[2, 4, 6, 8]);
    on("pvc")
        .gives(&format!("{single}mov (2) r[a(0),4]<2>:ud 77:ud\nmov (4) r(0,0)<1> x(0,5)<1;1,0>"), &[5, 77, 7, 77]);
    let multiple = "mul (4) y_uw(0,0)<1> 0x1903:uv 100:uw\naddr_add (4) a(0)<1> &x[0] y_uw(0,0)<1;1,0>\n";
    on("pvc").gives(&format!("{multiple}mov (8) r(0,0)<1> r[a(0),4]<2,1>:ud"), &[76, 77, 1, 2, 226, 227, 26, 27]);
}

#[test]
fn an_indirect_region_stays_in_its_variable_and_in_two_registers() {
    let read = |offset: i32| format!("addr_add (1) a(0)<1> &x[0] {offset}:w\nmov (16) r(0,0)<1> r[a(0),0]<1;1,0>:ud");
    on("dg2").gives(&read(960), &[240]);
    on("pvc").faults(&read(964), FaultKind::OutOfBounds);
    on("pvc").faults(&read(-4), FaultKind::OutOfBounds);
    on("pvc").faults(&read(2), FaultKind::Misaligned);
    assert!(on("dg2").faults(&read(4), FaultKind::Misaligned).message.contains("more than two registers"));
    on("pvc").faults("mov (1) r(0,0)<1> r[a(0),0]<0;1,0>:ud", FaultKind::OutOfBounds);
}
