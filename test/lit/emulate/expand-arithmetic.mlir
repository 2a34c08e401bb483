// RUN: genx-opt %s --genx-expand-arithmetic=device=tgllp --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @predicates
// CHECK-NEXT: %[[SUM:.*]] = genx.xor %arg0, %arg1
// CHECK-NEXT: genx.and %[[SUM]], %arg1
func.func @predicates(%x: i1, %y: i1) -> i1 {
  %0 = genx.add %x, %y : i1
  %1 = genx.mul %0, %y : i1
  return %1 : i1
}

// CHECK-LABEL: @bytes
// CHECK: genx.mul {{.*}} : i16
// CHECK: genx.ctpop {{.*}} : i32
func.func @bytes(%x: i8) -> i8 {
  %0 = genx.mul %x, %x : i8
  %1 = genx.ctpop %0 : i8
  return %1 : i8
}

// CHECK-LABEL: @halves_round_as_floats
// CHECK-NEXT: genx.fconvert %arg0 : f16 to f32
// CHECK-NEXT: genx.floor %0 : f32
// CHECK-NEXT: genx.fconvert %1 : f32 to f16
func.func @halves_round_as_floats(%x: f16) -> f16 {
  %0 = genx.floor %x : f16
  return %0 : f16
}

// CHECK-LABEL: @boolean_function
// CHECK-NEXT: %[[PAIR:.*]] = genx.and %arg0, %arg1
// CHECK-NEXT: genx.and %[[PAIR]], %arg2
func.func @boolean_function(%x: i32, %y: i32, %z: i32) -> i32 {
  %0 = genx.bfn 128 %x, %y, %z : i32
  return %0 : i32
}

// -----
func.func @narrow_floats(%x: f32) -> i32 {
  // expected-error @+1 {{tgllp cannot run `genx.to_tf32`: it has no tf32 conversions}}
  %0 = genx.to_tf32 %x : (f32) -> i32
  return %0 : i32
}

// -----
func.func @mode(%x: f32) -> f32 attributes {genx.float_mode = #genx.float_mode<rounding = up>} {
  // expected-error @+1 {{on tgllp, this `genx.math` is built from ops that must round to nearest}}
  %0 = genx.math exp %x : f32
  return %0 : f32
}
