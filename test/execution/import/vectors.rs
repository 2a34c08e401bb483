//! The vector dialect's ops on registers.

use super::*;

/// Checks `%r` of type `vector<{sizes}xi32>`, given `%v`, a 2x3x4 vector that counts from 0, and the index `%i`, 1.
#[track_caller]
fn check_vector(code: &str, sizes: &str, expected: &[i32]) {
    let (lanes, code) =
        (expected.len(), code.replace('V', "vector<2x3x4xi32>").replace('R', &format!("vector<{sizes}xi32>")));
    let body = format!(
        "%v = vector.load %in[%c0, %c0, %c0] : memref<2x3x4xi32>, vector<2x3x4xi32>
         %plane = vector.extract %v[1] : vector<3x4xi32> from vector<2x3x4xi32>
         %row = vector.extract %v[0, 1] : vector<4xi32> from vector<2x3x4xi32>
         {code}{}",
        store_flat(sizes, "i32")
    );
    let source = mlir(&format!("%in: memref<2x3x4xi32>, %i: index, %out: memref<{lanes}xi32>"), &body);
    check(&source, &[buffer(&(0..24).collect::<Vec<i32>>()), value(1_i64), zeros::<i32>(lanes)], expected);
}

#[test]
fn rearrangements() {
    let transposed: Vec<_> = (0..24).map(|at| at % 6 * 4 + at / 6).collect();
    check_vector("%r = vector.transpose %v, [2, 0, 1] : V to R", "4x2x3", &transposed);
    let slice = "vector.extract_strided_slice %plane {offsets = [1, 2], sizes = [2, 1], strides = [1, 1]}";
    let stretched =
        format!("%s = {slice} : vector<3x4xi32> to vector<2x1xi32>\n%r = vector.broadcast %s : vector<2x1xi32> to R");
    check_vector(&stretched, "2x2x2", &[18, 18, 22, 22, 18, 18, 22, 22]);
    let shuffle = "%r = vector.shuffle %plane, %plane [5, 0] : vector<3x4xi32>, vector<3x4xi32>";
    check_vector(shuffle, "2x4", &[20, 21, 22, 23, 12, 13, 14, 15]);
    let swap = "%even, %odd = vector.deinterleave %plane : vector<3x4xi32> -> vector<3x2xi32>
                %r = vector.interleave %odd, %even : vector<3x2xi32> -> R";
    check_vector(swap, "3x4", &[13, 12, 15, 14, 17, 16, 19, 18, 21, 20, 23, 22]);
    let elements = "%e:4 = vector.to_elements %row : vector<4xi32>\n%r = vector.from_elements %e#3, %e#0 : R";
    check_vector(elements, "2x1", &[7, 4]);
    let insert = "%s = vector.extract_strided_slice %row {offsets = [1], sizes = [2], strides = [1]} : vector<4xi32> to vector<2xi32>
                  %r = vector.insert_strided_slice %s, %plane {offsets = [2, 1], strides = [1]} : vector<2xi32> into R";
    check_vector(insert, "3x4", &[12, 13, 14, 15, 16, 17, 18, 19, 20, 5, 6, 23]);
}

#[test]
fn positions_known_at_run_time() {
    check_vector("%r = vector.extract %v[%i, 2] : R from V", "4", &[20, 21, 22, 23]);
    let code = "%x = vector.extract %v[0, %i, %i] : i32 from V
                %p = vector.insert %row, %plane[%i] : vector<4xi32> into R
                %r = vector.insert %x, %p[2, %i] : i32 into R";
    check_vector(code, "3x4", &[12, 13, 14, 15, 4, 5, 6, 7, 20, 5, 22, 23]);
}

