// RUN: genx-opt %s --genx-find-contiguous --split-input-file --verify-diagnostics | FileCheck %s

// The gather becomes a load, which then loses the lanes that its mask leaves out.
// CHECK-LABEL: @gathers
// CHECK: genx.load <global, align 4> %{{[0-9]+}} : (i64) -> vector<2xi32>
// CHECK: %[[ONE:.*]] = genx.load <global, align 4> %arg0 : (i64) -> i32
// CHECK-NEXT: genx.read %[[ONE]] <0 [0, 4, 0]>
// CHECK-NEXT: genx.gather <global, align 4, volatile = true>
func.func @gathers(%p: i64) {
  %same = genx.read %p <0 [0, 4, 0]> : (i64) -> vector<4xi64>
  %steps = genx.constant dense<[0, 4, 8, 12]> : vector<4xi64>
  %middle = genx.constant dense<[false, true, true, false]> : vector<4xi1>
  %at = genx.add %same, %steps : vector<4xi64>
  %a = genx.gather <global, align 4> %at if %middle : (vector<4xi64>, vector<4xi1>) -> vector<4xi32>
  %b = genx.gather <global, align 4> %same : (vector<4xi64>) -> vector<4xi32>
  %c = genx.gather <global, align 4, volatile = true> %at : (vector<4xi64>) -> vector<4xi32>
  return
}

// -----
func.func @not_imported(%m: memref<i32>) {
  // expected-error @+1 {{`memref.load` must go through `genx-import` first}}
  %x = memref.load %m[] : memref<i32>
  return
}
