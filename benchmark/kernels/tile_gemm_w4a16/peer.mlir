// Written by make_peers.py. Level: lane.
gpu.module @kernels {
gpu.func @tile_gemm_w4a16(%a: memref<128x256xf16>, %b: memref<32x64xi32>, %scales: memref<8x64xf16>, %c: memref<128x64xf32>, %inner: index) kernel attributes {intel_reqd_sub_group_size = 16 : i32} {
%0 = gpu.block_id y
%1 = arith.constant 32 : index
%2 = arith.muli %0, %1  : index
%3 = gpu.block_id x
%4 = arith.constant 32 : index
%5 = arith.muli %3, %4  : index
%6 = xegpu.create_nd_tdesc %c : memref<128x64xf32> -> !xegpu.tensor_desc<8x16xf32>
%7 = arith.constant 0 : index
%8 = arith.addi %5, %7  : index
%9 = arith.constant 16 : index
%10 = arith.addi %5, %9  : index
%11 = arith.constant 0 : index
%12 = arith.addi %2, %11  : index
%13 = arith.constant 8 : index
%14 = arith.addi %2, %13  : index
%15 = arith.constant 16 : index
%16 = arith.addi %2, %15  : index
%17 = arith.constant 24 : index
%18 = arith.addi %2, %17  : index
%19 = arith.constant 0 : index
%20 = arith.addi %2, %19  : index
%21 = arith.constant 8 : index
%22 = arith.addi %2, %21  : index
%23 = arith.constant 16 : index
%24 = arith.addi %2, %23  : index
%25 = arith.constant 24 : index
%26 = arith.addi %2, %25  : index
%27 = xegpu.load_nd %6[%12, %8]  : !xegpu.tensor_desc<8x16xf32> -> vector<8xf32>
%28 = xegpu.load_nd %6[%14, %8]  : !xegpu.tensor_desc<8x16xf32> -> vector<8xf32>
%29 = xegpu.load_nd %6[%16, %8]  : !xegpu.tensor_desc<8x16xf32> -> vector<8xf32>
%30 = xegpu.load_nd %6[%18, %8]  : !xegpu.tensor_desc<8x16xf32> -> vector<8xf32>
%31 = xegpu.load_nd %6[%20, %10]  : !xegpu.tensor_desc<8x16xf32> -> vector<8xf32>
%32 = xegpu.load_nd %6[%22, %10]  : !xegpu.tensor_desc<8x16xf32> -> vector<8xf32>
%33 = xegpu.load_nd %6[%24, %10]  : !xegpu.tensor_desc<8x16xf32> -> vector<8xf32>
%34 = xegpu.load_nd %6[%26, %10]  : !xegpu.tensor_desc<8x16xf32> -> vector<8xf32>
%35 = arith.constant 0 : index
%36 = arith.constant 32 : index
%37:8 = scf.for %46 = %35 to %inner step %36 iter_args(%38 = %27, %39 = %28, %40 = %29, %41 = %30, %42 = %31, %43 = %32, %44 = %33, %45 = %34) -> (vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>) {
%47 = arith.constant 0 : index
%48 = arith.addi %5, %47  : index
%49 = arith.constant 16 : index
%50 = arith.addi %5, %49  : index
%51 = xegpu.create_nd_tdesc %b : memref<32x64xi32> -> !xegpu.tensor_desc<4x16xi32>
%52 = arith.constant 8 : index
%53 = arith.divui %46, %52  : index
%54 = xegpu.load_nd %51[%53, %48]  : !xegpu.tensor_desc<4x16xi32> -> vector<4xi32>
%55 = vector.bitcast %54 : vector<4xi32> to vector<8xi16>
%56 = xegpu.create_nd_tdesc %scales : memref<8x64xf16> -> !xegpu.tensor_desc<1x16xf16>
%57 = arith.constant 32 : index
%58 = arith.divui %46, %57  : index
%59 = xegpu.load_nd %56[%58, %48]  : !xegpu.tensor_desc<1x16xf16> -> vector<1xf16>
%60 = vector.extract %59[0] : f16 from vector<1xf16>
%61 = vector.broadcast %60 : f16 to vector<16xf16>
%62 = vector.shuffle %55, %55 [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3] : vector<8xi16>, vector<8xi16>
%63 = arith.constant dense<[12, 8, 4, 0, 12, 8, 4, 0, 12, 8, 4, 0, 12, 8, 4, 0]> : vector<16xi16>
%64 = arith.shli %62, %63  : vector<16xi16>
%65 = arith.constant dense<12> : vector<16xi16>
%66 = arith.shrsi %64, %65  : vector<16xi16>
%67 = arith.sitofp %66 : vector<16xi16> to vector<16xf16>
%68 = arith.mulf %67, %61  : vector<16xf16>
%69 = vector.shuffle %55, %55 [4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7] : vector<8xi16>, vector<8xi16>
%70 = arith.constant dense<[12, 8, 4, 0, 12, 8, 4, 0, 12, 8, 4, 0, 12, 8, 4, 0]> : vector<16xi16>
%71 = arith.shli %69, %70  : vector<16xi16>
%72 = arith.constant dense<12> : vector<16xi16>
%73 = arith.shrsi %71, %72  : vector<16xi16>
%74 = arith.sitofp %73 : vector<16xi16> to vector<16xf16>
%75 = arith.mulf %74, %61  : vector<16xf16>
%76 = xegpu.create_nd_tdesc %b : memref<32x64xi32> -> !xegpu.tensor_desc<4x16xi32>
%77 = arith.constant 8 : index
%78 = arith.divui %46, %77  : index
%79 = xegpu.load_nd %76[%78, %50]  : !xegpu.tensor_desc<4x16xi32> -> vector<4xi32>
%80 = vector.bitcast %79 : vector<4xi32> to vector<8xi16>
%81 = xegpu.create_nd_tdesc %scales : memref<8x64xf16> -> !xegpu.tensor_desc<1x16xf16>
%82 = arith.constant 32 : index
%83 = arith.divui %46, %82  : index
%84 = xegpu.load_nd %81[%83, %50]  : !xegpu.tensor_desc<1x16xf16> -> vector<1xf16>
%85 = vector.extract %84[0] : f16 from vector<1xf16>
%86 = vector.broadcast %85 : f16 to vector<16xf16>
%87 = vector.shuffle %80, %80 [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3] : vector<8xi16>, vector<8xi16>
%88 = arith.constant dense<[12, 8, 4, 0, 12, 8, 4, 0, 12, 8, 4, 0, 12, 8, 4, 0]> : vector<16xi16>
%89 = arith.shli %87, %88  : vector<16xi16>
%90 = arith.constant dense<12> : vector<16xi16>
%91 = arith.shrsi %89, %90  : vector<16xi16>
%92 = arith.sitofp %91 : vector<16xi16> to vector<16xf16>
%93 = arith.mulf %92, %86  : vector<16xf16>
%94 = vector.shuffle %80, %80 [4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7] : vector<8xi16>, vector<8xi16>
%95 = arith.constant dense<[12, 8, 4, 0, 12, 8, 4, 0, 12, 8, 4, 0, 12, 8, 4, 0]> : vector<16xi16>
%96 = arith.shli %94, %95  : vector<16xi16>
%97 = arith.constant dense<12> : vector<16xi16>
%98 = arith.shrsi %96, %97  : vector<16xi16>
%99 = arith.sitofp %98 : vector<16xi16> to vector<16xf16>
%100 = arith.mulf %99, %86  : vector<16xf16>
%101 = arith.constant 0 : index
%102 = arith.addi %46, %101  : index
%103 = arith.constant 16 : index
%104 = arith.addi %46, %103  : index
%105 = arith.constant 0 : index
%106 = arith.addi %2, %105  : index
%107 = arith.constant 16 : index
%108 = arith.addi %2, %107  : index
%109 = xegpu.create_nd_tdesc %a : memref<128x256xf16> -> !xegpu.tensor_desc<16x16xf16>
%110 = xegpu.load_nd %109[%106, %102]  : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%111 = xegpu.create_nd_tdesc %a : memref<128x256xf16> -> !xegpu.tensor_desc<16x16xf16>
%112 = xegpu.load_nd %111[%108, %102]  : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%113 = arith.constant 0 : index
%114 = arith.addi %2, %113  : index
%115 = arith.constant 16 : index
%116 = arith.addi %2, %115  : index
%117 = xegpu.create_nd_tdesc %a : memref<128x256xf16> -> !xegpu.tensor_desc<16x16xf16>
%118 = xegpu.load_nd %117[%114, %104]  : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%119 = xegpu.create_nd_tdesc %a : memref<128x256xf16> -> !xegpu.tensor_desc<16x16xf16>
%120 = xegpu.load_nd %119[%116, %104]  : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
%121 = vector.extract_strided_slice %110 {offsets = [0], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%122 = vector.extract_strided_slice %110 {offsets = [8], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%123 = vector.extract_strided_slice %112 {offsets = [0], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%124 = vector.extract_strided_slice %112 {offsets = [8], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%125 = vector.extract_strided_slice %118 {offsets = [0], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%126 = vector.extract_strided_slice %118 {offsets = [8], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%127 = vector.extract_strided_slice %120 {offsets = [0], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%128 = vector.extract_strided_slice %120 {offsets = [8], sizes = [8], strides = [1]} : vector<16xf16> to vector<8xf16>
%129 = xegpu.dpas %121, %68, %38 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%130 = xegpu.dpas %122, %68, %39 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%131 = xegpu.dpas %123, %68, %40 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%132 = xegpu.dpas %124, %68, %41 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%133 = xegpu.dpas %121, %93, %42 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%134 = xegpu.dpas %122, %93, %43 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%135 = xegpu.dpas %123, %93, %44 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%136 = xegpu.dpas %124, %93, %45 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%137 = xegpu.dpas %125, %75, %129 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%138 = xegpu.dpas %126, %75, %130 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%139 = xegpu.dpas %127, %75, %131 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%140 = xegpu.dpas %128, %75, %132 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%141 = xegpu.dpas %125, %100, %133 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%142 = xegpu.dpas %126, %100, %134 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%143 = xegpu.dpas %127, %100, %135 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
%144 = xegpu.dpas %128, %100, %136 : vector<8xf16>, vector<16xf16>, vector<8xf32> -> vector<8xf32>
scf.yield %137, %138, %139, %140, %141, %142, %143, %144 : vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>, vector<8xf32>
}
xegpu.store_nd %37#0, %6[%12, %8] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %37#1, %6[%14, %8] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %37#2, %6[%16, %8] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %37#3, %6[%18, %8] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %37#4, %6[%20, %10] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %37#5, %6[%22, %10] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %37#6, %6[%24, %10] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
xegpu.store_nd %37#7, %6[%26, %10] : vector<8xf32>, !xegpu.tensor_desc<8x16xf32>
gpu.return
}
}