#[test]
fn masks() {
    let widen = |mask: &str| format!("{mask} : vector<2x3xi1>\n%r = arith.extui %m : vector<2x3xi1> to R");
    check_vector(&widen("%m = vector.constant_mask [2, 2]"), "2x3", &[1, 1, 0, 1, 1, 0]);
    check_vector(&widen("%m = vector.create_mask %i, %c2"), "2x3", &[1, 1, 0, 0, 0, 0]);
    let huge = "%n = index.constant 40\n%huge = index.shl %i, %n\n%m = vector.create_mask %huge, %i";
    check_vector(&widen(huge), "2x3", &[1, 0, 0, 1, 0, 0]);
    check_vector(&widen("%minus = index.sub %c0, %i\n%m = vector.create_mask %c2, %minus"), "2x3", &[0; 6]);
}

#[test]
fn reductions_of_every_kind() {
    type Combine = fn(i32, i32) -> i32;
    let kinds: [(&str, Combine); 9] = [
        ("add", |x, y| x + y),
        ("mul", i32::wrapping_mul),
        ("and", |x, y| x & y),
        ("or", |x, y| x | y),
        ("xor", |x, y| x ^ y),
        ("minsi", i32::min),
        ("maxsi", i32::max),
        ("minui", |x, y| (x as u32).min(y as u32) as i32),
        ("maxui", |x, y| (x as u32).max(y as u32) as i32),
    ];
    let reduce = |(at, (kind, _)): (usize, &(&str, _))| {
        format!(
            "%r{at} = vector.reduction <{kind}>, %x, %start : vector<11xi32> into i32
             affine.store %r{at}, %out[{at}] : memref<9xi32>\n"
        )
    };
    let each: String = kinds.iter().enumerate().map(reduce).collect();
    let body = format!("%x = vector.load %in[%c0] : memref<11xi32>, vector<11xi32>\n{each}");
    let x = [7, -9, 13, 101, 5, -77, 21, 3, 45, -1, 999];
    let source = mlir("%in: memref<11xi32>, %start: i32, %out: memref<9xi32>", &body);
    check(
        &source,
        &[buffer(&x), value(-101), zeros::<i32>(9)],
        &kinds.map(|(_, combine)| x.into_iter().fold(-101, combine)),
    );
}

#[test]
fn products_and_reductions_over_dimensions() {
    check_vector("%r = vector.multi_reduction <add>, %v, %row [0, 1] : V to R", "4", &[64, 71, 78, 85]);
    let inner = "%zero = arith.constant dense<0> : R\n%r = vector.multi_reduction <maxsi>, %v, %zero [0, 2] : V to R";
    check_vector(inner, "3", &[15, 19, 23]);
    let outer = "%steps = vector.step : vector<3xindex>
                 %x = arith.index_cast %steps : vector<3xindex> to vector<3xi32>
                 %r = vector.outerproduct %x, %row, %plane : vector<3xi32>, vector<4xi32>";
    check_vector(outer, "3x4", &[12, 13, 14, 15, 20, 22, 24, 26, 28, 31, 34, 37]);
    let contract = "%a = vector.extract %v[0] : vector<3x4xi32> from V
        %negated = arith.subi %a, %plane : vector<3x4xi32>
        %mixed = arith.addi %negated, %a : vector<3x4xi32>
        %bytes = arith.trunci %mixed : vector<3x4xi32> to vector<3x4xi8>
        %others = arith.trunci %plane : vector<3x4xi32> to vector<3x4xi8>
        %ones = arith.constant dense<1> : R
        %r = vector.contract {iterator_types = [\"parallel\", \"reduction\", \"parallel\"], indexing_maps =
            [affine_map<(m, k, n) -> (m, k)>, affine_map<(m, k, n) -> (n, k)>, affine_map<(m, k, n) -> (n, m)>]}
            %bytes, %others, %ones : vector<3x4xi8>, vector<3x4xi8> into R";
    let element = |n: i32, m: i32| 1 + (0..4).map(|k| (4 * m + k - 12) * (12 + 4 * n + k)).sum::<i32>();
    check_vector(contract, "3x3", &(0..9).map(|at| element(at / 3, at % 3)).collect::<Vec<_>>());
}
