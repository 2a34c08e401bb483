//! Views of memrefs, and accesses through them.

use super::*;

/// Checks `%out`, which starts as -1, given `%in`, a 4 by 6 matrix that counts from 0, and the index `%i`, 1.
#[track_caller]
fn check_memref(body: &str, expected: &[i32]) {
    let (lanes, counting) = (expected.len(), (0..24).collect::<Vec<i32>>());
    let body = body.replace("IN", "memref<?x?xi32>").replace("OUT", &format!("memref<{lanes}xi32>"));
    let body = format!("%pad = arith.constant 99 : i32\n{body}");
    let source = mlir(&format!("%in: memref<?x?xi32>, %i: index, %out: memref<{lanes}xi32>"), &body);
    check(&source, &[array(&counting, &[4, 6]), value(1_i64), buffer(&vec![-1; lanes])], expected);
}

/// As [`check_memref`], for code that makes `%r`, a `vector<{sizes}xi32>`.
#[track_caller]
fn check_read(code: &str, sizes: &str, expected: &[i32]) {
    check_memref(&(code.replace("RESULT", &format!("vector<{sizes}xi32>")) + &store_flat(sizes, "i32")), expected);
}

#[test]
fn transfers_pad_what_is_out_of_bounds() {
    check_read("%r = vector.transfer_read %in[%c3, %c4], %pad : IN, RESULT", "2x3", &[22, 23, 99, 99, 99, 99]);
    let masked = "%mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
                  %r = vector.transfer_read %in[%i, %c3], %pad, %mask : IN, RESULT";
    check_read(masked, "4", &[9, 99, 11, 99]);
    let transposed =
        "%r = vector.transfer_read %in[%c2, %i], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : IN, RESULT";
    check_read(transposed, "2x3", &[13, 19, 99, 14, 20, 99]);
    let repeated = "%r = vector.transfer_read %in[%c2, %i], %pad
                    {permutation_map = affine_map<(i, j) -> (i, 0)>, in_bounds = [false, true]} : IN, RESULT";
    check_read(repeated, "3x2", &[13, 13, 19, 19, 99, 99]);
    let write = "%v = vector.load %in[%i, %c0] : IN, vector<6xi32>
                 %mask = arith.constant dense<[true, false, true, true, true, true]> : vector<6xi1>
                 vector.transfer_write %v, %out[%i], %mask : vector<6xi32>, OUT";
    check_memref(write, &[-1, 6, -1, 8, 9]);
}

#[test]
fn gathers_take_signed_offsets() {
    let body = "%offsets = arith.constant dense<[-7, 100, 3, 0]> : vector<4xi8>
        %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
        %pads = vector.broadcast %pad : i32 to vector<4xi32>
        %v = vector.gather %in[%c2, %i][%offsets], %mask, %pads : IN, vector<4xi8>, vector<4xi1>, vector<4xi32> into vector<4xi32>
        %places = arith.constant dense<[2, -1, 0, 50]> : vector<4xi32>
        %three = vector.constant_mask [3] : vector<4xi1>
        vector.scatter %out[%i][%places], %three, %v : OUT, vector<4xi32>, vector<4xi1>, vector<4xi32>
        %w = vector.maskedload %in[%c3, %c3], %three, %pads : IN, vector<4xi1>, vector<4xi32> into vector<4xi32>
        vector.maskedstore %out[%c4], %mask, %w : OUT, vector<4xi1>, vector<4xi32>";
    check_memref(body, &[99, 16, -1, 6, 21, -1, 23, 99]);
}

