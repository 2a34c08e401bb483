//! What a kernel describes, and what its launch counts.

use super::*;

#[test]
fn ids_count_lanes_at_subgroup_level() {
    let ids =
        ["thread_id x", "thread_id y", "block_dim x", "global_id x", "num_subgroups : index", "subgroup_size : index"];
    // A lane's own id cannot be stored, so each id is rounded down to the first of its subgroup.
    let store = |(at, id): (usize, &&str)| {
        let mask = if id.ends_with("id x") { "%mask" } else { "%all" };
        format!(
            "%id{at} = gpu.{id}\n%v{at} = arith.andi %id{at}, {mask} : index\n%at{at} = arith.constant {at} : index
             memref.store %v{at}, %out[%group, %id, %at{at}] : M\n"
        )
    };
    let body = "%group = gpu.block_id x\n%id = gpu.subgroup_id : index\n%size = gpu.subgroup_size : index
                %mask = arith.subi %c0, %size : index\n%all = arith.constant -1 : index\n";
    let source = mlir("%out: M", &(body.to_owned() + &ids.iter().enumerate().map(store).collect::<String>()))
        .replace('M', "memref<2x6x6xindex>");
    for (level, lanes) in [(OpLevel::Thread, 1), (OpLevel::Subgroup, 16)] {
        let kernel = compile_for(&source, at_level(level)).threads(level.hardware_threads([3 * lanes, 2, 1]).unwrap());
        let of_thread =
            |at: u32| [at % 3 * lanes, at / 3 % 2, 3 * lanes, (at / 6 * 3 + at % 3) * lanes, 6, lanes].map(u64::from);
        let found = kernel.groups([2, 1, 1]).run(&[zeros::<u64>(72)]).get::<u64>(0);
        assert_eq!(found, (0..12).flat_map(of_thread).collect::<Vec<_>>());
    }
    assert_contains(&OpLevel::Subgroup.hardware_threads([24, 1, 1]).unwrap_err(), "16 to a thread");
}

#[test]
fn lane_level_code_is_refused_at_the_other_levels() {
    let load = "%block = xegpu.create_nd_tdesc %m : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
                %v = xegpu.load_nd %block[0, 0] : !xegpu.tensor_desc<8x16xf32> -> vector<8xf32>";
    let cases = [
        (OpLevel::Thread, load),
        (OpLevel::Thread, "%r = xegpu.dpas %a, %b : vector<8xf16>, vector<16xf16> -> vector<8xf32>"),
        (OpLevel::Thread, "%r, %valid = gpu.shuffle xor %i, %i, %i : i32"),
        (OpLevel::Subgroup, "%r = gpu.subgroup_reduce add %i : (i32) -> i32"),
        (OpLevel::Subgroup, "%r = gpu.lane_id"),
    ];
    for (level, body) in cases {
        let source = mlir("%m: memref<8x16xf32>, %a: vector<8xf16>, %b: vector<16xf16>, %i: i32", body);
        assert_contains(&try_compile(&source, at_level(level)).err().unwrap().to_string(), "`--xegpu-op-level lane`");
    }
}

#[test]
fn the_large_register_file_halves_the_largest_group() {
    let mut target = at_level(OpLevel::Subgroup);
    target.registers = 256;
    let kernel = compile_for(&mlir("", ""), target);
    assert!(kernel.clone().threads([8, 4, 1]).try_run(&[]).is_ok());
    assert_contains(&kernel.threads([33, 1, 1]).fault(&[]), "at most 32 threads");
}
