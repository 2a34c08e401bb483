// Counts how often each value of the low 4 bits occurs in a row of 50 numbers. Launch 4 threads.
//
// The counters are indexed at run time, and still live in registers; `genx-translate --remarks` says so.
gpu.module @kernels {
  gpu.func @tally(%numbers: memref<4x50xi32>, %counts: memref<4x16xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c50 = arith.constant 50 : index
    %one = arith.constant 1 : i32
    %low_bits = arith.constant 15 : i32
    %zeros = arith.constant dense<0> : vector<16xi32>
    %row = gpu.global_id x

    %counters = memref.alloca() : memref<16xi32>
    vector.store %zeros, %counters[%c0] : memref<16xi32>, vector<16xi32>
    scf.for %column = %c0 to %c50 step %c1 {
      %number = memref.load %numbers[%row, %column] : memref<4x50xi32>
      %bits = arith.andi %number, %low_bits : i32
      %slot = arith.index_castui %bits : i32 to index
      %old = memref.load %counters[%slot] : memref<16xi32>
      %new = arith.addi %old, %one : i32
      memref.store %new, %counters[%slot] : memref<16xi32>
    }
    %result = vector.load %counters[%c0] : memref<16xi32>, vector<16xi32>
    vector.store %result, %counts[%row, %c0] : memref<4x16xi32>, vector<16xi32>
    gpu.return
  }
}