#[test]
fn views() {
    let read = |view: &str, ty: &str, indices: &str| {
        format!("{view} {ty}\n%r = vector.transfer_read %view[{indices}], %pad : {ty}, RESULT")
    };
    let column = "%view = memref.subview %in[%i, 2] [%c2, 1] [2, 1] : IN to";
    check_read(&read(column, "memref<?xi32, strided<[?], offset: ?>>", "%c0"), "3", &[8, 20, 99]);
    let transposed = "%view = memref.transpose %in (i, j) -> (j, i) : IN to";
    check_read(&read(transposed, "memref<?x?xi32, strided<[1, ?]>>", "%c4, %i"), "4", &[10, 16, 22, 99]);
    let flat = "%view = memref.collapse_shape %in [[0, 1]] : IN into";
    check_read(&read(flat, "memref<?xi32>", "%c4"), "4", &[4, 5, 6, 7]);
    let split = "%view = memref.expand_shape %in [[0], [1, 2]] output_shape [%c4, %c2, 3] : IN into";
    check_read(&read(split, "memref<?x?x3xi32>", "%i, %i, %i"), "3", &[10, 11, 99]);
    let recast = "%part = memref.subview %in[%i, 3] [1, 1] [1, 1] : IN to memref<i32, strided<[], offset: ?>>
        %base, %offset = memref.extract_strided_metadata %part : memref<i32, strided<[], offset: ?>> -> memref<i32>, index
        %view = memref.reinterpret_cast %part to offset: [%offset], sizes: [3], strides: [5] : memref<i32, strided<[], offset: ?>> to";
    check_read(&read(recast, "memref<3xi32, strided<[5], offset: ?>>", "%c0"), "3", &[9, 14, 19]);
}

#[test]
fn a_memref_is_carried_around_a_loop() {
    let body = "%scratch = memref.alloca() : OUT
        %first = vector.load %in[%i, %c0] : IN, vector<3xi32>
        vector.store %first, %scratch[%c0] : OUT, vector<3xi32>
        %rows = memref.dim %in, %c0 : IN
        %rounds = arith.subi %rows, %i : index
        %last:2 = scf.for %round = %c0 to %rounds step %c1 iter_args(%from = %scratch, %to = %out) -> (OUT, OUT) {
          %v = vector.load %from[%c0] : OUT, vector<3xi32>
          %twice = arith.addi %v, %v : vector<3xi32>
          vector.store %twice, %to[%c0] : OUT, vector<3xi32>
          scf.yield %to, %from : OUT, OUT
        }";
    check_memref(body, &[48, 56, 64]);
}

#[test]
fn globals_and_memrefs_of_vectors() {
    let body = "%table = memref.get_global @table : memref<2x2xf16>
        %shared = memref.get_global @shared : memref<2xvector<3xf16>, 3>
        %x = memref.load %table[%i, %c0] : memref<2x2xf16>
        %xs = vector.broadcast %x : f16 to vector<3xf16>
        memref.store %xs, %shared[%i] : memref<2xvector<3xf16>, 3>
        gpu.barrier
        %ys = memref.load %shared[%c1] : memref<2xvector<3xf16>, 3>
        memref.store %ys, %out[%i] : memref<2xvector<3xf16>>";
    let globals = "memref.global constant @table : memref<2x2xf16> = dense<[[1.0, 2.0], [3.0, 4.0]]>
        memref.global @shared : memref<2xvector<3xf16>, 3> = uninitialized
        gpu.func";
    let source = mlir("%i: index, %out: memref<2xvector<3xf16>>", body).replace("gpu.func", globals);
    check(&source, &[value(1_i64), zeros::<f16>(8)], &[0.0, 0.0, 0.0, 0.0, 3.0, 3.0, 3.0, 0.0].map(f16::from_f32));
}

#[test]
fn updates_that_the_hardware_lacks_are_atomic_too() {
    let body = "%thread = gpu.thread_id x
        %number = arith.index_cast %thread : index to i32
        %two = arith.constant 2.0 : f32
        %float = arith.sitofp %number : i32 to f32
        %0 = memref.atomic_rmw mulf %two, %out[%c0] : (f32, memref<4xf32>) -> f32
        %1 = memref.atomic_rmw maximumf %float, %out[%c1] : (f32, memref<4xf32>) -> f32
        %2 = memref.atomic_rmw addf %float, %out[%c2] : (f32, memref<4xf32>) -> f32
        %3 = memref.atomic_rmw minnumf %float, %out[%c3] : (f32, memref<4xf32>) -> f32";
    for device in devices() {
        let kernel = compile(&mlir("%out: memref<4xf32>", body), device).threads([6, 1, 1]);
        assert_eq!(kernel.run(&[buffer(&[3.0_f32; 4])]).get::<f32>(0), [192.0, 5.0, 18.0, 0.0]);
    }
}
