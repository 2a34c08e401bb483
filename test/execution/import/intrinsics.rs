//! The `llvm.genx` intrinsics that work on registers.

use super::*;

/// Checks `%r = call` of the type `result`, given the vectors `%x`, `%y` and `%z` of the type `ty`.
#[track_caller]
fn check_call<I: Pod, T: Pod + PartialEq + Debug>(
    ty: &str,
    inputs: [&[I]; 3],
    result: &str,
    call: &str,
    expected: &[T],
) {
    let (name, arguments) = call.trim_end_matches(')').split_once('(').unwrap();
    let (call, declaration) = intrinsic(result, &format!("genx.{name}"), arguments.replace('T', ty).split("; "));
    let body = format!(
        "%all = load [3 x {ty}], ptr addrspace(1) %in
         %x = extractvalue [3 x {ty}] %all, 0
         %y = extractvalue [3 x {ty}] %all, 1
         %z = extractvalue [3 x {ty}] %all, 2
         %i = extractelement {ty} %z, i32 0
         %two = shufflevector {ty} %z, {ty} poison, <2 x i32> <i32 0, i32 1>
         %four = shufflevector {ty} %y, {ty} poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
         %mask = icmp sgt <4 x i{bits}> %four, zeroinitializer
         %on = icmp sgt i{bits} %i, 0
         %r = {call}
         store {result} %r, ptr addrspace(1) %out, align 1",
        bits = 8 * size_of::<I>(),
    );
    check_llvm(&body, &declaration, &inputs.concat(), expected);
}

const WORDS: [&[i16]; 3] = [&[0, 1, 2, 3, 4, 5, 6, 7], &[10, -11, 12, 13, 0, 0, 0, 0], &[6, 10, 0, 0, 0, 0, 0, 0]];

#[test]
fn region_reads() {
    for (region, expected) in [
        ("i32 4; i32 2; i32 1; i16 2", [1_i16, 2, 5, 6]),
        ("i32 0; i32 4; i32 -2; i16 14", [7, 5, 3, 1]),
        ("i32 1; i32 2; i32 2; i16 %i", [3, 5, 4, 6]),
        ("i32 -2; i32 2; i32 -1; i16 %i", [3, 2, 1, 0]),
        ("i32 100; i32 2; i32 2; <2 x i16> %two", [3, 5, 5, 7]),
        ("i32 0; i32 2; i32 -3; <2 x i16> %two", [3, 0, 5, 2]),
    ] {
        check_call("<8 x i16>", WORDS, "<4 x i16>", &format!("rdregioni.v4i16(T %x; {region}; i32 undef)"), &expected);
    }
}

#[test]
fn region_writes() {
    for (region, mask, expected) in [
        ("i32 4; i32 2; i32 1; i16 2", "i1 true", [0_i16, 10, -11, 3, 4, 12, 13, 7]),
        ("i32 4; i32 2; i32 1; i16 2", "i1 %on", [0, 10, -11, 3, 4, 12, 13, 7]),
        ("i32 4; i32 2; i32 1; i16 2", "i1 false", [0, 1, 2, 3, 4, 5, 6, 7]),
        ("i32 0; i32 4; i32 -2; i16 14", "i1 true", [0, 13, 2, 12, 4, -11, 6, 10]),
        ("i32 0; i32 4; i32 -2; i16 14", "<4 x i1> %mask", [0, 13, 2, 12, 4, 5, 6, 10]),
        ("i32 0; i32 4; i32 1; i16 %i", "<4 x i1> %mask", [0, 1, 2, 10, 4, 12, 13, 7]),
        ("i32 0; i32 4; i32 -1; i16 %i", "i1 true", [13, 12, -11, 10, 4, 5, 6, 7]),
        ("i32 0; i32 2; i32 2; <2 x i16> %two", "i1 true", [0, 1, 2, 10, 4, 12, 6, 13]),
    ] {
        let call = format!("wrregioni.v8i16(T %x; <4 x i16> %four; {region}; i32 undef; {mask})");
        check_call("<8 x i16>", WORDS, "<8 x i16>", &call, &expected);
    }
}

#[test]
fn predicate_regions() {
    let call = "wrpredregion.v8i1(<8 x i1> zeroinitializer; <4 x i1> %mask; i32 4)";
    check_call("<8 x i16>", WORDS, "<8 x i1>", call, &[0b1101_0000_u8]);
    check_call("<8 x i16>", WORDS, "<2 x i1>", "rdpredregion.v2i1(<4 x i1> %mask; i32 1)", &[0b10_u8]);
}

