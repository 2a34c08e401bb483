//! Arithmetic that takes fewer instructions than it has ops.

use crate::harness::*;

/// A kernel in which `body` makes `%y` from `%x`.
fn kernel(from: &str, to: &str, body: &str) -> String {
    format!(
        "define spir_kernel void @k(ptr addrspace(1) align 64 %in, ptr addrspace(1) align 64 %out) {{
           %id = call i32 @llvm.genx.group.id.x()\n %from = getelementptr X, ptr addrspace(1) %in, i32 %id
           %x = load X, ptr addrspace(1) %from\n {body}
           %to = getelementptr Y, ptr addrspace(1) %out, i32 %id\n store Y %y, ptr addrspace(1) %to\n ret void }}
         declare i32 @llvm.genx.group.id.x()"
    )
    .replace('X', &format!("<32 x {from}>"))
    .replace('Y', &format!("<32 x {to}>"))
}

#[test]
fn small_integers_become_halves_by_addition_and_larger_ones_by_conversion() {
    let words: Vec<i16> = (0..2048).map(|n| (n * 33 + n / 64) as i16).collect();
    for (mask, least, is_added) in [(1023, -512, true), (1023, -513, false), (1023, -511, false), (255, 0, true)] {
        let body = format!(
            "%low = and X %x, splat (i16 {mask})\n %n = add X %low, splat (i16 {least})\n %y = sitofp X %n to Y"
        );
        let expected = Vec::from_iter(words.iter().map(|word| f16::from_f32(((word & mask) + least).into()).to_bits()));
        for device in [device("skl"), device("pvc")] {
            let kernel = compile(&kernel("i16", "half", &body), device).groups([64, 1, 1]);
            assert_eq!(kernel.run(&[buffer(&words), zeros::<u16>(2048)]).get::<u16>(1), expected);
            assert_eq!(kernel.visa().contains(":hf"), is_added);
        }
    }
}

#[test]
fn sums_take_in_products_shifts_and_sums() {
    let words: Vec<u16> = (0..32).map(|n: u16| n.wrapping_mul(0x9e37)).collect();
    let body =
        "%u = zext X %x to Y\n %s = sext X %x to Y\n %a = mul Y %u, splat (i32 -77)\n %b = shl Y %s, splat (i32 14)
                %c = xor Y %u, %s\n %d = sub Y %c, %a\n %e = sub Y %d, %b\n %f = xor Y %e, %c\n %g = sub Y %f, %u
                %h = sub Y %e, %g\n %i = mul Y %h, %e\n %j = add Y %i, %f\n %y = sub Y %j, splat (i32 32768)";
    let expected = words.iter().map(|&word| {
        let (u, s) = (i64::from(word), i64::from(word as i16));
        let e = ((u ^ s) + 77 * u - (s << 14)) as i32;
        let f = e ^ (u ^ s) as i32;
        e.wrapping_sub(f.wrapping_sub(u as i32)).wrapping_mul(e).wrapping_add(f).wrapping_sub(32768)
    });
    for device in devices() {
        let kernel = compile(&kernel("i16", "i32", body), device);
        assert_eq!(kernel.run(&[buffer(&words), zeros::<i32>(32)]).get::<i32>(1), Vec::from_iter(expected.clone()));
        assert_eq!([" mad ", " add3 "].map(|name| kernel.visa().contains(name)), [device.add3; 2]);
    }
}

#[test]
fn a_product_is_fused_into_each_of_its_sums_only_where_flags_or_the_option_allow() {
    let x = 1.0 + f32::EPSILON * 2048.0;
    let body = |flag| {
        format!(
            "%p = fmul {flag} X %x, %x\n %a = fsub {flag} X %p, %x\n %b = fsub {flag} X splat (float 1.0), %p
             %y = fdiv X %a, %b"
        )
    };
    let (fused, apart) = (x.mul_add(x, -x) / (-x).mul_add(x, 1.0), (x * x - x) / (1.0 - x * x));
    assert_ne!(fused, apart);
    for (flag, always_fuse, expected) in [("", false, apart), ("contract", false, fused), ("", true, fused)] {
        let mut target = Target::new(device("pvc"));
        target.always_fuse = always_fuse;
        let kernel = compile_for(&kernel("float", "float", &body(flag)), target);
        assert_eq!(kernel.run(&[buffer(&[x; 32]), zeros::<f32>(32)]).get::<f32>(1), [expected; 32]);
    }
}
