//! LSC and legacy messages.

use genx_simulator::FaultKind;

use crate::{Test, dwords, from_dwords, on};

/// Sets lane `i` of `y_uq` to the buffer's address plus `step * i`, and fills `r` with nines.
fn addresses(step: u32) -> String {
    format!(
        "mul (8) y_ud(8,0)<1> x(0,0)<1;1,0> {step}:ud
        add (8) y_uq(0,0)<1> buffer(0,0)<0;1,0> y_ud(8,0)<1;1,0>
        mov (16) r(0,0)<1> 9:ud\n"
    )
}

#[test]
fn a_transposed_message_moves_a_block() {
    on("dg2").gives("lsc_load.ugm (1) r:d64x2t flat[buffer+0x20]:a64", &[1008, 1009, 1010, 1011]);
    let buffer = on("pvc").run("lsc_store.ugm (1) flat[buffer+4]:a64 x.64:d32x3t").buffer;
    assert_eq!(from_dwords(&buffer)[..5], [1000, 16, 17, 18, 1004]);
}

#[test]
fn each_element_of_a_vector_starts_a_register() {
    let r = from_dwords(&on("pvc").run(&(addresses(40) + "lsc_load.ugm (2) r:d32x2 flat[y_uq]:a64")).r);
    assert_eq!([r[0], r[1], r[16], r[17]], [1000, 1010, 1001, 1011]);
    // Even one lane of qwords has the room of sixteen.
    on("pvc").gives("lsc_load.ugm (1) x:d64x2 flat[buffer]:a64\nmov (2) r(0,0)<1> x(2,0)<1;1,0>", &[1002, 1003]);
}

#[test]
fn a_load_keeps_disabled_lanes_and_clobbers_the_rest_of_its_register() {
    let lines = addresses(2000) + "setp (M1_NM, 32) p 1:ud\n(p) lsc_load.ugm (4) r:d32 flat[y_uq]:a64";
    let r = from_dwords(&on("pvc").run(&lines).r);
    assert_eq!(r[..4], [1000, 9, 9, 9]);
    assert!(!r[4..16].contains(&9));
}

#[test]
fn bytes_and_words_travel_in_dwords() {
    let test = Test { buffer: (0xf0..=0xff).collect(), x: dwords([0x0102_0304, 0x0506_0708]), ..on("pvc") };
    let second = "add (2) y_uq(0,0)<1> buffer(0,0)<0;1,0> 0x60:uv\n";
    test.gives(&format!("{second}lsc_load.ugm (2) r:d8c32 flat[y_uq+1]:a64"), &[0xf1, 0xf7]);
    test.gives(&format!("{second}lsc_load.ugm (2) r:d16c32 flat[y_uq]:a64"), &[0xf1f0, 0xf7f6]);
    for store in ["lsc_store.ugm (2) flat[y_uq]:a64 x:d16c32", "svm_scatter.1.2 (2) y_uq.0 x_ub.0"] {
        assert_eq!(test.run(&format!("{second}{store}")).buffer[..9], [4, 3, 0xf2, 0xf3, 0xf4, 0xf5, 8, 7, 0xf8]);
    }
    let r = test.run(&format!("{second}mov (2) r(0,0)<1> 0:ud\nsvm_gather.1.2 (2) y_uq.0 r_ub.0")).r;
    assert_eq!([r[0], r[1], r[4], r[5]], [0xf0, 0xf1, 0xf6, 0xf7]);
    assert_ne!([r[2], r[3], r[6], r[7]], [0; 4]);
}

#[test]
fn legacy_messages_to_global_memory() {
    on("skl").gives("svm_block_ld (1) buffer(0,0)<0;1,0> r.0", &[1000, 1001, 1002, 1003]);
    on("pvc").gives(&(addresses(4) + "svm_block_ld.unaligned (1) y_uq(0,1)<0;1,0> r.0"), &[1001, 1002, 1003, 1004]);
    on("skl").faults(&(addresses(4) + "svm_block_ld (1) y_uq(0,1)<0;1,0> r.0"), FaultKind::Misaligned);
    let gathered = [1000, 1010, 1020, 1030, 1040, 1050, 1060, 1070, 1001, 1011];
    on("skl").gives(&(addresses(40) + "svm_gather.4.2 (8) y_uq.0 r.0"), &gathered);
    on("skl").gives(&(addresses(40) + "svm_gather.8.1 (2) y_uq.0 r_uq.0"), &[1000, 1001, 1010, 1011]);
}

#[test]
fn every_message_sees_the_same_shared_memory() {
    let store = "oword_st (4) %slm 2:ud x.0\nshl (8) y(0,0)<1> x(0,0)<1;1,0> 3:ud\n";
    let loads = [
        ("oword_ld (1) %slm 3:ud r.0", [4, 5, 6, 7]),
        ("oword_ld_unaligned (1) %slm 36:ud r.0", [1, 2, 3, 4]),
        ("gather_scaled.4 (4) %slm 36:ud y.0 r.0", [1, 3, 5, 7]),
        ("lsc_load.slm (4) r:d32 flat[y+32]:a32", [0, 2, 4, 6]),
        ("lsc_load.slm (4) r:d32 flat[y+0x10000020]:a32", [0, 2, 4, 6]),
        ("scatter_scaled.1 (2) %slm 33:ud y.0 x.32\noword_ld (1) %slm 2:ud r.0", [0x800, 1, 0x902, 3]),
        (
            "add (2) y(0,0)<1> 0:ud 36:ud\ndword_atomic.add (4) %slm y.0 x.32 %null.0 r.0\nmov (2) r(0,2)<1> 0:ud",
            [1, 9, 0, 0],
        ),
    ];
    for (load, expected) in loads {
        on("dg2").gives(&format!("{store}{load}"), &expected);
    }
}

