//! Each way in which upstream writes a matrix product.

use super::{matrices::*, *};

const MAPS: &str = r#"{iterator_types = ["parallel", "parallel", "reduction"], indexing_maps = [
  affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]}"#;

fn contract() -> String {
    format!("%r = vector.contract {MAPS} %a, %b, %c : $A, $B into $C")
}

/// `code` must add the product of `%a` and `%b` to `%c`, as far as the rows, the terms and the columns go that `count`.
#[track_caller]
fn check(device: &'static Device, [factor, sum]: [&str; 2], [sizes, count]: [[usize; 3]; 2], code: &str) -> TestKernel {
    let [m, k, n] = sizes;
    let (a, b, c) = (numbers(m * k, 1), numbers(k * n, 2), numbers(m * n, 3));
    let left = |i, j| if i < count[0] && j < count[1] { a[i * k + j] } else { 0 };
    let expected = product(sizes, left, |i, j| if j < count[2] { b[i * n + j] } else { 0 }, &c);
    let types = [format!("{m}x{k}x{factor}"), format!("{k}x{n}x{factor}"), format!("{m}x{n}x{sum}")];
    let kernel = compile(&with_operands(types, code), device).checked();
    let results = kernel.run(&[buffer(&encode(&a, factor)), buffer(&encode(&b, factor)), buffer(&encode(&c, sum))]);
    assert!(results.get::<u8>(2) == encode(&expected, sum), "on {}:\n{code}", device.name);
    kernel
}

#[test]
fn each_form_of_a_product_takes_dpas() {
    let reduced = "%x = arith.extf %a : $A to vector<8x16xf32>
                   %y = arith.extf %b : $B to vector<16x16xf32>
                   %wide = vector.broadcast %x : vector<8x16xf32> to vector<16x8x16xf32>
                   %left = vector.transpose %wide, [1, 2, 0] : vector<16x8x16xf32> to vector<8x16x16xf32>
                   %right = vector.broadcast %y : vector<16x16xf32> to vector<8x16x16xf32>
                   %terms = arith.mulf %left, %right : vector<8x16x16xf32>
                   %r = vector.multi_reduction <add>, %terms, %c [1] : vector<8x16x16xf32> to $C";
    let outer = |k: usize| {
        let [before, after] = [k, k + 1].map(|k| match k {
            0 => "%c".into(),
            16 => "%r".into(),
            _ => format!("%sum{k}"),
        });
        format!(
            "%x{k} = vector.extract %columns[{k}] : vector<8xf32> from vector<16x8xf32>
             %y{k} = vector.extract %y[{k}] : vector<16xf32> from vector<16x16xf32>
             {after} = vector.outerproduct %x{k}, %y{k}, {before} : vector<8xf32>, vector<16xf32>\n"
        )
    };
    let outer = reduced.lines().take(2).join("\n")
        + "\n%columns = vector.transpose %x, [1, 0] : vector<8x16xf32> to vector<16x8xf32>\n"
        + &(0..16).map(outer).join("");
    let masked = "%seven = arith.constant 7 : index
                  %mask = vector.create_mask %c3, %seven, %c4 : vector<8x16x16xi1>\n"
        .to_owned()
        + &contract().replace("%r =", "%r = vector.mask %mask {")
        + " } : vector<8x16x16xi1> -> $C";
    let (whole, ragged) = ([8, 16, 16], [5, 21, 19]);
    let cases =
        [([whole; 2], reduced), ([whole; 2], &outer), ([whole, [3, 4, 7]], &masked), ([ragged; 2], &contract())];
    for ((sizes, code), device) in cases.into_iter().cartesian_product(some_devices()) {
        let kernel = check(device, ["f16", "f32"], sizes, code);
        assert_eq!(kernel.visa().contains("dpas"), device.dpas_lanes.is_some(), "{code}");
    }
}

