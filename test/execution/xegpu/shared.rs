//! Matrices in shared local memory.

use super::*;

type Place = fn(usize, usize) -> usize;

/// Each layout of a 16 by 32 matrix, and where it has the element in a row and a column.
const LAYOUTS: [(&str, Place); 4] = [
    ("", |row, column| row * 32 + column),
    (", #xegpu.mem_layout<stride = [1, 16]>", |row, column| column * 16 + row),
    (", #xegpu.mem_layout<block = [8, 16]>", |row, column| {
        row / 8 * 256 + column / 16 * 128 + row % 8 * 16 + column % 16
    }),
    (", #xegpu.mem_layout<stride = [1, 16], block = [8, 4]>", |row, column| {
        column / 4 * 64 + row / 8 * 32 + column % 4 * 8 + row % 8
    }),
];

#[test]
fn each_layout_places_its_elements() {
    let counting: Vec<i32> = (0..512).collect();
    // The second place is known only at run time, and is not where a block starts.
    for ((layout, place), (offsets, [top, left])) in
        itertools::iproduct!(LAYOUTS, [("8, 16", [8, 16]), ("%i, %i", [3, 3])])
    {
        let indices = if offsets.starts_with('%') { ", index, index" } else { "" };
        let body = format!(
            "%slm = memref.alloc() : memref<512xi32, 3>
             %all = vector.load %in[%c0] : memref<512xi32>, vector<512xi32>
             vector.store %all, %slm[%c0] : memref<512xi32, 3>, vector<512xi32>
             %m = xegpu.create_mem_desc %slm : memref<512xi32, 3> -> M
             %v = xegpu.load_matrix %m[{offsets}] : M{indices} -> vector<8x16xi32>
             %ranks = vector.load %in[%c0] : memref<512xi32>, vector<128xi32>
             %tile = vector.shape_cast %ranks : vector<128xi32> to vector<8x16xi32>
             %mixed = arith.muli %v, %tile : vector<8x16xi32>
             xegpu.store_matrix %mixed, %m[{offsets}] : vector<8x16xi32>, M{indices}
             %r = vector.load %slm[%c0] : memref<512xi32, 3>, vector<512xi32> {}",
            store_flat("512", "i32")
        );
        let body = body.replace('M', &format!("!xegpu.mem_desc<16x32xi32{layout}>"));
        let mut expected = counting.clone();
        (0..128).for_each(|lane| expected[place(top + lane / 16, left + lane % 16)] *= lane as i32);
        let source = mlir("%in: memref<512xi32>, %i: index, %out: memref<512xi32>", &body);
        let found = compile(&source, device("pvc")).run(&[buffer(&counting), value(3_i64), zeros::<i32>(512)]);
        assert_eq!(found.get::<i32>(2), expected, "{source}");
    }
}

#[test]
fn pairs_of_threads_meet_at_named_barriers() {
    let body = "xegpu.alloc_nbarrier 3
                %id = gpu.subgroup_id : index
                %pair = arith.divui %id, %c2 : index
                %number = arith.addi %pair, %c1 : index
                %name = arith.index_cast %number : index to i8
                %two = arith.constant 2 : i8
                %barrier = xegpu.init_nbarrier %name, %two : i8, i8 -> !xegpu.nbarrier
                %slm = memref.alloc() : memref<4xindex, 3>
                memref.store %id, %slm[%id] : memref<4xindex, 3>
                xegpu.fence memory_kind = slm, fence_scope = workgroup
                xegpu.nbarrier_arrive %barrier : !xegpu.nbarrier
                %other = arith.xori %id, %c1 : index
                xegpu.nbarrier_wait %barrier : !xegpu.nbarrier
                %theirs = memref.load %slm[%other] : memref<4xindex, 3>
                memref.store %theirs, %out[%id] : memref<4xindex>";
    let source = mlir("%out: memref<4xindex>", body);
    assert_eq!(compile(&source, device("pvc")).threads([4, 1, 1]).run(&[zeros::<u64>(4)]).get::<u64>(0), [1, 0, 3, 2]);
    assert_refused(&source, device("dg2"), "named barriers");
}
