//! Upstream's ops and forms that are less common, or that upstream's own lowering gets wrong.

use itertools::{Itertools, iproduct};

use super::*;

#[test]
fn affine_divisions_of_extreme_numbers() {
    let body = "%up = affine.apply affine_map<(d) -> (d ceildiv 8)>(%x)
        %by = affine.apply affine_map<(d)[s] -> (d ceildiv s)>(%x)[%c3]
        %down = affine.apply affine_map<(d) -> (d floordiv 8)>(%x)
        %rest = affine.apply affine_map<(d) -> (d mod 7)>(%x)
        %least = affine.min affine_map<(d) -> (d ceildiv 2, 0)>(%x)
        %holds = affine.if affine_set<(d) : (d ceildiv 4 >= 0)>(%x) -> index { affine.yield %c1 : index } else { affine.yield %c0 : index }
        %is_low = arith.cmpi sle, %x, %c0 : index
        %negated = arith.subi %c0, %x : index
        %magnitude = arith.select %is_low, %negated, %x : index
        %own = arith.divsi %magnitude, %c2 : index
        %r = vector.from_elements %up, %by, %down, %rest, %least, %holds, %own : vector<7xindex>";
    let source = mlir("%x: index, %out: memref<7xindex>", &(body.to_owned() + &store_flat("7", "index")));
    let kernel = compile(&source, device("bmg"));
    for x in [i64::MIN, i64::MIN + 1, -9, -8, -1, 0, 1, 8, 9, i64::MAX] {
        let up = |by: i128| -(-i128::from(x)).div_euclid(by) as i64;
        let expected =
            [up(8), up(3), x.div_euclid(8), x.rem_euclid(7), up(2).min(0), (up(4) >= 0).into(), x.wrapping_abs() / 2];
        assert_eq!(kernel.run(&[value(x), zeros::<i64>(7)]).get::<i64>(1), expected, "of {x}");
    }
}

#[test]
fn switches_on_all_64_bits() {
    let cases = [i64::MIN, -1, 5, 1 << 32, (1 << 32) + 5, i64::MAX - 2];
    let arms = (0..)
        .zip(cases)
        .map(|(at, case)| format!("case {case} {{ %n = index.constant {at} \n scf.yield %n : index }}"));
    let body = format!(
        "%r = scf.index_switch %x -> index {} default {{ scf.yield %x : index }}
         memref.store %r, %out[%c0] : memref<1xindex>",
        arms.format("\n")
    );
    let kernel = compile(&mlir("%x: index, %out: memref<1xindex>", &body), device("dg2"));
    for x in cases.into_iter().chain([0, 1, u32::MAX.into(), (2 << 32) + 5]) {
        let expected = cases.iter().position(|&case| case == x).map_or(x, |at| at as i64);
        assert_eq!(kernel.run(&[value(x), zeros::<i64>(1)]).get::<i64>(1), [expected], "of {x}");
    }
}

#[test]
fn a_scope_for_allocas_may_hold_control_flow() {
    let body = "%r = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %c0) -> index {
          %next = memref.alloca_scope -> index {
            %cell = memref.alloca() : memref<index>
            memref.store %sum, %cell[] : memref<index>
            %is_late = arith.cmpi ugt, %i, %c1 : index
            memref.alloca_scope {
              scf.if %is_late { %more = arith.addi %sum, %i : index \n memref.store %more, %cell[] : memref<index> }
            }
            %kept = memref.load %cell[] : memref<index>
            memref.alloca_scope.return %kept : index
          }
          scf.yield %next : index
        }
        memref.store %r, %out[%c0] : memref<1xindex>";
    check(&mlir("%out: memref<1xindex>", body), &[zeros::<u64>(1)], &[5_u64]);
}

