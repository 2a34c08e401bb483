// RUN: genx-opt %s --genx-lower-atomics=device=pvc | FileCheck %s
// RUN: genx-opt %s --genx-lower-atomics=device=tgllp --verify-diagnostics

// CHECK-LABEL: @message
// CHECK-NEXT: lsc.atomic fadd <space = global, data = d32> %arg0, %arg1
func.func @message(%p: i64, %x: f32) -> f32 {
  %old = genx.atomic fadd global %p, %x : (i64, f32) -> f32
  return %old : f32
}

// Both are lowered, though the first splits their block.
// CHECK-LABEL: @loops
// CHECK: ^[[FIRST:bb[0-9]]](
// CHECK: lsc.atomic compare_exchange <space = slm, data = d32>
// CHECK: cf.cond_br %{{[0-9]+}}, ^[[FIRST]](
// CHECK: lsc.atomic compare_exchange <space = slm, data = d64>
func.func @loops(%p: i32, %x: i8, %y: i64) {
  %byte = genx.atomic add slm %p, %x : (i32, i8) -> i8
  // expected-error @+1 {{tgllp has no atomics on i64 in slm memory}}
  %qword = genx.atomic add slm %p, %y : (i32, i64) -> i64
  return
}
