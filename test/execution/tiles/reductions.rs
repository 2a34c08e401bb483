//! Reductions of a tile in each round of a loop.

use super::*;

#[test]
fn a_loop_keeps_the_extremes_of_rows_columns_and_all() {
    let numbers = Vec::from_iter(dwords(3 * 16 * 16).into_iter().map(|it| it as i32));
    type Owner = fn(usize) -> usize;
    let cases: [(&str, &str, Owner); _] = [
        ("[1]", "vector<16xi32>", |at| at / 16 % 16),
        ("[0]", "vector<16xi32>", |at| at % 16),
        ("[0, 1]", "i32", |_| 0),
    ];
    for (reduced, ty, owner) in cases {
        let access = |verb: &str| match ty {
            "i32" => format!("memref.{verb} %out[%c0] : memref<16xi32>"),
            _ => format!("vector.{verb} %out[%c0] : memref<16xi32>, {ty}"),
        };
        let body = format!(
            "%start = {}
             %r = scf.for %i = %c0 to %rounds step %c1 iter_args(%peak = %start) -> {ty} {{
               %tile = vector.load %in[%i, %c0, %c0] : memref<3x16x16xi32>, vector<16x16xi32>
               %next = vector.multi_reduction <maxsi>, %tile, %peak {reduced} : vector<16x16xi32> to {ty}
               scf.yield %next : {ty}
             }}
             {}",
            access("load"),
            access("store %r,")
        );
        let kernel =
            compile(&mlir("%in: memref<3x16x16xi32>, %rounds: index, %out: memref<16xi32>", &body), device("pvc"));
        for rounds in [0, 1, 3] {
            let mut peaks = Vec::from_iter((0..16).map(|at| at << 27));
            let results = kernel.run(&[buffer(&numbers), value(rounds as u64), buffer(&peaks)]);
            (0..256 * rounds).for_each(|at| peaks[owner(at)] = peaks[owner(at)].max(numbers[at]));
            assert_eq!(results.get::<i32>(2), peaks, "{reduced} in {rounds} rounds");
        }
    }
}

#[test]
fn a_tall_tile_is_reduced_in_bands() {
    let body = "%tile = vector.load %in[%c0, %c0] : memref<24x36xi32>, vector<24x36xi32>
                %ones = arith.constant dense<1> : vector<24xi32>
                %r = vector.multi_reduction <add>, %tile, %ones [1] : vector<24x36xi32> to vector<24xi32>";
    let source = mlir("%in: memref<24x36xi32>, %out: memref<24xi32>", &(body.to_owned() + &store_flat("24", "i32")));
    let numbers = dwords(24 * 36);
    let sums = Vec::from_iter(numbers.chunks(36).map(|row| row.iter().fold(1_u32, |sum, &it| sum.wrapping_add(it))));
    assert_computes(some_devices(), &source, &[buffer(&numbers), zeros::<u32>(24)], &sums);
}
