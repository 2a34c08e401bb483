// Flash attention with heads of 64. A subgroup takes 16 queries, and 32 keys in each round.
!Queries = memref<128x64xf16>
!Keys = memref<128x64xf16>
!Out = memref<128x64xf32>
!BlockQ = !xegpu.tensor_desc<16x64xf16>
!BlockK = !xegpu.tensor_desc<32x64xf16>
!BlockO = !xegpu.tensor_desc<16x64xf32>
!Scores = vector<16x32xf32>
!Sums = vector<16x64xf32>
!Rows = vector<16xf32>
!Column = vector<16x1xf32>

gpu.module @kernels {
  gpu.func @tile_attention_64(
      %q: !Queries {llvm.align = 64},
      %k: !Keys {llvm.align = 64},
      %v: !Keys {llvm.align = 64},
      %out: !Out {llvm.align = 64},
      %keys: index) kernel {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %scale = arith.constant dense<0.12500000> : !Scores
    %no_scores = arith.constant dense<0.0> : !Scores
    %no_sums = arith.constant dense<0.0> : !Sums
    %zeros = arith.constant dense<0.0> : !Rows
    %lowest = arith.constant dense<-1.0e30> : !Rows
    %group = gpu.block_id x
    %row = arith.muli %group, %c16 : index
    %block_q = xegpu.create_nd_tdesc %q : !Queries -> !BlockQ
    %block_k = xegpu.create_nd_tdesc %k : !Keys -> !BlockK
    %block_v = xegpu.create_nd_tdesc %v : !Keys -> !BlockK
    %block_o = xegpu.create_nd_tdesc %out : !Out -> !BlockO
    %queries = xegpu.load_nd %block_q[%row, %c0] : !BlockQ -> vector<16x64xf16>
    %last:3 = scf.for %key = %c0 to %keys step %c32 iter_args(%sums = %no_sums, %peak = %lowest, %total = %zeros)
        -> (!Sums, !Rows, !Rows) {
      %by_rows = xegpu.load_nd %block_k[%key, %c0] : !BlockK -> vector<32x64xf16>
      %by_columns = vector.transpose %by_rows, [1, 0] : vector<32x64xf16> to vector<64x32xf16>
      %products = xegpu.dpas %queries, %by_columns, %no_scores : vector<16x64xf16>, vector<64x32xf16>, !Scores -> !Scores
      %scores = arith.mulf %products, %scale : !Scores
      %next_peak = vector.multi_reduction <maxnumf>, %scores, %peak [1] : !Scores to !Rows
      %peak_column = vector.shape_cast %next_peak : !Rows to !Column
      %peaks = vector.broadcast %peak_column : !Column to !Scores
      %centred = arith.subf %scores, %peaks : !Scores
      %weights = math.exp %centred fastmath<fast> : !Scores
      %drop = arith.subf %peak, %next_peak : !Rows
      %decay = math.exp %drop fastmath<fast> : !Rows
      %decayed_total = arith.mulf %total, %decay : !Rows
      %next_total = vector.multi_reduction <add>, %weights, %decayed_total [1] : !Scores to !Rows
      %decay_column = vector.shape_cast %decay : !Rows to !Column
      %decays = vector.broadcast %decay_column : !Column to !Sums
      %decayed = arith.mulf %sums, %decays : !Sums
      %halves = arith.truncf %weights : !Scores to vector<16x32xf16>
      %values = xegpu.load_nd %block_v[%key, %c0] : !BlockK -> vector<32x64xf16>
      %next_sums = xegpu.dpas %halves, %values, %decayed : vector<16x32xf16>, vector<32x64xf16>, !Sums -> !Sums
      scf.yield %next_sums, %next_peak, %next_total : !Sums, !Rows, !Rows
    }
    %total_column = vector.shape_cast %last#2 : !Rows to !Column
    %totals = vector.broadcast %total_column : !Column to !Sums
    %result = arith.divf %last#0, %totals fastmath<fast> : !Sums
    xegpu.store_nd %result, %block_o[%row, %c0] : !Sums, !BlockO
    gpu.return
  }
}
