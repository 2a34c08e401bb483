// RUN: genx-opt %s --genx-spread-lanes | FileCheck %s

// CHECK-LABEL: @squares
// CHECK-NOT: genx.simt_lane
// CHECK: genx.mul {{.*}} : vector<8xi32>
func.func @squares(%all: vector<8xi32>) -> vector<8xi32> {
  %lane = genx.simt_lane 8
  %square = genx.mul %lane, %lane : i32
  %short = genx.trunc %lane : i32 to i16
  %4 = genx.constant 4 : i16
  %at = genx.mul %short, %4 : i16
  %new = genx.write %all, %square <0 [0, 1, 1]> at %at : (vector<8xi32>, i32, i16) -> vector<8xi32>
  return %new : vector<8xi32>
}
