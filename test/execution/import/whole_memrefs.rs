//! Copies, updates with a body, dynamic workgroup memory, and how the host passes memrefs.

use genx_driver::Memrefs;

use super::*;

#[test]
fn copies_between_layouts_of_any_size() {
    let body = "%part = memref.subview %in[1, 2][%rows, %columns][2, 1] : memref<8x50xi16> to memref<?x?xi16, strided<[100, 1], offset: 52>>
                %room = memref.subview %out[0, 0][%rows, %columns][1, 2] : memref<3x80xi16> to memref<?x?xi16, strided<[80, 2]>>
                memref.copy %part, %room : memref<?x?xi16, strided<[100, 1], offset: 52>> to memref<?x?xi16, strided<[80, 2]>>";
    let source = mlir("%in: memref<8x50xi16>, %rows: index, %columns: index, %out: memref<3x80xi16>", body);
    for [rows, columns] in [[3, 37], [0, 5], [2, 0]] {
        let element = |at: i16| {
            let is_copied = at / 80 < rows && at % 2 == 0 && at % 80 / 2 < columns;
            if is_copied { 52 + at / 80 * 100 + at % 80 / 2 } else { 0 }
        };
        let [rows, columns] = [rows, columns].map(|size| value(i64::from(size)));
        let arguments = [buffer(&(0..400).collect::<Vec<i16>>()), rows, columns, zeros::<i16>(240)];
        check(&source, &arguments, &(0..240).map(element).collect::<Vec<_>>());
    }
    for (ty, count) in [("memref<2x45xi32>", 90), ("memref<i32>", 1), ("memref<3xvector<2xi32>>", 6)] {
        let body = format!(
            "%kept = memref.alloca() : {ty}\nmemref.copy %in, %kept : {ty} to {ty}\nmemref.copy %kept, %out : {ty} to {ty}"
        );
        let numbers: Vec<i32> = (1..=count).collect();
        check(
            &mlir(&format!("%in: {ty}, %out: {ty}"), &body),
            &[buffer(&numbers), zeros::<i32>(numbers.len())],
            &numbers,
        );
    }
}

#[test]
fn an_atomic_update_with_a_body() {
    let body = "%one = arith.constant 1.0 : f32
                %old = memref.generic_atomic_rmw %out[%c1] : memref<2xf32> {
                ^update(%x: f32):
                  %twice = arith.addf %x, %x : f32
                  %new = arith.addf %twice, %one : f32
                  memref.atomic_yield %new : f32
                }
                %sum = memref.atomic_rmw addf %old, %out[%c0] : (f32, memref<2xf32>) -> f32";
    let kernel = compile(&mlir("%out: memref<2xf32>", body), device("pvc")).threads([5, 1, 1]);
    assert_eq!(kernel.run(&[zeros::<f32>(2)]).get::<f32>(0), [26.0, 31.0]);
}

#[test]
fn dynamic_workgroup_memory_is_a_last_argument() {
    let body = "%id = gpu.thread_id x
                %fixed = memref.alloc() : memref<4xindex, 3>
                memref.store %c4, %fixed[%id] : memref<4xindex, 3>
                %bytes = gpu.dynamic_shared_memory : B
                %mine = memref.view %bytes[%c0][] : B to W
                memref.store %id, %mine[%id] : W
                gpu.barrier
                %again = gpu.dynamic_shared_memory : B
                %theirs = memref.view %again[%c0][] : B to W
                %other = arith.subi %c3, %id : index
                %x = memref.load %theirs[%other] : W
                %y = memref.load %fixed[%other] : memref<4xindex, 3>
                %sum = arith.addi %x, %y : index
                memref.store %sum, %out[%id] : memref<4xindex>";
    let body = body
        .replace('B', "memref<?xi8, S>")
        .replace('W', "memref<4xindex, S>")
        .replace('S', "#gpu.address_space<workgroup>");
    let kernel = compile(&mlir("%out: memref<4xindex>", &body), device("pvc")).threads([4, 1, 1]);
    assert_eq!(kernel.run(&[zeros::<u64>(4), Argument::Shared { bytes: 32 }]).get::<u64>(0), [7, 6, 5, 4]);
}