#[test]
fn an_alloca_may_not_meet_its_last_round() {
    let source = |before: &str, after: &str| {
        let body = format!(
            "%last = scf.for %i = %c1 to %c4 step %c1 iter_args(%old = %out) -> M {{
               {before}
               %new = memref.alloca() : M
               memref.store %i, %new[] : M
               {after}
               %sum = arith.addi %x, %i : index
               memref.store %sum, %new[] : M
               scf.yield %new : M
             }}
             memref.copy %last, %out : M to M"
        );
        mlir("%out: M", &body).replace('M', "memref<index>")
    };
    let load = "%x = memref.load %old[] : M";
    check(&source(load, ""), &[buffer(&[10_u64])], &[16_u64]);
    assert_refused(&source("", load), device("pvc"), "a loop still uses the memory of its last round");
}

#[test]
fn a_reshape_reads_its_sizes_from_memory() {
    let body = "%flat, %sizes = memref.distinct_objects %in, %shape : memref<12xi32>, memref<2xi32>
        %matrix = memref.reshape %flat(%sizes) : (memref<12xi32>, memref<2xi32>) -> memref<?x?xi32>
        %x = memref.load %matrix[%c2, %c1] : memref<?x?xi32>
        memref.store %x, %out[%c0] : memref<1xi32>";
    let source = mlir("%in: memref<12xi32>, %shape: memref<2xi32>, %out: memref<1xi32>", body);
    check(&source, &[buffer(&(0..12).collect_vec()), buffer(&[3, 4]), zeros::<i32>(1)], &[9]);
}

#[test]
fn resources_are_constants() {
    let body = "%table = memref.get_global @table : memref<2x2xi16>
        %row = vector.load %table[%c1, %c0] : memref<2x2xi16>, vector<2xi16>
        %halves = arith.constant dense_resource<halves> : vector<2xf16>
        %bits = arith.bitcast %halves : vector<2xf16> to vector<2xi16>
        %flags = arith.constant dense_resource<flags> : vector<2xi1>
        %r = arith.select %flags, %bits, %row : vector<2xi1>, vector<2xi16>";
    let table = "{ memref.global constant @table : memref<2x2xi16> = dense_resource<table>";
    let source = mlir("%out: memref<2xi16>", &(body.to_owned() + &store_flat("2", "i16"))).replacen('{', table, 1);
    let resources = r#"{-# dialect_resources: { builtin: {
        table: "0x0200000001000200FDFF0400", halves: "0x02000000003C00C0", flags: "0x010000000001" } } #-}"#;
    check(&(source.clone() + resources), &[zeros::<i16>(2)], &[-3, 0xc000_u16 as i16]);
    assert_refused(&source, device("pvc"), "the data of `dense_resource<table> : tensor<2x2xi16>` is missing");
    assert_refused(&(source + &resources.replace("FDFF", "")), device("pvc"), "has another size");
}

#[test]
fn accesses_by_lane_follow_the_innermost_stride() {
    let body = "%from = memref.subview %in[1, 2][3, 4][2, %step] : memref<8x16xi32> to V
        %to = memref.subview %out[1, 2][3, 4][2, %step] : memref<8x16xi32> to V
        %at = arith.constant dense<[2, -1, 0, 1]> : vector<4xi8>
        %mask = arith.constant dense<[true, true, false, true]> : vector<4xi1>
        %none = arith.constant dense<-1> : vector<4xi32>
        %gathered = vector.gather %from[%c1, %c1][%at], %mask, %none : V, vector<4xi8>, vector<4xi1>, vector<4xi32> into vector<4xi32>
        vector.compressstore %to[%c0, %c1], %mask, %gathered : V, vector<4xi1>, vector<4xi32>
        %expanded = vector.expandload %from[%c2, %c0], %mask, %none : V, vector<4xi1>, vector<4xi32> into vector<4xi32>
        vector.scatter %to[%c2, %c1][%at], %mask, %expanded : V, vector<4xi8>, vector<4xi1>, vector<4xi32>";
    let source = mlir("%in: memref<8x16xi32>, %step: index, %out: memref<8x16xi32>", body);
    for step in [1, 3] {
        let (mut expected, at) = ([0; 128], |row: usize, column: usize| 18 + 32 * row + step * column);
        let moves = [(at(0, 1), at(1, 3)), (at(0, 2), at(1, 0)), (at(0, 3), at(1, 2))];
        for (to, from) in moves.into_iter().chain([(at(2, 3), at(2, 0)), (at(2, 0), at(2, 1)), (at(2, 2), at(2, 2))]) {
            expected[to] = from as i32;
        }
        let arguments = [buffer(&(0..128).collect_vec()), value(step as u64), zeros::<i32>(128)];
        check(&source.replace('V', "memref<3x4xi32, strided<[32, ?], offset: 18>>"), &arguments, &expected);
    }
}

