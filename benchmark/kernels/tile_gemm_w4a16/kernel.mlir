// C += A B. A dword of B holds eight rows as i4, and each 32 rows have a scale for each column.
#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
!A = memref<128x256xf16>
!B = memref<32x64xi32>
!C = memref<128x64xf32>
!Halves = vector<32x32xf16>
!Sums = vector<32x32xf32>
!Scales = memref<8x64xf16>

gpu.module @kernels {
  gpu.func @tile_gemm_w4a16(
      %a: !A {llvm.align = 64},
      %b: !B {llvm.align = 64},
      %scales: !Scales {llvm.align = 64},
      %c: !C {llvm.align = 64},
      %inner: index) kernel {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %any_half = ub.poison : f16
    %any_sum = ub.poison : f32
    %group_x = gpu.block_id x
    %group_y = gpu.block_id y
    %row = arith.muli %group_y, %c32 : index
    %column = arith.muli %group_x, %c32 : index
    %first = vector.transfer_read %c[%row, %column], %any_sum {in_bounds = [true, true]} : !C, !Sums
    %last = scf.for %k = %c0 to %inner step %c32 iter_args(%sums = %first) -> !Sums {
      %x = vector.transfer_read %a[%row, %k], %any_half {in_bounds = [true, true]} : !A, !Halves
      %eighth = arith.divui %k, %c8 : index
      %dwords = vector.load %b[%eighth, %column] : !B, vector<4x32xi32>
      %nibbles = vector.bitcast %dwords : vector<4x32xi32> to vector<4x256xi4>
      %by_columns = vector.shape_cast %nibbles : vector<4x256xi4> to vector<4x32x8xi4>
      %by_rows = vector.transpose %by_columns, [0, 2, 1] : vector<4x32x8xi4> to vector<4x8x32xi4>
      %matrix = vector.shape_cast %by_rows : vector<4x8x32xi4> to vector<32x32xi4>
      %weights = arith.sitofp %matrix : vector<32x32xi4> to !Halves
      %group = arith.divui %k, %c32 : index
      %line = vector.load %scales[%group, %column] : !Scales, vector<32xf16>
      %factors = vector.broadcast %line : vector<32xf16> to !Halves
      %y = arith.mulf %weights, %factors : !Halves
      %next = vector.contract #product %x, %y, %sums : !Halves, !Halves into !Sums
      scf.yield %next : !Sums
    }
    vector.transfer_write %last, %c[%row, %column] {in_bounds = [true, true]} : !Sums, !C
    gpu.return
  }
}