#[test]
fn atomics_return_the_old_value_and_store_the_new() {
    let (minus_two, [one, two, three]) = (-2_i32 as u32, [1.0, 2.0, 3.0].map(f32::to_bits));
    let cases = [
        ("iinc", "inc", 5, vec![], 6),
        ("idec", "dec", 0, vec![], !0),
        ("load", "", 5, vec![], 5),
        ("store", "xchg", 5, vec![7], 7),
        ("iadd", "add", 5, vec![minus_two], 3),
        ("isub", "sub", 5, vec![7], minus_two),
        ("smin", "minsint", 5, vec![minus_two], minus_two),
        ("smax", "maxsint", 5, vec![minus_two], 5),
        ("umin", "min", 5, vec![minus_two], 5),
        ("umax", "max", 5, vec![minus_two], minus_two),
        ("and", "and", 12, vec![10], 8),
        ("or", "or", 12, vec![10], 14),
        ("xor", "xor", 12, vec![10], 6),
        ("icas", "cmpxchg", 5, vec![5, 7], 7),
        ("icas", "cmpxchg", 5, vec![7, 5], 5),
        ("fadd", "", one, vec![two], three),
        ("fsub", "", three, vec![two], one),
        ("fmin", "fmin", two, vec![one], one),
        ("fmax", "fmax", two, vec![one], two),
        ("fcas", "fcmpwr", 0, vec![1 << 31, two], two),
    ];
    for (lsc, legacy, old, operands, new) in cases {
        let test =
            Test { buffer: dwords([old]), x: dwords(operands.iter().flat_map(|&value| [value; 16])), ..on("pvc") };
        let ty = if lsc.starts_with('f') {
            "f"
        } else if legacy.ends_with("sint") {
            "d"
        } else {
            "ud"
        };
        let [first, second] = [0, 1]
            .map(|index| if index < operands.len() { format!("x_{ty}.{}", 64 * index) } else { "%null.0".into() });
        let legacy_operands =
            if legacy == "cmpxchg" { format!("{second} {first}") } else { format!("{first} {second}") };
        let mut forms = vec![format!("lsc_atomic_{lsc}.ugm (1) r:d32 flat[buffer]:a64 {first} {second}")];
        forms.extend(
            (!legacy.is_empty()).then(|| format!("svm_atomic.{legacy} (1) buffer.0 r_{ty}.0 {legacy_operands}")),
        );
        for form in forms {
            let outcome = test.run(&form);
            assert_eq!((from_dwords(&outcome.r)[0], outcome.buffer), (old, dwords([new])), "{form}");
        }
    }
}

#[test]
fn atomics_of_other_sizes() {
    let test = Test { buffer: dwords([0xffff_ffff, 1]), x: dwords([0xabcd_0001, 0]), ..on("pvc") };
    let after = |lines| from_dwords(&test.run(lines).buffer);
    assert_eq!(after("lsc_atomic_iinc.ugm (1) %null:d64 flat[buffer]:a64 %null %null"), [0, 2]);
    assert_eq!(after("lsc_atomic_umin.ugm (1) %null:d16c32 flat[buffer]:a64 x %null"), [0xffff_0001, 1]);
    assert_eq!(after("svm_atomic.maxsint.16 (1) buffer.0 %null.0 x_d.0 %null.0"), [0xffff_0001, 1]);
}

#[test]
fn a_bad_access_stops_the_run() {
    let load = |space: &str, address: &str| format!("lsc_load.{space} (1) r:d32x2t flat[{address}");
    on("pvc").gives(&load("ugm", "buffer+1016]:a64"), &[1254, 1255]);
    on("pvc").faults(&load("ugm", "buffer-4]:a64"), FaultKind::OutOfBounds);
    on("pvc").faults(&load("ugm", "buffer+2]:a64"), FaultKind::Misaligned);
    on("pvc").faults(&load("ugm", "y_uq]:a64"), FaultKind::OutOfBounds);
    on("pvc").faults(&load("slm", "y+1020]:a32"), FaultKind::OutOfBounds);
    on("pvc").run("lsc_load.ugm (1) %null:d32x2t flat[y_uq]:a64");

    let fault = on("pvc")
        .faults(&format!("FILE \"a.mlir\"\nLOC 12\n{}", load("ugm", "buffer+1020]:a64")), FaultKind::OutOfBounds);
    let message = "out-of-bounds access: 8 bytes at offset 1020 of buffer 0, which has 1024 bytes, \
        in `lsc_load.ugm (M1, 1) r:d32x2t flat[buffer+0x3fc]:a64` (group [0, 0, 0], thread [0, 0, 0])";
    assert_eq!(fault.to_string(), message);
    assert_eq!((fault.line, fault.location.map(|location| location.line)), (Some(55), Some(12)));
}

#[test]
fn an_address_that_drops_its_carry_misses_the_buffer() {
    let lines = ".decl low v_type=G type=ud num_elts=1 alias=<buffer, 0>
        add (1) low(0,0)<1> low(0,0)<0;1,0> 1000:ud
        lsc_load.ugm (1) r:d32t flat[buffer]:a64";
    on("dg2").faults(lines, FaultKind::OutOfBounds);
}
