//! `vector.mask`, masked transfers with maps, reductions over dimensions, and vectors of rank 0.

use super::*;

/// Checks the `vector<{sizes}xi32>` `%r`, given `%in`, a 4x6 memref that counts from 0, `%v`, all of it, and `%i`, 2.
#[track_caller]
fn check_result(code: &str, sizes: &str, expected: &[i32]) {
    let (lanes, code) = (expected.len(), code.replace('M', "memref<4x6xi32>").replace('V', "vector<4x6xi32>"));
    let body = format!(
        "%pad = arith.constant -1 : i32
         %v = vector.load %in[%c0, %c0] : memref<4x6xi32>, vector<4x6xi32>
         {}{}",
        code.replace('R', &format!("vector<{sizes}xi32>")),
        store_flat(sizes, "i32")
    );
    let source = mlir(&format!("%in: memref<4x6xi32>, %i: index, %out: memref<{lanes}xi32>"), &body);
    check(&source, &[buffer(&(0..24).collect::<Vec<i32>>()), value(2_i64), zeros::<i32>(lanes)], expected);
}

#[test]
fn a_transfer_with_a_mask_and_a_map() {
    let mask = "%m = vector.create_mask %c1, %i : vector<2x3xi1>\n";
    let transposed = "{permutation_map = affine_map<(a, b) -> (b, a)>}";
    let read = format!("{mask}%r = vector.transfer_read %in[%c1, %c2], %pad, %m {transposed} : M, R");
    check_result(&read, "3x2", &[8, -1, 9, -1, -1, -1]);
    let stretched = "{in_bounds = [false, true, true], permutation_map = affine_map<(a, b) -> (b, 0, a)>}";
    let read = format!("{mask}%r = vector.transfer_read %in[%c1, %c2], %pad, %m {stretched} : M, R");
    check_result(&read, "3x2x2", &[8, -1, 8, -1, 9, -1, 9, -1, -1, -1, -1, -1]);
    let write = format!(
        "{mask}%w = arith.constant dense<[[50, 51], [52, 53], [54, 55]]> : vector<3x2xi32>
         vector.mask %m {{ vector.transfer_write %w, %in[%c0, %c1] {transposed} : vector<3x2xi32>, M }} : vector<2x3xi1>
         %r = vector.load %in[%c0, %c0] : M, R"
    );
    check_result(&write, "2x4", &[0, 50, 52, 3, 6, 7, 8, 9]);
}

#[test]
fn masked_reads_and_products() {
    let read = "%m = vector.create_mask %i : vector<4xi1>
                %r = vector.mask %m { vector.transfer_read %in[%c3, %c1], %pad : M, R } : vector<4xi1> -> R";
    check_result(read, "4", &[19, 20, -1, -1]);
    let gather = "%m = vector.create_mask %i : vector<3xi1>
                  %all = arith.constant dense<true> : vector<3xi1>
                  %at = arith.constant dense<[5, 1, 900]> : R
                  %r = vector.mask %m { vector.gather %in[%c1, %c0][%at], %all, %at : M, R, vector<3xi1>, R into R } : vector<3xi1> -> R";
    check_result(gather, "3", &[11, 7, 900]);
    let empty = "%m = vector.create_mask %c1, %i : vector<4x6xi1>
                 %pads = vector.broadcast %pad : i32 to V
                 %w = vector.mask %m, %pads { vector.yield %v : V } : vector<4x6xi1> -> V
                 %r = vector.extract %w[0] : R from V";
    check_result(empty, "6", &[0, 1, -1, -1, -1, -1]);
    let contract = "%m = vector.create_mask %c3, %i : vector<4x6xi1>
                    %row = vector.extract %v[1] : vector<6xi32> from V
                    %start = vector.broadcast %pad : i32 to R
                    %r = vector.mask %m { vector.contract {iterator_types = [\"parallel\", \"reduction\"], indexing_maps = [
                      affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>
                    ]} %v, %row, %start : V, vector<6xi32> into R } : vector<4x6xi1> -> R";
    check_result(contract, "4", &[6, 84, 162, -1]);
    let outer = "%m = vector.create_mask %c1, %i : vector<2x3xi1>
                 %x = arith.constant dense<[2, 3]> : vector<2xi32>
                 %y = arith.constant dense<[4, 5, 6]> : vector<3xi32>
                 %start = vector.broadcast %pad : i32 to R
                 %r = vector.mask %m { vector.outerproduct %x, %y, %start : vector<2xi32>, vector<3xi32> } : vector<2x3xi1> -> R";
    check_result(outer, "2x3", &[7, 9, -1, -1, -1, -1]);
}

