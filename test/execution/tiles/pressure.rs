//! Large tiles stay in registers, and the headers of their messages outside loops.

use super::{matrices::*, *};

#[test]
fn lanewise_work_on_a_tall_tile_does_not_spill() {
    let body = "%x = vector.load %in[%c0, %c1] : memref<100x21xi32>, vector<100x16xi32>
                %y = vector.load %in[%c0, %c3] : memref<100x21xi32>, vector<100x16xi32>
                %product = arith.muli %x, %y : vector<100x16xi32>
                %r = arith.xori %product, %x : vector<100x16xi32>
                vector.store %r, %out[%c0, %c0] : memref<100x16xi32>, vector<100x16xi32>";
    let kernel = compile(&mlir("%in: memref<100x21xi32>, %out: memref<100x16xi32>", body), device("pvc"));
    let numbers = dwords(2100);
    let expected =
        numbers.chunks(21).flat_map(|row| (0..16).map(|at| row[at + 1].wrapping_mul(row[at + 3]) ^ row[at + 1]));
    assert_eq!(kernel.run(&[buffer(&numbers), zeros::<u32>(1600)]).get::<u32>(1), Vec::from_iter(expected));
    assert!(!kernel.remarks().contains("spill"), "{}", kernel.remarks());
}

/// The binary builds its own headers. The matrix, the row and the column each change in one of the loops.
#[test]
fn headers_follow_what_the_loops_change() {
    let body = "%zero = arith.constant 0 : i32
                %c16 = arith.constant 16 : index
                %c48 = arith.constant 48 : index
                scf.for %row = %c0 to %c48 step %c16 {
                  %start = vector.transfer_read %out[%row, %c0], %zero : memref<40x16xi32>, vector<16x16xi32>
                  %across = scf.for %column = %c0 to %n step %c16 iter_args(%sum = %start) -> vector<16x16xi32> {
                    %x = vector.transfer_read %in[%c0, %row, %column], %zero : memref<3x40x48xi32>, vector<16x16xi32>
                    %y = vector.transfer_read %in[%c1, %column, %row], %zero {permutation_map = affine_map<(b, i, j) -> (j, i)>}
                      : memref<3x40x48xi32>, vector<16x16xi32>
                    %both = arith.subi %x, %y : vector<16x16xi32>
                    %next = arith.addi %sum, %both : vector<16x16xi32>
                    scf.yield %next : vector<16x16xi32>
                  }
                  %deep = scf.for %batch = %c0 to %batches step %c1 iter_args(%sum = %across) -> vector<16x16xi32> {
                    %x = vector.transfer_read %in[%batch, %row, %c4], %zero : memref<3x40x48xi32>, vector<16x16xi32>
                    %next = arith.addi %sum, %x : vector<16x16xi32>
                    scf.yield %next : vector<16x16xi32>
                  }
                  vector.transfer_write %deep, %out[%row, %c0] : vector<16x16xi32>, memref<40x16xi32>
                }";
    let parameters = "%in: memref<3x40x48xi32> {llvm.align = 64}, %out: memref<40x16xi32> {llvm.align = 64}, %n: index, %batches: index";
    let (input, start) = (numbers(3 * 40 * 48, 1), numbers(40 * 16, 2));
    let at =
        |batch: usize, row: usize, column: usize| if row < 40 { input[(batch * 40 + row) * 48 + column] } else { 0 };
    let sum = |(i, j): (usize, usize)| {
        start[16 * i + j] + (0..3).map(|k| at(0, i, 16 * k + j) - at(1, 16 * k + j, i) + at(k, i, 4 + j)).sum::<i32>()
    };
    for device in devices().filter(|device| device.block_2d) {
        let kernel = compile(&mlir(parameters, body), device).shipped();
        let results = kernel.run(&[buffer(&input), buffer(&start), value(48i64), value(3i64)]);
        assert_eq!(results.get::<i32>(1), Vec::from_iter((0..40).cartesian_product(0..16).map(sum)));
    }
}
