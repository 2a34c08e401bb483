// Halves, the null mask, coarse pixel shading, and more lanes than one message has.
// RUN: genx-translate %s --device tgllp --emit visa -o - | FileCheck %s
// RUN: genx-translate %s --device tgllp --emit zebin -o %t
// RUN: not genx-translate %s --device skl --emit visa -o %t 2>&1 | FileCheck %s --check-prefix=SKL
func.func @k(%index: i32, %offsets: i16, %h: vector<8xf16>, %f: vector<16xf32>, %u: vector<40xi32>) attributes {genx.kernel} {
  // CHECK: (p{{[0-9]+}}) sample_lz.RG (M1_NM, 16)
  // SKL: [[@LINE+1]]:{{.*}} error: skl cannot run `sample_lz`: it has no 16-bit sampler parameters
  %halves = lsc.unit "sample_lz" (8) [0, 3] %offsets, %index, %index, %h : (i16, i32, i32, vector<8xf16>) -> vector<16xf16>
  // CHECK: sample_3d.pixel_null_mask.cps.R (M1_NM, 16)
  %masked = lsc.unit "sample_3d" (16) [1, 1, 1] %offsets, %index, %index, %f : (i16, i32, i32, vector<16xf32>) -> vector<24xf32>
  // CHECK-COUNT-2: load_lz.R (M1_NM, 16)
  // CHECK: load_lz.R (M1_NM, 8)
  %many = lsc.unit "load_lz" (40) [0, 1] %offsets, %index, %u : (i16, i32, vector<40xi32>) -> vector<40xi32>
  return
}