#[test]
fn each_row_is_expanded_and_compressed_alone() {
    let body = "%all = vector.load %in[%c0, %c0] : M, vector<2x5xi16>
        %three = arith.constant dense<3> : vector<2x5xi16>
        %mask = arith.cmpi sgt, %all, %three : vector<2x5xi16>
        %spread = vector.expandload %in[%c0, %c0], %mask, %three : M, vector<2x5xi1>, vector<2x5xi16> into vector<2x5xi16>
        vector.store %spread, %out[%c0, %c0] : memref<4x5xi16>, vector<2x5xi16>
        vector.compressstore %out[%c2, %c0], %mask, %all : memref<4x5xi16>, vector<2x5xi1>, vector<2x5xi16>";
    let source = mlir("%in: M, %out: memref<4x5xi16>", body).replace('M', "memref<2x5xi16>");
    let expected = [[3, 1, 3, 7, 2], [9, 3, 3, 3, 0], [7, 8, 6, 0, 0], [9, 5, 0, 0, 0_i16]];
    check(&source, &[buffer(&[1, 7, 2, 8, 6, 9, 0, 1, 2, 5_i16]), zeros::<i16>(20)], &expected.concat());
}

#[test]
fn scans_along_each_dimension() {
    type Kind = (&'static str, fn(f32, f32) -> f32);
    let kinds: [Kind; 2] = [("add", |x, y| x + y), ("maxnumf", f32::max)];
    let input: Vec<f32> = dwords(30).into_iter().map(|bits| bits as i32 as f32 / 3e7).collect();
    for ((kind, combine), (along, rest), is_inclusive) in
        iproduct!(kinds, ["5x3", "2x3", "2x5"].into_iter().enumerate(), [false, true])
    {
        let (size, step) = ([2, 5, 3][along], [15, 3, 1][along]);
        let body = format!(
            "%x = vector.load %in[%c0, %c0, %c0] : memref<2x5x3xf32>, vector<2x5x3xf32>
             %start = arith.constant dense<0.5> : vector<{rest}xf32>
             %r, %last = vector.scan <{kind}>, %x, %start {{inclusive = {is_inclusive}, reduction_dim = {along} : i64}}
                 : vector<2x5x3xf32>, vector<{rest}xf32>
             vector.store %last, %ends[%c0, %c0] : memref<{rest}xf32>, vector<{rest}xf32>{}",
            store_flat("2x5x3", "f32")
        );
        let source = mlir(&format!("%in: memref<2x5x3xf32>, %ends: memref<{rest}xf32>, %out: memref<30xf32>"), &body);
        let mut expected = vec![];
        for at in 0..30 {
            let term = if is_inclusive {
                input[at]
            } else if at / step % size == 0 {
                0.5
            } else {
                input[at - step]
            };
            expected.push(if at / step % size == 0 { term } else { combine(expected[at - step], term) });
        }
        let ends = (0..30).filter(|at| at / step % size == size - 1).map(|at| expected[at]).collect_vec();
        let results =
            compile(&source, device("pvc")).run(&[buffer(&input), zeros::<f32>(ends.len()), zeros::<f32>(30)]);
        assert_eq!([results.get::<f32>(1), results.get(2)], [ends, expected], "{source}");
    }
}

#[test]
fn vectors_print_as_upstream_prints_them() {
    let body = r#"%matrix = arith.constant dense<[[1.5, -2.0], [1.0e10, 0.1]]> : vector<2x2xf32>
        vector.print %matrix : vector<2x2xf32>
        %bytes = arith.constant dense<[-1, 2]> : vector<2xi8>
        vector.print %bytes : vector<2xi8> punctuation <comma>
        %flags = arith.constant dense<true> : vector<i1>
        vector.print %flags : vector<i1> punctuation <no_punctuation>
        vector.print str " 100% "
        vector.print punctuation <open>
        vector.print %x : index punctuation <close>
        %half = arith.constant 0.25 : f16
        vector.print %half : f16
        %long = vector.step : vector<130xindex>
        vector.print %long : vector<130xindex>"#;
    let printed = compile(&mlir("%x: index", body), device("dg2")).run(&[value(-1_i64)]).printed();
    let start = "( ( 1.5, -2 ), ( 1e+10, 0.1 ) )\n( -1, 2 ), ( 1 ) 100% ( 18446744073709551615 )0.25\n";
    assert_eq!(printed, format!("{start}( {} )\n", (0..130).format(", ")));
}

#[test]
fn truncf_rounds_in_each_mode() {
    type Format = (&'static str, fn(u16) -> f64);
    let formats: [Format; 2] =
        [("f16", |bits| f16::from_bits(bits).to_f64()), ("bf16", |bits| bf16::from_bits(bits).to_f64())];
    for ((narrow, value_of), (wide, device)) in formats.into_iter().zip([("f64", "pvc"), ("f32", "tgllp")]) {
        let greatest = (0..).take_while(|&bits| value_of(bits).is_finite()).last().unwrap();
        // Each number lies a quarter, a half or three quarters of the way from one value to the next, or on the first.
        let cases =
            iproduct!([0, 1, 2, 0x3ff, 0x3c00, 0x3c01, greatest - 1, greatest], 0..4, [0, 0x8000]).collect_vec();
        let number = |&(bits, quarters, sign): &(u16, u16, u16)| {
            let gap = value_of(bits.min(greatest - 1) + 1) - value_of(bits.min(greatest - 1));
            (value_of(bits) + gap * f64::from(quarters) / 4.0) * if sign == 0 { 1.0 } else { -1.0 }
        };
        let doubles = cases.iter().map(number).collect_vec();
        let input =
            if wide == "f64" { buffer(&doubles) } else { buffer(&doubles.iter().map(|&x| x as f32).collect_vec()) };
        for mode in ["downward", "upward", "toward_zero", "to_nearest_away", "to_nearest_even"] {
            let round = |&(bits, quarters, sign): &(u16, u16, u16)| {
                let goes_out = match mode {
                    "downward" => quarters > 0 && sign != 0,
                    "upward" => quarters > 0 && sign == 0,
                    "toward_zero" => false,
                    "to_nearest_away" => quarters >= 2,
                    _ => quarters + bits % 2 > 2,
                };
                sign | (bits + u16::from(goes_out))
            };
            let body = format!(
                "%x = vector.load %in[%c0] : memref<64x{wide}>, vector<64x{wide}>
                 %r = arith.truncf %x {mode} : vector<64x{wide}> to vector<64x{narrow}>{}",
                store_flat("64", narrow)
            );
            let source = mlir(&format!("%in: memref<64x{wide}>, %out: memref<64x{narrow}>"), &body);
            let expected = cases.iter().map(round).collect_vec();
            assert_computes([self::device(device)], &source, &[input.clone(), zeros::<u16>(64)], &expected);
        }
    }
}

#[test]
fn kernels_of_one_name_are_named_after_their_modules() {
    let module = |(number, name)| {
        mlir("%out: memref<1xindex>", &format!("memref.store %c{number}, %out[%c0] : memref<1xindex>"))
            .replace("@m", name)
    };
    let kernels = compile(&["@k", "@k_0", "@other"].into_iter().enumerate().map(module).join("\n"), device("pvc"));
    for (number, name) in (0_u64..).zip(["k", "k_0", "other_k"]) {
        assert_eq!(kernels.clone().named(name).run(&[buffer(&[9_u64])]).get::<u64>(0), [number]);
    }
}
