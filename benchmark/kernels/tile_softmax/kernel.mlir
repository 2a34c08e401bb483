// The softmax of each row, in three passes. A subgroup takes 8 rows.
!Matrix = memref<64x256xf32>
!Block = !xegpu.tensor_desc<8x32xf32>
!Tile = vector<8x32xf32>
!Rows = vector<8xf32>
!Column = vector<8x1xf32>

gpu.module @kernels {
  gpu.func @tile_softmax(%x: !Matrix {llvm.align = 64}, %y: !Matrix {llvm.align = 64}, %columns: index) kernel {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %lowest = arith.constant dense<-1.0e30> : !Rows
    %zeros = arith.constant dense<0.0> : !Rows
    %group = gpu.block_id x
    %row = arith.muli %group, %c8 : index
    %from = xegpu.create_nd_tdesc %x : !Matrix -> !Block
    %to = xegpu.create_nd_tdesc %y : !Matrix -> !Block
    %peak = scf.for %at = %c0 to %columns step %c32 iter_args(%so_far = %lowest) -> !Rows {
      %tile = xegpu.load_nd %from[%row, %at] : !Block -> !Tile
      %next = vector.multi_reduction <maxnumf>, %tile, %so_far [1] : !Tile to !Rows
      scf.yield %next : !Rows
    }
    %peaks_column = vector.shape_cast %peak : !Rows to !Column
    %peaks = vector.broadcast %peaks_column : !Column to !Tile
    %total = scf.for %at = %c0 to %columns step %c32 iter_args(%so_far = %zeros) -> !Rows {
      %tile = xegpu.load_nd %from[%row, %at] : !Block -> !Tile
      %centred = arith.subf %tile, %peaks : !Tile
      %weights = math.exp %centred fastmath<fast> : !Tile
      %next = vector.multi_reduction <add>, %weights, %so_far [1] : !Tile to !Rows
      scf.yield %next : !Rows
    }
    %totals_column = vector.shape_cast %total : !Rows to !Column
    %totals = vector.broadcast %totals_column : !Column to !Tile
    scf.for %at = %c0 to %columns step %c32 {
      %tile = xegpu.load_nd %from[%row, %at] : !Block -> !Tile
      %centred = arith.subf %tile, %peaks : !Tile
      %weights = math.exp %centred fastmath<fast> : !Tile
      %result = arith.divf %weights, %totals fastmath<fast> : !Tile
      xegpu.store_nd %result, %to[%row, %at] : !Tile, !Block
    }
    gpu.return
  }
}
