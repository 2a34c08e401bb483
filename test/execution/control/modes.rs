//! Floating-point modes.

use super::{check, input};
use crate::{harness::*, intel};

#[test]
fn each_callee_gives_its_callers_mode_back() {
    let above = 1.0_f32.next_up();
    check(input!("modes.mlir"), &[value(1.0_f32), value(1e-10_f32), zeros::<f32>(4)], &[above, 1.0, above, above]);
}

#[test]
fn float_control_means_what_it_does_to_intels_compiler() {
    let (tiny, denormal) = (1e-10_f32, f32::MIN_POSITIVE / 4.0);
    let (x, y) = ([1.0, -1.0, 1.0, denormal], [tiny, -tiny, -tiny, denormal]);
    let (above, below) = (1.0_f32.next_up(), 1.0_f32.next_down());
    for (control, expected) in [
        (0x000, [1.0, -1.0, 1.0, 0.0]),
        (0x090, [above, -1.0, 1.0, 2.0 * denormal]),
        (0x460, [1.0, -above, below, 0.0]),
        (0x4f0, [1.0, -1.0, below, 2.0 * denormal]),
    ] {
        let source = intel::kernel(
            "<4 x float> %x, <4 x float> %y, <4 x float> addrspace(1)* %out",
            "%r = fadd <4 x float> %x, %y\n store <4 x float> %r, <4 x float> addrspace(1)* %out",
            "",
        );
        let source = source.replacen("\"VCFunction\"", &format!("\"VCFunction\" \"VCFloatControl\"=\"{control}\""), 1);
        for kernel in intel::both(&source, device("pvc")) {
            assert_eq!(kernel.run(&[vector(&x), vector(&y), zeros::<f32>(4)]).get::<f32>(2), expected, "{control:#x}");
        }
    }
}

#[test]
fn a_division_becomes_no_product_with_a_denormal_that_is_flushed() {
    let source =
        "func.func @k(%m: memref<f16>) attributes {genx.kernel, genx.float_mode = #genx.float_mode<flush_f16 = true>} {
        %x = memref.load %m[] : memref<f16>\n %divisor = arith.constant 32768.0 : f16
        %y = arith.divf %x, %divisor : f16\n memref.store %y, %m[] : memref<f16>\n return }";
    for device in devices() {
        let results = compile(source, device).run(&[buffer(&[f16::from_f32(16384.0)])]);
        assert_eq!(results.get::<f16>(0), [f16::from_f32(0.5)]);
        // 2^-127 is itself a denormal, and must divide as it would if it were not known.
        let known = source.replace("f16", "f32").replace("32768.0", "0x00400000");
        let passed = known.replace("<f32>)", "<f32>, %divisor: f32)").replace("%divisor = ", "%unused = ");
        let expected = compile(&passed, device).run(&[buffer(&[1_f32]), value(f32::from_bits(1 << 22))]);
        assert_eq!(compile(&known, device).run(&[buffer(&[1_f32])]).get::<u32>(0), expected.get::<u32>(0));
    }
}