#[test]
fn subgroup_mma_loads_multiplies_and_stores() {
    let matrix = |sizes: &str, role: &str| format!("!gpu.mma_matrix<{sizes}, \"{role}Op\">");
    let (of_a, of_b, of_c) = (matrix("8x16xf16", "A"), matrix("16x16xf16", "B"), matrix("8x16xf32", "C"));
    let body = format!(
        "%x = gpu.subgroup_mma_load_matrix %a[%c1, %c2] {{leadDimension = 32 : index}} : memref<16x32xf16> -> {of_a}
         %y = gpu.subgroup_mma_load_matrix %b[%c4] {{leadDimension = 20 : index, transpose}} : memref<512xf16> -> {of_b}
         %one = arith.constant 1.0 : f32
         %ones = gpu.subgroup_mma_constant_matrix %one : {of_c}
         %sum = gpu.subgroup_mma_compute %x, %y, %ones : {of_a}, {of_b} -> {of_c}
         %r = gpu.subgroup_mma_elementwise subf %sum, %ones : ({of_c}, {of_c}) -> {of_c}
         gpu.subgroup_mma_store_matrix %r, %c[%c0, %c0] {{leadDimension = 16 : index}} : {of_c}, memref<8x16xf32>"
    );
    let source = mlir("%a: memref<16x32xf16>, %b: memref<512xf16>, %c: memref<8x16xf32>", &body);
    let (a, b) = (numbers(512, 1), numbers(512, 2));
    let expected = product([8, 16, 16], |i, j| a[32 * i + j + 34], |i, j| b[20 * j + i + 4], &[0; 128]);
    let arguments = [buffer(&encode(&a, "f16")), buffer(&encode(&b, "f16")), zeros::<f32>(128)];
    assert_computes(some_devices(), &source, &arguments, &encode(&expected, "f32"));
    assert_contains(&compile(&source, device("pvc")).visa(), "dpas");
}

#[test]
fn a_remark_says_why_a_product_takes_no_dpas() {
    let cases = [
        ("pvc", "f32", [8, 8, 16], "its factors are not both"),
        ("pvc", "f16", [8, 16, 2], "fewer than 4 columns"),
        ("tgllp", "f16", [8, 16, 16], "the device has none"),
        ("dg2", "tf32", [8, 8, 16], "does not take `tf32`"),
    ];
    for (name, factor, sizes, reason) in cases {
        assert_contains(&check(device(name), [factor, "f32"], [sizes; 2], &contract()).remarks(), reason);
    }
    assert_contains(&check(device("pvc"), ["tf32", "f32"], [[8, 8, 16]; 2], &contract()).visa(), "dpas.tf32.tf32");
}

#[test]
fn a_large_product_without_dpas_is_a_loop() {
    let kernel = check(device("tgllp"), ["f16", "f32"], [[36, 100, 40]; 2], &contract());
    assert!(kernel.visa().matches("mad ").count() < 100);
}

#[test]
fn packed_integers_go_to_dpas_as_they_are() {
    for (bits, extension, format) in [(4, "extsi", "s4"), (4, "extui", "u4"), (2, "extsi", "s2"), (2, "extui", "u2")] {
        let code = format!(
            "%x = arith.{extension} %a : $A to vector<8x64xi32>
             %y = arith.{extension} %b : $B to vector<16x64xi32>
             %r = vector.contract {} %x, %y, %c : vector<8x64xi32>, vector<16x64xi32> into $C",
            MAPS.replace("(k, n)", "(n, k)")
        );
        let source = with_operands([format!("8x64xi{bits}"), format!("16x64xi{bits}"), "8x16xi32".into()], &code);
        let fields = Vec::from_iter(dwords(24 * 64).into_iter().map(|it| u64::from(it >> (32 - bits))));
        let sign = if extension == "extsi" { 1 << (bits - 1) } else { 0 };
        let number = |row: usize, k: usize| (fields[64 * row + k] as i32 ^ sign) - sign;
        let expected = product([8, 64, 16], number, |k, n| number(8 + n, k), &[0; 128]);
        let arguments =
            [buffer(&packed(&fields[..512], bits)), buffer(&packed(&fields[512..], bits)), zeros::<i32>(128)];
        assert_computes(some_devices(), &source, &arguments, &expected);
        assert_contains(&compile(&source, device("pvc")).visa(), &format!("dpas.{format}.{format}"));
    }
}
