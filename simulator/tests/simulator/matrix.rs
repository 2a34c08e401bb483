//! 2D blocks and dpas.

use genx_simulator::FaultKind;
use half::bf16;

use crate::{Test, dwords, from_dwords, on};

/// The buffer as 8 rows of 16 dwords, with a pitch of 32 dwords.
const SURFACE: &str = "buffer,63,7,127";

#[test]
fn rows_are_padded_to_a_power_of_two() {
    let load = |shape: &str, at: &str| format!("lsc_load_block2d.ugm (1) r:{shape} flat[{SURFACE},{at}]");
    on("pvc").gives(&load("d32.1x3x2nn", "1,2"), &[1065, 1066, 1067, 0, 1097, 1098, 1099, 0, 0]);
    on("pvc").gives(&load("d32.1x2x3tn", "1,2"), &[1065, 1097, 1129, 0, 1066, 1098, 1130, 0]);
    let r = from_dwords(&on("pvc").run(&load("d32.2x2x2nn", "0,0")).r);
    assert_eq!([&r[..4], &r[16..20]], [[1000, 1001, 1032, 1033], [1002, 1003, 1034, 1035]]);
}

#[test]
fn packing_puts_a_column_in_each_dword() {
    let test = Test { buffer: (0..512_u16).flat_map(u16::to_le_bytes).collect(), ..on("pvc") };
    let expected = [64 << 16, 65 << 16 | 1, 192 << 16 | 128, 193 << 16 | 129];
    test.gives(&format!("lsc_load_block2d.ugm (1) r:d16.1x2x4nt flat[{SURFACE},0,0]"), &expected);
}

#[test]
fn outside_the_surface_loads_give_zeros_and_stores_do_nothing() {
    on("pvc").gives(&format!("lsc_load_block2d.ugm (1) r:d32.1x2x2nn flat[{SURFACE},15,-1]"), &[0, 0, 1015, 0]);
    let outcome = on("pvc").run(&format!("lsc_store_block2d.ugm (1) flat[{SURFACE},-1,7] x.64:d32.1x2x2nn"));
    assert_eq!(outcome.buffer, dwords((1000..1256).map(|value| if value == 1224 { 17 } else { value })));
}

#[test]
fn a_surface_follows_the_rules_of_the_hardware() {
    let load = |parameters| {
        format!(
            "add (1) y_uq(0,0)<1> buffer(0,0)<0;1,0> 16:uq\nlsc_load_block2d.ugm (1) r:d16.1x2x1nn flat[{parameters}]"
        )
    };
    for parameters in [
        "y_uq,63,0,63,0,0",
        "buffer,65,0,127,0,0",
        "buffer,63,0,71,0,0",
        "buffer,63,0,63,1,0",
        "buffer,63,0,63,-1,0",
        "buffer,16777219,0,16777231,0,0",
        "buffer,63,16777216,63,0,0",
        "buffer,63,-1,63,0,0",
        "buffer,63,0,16777231,0,0",
    ] {
        on("pvc").faults(&load(parameters), FaultKind::BadSurface);
    }
    // The largest surface, a narrow one, and one whose rows overlap.
    for parameters in ["buffer,16777215,16777215,16777215,2,0", "buffer,31,0,63,2,0", "buffer,127,0,63,2,0"] {
        on("pvc").gives(&load(parameters), &[1001]);
    }
    for lines in [
        "lsc_load_block2d.ugm (1) r:d64.1x2x8nn flat[buffer,67,7,127,0,0]",
        "lsc_load_block2d.ugm (1) r:d64.1x2x8tn flat[buffer,63,7,127,-1,0]",
        "lsc_load_block2d.ugm (1) r:d8.1x4x1nn flat[buffer,63,7,127,2,0]",
        "lsc_store_block2d.ugm (1) flat[buffer,63,7,119,0,0] x:d32.1x2x2nn",
    ] {
        on("pvc").faults(lines, FaultKind::BadSurface);
    }
    on("pvc").faults(&load("buffer,63,99,63,0,16"), FaultKind::OutOfBounds);
}

fn a(row: usize, k: usize) -> i32 {
    ((row * 5 + k * 3) % 16) as i32 - 8
}

fn b(k: usize, column: usize) -> i32 {
    ((k * 7 + column * k / 3 + column) % 16) as i32
}

/// Two rows of `100 + a * b`.
fn product(inner: usize, columns: usize) -> impl Iterator<Item = i32> {
    (0..2 * columns).map(move |at| 100 + (0..inner).map(|k| a(at / columns, k) * b(k, at % columns)).sum::<i32>())
}

#[test]
fn dpas_on_floats() {
    let bytes = |value: i32| bf16::from_f32(value as f32).to_le_bytes();
    for (device, columns) in [("dg2", 8), ("pvc", 16)] {
        let x = (0..2).flat_map(|row| (0..16).flat_map(move |k| bytes(a(row, k)))).collect();
        let pairs =
            (0..8).flat_map(|pair| (0..columns).flat_map(move |column| [b(2 * pair, column), b(2 * pair + 1, column)]));
        let lines =
            format!("mov ({}) r_f(0,0)<1> 100.0:f\ndpas.bf.bf.8.2 ({columns}) r_f.0 r_f.0 y.0 x(0,0)", 2 * columns);
        let expected: Vec<_> = product(16, columns).map(|sum| (sum as f32).to_bits()).collect();
        Test { x, y: pairs.flat_map(bytes).collect(), ..on(device) }.gives(&lines, &expected);
    }
}

#[test]
fn dpas_on_signed_bytes_and_unsigned_nibbles() {
    let x = (0..2).flat_map(|row| (0..32).map(move |k| a(row, k) as u8)).collect();
    let dword = |first: usize, column| (0..8).map(|nibble| (b(first + nibble, column) as u32) << (4 * nibble)).sum();
    let y = dwords((0..4).flat_map(|row| (0..8).map(move |column| dword(8 * row, column))));
    let lines = "mov (16) r_d(0,0)<1> 100:d\ndpas.u4.s8.8.2 (8) r_d.0 r_d.0 y.0 x(0,0)";
    Test { x, y, ..on("dg2") }.gives(lines, &product(32, 8).map(|sum| sum as u32).collect::<Vec<_>>());
}
