// RUN: genx-translate %s --device skl --emit asm -o - | FileCheck %s
func.func @k(%f: f32, %b: i8) attributes {genx.kernel} {
  %index = arith.constant 1 : i32
  // CHECK-DAG: rd:4; {{.*}}sample unorm
  %unorm = lsc.unit "sample_unorm" (1) [3, 0] %index, %index, %f, %f, %f, %f : (i32, i32, f32, f32, f32, f32) -> vector<64xi16>
  // CHECK-DAG: rd:16; {{.*}}sample 8x8
  %scaled = lsc.unit "avs" (1) [1, 0, 2] %index, %index, %f, %f, %f, %f, %f, %index, %index, %f, %b
      : (i32, i32, f32, f32, f32, f32, f32, i32, i32, f32, i8) -> vector<128xi16>
  // CHECK-DAG: media block read with vertical line stride
  %field = lsc.unit "media_ld" (1) [3, 64, 4, 1] %index, %index, %index : (i32, i32, i32) -> vector<64xi32>
  return
}
