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
