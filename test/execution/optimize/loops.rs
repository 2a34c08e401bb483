//! Loops whose first round is run before them.

use crate::harness::*;

#[test]
fn a_matrix_product_of_any_number_of_rounds_clears_no_accumulator() {
    let source = "!sum = vector<128xi32>
        func.func @k(%a: memref<3x64xi32>, %b: memref<128xi32>, %n: index, %out: memref<2x128xi32>) attributes {genx.kernel} {
          %c0 = arith.constant 0 : index\n %c1 = arith.constant 1 : index\n %zero = arith.constant dense<0> : !sum
          %right = vector.load %b[%c0] : memref<128xi32>, !sum\n %end = arith.addi %n, %c1 : index
          %r:3 = scf.while (%i = %c0, %x = %zero, %y = %zero) : (index, !sum, !sum) -> (index, !sum, !sum) {
            %left = vector.load %a[%i, %c0] : memref<3x64xi32>, vector<64xi32>
            %x2 = genx.dpas <a = u8, b = u8, rows = 8> %left, %right, %x : (vector<64xi32>, !sum, !sum) -> !sum
            %y2 = genx.dpas <a = u8, b = s8, rows = 8> %left, %right, %y : (vector<64xi32>, !sum, !sum) -> !sum
            %next = arith.addi %i, %c1 : index\n %again = arith.cmpi ult, %next, %end : index
            scf.condition(%again) %next, %x2, %y2 : index, !sum, !sum
          } do {\n ^next(%i: index, %x: !sum, %y: !sum):\n scf.yield %i, %x, %y : index, !sum, !sum }
          vector.store %r#1, %out[%c0, %c0] : memref<2x128xi32>, !sum\n vector.store %r#2, %out[%c1, %c0] : memref<2x128xi32>, !sum
          return }";
    let kernel = compile(source, device("pvc"));
    let rounds: Vec<u8> = (1..=3).flat_map(|round| [round; 256]).collect();
    for (more, total) in [(0_i64, 1), (1, 3), (2, 6)] {
        let found =
            kernel.run(&[buffer(&rounds), buffer(&[255_u8; 512]), value(more), zeros::<i32>(256)]).get::<i32>(3);
        assert_eq!(found, [[32 * total * 255; 128], [-32 * total; 128]].concat());
    }
    assert_eq!(kernel.visa().matches(" %null.0 ").count(), 2);
}
