//! The functions of C's library, and the intrinsics that clang makes of loops that search.

use itertools::iproduct;
use num_complex::Complex;

use super::*;

const DECLARED: &str = "
    declare i64 @strlen(P)  declare i64 @strnlen(P, i64)  declare i64 @wcslen(P)
    declare i32 @strcmp(P, P)  declare i32 @strncmp(P, P, i64)  declare i32 @memcmp(P, P, i64)  declare i32 @bcmp(P, P, i64)
    declare P @strchr(P, i32)  declare P @memchr(P, i32, i64)
    declare P @strcpy(P, P)  declare P @stpcpy(P, P)  declare P @strcat(P, P)  declare P @memset(P, i32, i64)";

/// Each buffer ends with its last byte that may be read.
fn with_strings(body: &str, device: &'static Device) -> TestKernel {
    let source = format!("define spir_kernel void @k(P %x, P %y, i64 %n, P %out) {{\n{body}\nret void\n}}{DECLARED}");
    compile(&source.replace('P', "ptr addrspace(1)"), device).checked()
}

#[test]
fn strings_are_measured_and_compared() {
    let body = "%a = call i64 @strlen(P %x)
        %b = call i64 @strnlen(P %x, i64 %n)
        %c = call i32 @strcmp(P %x, P %y)
        %d = call i32 @strncmp(P %x, P %y, i64 %n)
        %e = sext i32 %c to i64
        %f = sext i32 %d to i64";
    for device in ["skl", "bmg"].map(device) {
        let kernel = with_strings(&(body.to_owned() + &stores(&["i64 %a", "i64 %b", "i64 %e", "i64 %f"])), device);
        let strings = ["\0", "abc\0", "abd\0", "ab\0", "abé\0"].map(str::as_bytes);
        for (x, y, n) in iproduct!(strings, strings, [0, 2, 9]) {
            let found = kernel.run(&[buffer(x), buffer(y), value(n as u64), zeros::<i64>(4)]).get::<i64>(3);
            let order = |n| x.iter().take(n).cmp(y.iter().take(n)) as i64;
            let expected = [x.len() as i64 - 1, n.min(x.len() - 1) as i64, order(9), order(n)];
            assert_eq!([found[0], found[1], found[2].signum(), found[3].signum()], expected, "{x:?} {y:?} {n}");
        }
    }
    let wide = with_strings("%r = call i64 @wcslen(P %x) \n store i64 %r, P %out", device("pvc"));
    assert_eq!(
        wide.run(&[buffer(&[256, 1 << 24, 0]), zeros::<u8>(1), value(0_u64), zeros::<i64>(1)]).get::<i64>(3),
        [2]
    );
}

#[test]
fn memcmp_finds_the_first_difference() {
    for (device, name) in [("dg2", "memcmp"), ("pvc", "bcmp")] {
        let body = format!("%r = call i32 @{name}(P %x, P %y, i64 %n) \n store i32 %r, P %out");
        let kernel = with_strings(&body, self::device(device));
        for (n, at, byte) in iproduct!([0, 1, 63, 64, 65, 150], [0, 40, 63, 64, 149], [3, 200]) {
            let x = vec![100_u8; n];
            let y: Vec<u8> = (0..n).map(|i| [100, byte, 203 - byte][(i >= at) as usize + (i > at) as usize]).collect();
            let found = kernel.run(&[buffer(&x), buffer(&y), value(n as u64), zeros::<i32>(1)]).get::<i32>(3);
            assert_eq!(found[0].signum(), x.cmp(&y) as i32, "{n} bytes that differ from {at} on");
        }
    }
}

#[test]
fn characters_are_found() {
    let body = "%byte = load i8, P %y
        %wanted = sext i8 %byte to i32
        %a = call P @strchr(P %x, i32 %wanted)
        %b = call P @memchr(P %x, i32 %wanted, i64 %n)";
    let (kernel, text) =
        (with_strings(&(body.to_owned() + &stores(&["P %x", "P %a", "P %b"])), device("pvc")), b"ab\xe9b\0");
    for (wanted, n) in iproduct!([b'b', 0xe9, 0, b'z'], [0, 2, 5]) {
        let found = kernel.run(&[buffer(text), buffer(&[wanted]), value(n as u64), zeros::<u64>(3)]).get::<u64>(3);
        let address = |n| text.iter().take(n).position(|&byte| byte == wanted).map_or(0, |at| found[0] + at as u64);
        assert_eq!(found[1..], [address(5), address(n)], "{wanted} in {n} bytes");
    }
}

#[test]
fn strings_are_copied() {
    let body = "%same = call P @memset(P %out, i32 302, i64 %n)
        %end = call P @stpcpy(P %same, P %x)
        %also = call P @strcpy(P %end, P %y)
        call P @strcat(P %also, P %x)";
    let results =
        with_strings(body, device("dg2")).run(&[buffer(b"ab\0"), buffer(b"c\0"), value(8_u64), zeros::<u8>(8)]);
    assert_eq!(results.get::<u8>(3), b"abcab\0..");
}

