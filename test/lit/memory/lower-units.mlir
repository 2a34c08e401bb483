// RUN: genx-opt %s --genx-lower-units=device=dg2 | FileCheck %s --check-prefixes=CHECK,PORT
// RUN: genx-opt %s --genx-lower-units=device=bmg --split-input-file --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,LSC
!lanes = vector<16xi32>

// A last coordinate of zero is dropped, and the fence waits for the image.
// CHECK-LABEL: @image
// PORT: lsc.unit "gather4_typed" (16) [1] %arg0, %arg1 :
// PORT-NEXT: lsc.legacy_fence global
// LSC: lsc.unit "lsc_load_quad.tgm" (16) {{.*}} %arg0, %arg1 :
// LSC-NEXT: lsc.unit "lsc_fence.tgm"
// CHECK-NEXT: genx.fence gpu
func.func @image(%image: i32, %u: !lanes) {
  %zero = genx.constant dense<0> : !lanes
  %x = lsc.unit "gather4_typed" (16) [1] %image, %u, %zero : (i32, !lanes, !lanes) -> !lanes
  genx.fence gpu
  return
}

// -----
func.func @plane(%image: i32, %x: i32) {
  // expected-error @+1 {{bmg has no blocks of an image's fields or planes}}
  %block = lsc.unit "media_ld" (1) [0, 16, 4, 1] %image, %x, %x : (i32, i32, i32) -> vector<64xi8>
  return
}
