// Intel's finalizers take each kind of message that xegpu ops become.
// RUN: genx-translate %s --device pvc | FileCheck %s
// RUN: genx-translate %s --device pvc --emit zebin -o %t
// RUN: %if current-ocloc %{ genx-translate %s --device bmg --emit zebin -o %t --ocloc %current_ocloc %}

!Array = !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2>>
!Square = !xegpu.tensor_desc<16x16xf16>

func.func @forms(%h: memref<64x64xf16>, %b: memref<64x64xi8>, %d: memref<64x64xf64>, %row: memref<256xf32>)
    attributes {genx.kernel} {
  %array = xegpu.create_nd_tdesc %h : memref<64x64xf16> -> !Array
  %square = xegpu.create_nd_tdesc %h : memref<64x64xf16> -> !Square
  // CHECK: lsc_load_block2d.ugm.ca.ca {{.*}} %null:d16.1x32x8nn
  xegpu.prefetch_nd %array[8, 0] : !Array
  // CHECK: d16.2x16x8nn
  %both = xegpu.load_nd %array[0, 0] : !Array -> vector<2x8x16xf16>
  %x = vector.extract %both[0] : vector<8x16xf16> from vector<2x8x16xf16>
  %start = vector.extract %both[1] : vector<8x16xf16> from vector<2x8x16xf16>
  // CHECK: d16.1x16x16nt
  %y = xegpu.load_nd %square[16, 0] : !Square -> vector<16x16xf16>
  // CHECK: d32.1x8x16tn
  %t = xegpu.load_nd %square[32, 0] : !Square -> vector<16x16xf16>
  %z = vector.transpose %t, [1, 0] : vector<16x16xf16> to vector<16x16xf16>
  // CHECK-NOT: mov
  // CHECK-COUNT-2: dpas.hf.hf.8.8
  %p = xegpu.dpas %x, %y, %start : vector<8x16xf16>, vector<16x16xf16>, vector<8x16xf16> -> vector<8x16xf16>
  %q = xegpu.dpas %p, %z : vector<8x16xf16>, vector<16x16xf16> -> vector<8x16xf16>
  %to = xegpu.create_nd_tdesc %h : memref<64x64xf16> -> !xegpu.tensor_desc<8x16xf16>
  // CHECK: lsc_store_block2d.ugm.wb.wb
  xegpu.store_nd %q, %to[0, 0] <{l1_hint = #xegpu.cache_hint<write_back>, l3_hint = #xegpu.cache_hint<write_back>}>
      : vector<8x16xf16>, !xegpu.tensor_desc<8x16xf16>

  %bytes = xegpu.create_nd_tdesc %b : memref<64x64xi8> -> !xegpu.tensor_desc<3x44xi8>
  %few = xegpu.load_nd %bytes[1, 4] : !xegpu.tensor_desc<3x44xi8> -> vector<3x44xi8>
  // CHECK: lsc_store_block2d{{.*}}d8.1x4x3nn
  xegpu.store_nd %few, %bytes[9, 0] : vector<3x44xi8>, !xegpu.tensor_desc<3x44xi8>
  %doubles = xegpu.create_nd_tdesc %d : memref<64x64xf64> -> !xegpu.tensor_desc<5x9xf64>
  %some = xegpu.load_nd %doubles[1, 3] : !xegpu.tensor_desc<5x9xf64> -> vector<5x9xf64>
  // CHECK: lsc_store_block2d{{.*}}d64.1x1x5nn
  xegpu.store_nd %some, %doubles[9, 0] : vector<5x9xf64>, !xegpu.tensor_desc<5x9xf64>

  %line = xegpu.create_nd_tdesc %row : memref<256xf32> -> !xegpu.tensor_desc<48xf32>
  // CHECK: lsc_load.ugm.ca.ca {{.*}} %null
  xegpu.prefetch_nd %line[16] : !xegpu.tensor_desc<48xf32>
  return
}
