//! Accesses with an offset for each lane.

use super::*;

const LANES: &str = "%offsets = arith.constant dense<[12, 0, 900, 6]> : vector<4xindex>
                     %mask = arith.constant dense<[true, true, false, true]> : vector<4xi1>\n";

#[test]
fn chunks_move_through_descriptors_memrefs_and_addresses() {
    let body = "%first = xegpu.create_tdesc %in, %offsets : memref<16xi16>, vector<4xindex> -> T
                %ones = arith.constant dense<1> : vector<4xindex>
                %moved = xegpu.update_offset %first, %ones : T, vector<4xindex>
                %v = xegpu.load %moved, %mask : T, vector<4xi1> -> vector<4x2xi16>
                %w = xegpu.load %in[%offsets], %mask <{chunk_size = 2}> : memref<16xi16>, vector<4xindex>, vector<4xi1> -> vector<4x2xi16>
                %r = arith.muli %v, %w : vector<4x2xi16>
                xegpu.store %r, %out[%offsets], %mask <{chunk_size = 2}> : vector<4x2xi16>, i64, vector<4xindex>, vector<4xi1>";
    let body = body.replace('T', "!xegpu.tensor_desc<4x2xi16, #xegpu.scatter_tdesc_attr<chunk_size = 2>>");
    let expected: Vec<i16> = (0..16).map(|at| if [0, 3, 6].contains(&(at / 2)) { at * (at + 1) } else { -1 }).collect();
    let arguments = [buffer(&(0..16).collect::<Vec<i16>>()), buffer(&[-1_i16; 16])];
    check(&mlir("%in: memref<16xi16>, %out: i64", &(LANES.to_owned() + &body)), &arguments, &expected);
}

#[test]
fn lanes_that_are_masked_off_load_zeros_and_prefetches_change_nothing() {
    let body = "%near = vector.step : vector<4xindex>
                %lines = xegpu.create_tdesc %in, %near : memref<16xf32>, vector<4xindex> -> T
                xegpu.prefetch %lines : T
                xegpu.prefetch %in[%near] : memref<16xf32>, vector<4xindex>
                %r = xegpu.load %in[%offsets], %mask : memref<16xf32>, vector<4xindex>, vector<4xi1> -> vector<4xf32>";
    let body = body.replace('T', "!xegpu.tensor_desc<4xf32, #xegpu.scatter_tdesc_attr<>>") + &store_flat("4", "f32");
    let source = mlir("%in: memref<16xf32>, %out: memref<4xf32>", &(LANES.to_owned() + &body));
    check(
        &source,
        &[buffer(&(1..=16_u8).map(f32::from).collect::<Vec<_>>()), buffer(&[9_f32; 4])],
        &[13_f32, 1.0, 0.0, 7.0],
    );
    assert_eq!(compile(&source, device("pvc")).visa().matches("%null").count(), 2);
}

#[test]
fn atomics_count_every_lane_of_every_thread() {
    for (kind, expected) in [("addi", [1 + 3 * (2 + 3), 1 + 3 * 5]), ("muli", [6 * 6 * 6, 5 * 5 * 5]), ("maxs", [3, 5])]
    {
        let body = format!(
            "%offsets = arith.constant dense<[0, 0, 900, 1]> : vector<4xindex>
             %mask = arith.constant dense<[true, true, false, true]> : vector<4xi1>
             %v = arith.constant dense<[2, 3, 4, 5]> : vector<4xi32>
             %lanes = xegpu.create_tdesc %out, %offsets : memref<2xi32>, vector<4xindex> -> T
             %old = xegpu.atomic_rmw {kind} %lanes, %mask, %v : T, vector<4xi1>, vector<4xi32> -> vector<4xi32>
             xegpu.fence memory_kind = global, fence_scope = gpu"
        );
        let source =
            mlir("%out: memref<2xi32>", &body.replace('T', "!xegpu.tensor_desc<4xi32, #xegpu.scatter_tdesc_attr<>>"));
        for device in some_devices() {
            assert_eq!(compile(&source, device).threads([3, 1, 1]).run(&[buffer(&[1, 1])]).get::<i32>(0), expected);
        }
    }
}

#[test]
fn an_atomic_that_is_retried_leaves_out_the_lanes_that_a_branch_turns_off() {
    let body = "%offsets = vector.step : vector<4xindex>
                %mask = arith.constant dense<[true, true, false, true]> : vector<4xi1>
                %v = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
                %limit = arith.constant dense<2> : vector<4xi32>
                %is_large = arith.cmpi sgt, %v, %limit : vector<4xi32>
                %lanes = xegpu.create_tdesc %out, %offsets : memref<4xi32>, vector<4xindex> -> T
                genx.simd_if %is_large : vector<4xi1> {
                  %old = xegpu.atomic_rmw muli %lanes, %mask, %v : T, vector<4xi1>, vector<4xi32> -> vector<4xi32>
                  genx.yield
                }";
    let body = body.replace('T', "!xegpu.tensor_desc<4xi32, #xegpu.scatter_tdesc_attr<>>");
    for device in some_devices() {
        let kernel = compile(&mlir("%out: memref<4xi32>", &body), device).checked();
        assert_eq!(kernel.run(&[buffer(&[2, 3, 4, 5])]).get::<i32>(0), [2, 9, 4, 25]);
    }
}
