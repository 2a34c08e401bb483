// Each row, less its mean and over its deviation, times gamma. A subgroup takes 8 rows.
!Matrix = memref<64x256xf32>
!Block = !xegpu.tensor_desc<8x32xf32>
!Tile = vector<8x32xf32>
!Rows = vector<8xf32>
!Column = vector<8x1xf32>
!Gamma = memref<1x256xf32>
!Line = !xegpu.tensor_desc<1x32xf32>

gpu.module @kernels {
  gpu.func @tile_layernorm(
      %x: !Matrix {llvm.align = 64},
      %gamma: !Gamma {llvm.align = 64},
      %y: !Matrix {llvm.align = 64},
      %columns: index) kernel {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %zeros = arith.constant dense<0.0> : !Rows
    %share = arith.constant dense<0.00390625> : !Rows
    %epsilon = arith.constant dense<1.0e-5> : !Rows
    %group = gpu.block_id x
    %row = arith.muli %group, %c8 : index
    %from = xegpu.create_nd_tdesc %x : !Matrix -> !Block
    %to = xegpu.create_nd_tdesc %y : !Matrix -> !Block
    %gammas = xegpu.create_nd_tdesc %gamma : !Gamma -> !Line
    %moments:2 = scf.for %at = %c0 to %columns step %c32 iter_args(%sum = %zeros, %squares = %zeros) -> (!Rows, !Rows) {
      %tile = xegpu.load_nd %from[%row, %at] : !Block -> !Tile
      %squared = arith.mulf %tile, %tile : !Tile
      %next_sum = vector.multi_reduction <add>, %tile, %sum [1] : !Tile to !Rows
      %next_squares = vector.multi_reduction <add>, %squared, %squares [1] : !Tile to !Rows
      scf.yield %next_sum, %next_squares : !Rows, !Rows
    }
    %mean = arith.mulf %moments#0, %share : !Rows
    %mean_square = arith.mulf %moments#1, %share : !Rows
    %squared_mean = arith.mulf %mean, %mean : !Rows
    %variance = arith.subf %mean_square, %squared_mean : !Rows
    %padded = arith.addf %variance, %epsilon : !Rows
    %scale = math.rsqrt %padded fastmath<fast> : !Rows
    %means_column = vector.shape_cast %mean : !Rows to !Column
    %means = vector.broadcast %means_column : !Column to !Tile
    %scales_column = vector.shape_cast %scale : !Rows to !Column
    %scales = vector.broadcast %scales_column : !Column to !Tile
    scf.for %at = %c0 to %columns step %c32 {
      %tile = xegpu.load_nd %from[%row, %at] : !Block -> !Tile
      %line = xegpu.load_nd %gammas[%c0, %at] : !Line -> vector<1x32xf32>
      %weights = vector.broadcast %line : vector<1x32xf32> to !Tile
      %centred = arith.subf %tile, %means : !Tile
      %normal = arith.mulf %centred, %scales : !Tile
      %result = arith.mulf %normal, %weights : !Tile
      xegpu.store_nd %result, %to[%row, %at] : !Tile, !Block
    }
    gpu.return
  }
}
