module {
  gpu.module @kernels {
    gpu.func @gcd(%arg0: memref<16xi32>, %arg1: memref<16xi32>) kernel {
      %c0 = arith.constant 0 : index
      %cst = arith.constant dense<0> : vector<16xi32>
      %0 = vector.load %arg0[%c0] : memref<16xi32>, vector<16xi32>
      %1 = vector.load %arg1[%c0] : memref<16xi32>, vector<16xi32>
      %2 = arith.minui %0, %1 : vector<16xi32>
      %3 = arith.cmpi ne, %2, %cst : vector<16xi32>
      genx.simd_if %3 : vector<16xi1> {
        %4:2 = genx.simd_loop(%0, %1 : vector<16xi32>, vector<16xi32>) -> vector<16xi32>, vector<16xi32> {
        ^bb0(%arg2: vector<16xi32>, %arg3: vector<16xi32>):
          %5 = arith.minui %arg2, %arg3 : vector<16xi32>
          %6 = arith.maxui %arg2, %arg3 : vector<16xi32>
          %7 = arith.subi %6, %5 : vector<16xi32>
          %8 = arith.cmpi ne, %7, %cst : vector<16xi32>
          genx.repeat %8 : vector<16xi1>, %5, %7 : vector<16xi32>, vector<16xi32>
        }
        vector.store %4#0, %arg0[%c0] : memref<16xi32>, vector<16xi32>
        genx.yield
      }
      gpu.return
    }
  }
}
