// RUN: genx-opt %s --genx-fuse-logic=device=pvc | FileCheck %s
// RUN: genx-opt %s --genx-fuse-logic=device=tgllp | not grep genx.bfn
!v = vector<16xi32>

// CHECK-LABEL: @three_values
// CHECK-NEXT: %[[BITS:.*]] = genx.bfn 234 %arg2, %arg0, %arg1
// CHECK-NEXT: genx.xor %[[BITS]], %arg3
func.func @three_values(%x: !v, %y: !v, %z: !v, %fourth: !v) -> !v {
  %0 = genx.and %x, %y : !v
  %1 = genx.or %0, %z : !v
  %2 = genx.xor %1, %fourth : !v
  return %2 : !v
}

// CHECK-LABEL: @shared_result_stays
// CHECK-NEXT: genx.and
// CHECK-NEXT: genx.or
func.func @shared_result_stays(%x: !v, %y: !v, %z: !v) -> (!v, !v) {
  %0 = genx.and %x, %y : !v
  %1 = genx.or %0, %z : !v
  return %0, %1 : !v, !v
}
