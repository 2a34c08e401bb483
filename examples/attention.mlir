// Attention, softmax(scale Q Kᵀ) V, in the xegpu dialect. Q is m x 32, and K and V are n x 32; n need not fill a block.
// Each thread takes 8 queries, and passes over the keys 32 at a time with a running maximum and sum.
// Launch it with one group of one thread for every 8 queries.
gpu.module @attention {
  gpu.func @attention(%q: memref<?x32xf16>, %k: memref<?x32xf16>, %v: memref<?x32xf16>, %scale: f32,
                      %out: memref<?x32xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %zeros = arith.constant dense<0.0> : vector<8x32xf32>
    %never = arith.constant dense<0xFF800000> : vector<8x32xf32>
    %no_max = arith.constant dense<0xFF800000> : vector<8xf32>
    %no_sum = arith.constant dense<0.0> : vector<8xf32>
    %scales = vector.broadcast %scale : f32 to vector<8x32xf32>

    %m = memref.dim %q, %c0 : memref<?x32xf16>
    %n = memref.dim %k, %c0 : memref<?x32xf16>
    %q_block = xegpu.create_nd_tdesc %q, shape : [%m, 32], strides : [32, 1] : memref<?x32xf16> -> !xegpu.tensor_desc<8x32xf16>
    %k_block = xegpu.create_nd_tdesc %k, shape : [%n, 32], strides : [32, 1] : memref<?x32xf16> -> !xegpu.tensor_desc<32x32xf16>
    %v_block = xegpu.create_nd_tdesc %v, shape : [%n, 32], strides : [32, 1] : memref<?x32xf16> -> !xegpu.tensor_desc<32x32xf16>
    %out_block = xegpu.create_nd_tdesc %out, shape : [%m, 32], strides : [32, 1] : memref<?x32xf32> -> !xegpu.tensor_desc<8x32xf32>

    %group = gpu.block_id x
    %first = arith.muli %group, %c8 : index
    %queries = xegpu.load_nd %q_block[%first, 0] : !xegpu.tensor_desc<8x32xf16> -> vector<8x32xf16>

    %last:3 = scf.for %key = %c0 to %n step %c32 iter_args(%max = %no_max, %sum = %no_sum, %mix = %zeros)
        -> (vector<8xf32>, vector<8xf32>, vector<8x32xf32>) {
      %next = arith.addi %key, %c32 : index
      xegpu.prefetch_nd %k_block[%next, 0] : !xegpu.tensor_desc<32x32xf16>
      xegpu.prefetch_nd %v_block[%next, 0] : !xegpu.tensor_desc<32x32xf16>

      // The transposition becomes part of the load. Keys past the end load as zeros, and get no weight.
      %keys = xegpu.load_nd %k_block[%key, 0] : !xegpu.tensor_desc<32x32xf16> -> vector<32x32xf16>
      %keys_t = vector.transpose %keys, [1, 0] : vector<32x32xf16> to vector<32x32xf16>
      %dots = xegpu.dpas %queries, %keys_t : vector<8x32xf16>, vector<32x32xf16> -> vector<8x32xf32>
      %scaled = arith.mulf %dots, %scales : vector<8x32xf32>
      %left = arith.subi %n, %key : index
      %real = vector.create_mask %c8, %left : vector<8x32xi1>
      %scores = arith.select %real, %scaled, %never : vector<8x32xi1>, vector<8x32xf32>

      %new_max = vector.multi_reduction <maxnumf>, %scores, %max [1] : vector<8x32xf32> to vector<8xf32>
      %max_column = vector.shape_cast %new_max : vector<8xf32> to vector<8x1xf32>
      %maxes = vector.broadcast %max_column : vector<8x1xf32> to vector<8x32xf32>
      %lowered = arith.subf %scores, %maxes : vector<8x32xf32>
      %weights = math.exp %lowered fastmath<afn> : vector<8x32xf32>

      // What was summed under the old maximum shrinks to fit the new one.
      %drop = arith.subf %max, %new_max : vector<8xf32>
      %shrink = math.exp %drop fastmath<afn> : vector<8xf32>
      %old_sum = arith.mulf %sum, %shrink : vector<8xf32>
      %new_sum = vector.multi_reduction <add>, %weights, %old_sum [1] : vector<8x32xf32> to vector<8xf32>
      %shrink_column = vector.shape_cast %shrink : vector<8xf32> to vector<8x1xf32>
      %shrinks = vector.broadcast %shrink_column : vector<8x1xf32> to vector<8x32xf32>
      %old_mix = arith.mulf %mix, %shrinks : vector<8x32xf32>

      %halves = arith.truncf %weights : vector<8x32xf32> to vector<8x32xf16>
      %values = xegpu.load_nd %v_block[%key, 0] : !xegpu.tensor_desc<32x32xf16> -> vector<32x32xf16>
      %new_mix = xegpu.dpas %halves, %values, %old_mix : vector<8x32xf16>, vector<32x32xf16>, vector<8x32xf32> -> vector<8x32xf32>
      scf.yield %new_max, %new_sum, %new_mix : vector<8xf32>, vector<8xf32>, vector<8x32xf32>
    }

    %sum_column = vector.shape_cast %last#1 : vector<8xf32> to vector<8x1xf32>
    %sums = vector.broadcast %sum_column : vector<8x1xf32> to vector<8x32xf32>
    %result = arith.divf %last#2, %sums fastmath<arcp, afn> : vector<8x32xf32>
    xegpu.store_nd %result, %out_block[%first, 0] : vector<8x32xf32>, !xegpu.tensor_desc<8x32xf32>
    gpu.return
  }
}
