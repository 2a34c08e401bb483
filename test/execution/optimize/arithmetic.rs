//! Arithmetic that takes fewer instructions than it has ops.

use std::fmt::Debug;

use bytemuck::Pod;

use crate::harness::*;

/// A kernel in which `body` makes `%y` from `%x`.
fn kernel(from: &str, to: &str, body: &str) -> String {
    format!(
        "define spir_kernel void @k(ptr addrspace(1) align 64 %in, ptr addrspace(1) align 64 %out) {{
           %id = call i32 @llvm.genx.group.id.x()\n %from = getelementptr X, ptr addrspace(1) %in, i32 %id
           %x = load X, ptr addrspace(1) %from\n {body}
           %to = getelementptr Y, ptr addrspace(1) %out, i32 %id\n store Y %y, ptr addrspace(1) %to\n ret void }}
         declare i32 @llvm.genx.group.id.x()
         declare <4 x i32> @llvm.genx.rdregioni.v4i32.v32i32.i16(<32 x i32>, i32, i32, i32, i16, i32)
         declare <32 x i32> @llvm.genx.wrregioni.v32i32.v4i32.i16.i1(<32 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)"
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

/// Runs `body` on 32 lanes of each of some `numbers`, also as machine code, and gives the vISA for pvc.
fn check<X: Pod, Y: Pod + PartialEq + Debug>(types: [&str; 2], body: &str, numbers: &[X], expected: &[Y]) -> String {
    let source = kernel(types[0], types[1], body);
    let visa = |name| {
        let kernel = compile(&source, device(name)).groups([expected.len() as u32 / 32, 1, 1]);
        let kernel = if name == "pvc" { kernel.shipped() } else { kernel };
        assert_eq!(
            kernel.run(&[buffer(numbers), zeros::<Y>(expected.len())]).get::<Y>(1),
            expected,
            "{body} on {name}"
        );
        kernel.visa()
    };
    ["skl", "dg2", "bmg", "pvc"].map(visa)[3].clone()
}

#[test]
fn two_shifts_are_a_rotation_only_if_they_fill_the_width() {
    let numbers = Vec::from_iter(dwords(64).into_iter().chain(0..32));
    let by = |left: u32, right: u32, op: &str| {
        format!("%l = shl X %x, splat (i32 {left})\n %r = lshr X %x, splat (i32 {right})\n %y = {op} X %r, %l")
    };
    let varying = |op: &str| {
        format!(
            "%n = and X %x, splat (i32 31)\n %minus = sub X zeroinitializer, %x\n %m = and X %minus, splat (i32 31)
             %l = shl X %x, %m\n %r = lshr X %x, %n\n %y = {op} X %l, %r"
        )
    };
    type Reference = fn(u32) -> u32;
    let cases: [(String, Reference, bool); 5] = [
        (by(7, 25, "or"), |x| x.rotate_left(7), true),
        (by(31, 1, "add"), |x| x.rotate_right(1), true),
        (by(7, 24, "or"), |x| x << 7 | x >> 24, false),
        (varying("or"), |x| x.rotate_right(x), true),
        (varying("xor"), |x| x << (x.wrapping_neg() & 31) ^ x >> (x & 31), false),
    ];
    for (body, reference, rotates) in cases {
        let visa = check(["i32"; 2], &body, &numbers, &Vec::from_iter(numbers.iter().map(|&x| reference(x))));
        assert_eq!(visa.contains(" rol "), rotates, "{visa}");
    }
}

#[test]
fn logic_on_qwords_stays_packed() {
    let numbers = Vec::from_iter(dwords(64).chunks(2).map(|pair| u64::from(pair[0]) << 32 | u64::from(pair[1])));
    let body = "%l = shl X %x, splat (i64 5)\n %r = lshr X %x, splat (i64 59)\n %a = or X %l, %r\n %b = add X %a, %x
                %n = xor X %a, splat (i64 -1)\n %m = and X %n, %b\n %k = xor X %m, %x\n %y = xor X %k, splat (i64 81985529216486895)";
    let mix = |&x: &u64| !x.rotate_left(5) & x.rotate_left(5).wrapping_add(x) ^ x ^ 81985529216486895;
    let visa = check(["i64"; 2], body, &numbers, &Vec::from_iter(numbers.iter().map(mix)));
    assert!(visa.contains(" bfn") && !visa.contains("<2;1,0>"), "{visa}");
}

