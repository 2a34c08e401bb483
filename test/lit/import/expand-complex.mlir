// RUN: genx-opt %s --genx-expand-complex | FileCheck %s

// CHECK-COUNT-2: arith.addf
// CHECK: complex.create
func.func @sum(%x: complex<f32>, %y: complex<f32>) -> complex<f32> {
  %sum = complex.add %x, %y : complex<f32>
  return %sum : complex<f32>
}
