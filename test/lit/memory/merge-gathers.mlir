// RUN: genx-opt %s --genx-merge-gathers=device=pvc | FileCheck %s
!at = vector<16xi64>
!v = vector<16xi32>

// CHECK-LABEL: @two_fields
// CHECK: lsc.load {{.*}} -> vector<32xi32>
// CHECK-NOT: genx.gather
func.func @two_fields(%first: !at) -> (!v, !v) {
  %4 = genx.constant dense<4> : !at
  %second = genx.add %first, %4 : !at
  %x = genx.gather <global, align 4> %first : (!at) -> !v
  %y = genx.gather <global, align 4> %second : (!at) -> !v
  return %x, %y : !v, !v
}
