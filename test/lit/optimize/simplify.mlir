// RUN: genx-opt %s --genx-simplify | FileCheck %s

// CHECK-LABEL: @read_of_read
// CHECK-NEXT: genx.read %arg0 <3 [0, 4, 4]>
// CHECK-NEXT: return
func.func @read_of_read(%v: vector<32xi32>) -> vector<4xi32> {
  %a = genx.read %v <1 [0, 8, 2]> : (vector<32xi32>) -> vector<8xi32>
  %b = genx.read %a <1 [0, 4, 2]> : (vector<8xi32>) -> vector<4xi32>
  return %b : vector<4xi32>
}

// CHECK-LABEL: @halves_cancel
// CHECK-NEXT: return %arg1
func.func @halves_cancel(%lo: vector<4xi32>, %hi: vector<4xi32>) -> vector<4xi32> {
  %u = genx.undef : vector<8xi32>
  %a = genx.write %u, %hi <1 [0, 4, 2]> : (vector<8xi32>, vector<4xi32>) -> vector<8xi32>
  %b = genx.write %a, %lo <0 [0, 4, 2]> : (vector<8xi32>, vector<4xi32>) -> vector<8xi32>
  %wide = genx.bitcast %b : vector<8xi32> to vector<4xi64>
  %c = genx.bitcast %wide : vector<4xi64> to vector<8xi32>
  %r = genx.read %c <1 [0, 4, 2]> : (vector<8xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}

// CHECK-LABEL: @overwritten
// CHECK-NEXT: %[[U:.*]] = genx.undef
// CHECK-NEXT: genx.write %[[U]], %arg1
func.func @overwritten(%v: vector<8xi32>, %x: vector<4xi32>, %y: vector<4xi32>) -> vector<8xi32> {
  %a = genx.write %v, %x <0 [0, 4, 2]> : (vector<8xi32>, vector<4xi32>) -> vector<8xi32>
  %b = genx.write %a, %y <1 [0, 4, 2]> : (vector<8xi32>, vector<4xi32>) -> vector<8xi32>
  return %b : vector<8xi32>
}

// CHECK-LABEL: @uniform
// CHECK-NEXT: %[[S:.*]] = genx.fmul %arg0, %arg0 : f32
// CHECK-NEXT: genx.read %[[S]] <0 [0, 4, 0]>
func.func @uniform(%x: f32) -> vector<4xf32> {
  %v = genx.shuffle %x [0, -1, 0, 0] : (f32) -> vector<4xf32>
  %r = genx.fmul %v, %v : vector<4xf32>
  return %r : vector<4xf32>
}
