// The greatest common divisors of 16 pairs of numbers, by Euclid's subtractions. Launch one thread.
//
// Each lane takes its own branches and goes round the loop as often as it needs. A pair with a zero keeps its first number.
gpu.module @kernels {
  gpu.func @gcd(%first: memref<16xi32>, %second: memref<16xi32>) kernel {
    %c0 = arith.constant 0 : index
    %zero = arith.constant dense<0> : vector<16xi32>
    %a = vector.load %first[%c0] : memref<16xi32>, vector<16xi32>
    %b = vector.load %second[%c0] : memref<16xi32>, vector<16xi32>
    %least = arith.minui %a, %b : vector<16xi32>
    %has_no_zero = arith.cmpi ne, %least, %zero : vector<16xi32>

    genx.simd_if %has_no_zero : vector<16xi1> {
      %divisor, %rest = genx.simd_loop (%a, %b : vector<16xi32>, vector<16xi32>) -> vector<16xi32>, vector<16xi32> {
      ^round(%x: vector<16xi32>, %y: vector<16xi32>):
        %smaller = arith.minui %x, %y : vector<16xi32>
        %larger = arith.maxui %x, %y : vector<16xi32>
        %difference = arith.subi %larger, %smaller : vector<16xi32>
        %differ = arith.cmpi ne, %difference, %zero : vector<16xi32>
        genx.repeat %differ : vector<16xi1>, %smaller, %difference : vector<16xi32>, vector<16xi32>
      }
      // Only the lanes that took the branch store.
      vector.store %divisor, %first[%c0] : memref<16xi32>, vector<16xi32>
      genx.yield
    }
    gpu.return
  }
}