#[test]
fn either_memref_convention_can_be_forced() {
    let body = "%x = memref.load %in[%c2] : memref<3xi32, strided<[2], offset: 1>>\nmemref.store %x, %out[%c1] : memref<2xi32>";
    for memrefs in [Memrefs::Auto, Memrefs::Bare, Memrefs::Descriptor] {
        let mut target = Target::new(device("pvc"));
        target.conventions.memrefs = memrefs;
        let kernel =
            compile_for(&mlir("%in: memref<3xi32, strided<[2], offset: 1>>, %out: memref<2xi32>", body), target);
        assert_eq!(kernel.run(&[buffer(&[0, 1, 2, 3, 4, 5]), zeros::<i32>(2)]).get::<i32>(1), [0, 5]);
    }
}

#[test]
fn elements_that_are_vectors_are_in_bounds_as_a_whole() {
    let body = "%from = memref.subview %in[0][%count][1] : memref<3xE> to memref<?xE, strided<[1]>>
                %to = memref.subview %out[0][%count][1] : memref<3xE> to memref<?xE, strided<[1]>>
                memref.copy %from, %to : memref<?xE, strided<[1]>> to memref<?xE, strided<[1]>>";
    let source = mlir("%in: memref<3xE>, %count: index, %out: memref<3xE>", body).replace('E', "vector<4xi32>");
    let arguments = [buffer(&(1..=12).collect::<Vec<i32>>()), value(2_i64), zeros::<i32>(12)];
    check(&source, &arguments, &[1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0]);
}

#[test]
fn an_atomic_update_can_hold_a_masked_op() {
    let body = "%terms = arith.constant dense<[1, 20, 300, 4000]> : vector<4xi32>
                %mask = vector.constant_mask [3] : vector<4xi1>
                %old = memref.generic_atomic_rmw %out[%c0] : memref<1xi32> {
                ^update(%x: i32):
                  %sum = vector.mask %mask { vector.reduction <add>, %terms, %x : vector<4xi32> into i32 } : vector<4xi1> -> i32
                  memref.atomic_yield %sum : i32
                }";
    check(&mlir("%out: memref<1xi32>", body), &[buffer(&[5])], &[326]);
}

#[test]
fn a_kernel_and_its_callee_each_allocate_their_own_workgroup_memory() {
    let source = "func.func @keep(%x: i32) attributes {no_inline} {
          %own = memref.alloc() : memref<i32, 3>
          memref.store %x, %own[] : memref<i32, 3>
          return
        }
        func.func @k(%out: memref<i32>) attributes {genx.kernel} {
          %own = memref.alloc() : memref<i32, 3>
          %one = arith.constant 1 : i32
          %two = arith.constant 2 : i32
          memref.store %one, %own[] : memref<i32, 3>
          call @keep(%two) : (i32) -> ()
          %kept = memref.load %own[] : memref<i32, 3>
          memref.store %kept, %out[] : memref<i32>
          return
        }";
    check(source, &[zeros::<i32>(1)], &[1]);
}

#[test]
fn a_callee_can_assume_an_alignment() {
    let source = "func.func @set(%given: memref<i32>) attributes {no_inline} {
          %whole = memref.reinterpret_cast %given to offset: [0], sizes: [], strides: [] : memref<i32> to memref<i32>
          %aligned = memref.assume_alignment %whole, 16 : memref<i32>
          %seven = arith.constant 7 : i32
          memref.store %seven, %aligned[] : memref<i32>
          return
        }
        func.func @k(%out: memref<i32>) attributes {genx.kernel} {
          call @set(%out) : (memref<i32>) -> ()
          return
        }";
    check(source, &[zeros::<i32>(1)], &[7]);
}

#[test]
fn a_transfer_writes_other_elements_as_their_bytes() {
    let source = "func.func @k(%bytes: memref<12xi8>, %dwords: memref<3xi32>) attributes {genx.kernel} {
        %two = arith.constant 2 : index
        %floats = arith.constant dense<[1.0, 2.0]> : vector<2xf32>
        vector.transfer_write %floats, %bytes[%two] {in_bounds = [true]} : vector<2xf32>, memref<12xi8>
        vector.transfer_write %floats, %dwords[%two] : vector<2xf32>, memref<3xi32>
        return
    }";
    let results = compile(source, device("pvc")).run(&[zeros::<u8>(12), zeros::<u32>(3)]);
    assert_eq!(results.get::<u8>(0), [0, 0, 0, 0, 0x80, 0x3f, 0, 0, 0, 0x40, 0, 0]);
    assert_eq!(results.get::<u32>(1), [0, 0, 1_f32.to_bits()]);
}
