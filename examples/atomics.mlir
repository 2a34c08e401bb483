// Adds the number of negative values among 512 to totals[0], and raises totals[1] to the largest. Launch 8 threads.
//
// Each thread reduces its own 64 values first, so that it needs only one atomic update for each total.
gpu.module @kernels {
  gpu.func @summarize(%values: memref<8x64xi32>, %totals: memref<2xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %sign_bit = arith.constant dense<31> : vector<64xi32>
    %row = gpu.global_id x
    %mine = vector.load %values[%row, %c0] : memref<8x64xi32>, vector<64xi32>

    %signs = arith.shrui %mine, %sign_bit : vector<64xi32>
    %negatives = vector.reduction <add>, %signs : vector<64xi32> into i32
    %largest = vector.reduction <maxsi>, %mine : vector<64xi32> into i32

    // Each update returns what the element held before, which nothing needs here.
    %old_count = memref.atomic_rmw addi %negatives, %totals[%c0] : (i32, memref<2xi32>) -> i32
    %old_largest = memref.atomic_rmw maxs %largest, %totals[%c1] : (i32, memref<2xi32>) -> i32
    gpu.return
  }
}
