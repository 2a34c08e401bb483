//! What only MLIR can say of work-items.

use super::{for_lanes, numbers};
use crate::{harness::*, text::mlir};

const COUNT: usize = 32;

/// What each of 32 work-items gives as `%r`, when it has `%x` from [`numbers`]. The module also has the `functions`.
#[track_caller]
fn results_with(functions: &str, body: &str) -> Vec<i32> {
    let body = format!(
        "%own = gpu.thread_id x
         %x = memref.load %in[%own] : memref<32xi32>
         %i1 = arith.constant 1 : i32
         %i16 = arith.constant 16 : i32
         {body}
         memref.store %r, %out[%own] : memref<32xi32>"
    );
    let source = mlir("%in: memref<32xi32>, %out: memref<32xi32>", &body).replacen('{', &format!("{{ {functions}"), 1);
    let kernel = compile_for(&source, for_lanes("pvc")).threads([COUNT as u32, 1, 1]).checked();
    kernel.run(&[buffer(&numbers(COUNT)), zeros::<i32>(COUNT)]).get(1)
}

/// `meaning` gets the numbers of a subgroup of 16, and a lane.
#[track_caller]
fn assert_gives(body: &str, meaning: fn(&[i32], usize) -> i32) {
    let all = numbers(COUNT);
    let expected = all.chunks(16).flat_map(|subgroup| (0..16).map(move |lane| meaning(subgroup, lane)));
    assert_eq!(results_with("", body), Vec::from_iter(expected), "{body}");
}

#[test]
fn a_subgroup_exchanges_and_reduces() {
    let or_zero = "%i0 = arith.constant 0 : i32 %r = arith.select %valid, %y, %i0 : i32";
    assert_gives(&format!("%y, %valid = gpu.shuffle up %x, %i1, %i16 : i32 {or_zero}"), |all, lane| {
        lane.checked_sub(1).map_or(0, |lane| all[lane])
    });
    assert_gives(
        "%lane = arith.remui %x, %i16 : i32 %r, %valid = gpu.shuffle idx %x, %lane, %i16 : i32",
        |all, lane| all[all[lane] as usize % 16],
    );
    assert_gives("%r, %valid = gpu.rotate %x, 3, 16 : i32", |all, lane| all[(lane + 3) % 16]);
    assert_gives("%r = gpu.subgroup_broadcast %x, specific_lane %i1 : i32", |all, _| all[1]);
    assert_gives("%r = gpu.subgroup_reduce maxsi %x : (i32) -> i32", |all, _| *all.iter().max().unwrap());
    assert_gives("%r = gpu.subgroup_reduce add %x cluster(size = 4, stride = 2) : (i32) -> i32", |all, lane| {
        (0..4).map(|step| all[lane ^ (2 * step)]).sum()
    });
}

#[test]
fn the_first_lane_computes_for_the_whole_subgroup() {
    let body = "%lane = gpu.lane_id
        %part = vector.broadcast %x : i32 to vector<1xi32>
        %back = gpu.warp_execute_on_lane_0(%lane)[16] args(%part : vector<1xi32>) -> (vector<1xi32>) {
        ^bb0(%all: vector<16xi32>):
          %turned = vector.shuffle %all, %all [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0] : vector<16xi32>, vector<16xi32>
          gpu.yield %turned : vector<16xi32>
        }
        %r = vector.extract %back[0] : i32 from vector<1xi32>";
    assert_gives(body, |all, lane| all[15 - lane]);
}

#[test]
fn a_group_reduces_by_a_region() {
    let body = "%r = gpu.all_reduce %x uniform {
        ^bb0(%a: i32, %b: i32):
          %both = arith.xori %a, %b : i32
          gpu.yield %both : i32
        } : (i32) -> i32";
    assert_eq!(results_with("", body), [numbers(COUNT).into_iter().fold(0, |x, y| x ^ y); COUNT]);
}

