// RUN: genx-opt %s --genx-optimize=device=pvc | FileCheck %s --check-prefixes=CHECK,APART
// RUN: genx-opt %s '--genx-optimize=device=pvc always-fuse=1' | FileCheck %s --check-prefixes=CHECK,FUSED

// CHECK-LABEL: @through_an_array
// APART-NEXT: %[[SQUARE:.*]] = genx.fmul %arg0, %arg0
// APART-NEXT: genx.fadd %[[SQUARE]], %arg0
// FUSED-NEXT: genx.fma %arg0, %arg0, %arg0
// CHECK-NEXT: return
func.func @through_an_array(%x: f32) -> f32 {
  %array = genx.alloca 4 align 4
  %square = genx.fmul %x, %x : f32
  genx.store <private, align 4> %array, %square : (i64, f32) -> ()
  %loaded = genx.load <private, align 4> %array : (i64) -> f32
  %sum = genx.fadd %loaded, %x : f32
  return %sum : f32
}