#[test]
fn masked_reductions_of_each_kind() {
    type Combine = fn(i32, i32) -> i32;
    let kinds: [(&str, i32, Combine); 8] = [
        ("add", 1, |x, y| x + y),
        ("mul", 1, |x, y| x * y),
        ("and", -1, |x, y| x & y),
        ("xor", 1, |x, y| x ^ y),
        ("minsi", 99, i32::min),
        ("maxsi", -99, i32::max),
        ("minnumf", 99, i32::min),
        ("maximumf", -99, i32::max),
    ];
    for (kind, start, combine) in kinds {
        let (element, to, from) =
            if kind.ends_with('f') { ("f32", "sitofp", "fptosi") } else { ("i32", "bitcast", "bitcast") };
        let code = format!(
            "%m = vector.create_mask %c3, %i : vector<4x6xi1>
             %first = arith.constant dense<{start}> : R
             %start = arith.{to} %first : R to vector<4x{element}>
             %x = arith.{to} %v : V to vector<4x6x{element}>
             %y = vector.mask %m {{
               vector.multi_reduction <{kind}>, %x, %start [1] : vector<4x6x{element}> to vector<4x{element}>
             }} : vector<4x6xi1> -> vector<4x{element}>
             %r = arith.{from} %y : vector<4x{element}> to R"
        );
        let row = |row: i32| (0..if row < 3 { 2 } else { 0 }).map(|at| row * 6 + at).fold(start, combine);
        check_result(&code, "4", &[0, 1, 2, 3].map(row));
    }
}

#[test]
fn rows_are_reduced_together() {
    let body = "%v = vector.load %in[%c0, %c0] : memref<16x16xf32>, vector<16x16xf32>
                %start = vector.load %out[%c0] : memref<16xf32>, vector<16xf32>
                %r = vector.multi_reduction <add>, %v, %start [1] : vector<16x16xf32> to vector<16xf32>
                vector.store %r, %out[%c0] : memref<16xf32>, vector<16xf32>";
    let source = mlir("%in: memref<16x16xf32>, %out: memref<16xf32>", body);
    let numbers: Vec<_> = (0..=255_u8).map(f32::from).collect();
    let expected: Vec<f32> = numbers.chunks(16).map(|row| 1.0 + row.iter().sum::<f32>()).collect();
    check(&source, &[buffer(&numbers), buffer(&[1_f32; 16])], &expected);
    // A tree for each row would take 64 additions of several lanes.
    let visa = compile(&source, device("pvc")).visa();
    assert_eq!(visa.lines().filter(|line| line.trim().starts_with("add") && !line.contains("_NM, 1)")).count(), 16);
}

#[test]
fn vectors_of_rank_zero() {
    let code = "%cell = memref.subview %in[1, 2][1, 1][1, 1] : M to memref<i32, strided<[], offset: 8>>
                %x = vector.transfer_read %cell[], %pad : memref<i32, strided<[], offset: 8>>, vector<i32>
                %y = vector.load %in[%c3, %i] : M, vector<i32>
                %z = arith.addi %x, %y : vector<i32>
                vector.transfer_write %z, %in[%c0, %c1] {permutation_map = affine_map<(a, b) -> ()>} : vector<i32>, M
                %scalar = vector.extract %z[] : i32 from vector<i32>
                %sum = vector.reduction <add>, %x, %scalar : vector<i32> into i32
                %w = vector.insert %sum, %y[] : i32 into vector<i32>
                %wide = vector.broadcast %w : vector<i32> to R
                %row = vector.load %in[%c0, %c0] : M, R
                %r = arith.addi %wide, %row : R";
    check_result(code, "2", &[36, 64]);
}
