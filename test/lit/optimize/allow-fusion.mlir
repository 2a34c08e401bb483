// RUN: genx-opt %s --genx-allow-fusion | FileCheck %s

// CHECK-LABEL: @products_and_sums
// CHECK-NEXT: genx.fmul %arg0, %arg0 fastmath<nnan,contract>
// CHECK-NEXT: genx.fadd %0, %arg0 fastmath<contract>
// CHECK-NEXT: genx.fsub %1, %arg0 fastmath<contract>
// CHECK-NEXT: genx.fdiv %2, %arg0 : f32
func.func @products_and_sums(%x: f32) -> f32 {
  %0 = genx.fmul %x, %x fastmath<nnan> : f32
  %1 = genx.fadd %0, %x : f32
  %2 = genx.fsub %1, %x : f32
  %3 = genx.fdiv %2, %x : f32
  return %3 : f32
}