#[test]
fn work_items_under_a_mask_take_turns_at_a_recursive_function() {
    let digits = "func.func @digits(%n: i32) -> i32 {
        %ten = arith.constant 10 : i32
        %is_last = arith.cmpi ult, %n, %ten : i32
        %sum = scf.if %is_last -> i32 { scf.yield %n : i32 } else {
          %rest = arith.divui %n, %ten : i32
          %last = arith.remui %n, %ten : i32
          %others = func.call @digits(%rest) : (i32) -> i32
          %all = arith.addi %others, %last : i32
          scf.yield %all : i32
        }
        return %sum : i32 }";
    let body = "%is_odd = arith.trunci %x : i32 to i1
        %r = scf.if %is_odd -> i32 { %sum = func.call @digits(%x) : (i32) -> i32 scf.yield %sum : i32 }
          else { scf.yield %x : i32 }";
    let expected = numbers(COUNT).into_iter().map(|x| if x % 2 == 1 { x / 100 + x / 10 % 10 + x % 10 } else { x });
    assert_eq!(results_with(digits, body), Vec::from_iter(expected));
}

#[test]
fn a_failed_assertion_ends_only_its_work_item_and_says_which() {
    let body = "%own = gpu.thread_id x
        %holds = arith.cmpi ne, %own, %c2 : index
        cf.assert %holds, \"not 2\"
        gpu.printf \"%ld goes on\\n\", %own : index";
    let fault = compile_for(&mlir("", body), for_lanes("pvc")).threads([4, 1, 1]).fault(&[]);
    assert_contains(&fault, "k: block: [0,0,0], thread: [2,0,0] Assertion `not 2` failed.");
    assert!(fault.contains("3 goes on") && !fault.contains("2 goes on"), "{fault}");
}

#[test]
fn a_scalar_kernel_keeps_a_thread_for_each_work_item_unless_it_asks() {
    let body = "%own = gpu.thread_id x memref.store %own, %out[%own] : memref<8xindex>";
    let kernel = compile(&mlir("%out: memref<8xindex>", body), device("pvc"));
    assert_contains(&kernel.remarks(), "with `--xegpu-op-level lane` they share one");
    assert_eq!(kernel.compiled().report(None).kernels[0].launch.counts, "threads");
}

#[test]
fn a_kernel_that_spills_past_64_kb_is_right_as_machine_code() {
    let body = "%own = gpu.thread_id x
        %x = vector.load %a[%own, %c0] : memref<32x24xf64>, vector<24xf64>
        %y = vector.load %b[%own, %c0] : memref<32x24xf64>, vector<24xf64>
        %r = arith.remf %x, %y : vector<24xf64>
        vector.store %r, %a[%own, %c0] : memref<32x24xf64>, vector<24xf64>";
    let source = mlir("%a: memref<32x24xf64>, %b: memref<32x24xf64>", body)
        .replace("kernel {", "kernel attributes {intel_reqd_sub_group_size = 32 : i32} {");
    let [a, b] = [0.37, 0.0011].map(|scale| Vec::from_iter(numbers(768).into_iter().map(|x| f64::from(x + 1) * scale)));
    let kernel = compile_for(&source, for_lanes("lnl")).threads([32, 1, 1]).shipped().checked();
    assert_eq!(
        kernel.run(&[buffer(&a), buffer(&b)]).get::<f64>(0),
        Vec::from_iter(a.iter().zip(&b).map(|(x, y)| x % y))
    );
}

#[test]
fn lanes_multiply_their_shares_of_two_blocks() {
    let body = "%ta = xegpu.create_nd_tdesc %a : memref<8x16xf16> -> !xegpu.tensor_desc<8x16xf16>
        %tb = xegpu.create_nd_tdesc %b : memref<16x16xf16> -> !xegpu.tensor_desc<16x16xf16>
        %x = xegpu.load_nd %ta[0, 0] : !xegpu.tensor_desc<8x16xf16> -> vector<8xf16>
        %y = xegpu.load_nd %tb[0, 0] <{packed}> : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
        %column = xegpu.dpas %x, %y : vector<8xf16>, vector<16xf16> -> vector<8xf32>
        %lane = gpu.lane_id
        vector.store %column, %out[%lane, %c0] : memref<16x8xf32>, vector<8xf32>";
    let source = mlir("%a: memref<8x16xf16>, %b: memref<16x16xf16>, %out: memref<16x8xf32>", body);
    let all = Vec::from_iter(numbers(384).into_iter().map(|x| (x % 17) as f32));
    let (a, b) = all.split_at(128);
    let expected = (0..128).map(|at| (0..16).map(|k| a[at % 8 * 16 + k] * b[k * 16 + at / 8]).sum::<f32>());
    let halves = |all: &[f32]| buffer(&Vec::from_iter(all.iter().copied().map(f16::from_f32)));
    // The second has neither 2D blocks nor `dpas`.
    for device in ["pvc", "tgllp"] {
        let kernel = compile_for(&source, for_lanes(device)).threads([16, 1, 1]).checked();
        let found = kernel.run(&[halves(a), halves(b), zeros::<f32>(128)]).get::<f32>(2);
        assert_eq!(found, Vec::from_iter(expected.clone()));
    }
}

