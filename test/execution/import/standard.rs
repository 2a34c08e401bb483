//! The rarer standard intrinsics, `freeze`, and aggregates as arguments.

use super::*;

const FLOATS: [f32; 8] = [1.75, -0.0, 3e-42, -1.1754944e-38, f32::MAX, f32::NEG_INFINITY, -1234.625, 0.3];

#[test]
fn ldexp_rounds_once() {
    let body = |float: &str| {
        format!(
            "%all = load <{{<8 x {float}>, <8 x i32>}}>, ptr addrspace(1) %in
             %x = extractvalue <{{<8 x {float}>, <8 x i32>}}> %all, 0
             %n = extractvalue <{{<8 x {float}>, <8 x i32>}}> %all, 1
             %r = call <8 x {float}> @llvm.ldexp(<8 x {float}> %x, <8 x i32> %n)
             store <8 x {float}> %r, ptr addrspace(1) %out"
        )
    };
    for exponents in [[-150, 5, 260, -23, -277, -9999, i32::MAX, -147], [127, -1, -3, 253, 1, i32::MIN, -158, 0]] {
        let input = [FLOATS.map(f32::to_bits), exponents.map(|n: i32| n as u32)].concat();
        let expected: Vec<_> = FLOATS.iter().zip(exponents).map(|(&x, n)| libm::ldexpf(x, n).to_bits()).collect();
        check_llvm(&body("float"), "", &input, &expected);
    }
    let (doubles, exponents) = (FLOATS.map(f64::from), [-1075, 5, 1100, -947, -1200, 3, 1013, -1072]);
    let input = [bytemuck::cast_slice::<_, u8>(&doubles), bytemuck::cast_slice(&exponents)].concat();
    let found =
        compile(&llvm(&body("double"), ""), device("pvc")).run(&[buffer(&input), zeros::<u64>(8)]).get::<u64>(1);
    assert_eq!(found, doubles.iter().zip(exponents).map(|(&x, n)| libm::ldexp(x, n).to_bits()).collect::<Vec<_>>());
}

#[test]
fn frexp_and_modf_take_a_float_apart() {
    let body = "%x = load <8 x float>, ptr addrspace(1) %in
        %a = call {<8 x float>, <8 x i32>} @llvm.frexp(<8 x float> %x)
        %b = call {<8 x float>, <8 x float>} @llvm.modf(<8 x float> %x)"
        .to_owned()
        + &stores(&["<8 x float> %x"])
        + "%to2 = getelementptr i8, ptr addrspace(1) %to1, i32 64
        store {<8 x float>, <8 x i32>} %a, ptr addrspace(1) %to1
        store {<8 x float>, <8 x float>} %b, ptr addrspace(1) %to2";
    let (split, parts) = (FLOATS.map(libm::frexpf), FLOATS.map(libm::modff));
    let floats = [FLOATS, split.map(|it| it.0), parts.map(|it| it.0), parts.map(|it| it.1)];
    let [x, digits, fractions, wholes] = floats.map(|lanes| lanes.map(f32::to_bits));
    check_llvm(&body, "", &FLOATS, &[x, digits, split.map(|it| it.1 as u32), fractions, wholes].concat());
}