#[test]
fn saturation_follows_the_signs_in_the_name() {
    let (x, y) = ([0, 100, -1, -200, i16::MAX, i16::MIN, 200, -3], [0, 100, -1, 50, i16::MAX, i16::MIN, -90, 300]);
    type Exact = fn(i64, i64) -> i64;
    let ops: [(&str, Exact); 4] =
        [("trunc", |x, _| x), ("add", |x, y| x + y), ("mul", |x, y| x * y), ("avg", |x, y| (x + y + 1) >> 1)];
    for ((op, exact), signs) in ops.into_iter().flat_map(|op| ["ss", "su", "us", "uu"].map(|signs| (op, signs))) {
        let read = |lane: i16| if signs.ends_with('s') { lane.into() } else { i64::from(lane as u16) };
        for bits in [8, 16, 32] {
            let least = if signs.starts_with('s') { -1 << (bits - 1) } else { 0 };
            let clamped = x.iter().zip(y).map(|(&x, y)| exact(read(x), read(y)).clamp(least, least + (1 << bits) - 1));
            let expected = bytes_of(clamped.map(|lane| lane as u64), bits / 8);
            let call = format!("{signs}{op}.sat.v8i{bits}({})", if op == "trunc" { "T %x" } else { "T %x; T %y" });
            check_call("<8 x i16>", [&x, &y, &y], &format!("<8 x i{bits}>"), &call, &expected);
        }
    }
}

#[test]
fn bit_instructions() {
    let (x, y, z) =
        ([0_u32, 8, 36, 0xffff_fff5], [3_u32, 4, 26, 0x8000_0001], [!0_u32, 0xf80, 0x9c00_0000, 0x7f80_01ff]);
    let field = |width: u32| (1 << (width % 32)) - 1;
    let dot = |read: fn(u8) -> i32, y: u32, z: u32| {
        y.to_le_bytes().into_iter().zip(z.to_le_bytes()).map(|(y, z)| read(y) * read(z)).sum::<i32>() as u32
    };
    type Reference<'a> = &'a dyn Fn(u32, u32, u32) -> u32;
    let cases: [(&str, Reference); 12] = [
        ("ubfe(T %x; T %y; T %z)", &|x, y, z| z >> (y % 32) & field(x)),
        ("sbfe(T %x; T %y; T %z)", &|x, y, z| {
            let spare = 32 - x % 32;
            ((z as i32) >> (y % 32)).unbounded_shl(spare).unbounded_shr(spare) as u32
        }),
        ("bfi(T %x; T %y; T %z; T %x)", &|x, y, z| (z & field(x)) << (y % 32) | x & !(field(x) << (y % 32))),
        ("fbl(T %x)", &|x, _, _| if x == 0 { !0 } else { x.trailing_zeros() }),
        ("ufbh(T %x)", &|x, _, _| if x == 0 { !0 } else { x.leading_zeros() }),
        ("sfbh(T %z)", &|_, _, z| if z == !0 { !0 } else { z.leading_zeros().max(z.leading_ones()) }),
        ("ror(T %z; T %y)", &|_, y, z| z.rotate_right(y)),
        ("uushl(T %z; T %x)", &|x, _, z| z << (x % 32)),
        ("bfn(T %x; T %y; T %z; i8 27)", &|x, y, z| !(z & (x | y) | !z & y & !x)),
        ("smin(T %x; T %y)", &|x, y, _| (x as i32).min(y as i32) as u32),
        ("ssdp4a(T %x; T %y; T %z)", &|x, y, z| x.wrapping_add(dot(|byte| (byte as i8).into(), y, z))),
        ("uudp4a(T %x; T %y; T %z)", &|x, y, z| x.wrapping_add(dot(i32::from, y, z))),
    ];
    for (call, reference) in cases {
        let expected: Vec<_> = (0..4).map(|lane| reference(x[lane], y[lane], z[lane])).collect();
        check_call("<4 x i32>", [&x, &y, &z], "<4 x i32>", call, &expected);
    }
    let carries = [0, 0, 0, 1, 3, 12, 62, 0x7fff_fff6_u32];
    check_call("<4 x i32>", [&x, &y, &z], "{<4 x i32>, <4 x i32>}", "addc(T %x; T %y)", &carries);
}

#[test]
fn dpas_formats_have_the_finalizers_numbers() {
    // One row of A, unsigned, times a signed B whose bytes are all -2.
    let body = "%a = load <8 x i32>, ptr addrspace(1) %in
        %r = call <16 x i32> @llvm.genx.dpas2.v16i32(<16 x i32> splat (i32 5), <128 x i32> splat (i32 -16843010), <8 x i32> %a, i32 8, i32 7, i32 8, i32 1, i32 1, i32 1)
        store <16 x i32> %r, ptr addrspace(1) %out";
    let rest =
        "declare <16 x i32> @llvm.genx.dpas2.v16i32(<16 x i32>, <128 x i32>, <8 x i32>, i32, i32, i32, i32, i32, i32)";
    let results = compile(&llvm(body, rest), device("pvc")).run(&[buffer(&[200_u8; 32]), zeros::<i32>(16)]);
    assert_eq!(results.get::<i32>(1), [5 - 2 * 200 * 32; 16]);
}
