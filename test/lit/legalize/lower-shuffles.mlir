// RUN: genx-opt %s --genx-lower-shuffles | FileCheck %s

// CHECK-LABEL: @interleave
// CHECK-NEXT: %[[NONE:.*]] = genx.undef
// CHECK-NEXT: %[[EVEN:.*]] = genx.write %[[NONE]], %arg0 <0 [0, 4, 2]>
// CHECK-NEXT: genx.write %[[EVEN]], %arg1 <1 [0, 4, 2]>
func.func @interleave(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<8xi32> {
  %0 = genx.shuffle %x, %y [0, 4, 1, 5, 2, 6, 3, 7] : (vector<4xi32>, vector<4xi32>) -> vector<8xi32>
  return %0 : vector<8xi32>
}

// CHECK-LABEL: @most_lanes_stay
// CHECK-NEXT: genx.write %arg0, %arg1 <2 [0, 1, 1]>
// CHECK-NEXT: return
func.func @most_lanes_stay(%x: vector<4xi32>, %y: i32) -> vector<4xi32> {
  %0 = genx.shuffle %x, %y [0, 1, 4, 3] : (vector<4xi32>, i32) -> vector<4xi32>
  return %0 : vector<4xi32>
}
