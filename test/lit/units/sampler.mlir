// Each finalizer gets the sampler messages in the form that it reads. With an operand too many or too few, the
// messages would have other lengths.
// RUN: genx-translate %s --device skl --emit asm -o - | FileCheck %s
// RUN: genx-translate %s --device dg2 --emit asm -o - | FileCheck %s
// RUN: %if current-ocloc %{ genx-translate %s --device dg2 --ocloc %current_ocloc --emit asm -o - | FileCheck %s %}
// RUN: %if current-ocloc %{ genx-translate %s --device mtl --ocloc %current_ocloc --emit zebin -o %t %}
// RUN: %if current-ocloc %{ genx-translate %s --device bmg --ocloc %current_ocloc --emit asm -o - | FileCheck %s --check-prefix=WIDE %}

// CHECK: wr:1h+6, rd:2; {{.*}}simd16 sample using
// WIDE: wr:1h+3, rd:1; simd16 sample:
!lanes = vector<16xi32>
!mask = vector<16xi1>
!floats = vector<16xf32>
func.func @k(%u: !lanes, %v: !lanes, %f: !floats) attributes {genx.kernel} {
  %offsets = arith.constant 33 : i16
  %image = arith.constant 1 : i32
  %sampler = arith.constant 2 : i32
  %mask = arith.cmpi ne, %u, %v : !lanes
  %sample_3d = lsc.unit "sample_3d" (16) [0, 0, 1] %offsets, %sampler, %image, %f, %f, %f
      : (i16, i32, i32, !floats, !floats, !floats) -> !floats
  %sample_b = lsc.unit "sample_b" (16) [0, 0, 1] %offsets, %sampler, %image, %f, %f, %f
      : (i16, i32, i32, !floats, !floats, !floats) -> !floats
  %sample_c = lsc.unit "sample_c" (16) [0, 0, 1] %offsets, %sampler, %image, %f, %f, %f
      : (i16, i32, i32, !floats, !floats, !floats) -> !floats
  %sample_b_c = lsc.unit "sample_b_c" (16) [0, 0, 1] %offsets, %sampler, %image, %f, %f, %f
      : (i16, i32, i32, !floats, !floats, !floats) -> !floats
  %sample_l = lsc.unit "sample_l" (16) [0, 1] %offsets, %sampler, %image, %f, %f, %f
      : (i16, i32, i32, !floats, !floats, !floats) -> !floats
  %sample_d = lsc.unit "sample_d" (16) [0, 1] %offsets, %sampler, %image, %f, %f, %f
      : (i16, i32, i32, !floats, !floats, !floats) -> !floats
  %sample_l_c = lsc.unit "sample_l_c" (16) [0, 1] %offsets, %sampler, %image, %f, %f, %f
      : (i16, i32, i32, !floats, !floats, !floats) -> !floats
  %sample_d_c = lsc.unit "sample_d_c" (16) [0, 1] %offsets, %sampler, %image, %f, %f, %f
      : (i16, i32, i32, !floats, !floats, !floats) -> !floats
  %sample_lz = lsc.unit "sample_lz" (16) [0, 1] %offsets, %sampler, %image, %f, %f, %f
      : (i16, i32, i32, !floats, !floats, !floats) -> !floats
  %sample_c_lz = lsc.unit "sample_c_lz" (16) [0, 1] %offsets, %sampler, %image, %f, %f, %f
      : (i16, i32, i32, !floats, !floats, !floats) -> !floats
  %load_3d = lsc.unit "load_3d" (16) [0, 8] %offsets, %image, %u, %v if %mask : (i16, i32, !lanes, !lanes, !mask) -> !lanes
  %load_lz = lsc.unit "load_lz" (16) [0, 8] %offsets, %image, %u, %v if %mask : (i16, i32, !lanes, !lanes, !mask) -> !lanes
  %load_2dms_w = lsc.unit "load_2dms_w" (16) [0, 8] %offsets, %image, %u, %v if %mask : (i16, i32, !lanes, !lanes, !mask) -> !lanes
  %load_mcs = lsc.unit "load_mcs" (16) [0, 8] %offsets, %image, %u, %v if %mask : (i16, i32, !lanes, !lanes, !mask) -> !lanes
  return
}
