// The peer of kernel.mlir, with shifts: upstream cannot load or convert f8E5M2.
!A = memref<128x256xf16>
!B = memref<256x64xi8>
!C = memref<128x64xf32>
!BlockA = !xegpu.tensor_desc<32x32xf16>
!BlockB = !xegpu.tensor_desc<32x32xi8>
!BlockC = !xegpu.tensor_desc<32x32xf32>
!Sums = vector<32x32xf32>
!Halves = vector<32x32xf16>
!Words = vector<32x32xi16>

gpu.module @kernels {
  gpu.func @tile_gemm_fp8(
      %a: !A {llvm.align = 64},
      %b: !B {llvm.align = 64},
      %c: !C {llvm.align = 64},
      %inner: index) kernel {
    %c0 = arith.constant 0 : index
    %c32 = arith.constant 32 : index
    %group_x = gpu.block_id x
    %group_y = gpu.block_id y
    %row = arith.muli %group_y, %c32 : index
    %column = arith.muli %group_x, %c32 : index
    %block_a = xegpu.create_nd_tdesc %a : !A -> !BlockA
    %block_b = xegpu.create_nd_tdesc %b : !B -> !BlockB
    %block_c = xegpu.create_nd_tdesc %c : !C -> !BlockC
    %eight = arith.constant dense<8> : !Words
    %first = xegpu.load_nd %block_c[%row, %column] : !BlockC -> !Sums
    %last = scf.for %k = %c0 to %inner step %c32 iter_args(%sums = %first) -> !Sums {
      %x = xegpu.load_nd %block_a[%row, %k] : !BlockA -> !Halves
      %bytes = xegpu.load_nd %block_b[%k, %column] : !BlockB -> vector<32x32xi8>
      %words = arith.extui %bytes : vector<32x32xi8> to !Words
      %bits = arith.shli %words, %eight : !Words
      %y = arith.bitcast %bits : !Words to !Halves
      %next = xegpu.dpas %x, %y, %sums : !Halves, !Halves, !Sums -> !Sums
      scf.yield %next : !Sums
    }
    xegpu.store_nd %last, %block_c[%row, %column] : !Sums, !BlockC
    gpu.return
  }
}
