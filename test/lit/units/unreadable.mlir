// What no finalizer reads is emitted as vISA, and refused by name for a binary.
// RUN: genx-translate %s --device skl --emit visa -o - | FileCheck %s
// RUN: not genx-translate %s --device skl --emit zebin -o %t 2>&1 | FileCheck %s --check-prefix=VA
// RUN: grep -v '"va.erode' %s | not genx-translate - --device skl --emit spirv -o %t 2>&1 | FileCheck %s --check-prefix=SEND
func.func @k(%index: i32, %f: f32, %data: vector<8xi32>) attributes {genx.kernel} {
  // CHECK: va.erode t{{[0-9]+}} s{{[0-9]+}} {{.*}} VA_ED_32x4
  // VA: unreadable.mlir:[[@LINE+1]]:{{.*}}error: Intel's finalizers cannot read `va.erode`
  %eroded = lsc.unit "va.erode" (1) [1] %index, %index, %f, %f : (i32, i32, f32, f32) -> vector<4xi32>
  // CHECK: raw_sendsc.5.1.0.0 (M1_NM, 8)
  // SEND: error: Intel's finalizers cannot read `raw_sendsc`
  lsc.unit "raw_sendsc" (8) [5, 1, 0, 0] %index, %index, %data : (i32, i32, vector<8xi32>) -> ()
  return
}
