// RUN: genx-opt %s --genx-emulate=device=pvc | FileCheck %s

// CHECK-LABEL: @by_constant
// CHECK-DAG: %[[MULTIPLIER:.*]] = genx.constant dense<-858993459>
// CHECK-DAG: %[[SHIFT:.*]] = genx.constant dense<3>
// CHECK: %[[HIGH:.*]] = genx.umulh %arg0, %[[MULTIPLIER]]
// CHECK-NEXT: %[[QUOTIENT:.*]] = genx.lshr %[[HIGH]], %[[SHIFT]]
// CHECK-NEXT: return %[[QUOTIENT]]
func.func @by_constant(%x: vector<16xi32>) -> vector<16xi32> {
  %ten = genx.constant dense<10> : vector<16xi32>
  %0 = genx.udiv %x, %ten : vector<16xi32>
  return %0 : vector<16xi32>
}

// The quotient and the remainder share one reciprocal, which is a scalar.
// CHECK-LABEL: @by_scalar
// CHECK: genx.native_inv {{.*}} : f32
// CHECK-NOT: native_inv
// CHECK: return
func.func @by_scalar(%x: vector<16xi32>, %y: i32) -> (vector<16xi32>, vector<16xi32>) {
  %divisor = genx.read %y <0 [0, 16, 0]> : (i32) -> vector<16xi32>
  %0 = genx.sdiv %x, %divisor : vector<16xi32>
  %1 = genx.srem %x, %divisor : vector<16xi32>
  return %0, %1 : vector<16xi32>, vector<16xi32>
}

// CHECK-LABEL: @floats
// CHECK-NEXT: genx.fdiv %arg0, %arg1 : f32
// CHECK-NEXT: %[[INVERSE:.*]] = genx.native_inv %arg1
// CHECK-NEXT: genx.fmul %arg0, %[[INVERSE]]
// CHECK-NEXT: genx.native_sqrt %arg0
func.func @floats(%x: f32, %y: f32) -> (f32, f32, f32) {
  %0 = genx.fdiv %x, %y : f32
  %1 = genx.fdiv %x, %y fastmath<arcp> : f32
  %2 = genx.sqrt %x fastmath<afn> : f32
  return %0, %1, %2 : f32, f32, f32
}
