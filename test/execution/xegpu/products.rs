//! `xegpu.dpas` and `vector.contract`.

use super::*;
use crate::tiles::matrices::*;

#[test]
fn dpas_of_each_type_and_of_any_size() {
    let cases = [
        ("f16", "f32", [11, 32, 32]),
        ("bf16", "f32", [8, 16, 16]),
        ("f16", "f16", [4, 32, 16]),
        ("bf16", "bf16", [2, 16, 16]),
        ("i8", "i32", [3, 64, 16]),
        ("ui8", "i32", [1, 32, 16]),
        ("f32", "f32", [2, 8, 16]),
        ("f16", "f32", [3, 5, 7]),
    ];
    for (factor, sum, sizes @ [m, k, n]) in cases {
        let (a, b, c) = (numbers(m * k, 1), numbers(k * n, 2), numbers(m * n, 3));
        let read = |number: i32| if factor == "ui8" { number & 255 } else { number };
        let expected = product(sizes, |i, j| read(a[i * k + j]), |i, j| read(b[i * n + j]), &c);
        let types = [format!("{m}x{k}x{factor}"), format!("{k}x{n}x{factor}"), format!("{m}x{n}x{sum}")];
        let source = with_operands(types, "%r = xegpu.dpas %a, %b, %c : $A, $B, $C -> $C");
        let arguments = [buffer(&encode(&a, factor)), buffer(&encode(&b, factor)), buffer(&encode(&c, sum))];
        check(&source, &arguments, &encode(&expected, sum));
        assert_eq!(compile(&source, device("pvc")).visa().contains("dpas"), factor != "f32");
    }
}

#[test]
fn dpas_with_a_packed_factor_and_no_accumulator() {
    let (a, b) = (numbers(128, 1), numbers(256, 2));
    let expected = product([8, 16, 16], |i, j| a[i * 16 + j], |i, j| b[i / 2 * 32 + j * 2 + i % 2], &[0; 128]);
    let source =
        with_operands(["8x16xf16", "8x16x2xf16", "8x16xf32"].map(Into::into), "%r = xegpu.dpas %a, %b : $A, $B -> $C");
    check(
        &source,
        &[buffer(&encode(&a, "f16")), buffer(&encode(&b, "f16")), zeros::<f32>(128)],
        &encode(&expected, "f32"),
    );
}

#[test]
fn a_batch_of_transposed_and_extended_contractions_takes_dpas() {
    let code = "%x = arith.extf %a : $A to vector<2x16x4xf32>
                %y = arith.extf %b : $B to vector<16x2x16xf32>
                %r = vector.contract {iterator_types = [\"parallel\", \"parallel\", \"parallel\", \"reduction\"], indexing_maps = [
                  affine_map<(b, m, n, k) -> (b, k, m)>, affine_map<(b, m, n, k) -> (n, b, k)>, affine_map<(b, m, n, k) -> (m, b, n)>
                ]} %x, %y, %c : vector<2x16x4xf32>, vector<16x2x16xf32> into $C";
    let source = with_operands(["2x16x4xbf16", "16x2x16xbf16", "4x2x16xf32"].map(Into::into), code);
    let (a, b, c) = (numbers(128, 1), numbers(512, 2), numbers(128, 3));
    let term = |m: usize, batch: usize, n: usize, k: usize| a[batch * 64 + k * 4 + m] * b[n * 32 + batch * 16 + k];
    let expected: Vec<_> =
        (0..128).map(|at| c[at] + (0..16).map(|k| term(at / 32, at / 16 % 2, at % 16, k)).sum::<i32>()).collect();
    let arguments = [buffer(&encode(&a, "bf16")), buffer(&encode(&b, "bf16")), buffer(&encode(&c, "f32"))];
    check(&source, &arguments, &encode(&expected, "f32"));
    assert_eq!(compile(&source, device("pvc")).visa().matches("dpas.bf.bf").count(), 2);
}

/// A thread computes a tile of 16 by 32 in a loop over 80 columns of A, and scales it on each round.
#[test]
fn a_matrix_loop_is_loads_prefetches_and_dpas() {
    let plain = ("80x32", "%y = xegpu.load_nd %bs[%k, 0] : !xegpu.tensor_desc<32x32xf16> -> vector<32x32xf16>");
    let transposed = (
        "32x80",
        "%t = xegpu.load_nd %bs[0, %k] : !xegpu.tensor_desc<32x32xf16> -> vector<32x32xf16>
         %y = vector.transpose %t, [1, 0] : vector<32x32xf16> to vector<32x32xf16>",
    );
    for (sizes, load) in [plain, transposed] {
        let body = format!(
            "%c32 = arith.constant 32 : index
             %c80 = arith.constant 80 : index
             %as = xegpu.create_nd_tdesc %a : memref<16x80xf16> -> !xegpu.tensor_desc<16x32xf16>
             %bs = xegpu.create_nd_tdesc %b : memref<{sizes}xf16> -> !xegpu.tensor_desc<32x32xf16>
             %cs = xegpu.create_nd_tdesc %c : memref<16x32xf32> -> !xegpu.tensor_desc<16x32xf32>
             %start = xegpu.load_nd %cs[0, 0] : !xegpu.tensor_desc<16x32xf32> -> vector<16x32xf32>
             %r = scf.for %k = %c0 to %c80 step %c32 iter_args(%sum = %start) -> vector<16x32xf32> {{
               %next = arith.addi %k, %c32 : index
               xegpu.prefetch_nd %as[0, %next] : !xegpu.tensor_desc<16x32xf16>
               %x = xegpu.load_nd %as[0, %k] : !xegpu.tensor_desc<16x32xf16> -> vector<16x32xf16>
               {load}
               %twice = arith.addf %sum, %sum : vector<16x32xf32>
               %new = xegpu.dpas %x, %y, %twice : vector<16x32xf16>, vector<32x32xf16>, vector<16x32xf32> -> vector<16x32xf32>
               scf.yield %new : vector<16x32xf32>
             }}
             xegpu.store_nd %r, %cs[0, 0] : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32>"
        );
        let source = mlir(&format!("%a: memref<16x80xf16>, %b: memref<{sizes}xf16>, %c: memref<16x32xf32>"), &body);
        let (a, b, c) = (numbers(16 * 80, 1), numbers(80 * 32, 2), numbers(16 * 32, 3));
        let of_b = |k: usize, n: usize| if sizes == plain.0 { b[k * 32 + n] } else { b[n * 80 + k] };
        let scaled: Vec<_> = c.iter().map(|number| 8 * number).collect();
        let expected = product([16, 80, 32], |m, k| a[m * 80 + k] << (2 - k / 32), of_b, &scaled);
        let arguments = [buffer(&encode(&a, "f16")), buffer(&encode(&b, "f16")), buffer(&encode(&c, "f32"))];
        check(&source, &arguments, &encode(&expected, "f32"));

        let visa = compile(&source, device("pvc")).visa();
        let body = loop_body(&visa);
        assert_eq!(count(&body, "dpas"), 8, "{body:#?}");
        let is_scalar = |line: &&str| line.contains("_NM, 1)") || line.contains("_NM, 2)");
        assert!(body.iter().filter(|line| line.starts_with("mov")).all(is_scalar), "{body:#?}");
    }
}
