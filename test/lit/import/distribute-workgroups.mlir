// RUN: genx-opt %s --genx-distribute-workgroups | FileCheck %s

// CHECK: cf.assert {{.*}} "the layouts need at least 4 subgroups
// CHECK: xegpu.load_nd {{.*}} -> vector<8x16xf32>
#layout = #xegpu.layout<sg_layout = [2, 2], sg_data = [8, 16]>
!tile = !xegpu.tensor_desc<16x32xf32, #layout>
gpu.module @kernels {
  gpu.func @k(%in: memref<16x32xf32>, %out: memref<16x32xf32>) kernel {
    %from = xegpu.create_nd_tdesc %in : memref<16x32xf32> -> !tile
    %to = xegpu.create_nd_tdesc %out : memref<16x32xf32> -> !tile
    %x = xegpu.load_nd %from[0, 0] {layout = #layout} : !tile -> vector<16x32xf32>
    xegpu.store_nd %x, %to[0, 0] {layout = #layout} : vector<16x32xf32>, !tile
    gpu.return
  }
}