#[test]
fn limits_that_are_those_of_a_narrower_type_saturate() {
    let numbers = Vec::from_iter((0..256).map(|n| (n - 128) * 37));
    for (least, greatest, saturates) in [(-128, 127, true), (0, 255, true), (-128, 255, false), (0, 127, false)] {
        let body = format!(
            "%s = ashr X %x, splat (i32 3)\n %a = call X @llvm.smax(X %s, X splat (i32 {least}))
             %b = call X @llvm.smin(X %a, X splat (i32 {greatest}))\n %y = trunc X %b to Y"
        );
        let expected = Vec::from_iter(numbers.iter().map(|x: &i32| (x >> 3).clamp(least, greatest) as u8));
        assert_eq!(check(["i32", "i8"], &body, &numbers, &expected).contains(".sat "), saturates);
    }
}

#[test]
fn chains_of_ops_on_bytes_wrap_as_bytes_do() {
    let numbers = Vec::from_iter(0..=255_u8);
    let body = "%a = add X %x, splat (i8 200)\n %b = lshr X %a, splat (i8 1)\n %c = shl X %x, splat (i8 3)
                %d = call X @llvm.umax(X %b, X %c)\n %e = ashr X %d, splat (i8 2)\n %f = sub X %e, %x
                %is = icmp slt X %f, %b\n %g = select <32 x i1> %is, X %f, X %d\n %h = call X @llvm.smin(X %g, X %a)
                %y = sext X %h to Y";
    let chain = |&x: &u8| {
        let (a, c) = (x.wrapping_add(200), x << 3);
        let (b, d) = ((a >> 1) as i8, (a >> 1).max(c) as i8);
        let f = (d >> 2).wrapping_sub(x as i8);
        i32::from((if f < b { f } else { d }).min(a as i8))
    };
    check(["i8", "i32"], body, &numbers, &Vec::from_iter(numbers.iter().map(chain)));
}

#[test]
fn columns_are_written_in_pairs() {
    let numbers = dwords(32);
    let column = |(step, n): (usize, i32)| {
        format!(
            "%r{n} = call <4 x i32> @llvm.genx.rdregioni.v4i32.v32i32.i16(X %x, i32 0, i32 4, i32 1, i16 {}, i32 undef)
             %c{n} = add <4 x i32> %r{n}, splat (i32 {n})
             %m{} = call X @llvm.genx.wrregioni.v32i32.v4i32.i16.i1(X %m{step}, <4 x i32> %c{n}, i32 0, i32 4, i32 8, i16 {}, i32 undef, i1 true)\n",
            16 * n, step + 1, 4 * n
        )
    };
    let columns: String = [0, 7, 1, 6, 2, 5, 3, 4].into_iter().enumerate().map(column).collect();
    let body = format!("%m0 = freeze X %x\n {columns} %y = xor X %m8, splat (i32 1)");
    let expected = Vec::from_iter((0..32).map(|at| numbers[at % 8 * 4 + at / 8].wrapping_add(at as u32 % 8) ^ 1));
    assert!(check(["i32"; 2], &body, &numbers, &expected).matches("(M1_NM, 1)").count() < 8);
}

#[test]
fn whole_bytes_and_words_of_dwords_are_read_in_place() {
    let numbers = dwords(32);
    for (count, mask, is_region) in
        [(8, 0xff, true), (16, 0xff, true), (16, 0xffff, true), (8, 0xffff, false), (4, 0xff, false)]
    {
        let body =
            format!("%s = lshr X %x, splat (i32 {count})\n %f = and X %s, splat (i32 {mask})\n %y = xor X %f, %x");
        let expected = Vec::from_iter(numbers.iter().map(|x| x >> count & mask ^ x));
        assert_eq!(check(["i32"; 2], &body, &numbers, &expected).contains(" shr "), !is_region);
    }
}
