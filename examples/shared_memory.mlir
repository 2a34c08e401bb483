// Transposes each of two 16 by 16 tiles. Launch 2 groups of 16 threads.
//
// A thread puts one row into the group's shared local memory, and takes one column out.
gpu.module @kernels {
  gpu.func @transpose(%in: memref<2x16x16xf32>, %out: memref<2x16x16xf32>)
      workgroup(%tile: memref<16x16xf32, #gpu.address_space<workgroup>>) kernel {
    %c0 = arith.constant 0 : index
    %unused = ub.poison : f32
    %group = gpu.block_id x
    %thread = gpu.thread_id x

    %row = vector.load %in[%group, %thread, %c0] : memref<2x16x16xf32>, vector<16xf32>
    vector.store %row, %tile[%thread, %c0] : memref<16x16xf32, #gpu.address_space<workgroup>>, vector<16xf32>

    // Waits until every thread of the group has stored its row.
    gpu.barrier

    // The map runs the vector along the first dimension, which makes this a gather.
    %column = vector.transfer_read %tile[%c0, %thread], %unused
        {permutation_map = affine_map<(i, j) -> (i)>, in_bounds = [true]}
        : memref<16x16xf32, #gpu.address_space<workgroup>>, vector<16xf32>
    vector.store %column, %out[%group, %thread, %c0] : memref<2x16x16xf32>, vector<16xf32>
    gpu.return
  }
}
