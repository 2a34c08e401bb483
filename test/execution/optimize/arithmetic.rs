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

#[test]
fn bitwise_ops_over_three_values_are_one_instruction() {
    let dwords = dwords(32);
    let body = "%b = mul X %x, %x\n %c = mul X %b, %x\n %xb = and X %x, %b\n %xc = and X %x, %c\n %bc = and X %b, %c
                %two = xor X %xb, %xc\n %most = xor X %two, %bc\n %d = add X %most, %c
                %not = xor X %d, splat (i32 -1)\n %p = and X %not, %b\n %q = and X %x, %d\n %y = or X %p, %q";
    let expected = dwords.iter().map(|&x| {
        let (b, c) = (x.wrapping_pow(2), x.wrapping_pow(3));
        let d = ((x & b) ^ (x & c) ^ (b & c)).wrapping_add(c);
        (!d & b) | (x & d)
    });
    for device in devices() {
        let kernel = compile(&kernel("i32", "i32", body), device);
        assert_eq!(kernel.run(&[buffer(&dwords), zeros::<u32>(32)]).get::<u32>(1), Vec::from_iter(expected.clone()));
        assert_eq!([" bfn.", " and "].map(|name| kernel.visa().contains(name)), [device.bfn, !device.bfn]);
    }
}

#[test]
fn arithmetic_on_bytes_is_exact_on_both_sides_of_what_a_word_holds() {
    let bytes: Vec<u8> = (0..=255).collect();
    type Meaning = fn(i32, i32) -> i32;
    let cases: [(&str, Meaning); 9] = [
        ("mul Y %u, %u", |u, _| u * u),
        ("mul Y %u, %s", |u, s| u * s),
        ("mul Y %u, splat (i32 257)", |u, _| u * 257),
        ("mul Y %u, splat (i32 258)", |u, _| u * 258),
        ("mul Y %s, splat (i32 -256)", |_, s| s * -256),
        ("sub Y %s, %u", |u, s| s - u),
        ("xor Y %s, %u", |u, s| s ^ u),
        ("shl Y %s, splat (i32 8)", |_, s| s << 8),
        ("lshr Y %s, splat (i32 3)", |_, s| (s as u32 >> 3) as i32),
    ];
    for (op, meaning) in cases {
        let body = format!(
            "%u = zext X %x to Y\n %s = sext X %x to Y\n %n = {op}\n %wide = mul Y %s, splat (i32 99999)
             %low = and Y %wide, splat (i32 65535)\n %product = mul Y %wide, %low\n %y = add Y %n, %product"
        );
        let expected = bytes.iter().map(|&byte| {
            let (u, s) = (byte.into(), (byte as i8).into());
            meaning(u, s).wrapping_add((s * 99999).wrapping_mul((s * 99999) & 65535))
        });
        for device in [device("skl"), device("pvc")] {
            let kernel = compile(&kernel("i8", "i32", &body), device).groups([8, 1, 1]);
            let found = kernel.run(&[buffer(&bytes), zeros::<i32>(256)]).get::<i32>(1);
            assert_eq!(found, Vec::from_iter(expected.clone()), "{op}");
        }
    }
}

#[test]
fn the_halves_of_a_wide_product_are_never_joined() {
    let dwords = dwords(32);
    let body = "%w = zext X %x to W\n %p = mul W %w, splat (i64 3528531795)\n %top = lshr W %p, splat (i64 35)
                %high = trunc W %top to Y\n %low = trunc W %p to Y\n %y = xor Y %high, %low";
    let expected = dwords.iter().map(|&x| u64::from(x) * 3_528_531_795).map(|p| ((p >> 35) ^ p) as u32);
    for device in devices() {
        let kernel = compile(&kernel("i32", "i32", &body.replace('W', "<32 x i64>")), device);
        assert_eq!(kernel.run(&[buffer(&dwords), zeros::<u32>(32)]).get::<u32>(1), Vec::from_iter(expected.clone()));
        assert!(!kernel.visa().lines().any(|line| line.contains("(M1_NM, 16)") && line.contains(")<2> ")));
    }
}

#[test]
fn a_sum_of_products_starts_from_its_addend_only_if_it_may_be_reassociated() {
    // With x = 4096, the products are 2^24 and -2^24, and adding 1 to the first loses it.
    let body = |flags| {
        format!(
            "%p = fmul {flags} X %x, %x\n %n = fneg X %x\n %q = fmul {flags} X %n, %x\n %s = fadd {flags} X %q, %p
             %y = fadd {flags} X %s, splat (float 1.0)"
        )
    };
    for (flags, expected, products) in [("contract", 1.0, 1), ("contract reassoc", 0.0, 0)] {
        let kernel = compile(&kernel("float", "float", &body(flags)), device("pvc"));
        assert_eq!(kernel.run(&[buffer(&[4096_f32; 32]), zeros::<f32>(32)]).get::<f32>(1), [expected; 32]);
        assert_eq!(kernel.visa().matches("mul (M1_NM, 32)").count(), products);
    }
}