#[test]
fn bytes_that_each_lane_picks_and_repeats_are_right_as_machine_code() {
    let body = "%own = gpu.thread_id x
        %table = arith.constant dense<[11, 22, 33, 44]> : vector<4xi8>
        %ones = arith.constant dense<-1> : vector<4xi8>
        %place = memref.load %places[%own] : memref<8xindex>
        %picked = vector.extract %table[%place] : i8 from vector<4xi8>
        %all = vector.broadcast %picked : i8 to vector<4xi8>
        %r = arith.xori %all, %ones : vector<4xi8>
        vector.store %r, %out[%own, %c0] : memref<8x4xi8>, vector<4xi8>";
    let source = mlir("%places: memref<8xindex>, %out: memref<8x4xi8>", body)
        .replace("kernel {", "kernel attributes {intel_reqd_sub_group_size = 8 : i32} {");
    let places = [3, 0, 2, 2, 1, 0, 3, 1_u64];
    let kernel = compile_for(&source, for_lanes("mtl")).threads([8, 1, 1]).shipped();
    let found = kernel.run(&[buffer(&places), zeros::<u8>(32)]).get::<u8>(1);
    assert_eq!(found, places.map(|place| [!(11 * (place as u8 + 1)); 4]).as_flattened());
}

#[test]
fn a_loop_that_deals_its_rounds_out_takes_each_once() {
    let source = "gpu.module @m { gpu.func @k(%data: memref<?xi32>, %sums: memref<64xi32>, %n: index) kernel {
        %id = gpu.thread_id x\n %size = gpu.block_dim x\n %zero = arith.constant 0 : i32
        %total = scf.for %i = %id to %n step %size iter_args(%sum = %zero) -> i32 {
          %x = memref.load %data[%i] : memref<?xi32>\n %new = arith.addi %sum, %x : i32
          memref.store %new, %data[%i] : memref<?xi32>\n scf.yield %new : i32 }
        memref.store %total, %sums[%id] : memref<64xi32>\n gpu.return } }";
    for name in ["dg2", "bmg"] {
        let kernel = compile_for(source, for_lanes(name)).threads([64, 1, 1]).shipped().checked();
        for count in [0, 5, 32, 64, 100, 192, 223] {
            let (mut data, mut sums) = (numbers(256), [0; 64]);
            let results = kernel.run(&[array(&data, &[256]), zeros::<i32>(64), value(count as i64)]);
            for index in 0..count {
                sums[index % 64] += data[index];
                data[index] = sums[index % 64];
            }
            assert_eq!((results.get::<i32>(0), results.get::<i32>(1)), (data, sums.to_vec()));
        }
    }
}

#[test]
fn a_kernel_that_states_its_lanes_is_vectorized_at_any_level() {
    let body = "%own = gpu.thread_id x\n memref.store %own, %out[%own] : memref<32xindex>";
    let source =
        mlir("%out: memref<32xindex>", body).replace("kernel {", "kernel attributes {genx.lanes = 16 : i32} {");
    for kernel in [compile_for(&source, for_lanes("pvc")), compile(&source, device("pvc"))] {
        let found = kernel.threads([32, 1, 1]).checked().run(&[zeros::<u64>(32)]).get::<u64>(0);
        assert_eq!(found, Vec::from_iter(0..32));
    }
}
