// RUN: genx-opt %s --genx-lower-regions=device=dg2 | FileCheck %s

// CHECK-LABEL: @address_each_lane
// CHECK: %[[OFFSETS:.*]] = genx.constant dense<[0, 12, 24, 36]> : vector<4xi16>
// CHECK-NEXT: %[[EACH:.*]] = genx.add %{{[0-9]+}}, %[[OFFSETS]]
// CHECK-NEXT: genx.read %arg0 <0 [0, 1, 1]> at %[[EACH]]
func.func @address_each_lane(%v: vector<64xi32>, %i: i16) -> vector<4xi32> {
  %0 = genx.read %v <0 [0, 4, 3]> at %i : (vector<64xi32>, i16) -> vector<4xi32>
  return %0 : vector<4xi32>
}

// CHECK-LABEL: @masked_qwords
// CHECK-NEXT: %[[OLD:.*]] = genx.read %arg0 <0 [0, 2, 1]> at %arg2
// CHECK-NEXT: %[[MERGED:.*]] = genx.write %[[OLD]], %arg1 <0 [0, 2, 1]> if %arg3
// CHECK-NEXT: genx.write %arg0, %[[MERGED]] <0 [0, 2, 1]> at %arg2 :
func.func @masked_qwords(%v: vector<8xi64>, %x: vector<2xi64>, %i: i16, %m: vector<2xi1>) -> vector<8xi64> {
  %0 = genx.write %v, %x <0 [0, 2, 1]> at %i if %m : (vector<8xi64>, vector<2xi64>, i16, vector<2xi1>) -> vector<8xi64>
  return %0 : vector<8xi64>
}

// CHECK-LABEL: @write_follows_its_part
// CHECK-NEXT: genx.add
// CHECK-NEXT: genx.write
// CHECK-NEXT: genx.mul
func.func @write_follows_its_part(%v: vector<8xi32>, %x: i32) -> (vector<8xi32>, i32) {
  %part = genx.add %x, %x : i32
  %other = genx.mul %x, %x : i32
  %0 = genx.write %v, %part <3 [0, 1, 1]> : (vector<8xi32>, i32) -> vector<8xi32>
  return %0, %other : vector<8xi32>, i32
}
