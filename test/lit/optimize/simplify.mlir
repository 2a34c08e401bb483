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

// CHECK-LABEL: @negations
// CHECK-NEXT: %[[ONE:.*]] = genx.constant 1 : i32
// CHECK-NEXT: %[[AT_MOST:.*]] = genx.icmp sle %arg1, %[[ONE]]
// CHECK-NEXT: %[[CHOSEN:.*]] = genx.select %arg0, %[[ONE]], %arg1
// CHECK-NEXT: return %[[AT_MOST]], %[[CHOSEN]]
func.func @negations(%c: i1, %x: i32) -> (i1, i32) {
  %true = genx.constant true
  %one = genx.constant 1 : i32
  %less = genx.icmp slt %one, %x : i32
  %not_less = genx.xor %less, %true : i1
  %not_c = genx.xor %c, %true : i1
  %chosen = genx.select %not_c, %x, %one : i32
  return %not_less, %chosen : i1, i32
}

// CHECK-LABEL: @constant_index_and_mask
// CHECK-NEXT: %[[PART:.*]] = genx.read %arg0 <2 [0, 2, 1]> :
// CHECK-NEXT: genx.write %arg1, %[[PART]] <2 [0, 2, 1]> :
func.func @constant_index_and_mask(%v: vector<8xi32>, %w: vector<8xi32>) -> vector<8xi32> {
  %i = genx.constant 8 : i16
  %all = genx.constant dense<true> : vector<2xi1>
  %r = genx.read %v <0 [0, 2, 1]> at %i : (vector<8xi32>, i16) -> vector<2xi32>
  %s = genx.write %w, %r <0 [0, 2, 1]> at %i if %all : (vector<8xi32>, vector<2xi32>, i16, vector<2xi1>) -> vector<8xi32>
  return %s : vector<8xi32>
}

// CHECK-LABEL: @switch_on_constant
// CHECK-NEXT: return %arg1
func.func @switch_on_constant(%x: i32, %y: i32) -> i32 {
  %two = genx.constant 2 : i32
  cf.switch %two : i32, [default: ^done(%x : i32), 2: ^done(%y : i32)]
^done(%r: i32):
  return %r : i32
}
