// Written by make_peers.py. Level: lane.
gpu.module @kernels {
gpu.func @tile_conv3x3(%image: memref<340x64xf16>, %filters: memref<576x32xf16>, %out: memref<256x32xf32>, %channels: index) kernel attributes {intel_reqd_sub_group_size = 16 : i32} {
%0 = gpu.block_id x
%1 = arith.constant 1 : index
%2 = arith.muli %0, %1  : index
%3 = arith.constant 0 : index
%4 = arith.constant 3 : index
%5 = arith.constant dense<0.0> : vector<8xf32>
%6 = arith.constant 0 : index
%7 = arith.constant 1 : index
%8:8 = scf.for %17 = %6 to %4 step %7 iter_args(%9 = %5, %10 = %5, %11 = %5, %12 = %5, %13 = %5, %14 = %5, %15 = %5, %16 = %5) -> (vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>) {
%18 = arith.constant 0 : index
%19 = arith.constant 1 : index
%20:8 = scf.for %29 = %18 to %4 step %19 iter_args(%21 = %9, %22 = %10, %23 = %11, %24 = %12, %25 = %13, %26 = %14, %27 = %15, %28 = %16) -> (vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>) {
%30 = arith.addi %2, %17  : index
%31 = arith.constant 34 : index
%32 = arith.muli %30, %31  : index
%33 = arith.addi %32, %29  : index
%34 = arith.constant 3 : index
%35 = arith.muli %17, %34  : index
%36 = arith.addi %35, %29  : index
%37 = arith.constant 64 : index
%38 = arith.muli %36, %37  : index
%39 = arith.constant 0 : index
%40 = arith.constant 32 : index
%41:8 = scf.for %50 = %39 to %channels step %40 iter_args(%42 = %21, %43 = %22, %44 = %23, %45 = %24, %46 = %25, %47 = %26, %48 = %27, %49 = %28) -> (vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>) {
%51 = arith.constant 0 : index
%52 = arith.addi %3, %51  : index
%53 = arith.constant 16 : index
%54 = arith.addi %3, %53  : index
%55 = arith.addi %38, %50  : index
%56 = arith.constant 0 : index
%57 = arith.addi %55, %56  : index
%58 = arith.constant 16 : index
%59 = arith.addi %55, %58  : index
%60 = xegpu.create_nd_tdesc %filters : memref<576x32xf16> -> !xegpu.tensor_desc<16x16xf16>
%61 = xegpu.load_nd %60[%57, %52] <{packed}> : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%62 = xegpu.create_nd_tdesc %filters : memref<576x32xf16> -> !xegpu.tensor_desc<16x16xf16>
%63 = xegpu.load_nd %62[%59, %52] <{packed}> : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%64 = arith.addi %38, %50  : index
%65 = arith.constant 0 : index
%66 = arith.addi %64, %65  : index
%67 = arith.constant 16 : index
%68 = arith.addi %64, %67  : index
%69 = xegpu.create_nd_tdesc %filters : memref<576x32xf16> -> !xegpu.tensor_desc<16x16xf16>
%70 = xegpu.load_nd %69[%66, %54] <{packed}> : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%71 = xegpu.create_nd_tdesc %filters : memref<576x32xf16> -> !xegpu.tensor_desc<16x16xf16>
%72 = xegpu.load_nd %71[%68, %54] <{packed}> : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%73 = arith.constant 0 : index
%74 = arith.addi %50, %73  : index
%75 = arith.constant 16 : index
%76 = arith.addi %50, %75  : index
%77 = arith.constant 0 : index
%78 = arith.addi %33, %77  : index
%79 = arith.constant 16 : index
%80 = arith.addi %33, %79  : index
%81 = xegpu.create_nd_tdesc %image : memref<340x64xf16> -> !xegpu.tensor_desc<16x16xf16>
%82 = xegpu.load_nd %81[%78, %74]  : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%83 = xegpu.create_nd_tdesc %image : memref<340x64xf16> -> !xegpu.tensor_desc<16x16xf16>
%84 = xegpu.load_nd %83[%80, %74]  : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%85 = arith.constant 0 : index
%86 = arith.addi %33, %85  : index
%87 = arith.constant 16 : index
%88 = arith.addi %33, %87  : index
%89 = xegpu.create_nd_tdesc %image : memref<340x64xf16> -> !xegpu.tensor_desc<16x16xf16>
%90 = xegpu.load_nd %89[%86, %76]  : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%91 = xegpu.create_nd_tdesc %image : memref<340x64xf16> -> !xegpu.tensor_desc<16x16xf16>
%92 = xegpu.load_nd %91[%88, %76]  : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%93 = vector.extract_strided_slice %82 {offsets = [0], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%94 = vector.extract_strided_slice %82 {offsets = [8], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%95 = vector.extract_strided_slice %84 {offsets = [0], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%96 = vector.extract_strided_slice %84 {offsets = [8], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%97 = vector.extract_strided_slice %90 {offsets = [0], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%98 = vector.extract_strided_slice %90 {offsets = [8], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%99 = vector.extract_strided_slice %92 {offsets = [0], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%100 = vector.extract_strided_slice %92 {offsets = [8], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%101 = xegpu.dpas %93, %61, %42 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%102 = xegpu.dpas %94, %61, %43 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%103 = xegpu.dpas %95, %61, %44 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%104 = xegpu.dpas %96, %61, %45 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%105 = xegpu.dpas %93, %70, %46 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%106 = xegpu.dpas %94, %70, %47 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%107 = xegpu.dpas %95, %70, %48 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%108 = xegpu.dpas %96, %70, %49 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%109 = xegpu.dpas %97, %63, %101 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%110 = xegpu.dpas %98, %63, %102 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%111 = xegpu.dpas %99, %63, %103 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%112 = xegpu.dpas %100, %63, %104 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%113 = xegpu.dpas %97, %72, %105 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%114 = xegpu.dpas %98, %72, %106 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%115 = xegpu.dpas %99, %72, %107 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%116 = xegpu.dpas %100, %72, %108 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
scf.yield %109, %110, %111, %112, %113, %114, %115, %116 : vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>
}
scf.yield %41#0, %41#1, %41#2, %41#3, %41#4, %41#5, %41#6, %41#7 : vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>
}
scf.yield %20#0, %20#1, %20#2, %20#3, %20#4, %20#5, %20#6, %20#7 : vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>
}
%117 = arith.constant 32 : index
%118 = arith.muli %2, %117  : index
%119 = arith.constant 0 : index
%120 = arith.addi %3, %119  : index
%121 = arith.constant 16 : index
%122 = arith.addi %3, %121  : index
%123 = arith.constant 0 : index
%124 = arith.addi %118, %123  : index
%125 = arith.constant 8 : index
%126 = arith.addi %118, %125  : index
%127 = arith.constant 16 : index
%128 = arith.addi %118, %127  : index
%129 = arith.constant 24 : index
%130 = arith.addi %118, %129  : index
%131 = arith.constant 0 : index
%132 = arith.addi %118, %131  : index
%133 = arith.constant 8 : index
%134 = arith.addi %118, %133  : index
%135 = arith.constant 16 : index
%136 = arith.addi %118, %135  : index
%137 = arith.constant 24 : index
%138 = arith.addi %118, %137  : index
%139 = xegpu.create_nd_tdesc %out : memref<256x32xf32> -> !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %8#0, %139[%124, %120] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
%140 = xegpu.create_nd_tdesc %out : memref<256x32xf32> -> !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %8#1, %140[%126, %120] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
%141 = xegpu.create_nd_tdesc %out : memref<256x32xf32> -> !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %8#2, %141[%128, %120] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
%142 = xegpu.create_nd_tdesc %out : memref<256x32xf32> -> !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %8#3, %142[%130, %120] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
%143 = xegpu.create_nd_tdesc %out : memref<256x32xf32> -> !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %8#4, %143[%132, %122] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
%144 = xegpu.create_nd_tdesc %out : memref<256x32xf32> -> !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %8#5, %144[%134, %122] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
%145 = xegpu.create_nd_tdesc %out : memref<256x32xf32> -> !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %8#6, %145[%136, %122] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
%146 = xegpu.create_nd_tdesc %out : memref<256x32xf32> -> !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %8#7, %146[%138, %122] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
gpu.return
}
}