#[test]
fn puts_and_putchar_print() {
    let body = "%n = load i32, ptr addrspace(1) %in
        %many = icmp ugt i32 %n, 1
        %text = select i1 %many, ptr @many, ptr @one
        call i32 @puts(ptr %text)
        call i32 @putchar(i32 %n)";
    let rest = "@many = constant [6 x i8] c\"100%s\\00\"  @one = constant [4 x i8] c\"one\\00\"
        declare i32 @puts(ptr)  declare i32 @putchar(i32)";
    assert_eq!(compile(&llvm(body, rest), device("pvc")).run(&[buffer(&[65]), zeros::<u8>(1)]).printed(), "100%s\nA");
}

#[test]
fn math_functions_by_their_c_names() {
    let body = "%x = load float, ptr addrspace(1) %in
        %a = call float @sqrtf(float %x)
        %b = call float @fmodf(float %x, float 4.0)
        %c = call float @ldexpf(float %x, i32 -2)
        %d = call float @roundf(float %a)
        %e = call float @erff(float %x)";
    let rest = "declare float @sqrtf(float)  declare float @fmodf(float, float)  declare float @ldexpf(float, i32)
        declare float @roundf(float)  declare float @erff(float)";
    let results = stores(&["float %a", "float %b", "float %c", "float %d", "float %e"]);
    check_llvm(&(body.to_owned() + &results), rest, &[6.25_f32], &[2.5_f32, 2.25, 1.5625, 3.0, 1.0]);
    let refused = llvm("call void @log(i32 1)", "declare void @log(i32)");
    assert_refused(&refused, device("pvc"), "`log`: its declaration is not that of C's library");
}

#[test]
fn complex_products_and_quotients_keep_their_infinities() {
    let body = "%v = load [4 x float], ptr addrspace(1) %in
        %a = extractvalue [4 x float] %v, 0 \n %b = extractvalue [4 x float] %v, 1
        %c = extractvalue [4 x float] %v, 2 \n %d = extractvalue [4 x float] %v, 3
        call void @__mulsc3(ptr addrspace(1) %out, float %a, float %b, float %c, float %d)
        %quotient = call {float, float} @__divsc3(float %a, float %b, float %c, float %d)
        %second = getelementptr i64, ptr addrspace(1) %out, i32 1
        store {float, float} %quotient, ptr addrspace(1) %second";
    let rest = "declare void @__mulsc3(ptr addrspace(1), float, float, float, float)
        declare {float, float} @__divsc3(float, float, float, float)";
    let kernel = compile(&llvm(body, rest), device("pvc"));
    let run = |parts: [f32; 4]| kernel.run(&[buffer(&parts), zeros::<f32>(4)]).get::<f32>(1);
    for scale in [1.0, 2_f32.powi(100), 2_f32.powi(-100)] {
        let (x, y) = (Complex::new(3.0, -4.0), Complex::new(1.0, 2.0));
        let (product, quotient) = (x * y * scale, x / y / scale);
        assert_eq!(run([x.re, x.im, y.re * scale, y.im * scale]), [product.re, product.im, quotient.re, quotient.im]);
    }
    let infinity = f32::INFINITY;
    assert_eq!(run([infinity, f32::NAN, 1.0, 2.0]), [infinity, infinity, infinity, -infinity]);
    assert_eq!(run([1.0, 2.0, infinity, f32::NAN]), [infinity, infinity, 0.0, 0.0]);
    assert_eq!(run([1.0, -2.0, 0.0, 0.0]), [0.0, 0.0, infinity, -infinity]);
}

#[test]
fn lanes_are_searched() {
    for (lanes, set) in iproduct!([1, 4, 45, 128], [&[][..], &[0], &[3, 40], &[127]]) {
        let body = "%v = load <N x i32>, ptr addrspace(1) %in, align 4
            %set = icmp ne <N x i32> %v, zeroinitializer
            %a = call i32 @llvm.experimental.cttz.elts(<N x i1> %set, i1 false)
            %b = call i32 @llvm.experimental.vector.extract.last.active(<N x i32> %v, <N x i1> %set, i32 -1)";
        let body = (body.to_owned() + &stores(&["i32 %a", "i32 %b"])).replace('N', &lanes.to_string());
        let v: Vec<i32> = (0..lanes).map(|lane| if set.contains(&lane) { 1000 + lane } else { 0 }).collect();
        let found = || set.iter().copied().filter(|&lane| lane < lanes);
        check_llvm(&body, "", &v, &[found().min().unwrap_or(lanes), found().max().map_or(-1, |lane| 1000 + lane)]);
    }
}

#[test]
fn a_partial_reduction_keeps_the_total() {
    let body = "%v = load <8 x i32>, ptr addrspace(1) %in, align 4
        %stack = call ptr @llvm.stacksave()
        %parts = call <2 x i32> @llvm.vector.partial.reduce.add(<2 x i32> <i32 100, i32 200>, <8 x i32> %v)
        call void @llvm.stackrestore(ptr %stack)
        %total = call i32 @llvm.vector.reduce.add(<2 x i32> %parts)";
    check_llvm(&(body.to_owned() + &stores(&["i32 %total"])), "", &[1, 2, 3, 4, 5, 6, 7, 8], &[336]);
}
