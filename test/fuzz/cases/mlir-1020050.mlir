gpu.module @m { gpu.func @k(%in: memref<32x32xi32>, %out: memref<32x32xi32>) kernel {
%c0 = arith.constant 0 : index
%from = xegpu.create_nd_tdesc %in : memref<32x32xi32> -> !xegpu.tensor_desc<32x32xi32,#xegpu.layout<sg_layout = [-32768,-32768],sg_data = [8,16]>>
xegpu.load_nd %from[%c0,%c0] {layout = #xegpu.layout<sg_layout = [-32768,-32768],sg_data = [8,16]>} : !xegpu.tensor_desc<32x32xi32,#xegpu.layout<sg_layout = [-32768,-32768],sg_data = [8,16]>> -> vector<32x32xi32>
gpu.return } }
