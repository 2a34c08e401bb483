// C += A B as tile_gemm_f16 has it, in transfers. A subgroup makes 32 x 32 results.
#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
!A = memref<128x256xf16>
!B = memref<256x64xf16>
!C = memref<128x64xf32>
!Halves = vector<32x32xf16>
!Sums = vector<32x32xf32>

gpu.module @kernels {
  gpu.func @tile_transfers(
      %a: !A {llvm.align = 64},
      %b: !B {llvm.align = 64},
      %c: !C {llvm.align = 64},
      %inner: index) kernel {
    %c0 = arith.constant 0 : index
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
      %y = vector.transfer_read %b[%k, %column], %any_half {in_bounds = [true, true]} : !B, !Halves
      %next = vector.contract #product %x, %y, %sums : !Halves, !Halves into !Sums
      scf.yield %next : !Sums
    }
    vector.transfer_write %last, %c[%row, %column] {in_bounds = [true, true]} : !Sums, !C
    gpu.return
  }
}
