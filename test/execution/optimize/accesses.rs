//! Fewer messages move the same bytes, also where pointers overlap.

use crate::harness::*;

/// A kernel on bytes at `%p` and at `%q`, which is `%distance` further on.
fn kernel(body: &str, name: &str) -> TestKernel {
    let at = |offset| format!("%p{offset} = getelementptr i8, P %p, i32 {offset}\n");
    let places: String = [4, 8, 12, 16, 20].map(at).concat();
    let source = format!(
        "define spir_kernel void @k(P %p, i32 %distance) {{
           %q = getelementptr i8, P %p, i32 %distance\n {places} {body}\n ret void }}"
    );
    compile(&source.replace('P', "ptr addrspace(1)"), device(name))
}

fn messages(kernel: &TestKernel) -> [usize; 2] {
    ["lsc_load", "lsc_store"].map(|name| kernel.visa().matches(name).count())
}

#[test]
fn neighbours_are_joined_and_what_is_known_is_not_loaded() {
    let body = "%b = load i32, P %p4\n %a = load i32, P %p\n %sum = add i32 %a, %b\n store i32 %sum, P %p12
                %again = load i16, P %p4\n %stored = load i32, P %p12\n %wide = zext i16 %again to i32
                %more = add i32 %stored, %wide\n store i32 %more, P %p16";
    for name in ["skl", "pvc"] {
        let found = kernel(body, name).run(&[buffer(&[1, 0x20002, 3, 4, 5, 6]), value(0)]).get::<u32>(0);
        assert_eq!(found, [1, 0x20002, 3, 0x20003, 0x20005, 6]);
    }
    assert_eq!(messages(&kernel(body, "pvc")), [1, 1]);
}

#[test]
fn nothing_passes_an_access_that_may_be_to_the_same_bytes() {
    let body = "%a = load i32, P %p\n store i32 70, P %q\n %b = load i32, P %p4\n %c = load i32, P %p
                %bc = add i32 %b, %c\n store i32 %bc, P %p8\n %d = load i32, P %q\n %ad = add i32 %a, %d\n store i32 %ad, P %p12";
    let kernel = kernel(body, "pvc");
    for at in 0..5 {
        let mut expected = [1, 2, 3, 4, 5];
        expected[at] = 70;
        expected[2] = expected[1] + expected[0];
        expected[3] = 1 + expected[at];
        assert_eq!(kernel.run(&[buffer(&[1, 2, 3, 4, 5]), value(4 * at as i32)]).get::<u32>(0), expected);
    }
}

#[test]
fn bytes_at_any_address_move_in_dwords() {
    let body =
        "%x = load <64 x i8>, P %q, align 1\n %y = add <64 x i8> %x, splat (i8 1)\n store <64 x i8> %y, P %q, align 1";
    let bytes = Vec::from_iter(0..67_u8);
    for name in ["skl", "dg2", "pvc", "bmg"] {
        let kernel = kernel(body, name).checked();
        let kernel = if name == "skl" { kernel } else { kernel.shipped() };
        for start in 0..4 {
            let expected =
                Vec::from_iter(bytes.iter().map(|&byte| byte + u8::from((start..start + 64).contains(&byte))));
            assert_eq!(kernel.run(&[buffer(&bytes), value(i32::from(start))]).get::<u8>(0), expected);
        }
    }
    assert_eq!(messages(&kernel(body, "pvc")), [1, 1]);
}
