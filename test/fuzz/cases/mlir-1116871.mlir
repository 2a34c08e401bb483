gpu.module @m { gpu.func @k(%in: memref<40x64xi16>,%out: memref<256xi16>) {
%block = xegpu.create_nd_tdesc %in : memref<40x64xi16> -> !xegpu.tensor_desc<8x16xi16,#xegpu.block_tdesc_attr<array_length = 2>>
xegpu.load_nd %block[-9223372036854775808,44] : !xegpu.tensor_desc<8x16xi16,#xegpu.block_tdesc_attr<array_length = 2>> -> vector<2x8x16xi16>
gpu.return } }