#[test]
fn numbers_win_over_nans_and_constrained_ops_are_plain() {
    let mode = r#"metadata !"round.tonearest", metadata !"fpexcept.strict""#;
    let body = format!(
        r#"%x = load <4 x float>, ptr addrspace(1) %in
        %y = call <4 x float> @llvm.vector.splice.left(<4 x float> %x, <4 x float> %x, i32 1)
        %least = call <4 x float> @llvm.minimumnum(<4 x float> %x, <4 x float> %y)
        %most = call <4 x float> @llvm.maximumnum(<4 x float> %x, <4 x float> %y)
        %same = call <4 x float> @llvm.canonicalize(<4 x float> %most)
        %last = extractelement <4 x float> %x, i32 3
        %half = call i16 @llvm.convert.to.fp16(float %last)
        %back = call float @llvm.convert.from.fp16(i16 %half)
        %sum = call float @llvm.experimental.constrained.fadd(float %last, float 1.0, {mode})
        %root = call float @llvm.experimental.constrained.sqrt(float %sum, {mode})
        %less = call i1 @llvm.experimental.constrained.fcmp(float %last, float %sum, metadata !"olt", metadata !"fpexcept.strict")
        %one = call float @llvm.experimental.constrained.uitofp(i1 %less, {mode})"#
    ) + &stores(&["<4 x float> %least", "<4 x float> %same", "float %back", "float %root", "float %one"]);
    let x = 0.1_f32;
    let expected = [-0.0, -0.0, x, 0.0, 0.0, -0.0, x, x, f16::from_f32(x).to_f32(), (x + 1.0).sqrt(), 1.0];
    check_llvm(&body, "", &[0.0, -0.0, f32::NAN, x], &expected.map(f32::to_bits));
    assert_refused(&llvm(&body.replace("tonearest", "upward"), ""), device("pvc"), "can round only to nearest");
}

#[test]
fn lanes_close_up_and_spread_out() {
    let body = "%x = load <6 x i16>, ptr addrspace(1) %in
        %mask = icmp sgt <6 x i16> %x, zeroinitializer
        %from = addrspacecast ptr addrspace(1) %in to ptr
        %spread = call <6 x i16> @llvm.masked.expandload(ptr align 2 %from, <6 x i1> %mask, <6 x i16> splat (i16 9))
        %closed = call <6 x i16> @llvm.experimental.vector.compress(<6 x i16> %x, <6 x i1> %mask, <6 x i16> splat (i16 8))
        %halves = call {<3 x i16>, <3 x i16>} @llvm.vector.deinterleave2(<6 x i16> %x)
        %odd = extractvalue {<3 x i16>, <3 x i16>} %halves, 1
        %first = extractelement <6 x i16> %x, i32 0
        %active = call <3 x i1> @llvm.get.active.lane.mask(i16 %first, i16 -1)
        %flags = zext <3 x i1> %active to <3 x i16>
        %both = shufflevector <3 x i16> %odd, <3 x i16> %flags, <6 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5>
        %rest = getelementptr i16, ptr addrspace(1) %out, i32 6
        store <6 x i16> %spread, ptr addrspace(1) %out, align 2
        store <6 x i16> %closed, ptr addrspace(1) %rest, align 2
        %third = getelementptr i16, ptr addrspace(1) %out, i32 12
        store <6 x i16> %both, ptr addrspace(1) %third, align 2
        %end = getelementptr i16, ptr addrspace(1) %out, i32 18
        %to = addrspacecast ptr addrspace(1) %end to ptr
        call void @llvm.masked.compressstore(<6 x i16> %x, ptr align 2 %to, <6 x i1> %mask)";
    let expected = [9, -3, 2, 9, 9, 3, 2, 3, 6, 8, 8, 8, 2, -4, 6, 1, 1, 0, 2, 3, 6, 0_i16];
    check_llvm(body, "", &[-3_i16, 2, 3, -4, -5, 6], &expected);
}

