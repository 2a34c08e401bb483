// The peer of kernel.mlir, in xegpu, whose blocks stop at the edges.
!A = memref<120x248xf16>
!B = memref<248x56xf16>
!C = memref<120x56xf32>
!BlockA = !xegpu.tensor_desc<32x32xf16>
!BlockB = !xegpu.tensor_desc<32x32xf16>
!BlockC = !xegpu.tensor_desc<32x32xf32>
!Sums = vector<32x32xf32>
!Halves = vector<32x32xf16>

gpu.module @kernels {
  gpu.func @tile_ragged(%a: !A {llvm.align = 64}, %b: !B {llvm.align = 64}, %c: !C {llvm.align = 64}, %inner: index) kernel {
    %c0 = arith.constant 0 : index
    %c32 = arith.constant 32 : index
    %group_x = gpu.block_id x
    %group_y = gpu.block_id y
    %row = arith.muli %group_y, %c32 : index
    %column = arith.muli %group_x, %c32 : index
    %block_a = xegpu.create_nd_tdesc %a : !A -> !BlockA
    %block_b = xegpu.create_nd_tdesc %b : !B -> !BlockB
    %block_c = xegpu.create_nd_tdesc %c : !C -> !BlockC
    %first = xegpu.load_nd %block_c[%row, %column] : !BlockC -> !Sums
    %last = scf.for %k = %c0 to %inner step %c32 iter_args(%sums = %first) -> !Sums {
      %x = xegpu.load_nd %block_a[%row, %k] : !BlockA -> !Halves
      %y = xegpu.load_nd %block_b[%k, %column] : !BlockB -> !Halves
      %next = xegpu.dpas %x, %y, %sums : !Halves, !Halves, !Sums -> !Sums
      scf.yield %next : !Sums
    }
    xegpu.store_nd %last, %block_c[%row, %column] : !Sums, !BlockC
    gpu.return
  }
}
