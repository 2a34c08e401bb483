// RUN: genx-opt %s --genx-lower-traps --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @k(
// CHECK-NEXT: return
func.func @k() attributes {genx.kernel} {
  genx.trap
  return
}
// CHECK-LABEL: @never(
// CHECK-NEXT: return
func.func private @never() {
  genx.trap unreachable
  return
}

// -----

func.func private @f() {
  // expected-error @+1 {{a function that is not inlined cannot end the thread}}
  genx.trap
  return
}
