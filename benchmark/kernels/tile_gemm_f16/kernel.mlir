// C += A B in halves. Eight subgroups share 128 x 64 results.
#a = #xegpu.layout<sg_layout = [4, 2], sg_data = [32, 32], inst_data = [8, 16]>
#b = #xegpu.layout<sg_layout = [4, 2], sg_data = [32, 32], inst_data = [16, 16]>
#c = #xegpu.layout<sg_layout = [4, 2], sg_data = [32, 32], inst_data = [8, 16]>
!A = memref<128x256xf16>
!B = memref<256x64xf16>
!C = memref<128x64xf32>
!BlockA = !xegpu.tensor_desc<128x32xf16, #a>
!BlockB = !xegpu.tensor_desc<32x64xf16, #b>
!BlockC = !xegpu.tensor_desc<128x64xf32, #c>
!Sums = vector<128x64xf32>

gpu.module @kernels {
  gpu.func @tile_gemm_f16(%a: !A {llvm.align = 64}, %b: !B {llvm.align = 64}, %c: !C {llvm.align = 64}, %inner: index) kernel {
    %c0 = arith.constant 0 : index
    %c32 = arith.constant 32 : index
    %block_a = xegpu.create_nd_tdesc %a : !A -> !BlockA
    %block_b = xegpu.create_nd_tdesc %b : !B -> !BlockB
    %block_c = xegpu.create_nd_tdesc %c : !C -> !BlockC
    %first = xegpu.load_nd %block_c[%c0, %c0] {layout = #c} : !BlockC -> !Sums
    %last = scf.for %k = %c0 to %inner step %c32 iter_args(%sums = %first) -> !Sums {
      %x = xegpu.load_nd %block_a[%c0, %k] {layout = #a} : !BlockA -> vector<128x32xf16>
      %y = xegpu.load_nd %block_b[%k, %c0] {layout = #b} : !BlockB -> vector<32x64xf16>
      %next = xegpu.dpas %x, %y, %sums {layout_a = #a, layout_b = #b, layout_cd = #c}
          : vector<128x32xf16>, vector<32x64xf16>, !Sums -> !Sums
      scf.yield %next : !Sums
    }
    xegpu.store_nd %last, %block_c[%c0, %c0] {layout = #c} : !Sums, !BlockC
    gpu.return
  }
}
