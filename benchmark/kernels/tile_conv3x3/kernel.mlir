// A 3 x 3 convolution from 64 channels to 32, as products. A pixel is a row, and a subgroup takes a line of 32.
!Image = memref<340x64xf16>
!Filters = memref<576x32xf16>
!Out = memref<256x32xf32>
!Block = !xegpu.tensor_desc<32x32xf16>
!BlockO = !xegpu.tensor_desc<32x32xf32>
!Halves = vector<32x32xf16>
!Sums = vector<32x32xf32>

gpu.module @kernels {
  gpu.func @tile_conv3x3(
      %image: !Image {llvm.align = 64},
      %filters: !Filters {llvm.align = 64},
      %out: !Out {llvm.align = 64},
      %channels: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c32 = arith.constant 32 : index
    %c34 = arith.constant 34 : index
    %c64 = arith.constant 64 : index
    %zeros = arith.constant dense<0.0> : !Sums
    %line = gpu.block_id x
    %pixels = xegpu.create_nd_tdesc %image : !Image -> !Block
    %weights = xegpu.create_nd_tdesc %filters : !Filters -> !Block
    %results = xegpu.create_nd_tdesc %out : !Out -> !BlockO
    %last = scf.for %down = %c0 to %c3 step %c1 iter_args(%of_lines = %zeros) -> !Sums {
      %source_line = arith.addi %line, %down : index
      %line_start = arith.muli %source_line, %c34 : index
      %taps_above = arith.muli %down, %c3 : index
      %with_line = scf.for %across = %c0 to %c3 step %c1 iter_args(%of_taps = %of_lines) -> !Sums {
        %pixel = arith.addi %line_start, %across : index
        %tap = arith.addi %taps_above, %across : index
        %filter = arith.muli %tap, %c64 : index
        %with_tap = scf.for %channel = %c0 to %channels step %c32 iter_args(%sums = %of_taps) -> !Sums {
          %weight = arith.addi %filter, %channel : index
          %x = xegpu.load_nd %pixels[%pixel, %channel] : !Block -> !Halves
          %y = xegpu.load_nd %weights[%weight, %c0] : !Block -> !Halves
          %next = xegpu.dpas %x, %y, %sums : !Halves, !Halves, !Sums -> !Sums
          scf.yield %next : !Sums
        }
        scf.yield %with_tap : !Sums
      }
      scf.yield %with_line : !Sums
    }
    %row = arith.muli %line, %c32 : index
    xegpu.store_nd %last, %results[%row, %c0] : !Sums, !BlockO
    gpu.return
  }
}