#[test]
fn copies_and_fills_of_a_length_given_at_run_time() {
    let source = "define spir_kernel void @k(ptr addrspace(1) %data, i32 %from, i32 %to, i32 %length) {
        %source = getelementptr i8, ptr addrspace(1) %data, i32 %from
        %target = getelementptr i8, ptr addrspace(1) %data, i32 %to
        call void @llvm.memmove(ptr addrspace(1) %target, ptr addrspace(1) %source, i32 %length, i1 false)
        %copy = getelementptr i8, ptr addrspace(1) %data, i32 300
        call void @llvm.memcpy(ptr addrspace(1) %copy, ptr addrspace(1) %data, i32 %length, i1 false)
        call void @llvm.memset(ptr addrspace(1) %data, i8 7, i32 %to, i1 false)
        ret void\n}";
    for kernel in ["skl", "pvc"].map(|name| compile(source, device(name))) {
        for [from, to, length] in [[0, 0, 0], [3, 9, 200], [70, 1, 199], [5, 64, 128], [9, 3, 63]] {
            let mut bytes: Vec<_> = (0..300 + length).map(|at| (at % 251) as u8).collect();
            let results = kernel.run(&[buffer(&bytes), value(from as u32), value(to as u32), value(length as u32)]);
            bytes.copy_within(from..from + length, to);
            bytes.copy_within(..length, 300);
            bytes[..to].fill(7);
            assert_eq!(results.get::<u8>(0), bytes);
        }
    }
}

#[test]
fn freeze_settles_the_undefined_lanes_of_a_vector() {
    let body = "%x = load i32, ptr addrspace(1) %in
        %partial = insertelement <4 x i32> poison, i32 %x, i32 1
        %frozen = freeze <4 x i32> %partial
        %lane = extractelement <4 x i32> %frozen, i32 2
        %more = add i32 %lane, %x"
        .to_owned()
        + &stores(&["<4 x i32> %frozen", "i32 %more"]);
    let found = compile(&llvm(&body, ""), device("pvc")).checked().run(&[buffer(&[5]), zeros::<u32>(5)]).get::<u32>(1);
    assert_eq!([found[1], found[4]], [5, found[2].wrapping_add(5)]);
}

#[test]
fn an_aggregate_argument_is_passed_as_its_bytes() {
    let source = "%pair = type {i1, [2 x i16], ptr addrspace(1)}
        define spir_kernel void @k(%pair %fields, ptr addrspace(1) %out) {
        %flag = extractvalue %pair %fields, 0
        %second = extractvalue %pair %fields, 1, 1
        %address = extractvalue %pair %fields, 2
        %number = ptrtoint ptr addrspace(1) %address to i64
        %wide = zext i16 %second to i64
        %sum = add i64 %wide, %number
        %result = select i1 %flag, i64 %sum, i64 0
        store i64 %result, ptr addrspace(1) %out
        ret void\n}";
    let fields: [u8; 16] = [1, 99, 2, 0, 3, 1, 99, 99, 0, 0, 0, 0, 1, 0, 0, 0];
    check(source, &[vector(&fields), zeros::<u64>(1)], &[0x1_0000_0103_u64]);
}

#[test]
fn intels_internal_intrinsics_and_function_addresses() {
    let body = "%x = load <4 x i32>, ptr addrspace(1) %in
        %sum = call <4 x i32> @llvm.vc.internal.add.uus.sat.v4i32(<4 x i32> %x, <4 x i32> <i32 -9, i32 9, i32 -2147483648, i32 1>)
        %short = call i16 @llvm.vc.internal.cast.to.bf16.i16.f32(float 0x3FF0300000000000)
        %rounded = call float @llvm.vc.internal.cast.from.bf16.f32.i16(i16 %short)
        %address = call i64 @llvm.genx.faddr.p0(ptr @seven)
        %function = inttoptr i64 %address to ptr
        %called = call i32 %function()"
        .to_owned()
        + &stores(&["<4 x i32> %sum", "float %rounded", "i32 %called"]);
    let rest = "define internal i32 @seven() {\nret i32 7\n}
        declare i64 @llvm.genx.faddr.p0(ptr)
        declare <4 x i32> @llvm.vc.internal.add.uus.sat.v4i32(<4 x i32>, <4 x i32>)
        declare i16 @llvm.vc.internal.cast.to.bf16.i16.f32(float)
        declare float @llvm.vc.internal.cast.from.bf16.f32.i16(i16)";
    check_llvm(&body, rest, &[5, !3, !0, 41_u32], &[0, !0, !0 >> 1, 42, 0x3f82_0000, 7_u32]);
}
