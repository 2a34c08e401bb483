// RUN: genx-opt %s --genx-combine | FileCheck %s

// CHECK-LABEL: @fuses_only_with_contract
// CHECK-NEXT: genx.fma %arg0, %arg0, %arg1
// CHECK-NEXT: genx.fmul
// CHECK-NEXT: genx.fadd
func.func @fuses_only_with_contract(%x: f32, %y: f32) -> (f32, f32) {
  %p = genx.fmul %x, %x fastmath<contract> : f32
  %fused = genx.fadd %y, %p fastmath<contract> : f32
  %q = genx.fmul %y, %y : f32
  %apart = genx.fadd %q, %x fastmath<contract> : f32
  return %fused, %apart : f32, f32
}

// CHECK-LABEL: @divides_by_constants
// CHECK: %[[QUARTER:.*]] = genx.constant 2.5{{0*}}e-01
// CHECK: genx.fmul %arg0, %[[QUARTER]]
// CHECK-NEXT: genx.fdiv
func.func @divides_by_constants(%x: f32) -> (f32, f32) {
  %four = genx.constant 4.0 : f32
  %three = genx.constant 3.0 : f32
  %exact = genx.fdiv %x, %four : f32
  %inexact = genx.fdiv %x, %three : f32
  return %exact, %inexact : f32, f32
}

// CHECK-LABEL: @integers
// CHECK-DAG: %[[FIVE:.*]] = genx.constant 5 : i32
// CHECK-DAG: %[[MINUS_EIGHT:.*]] = genx.constant -8 : i32
// CHECK: %[[A:.*]] = genx.shl %arg0, %[[FIVE]]
// CHECK-NEXT: %[[B:.*]] = genx.add %[[A]], %[[MINUS_EIGHT]]
// CHECK-NEXT: genx.umin %[[B]], %arg0
func.func @integers(%x: i32) -> i32 {
  %four = genx.constant 4 : i32
  %eight = genx.constant 8 : i32
  %0 = genx.mul %x, %four : i32
  %1 = genx.mul %0, %eight : i32
  %2 = genx.sub %1, %eight : i32
  %less = genx.icmp ult %2, %x : i32
  %3 = genx.select %less, %2, %x : i32
  return %3 : i32
}

// CHECK-LABEL: @any_bit
// CHECK-NEXT: genx.any %arg0
func.func @any_bit(%m: vector<16xi1>) -> i1 {
  %zero = genx.constant 0 : i16
  %bits = genx.bitcast %m : vector<16xi1> to i16
  %any = genx.icmp ne %bits, %zero : i16
  return %any : i1
}
