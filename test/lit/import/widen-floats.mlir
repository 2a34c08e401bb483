// RUN: genx-opt %s --genx-widen-floats | FileCheck %s

// CHECK-COUNT-2: arith.extf {{.*}} : f8E5M2 to f32
// CHECK-NEXT:    arith.addf {{.*}} : f32
// CHECK-NEXT:    arith.truncf {{.*}} : f32 to f8E5M2
func.func @sum(%x: f8E5M2, %y: f8E5M2) -> f8E5M2 {
  %sum = arith.addf %x, %y : f8E5M2
  return %sum : f8E5M2
}
