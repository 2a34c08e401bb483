// RUN: genx-opt %s --genx-lower-fences=device=dg2 | FileCheck %s --check-prefixes=CHECK,LSC
// RUN: genx-opt %s --genx-lower-fences=device=tgllp | FileCheck %s --check-prefixes=CHECK,LEGACY

// CHECK-LABEL: @no_slm
// LSC-NEXT: lsc.fence ugm none group
// LSC-NEXT: lsc.fence ugm flush_l3 gpu
// LEGACY-NEXT: lsc.legacy_fence global
// LEGACY-NEXT: genx.flush_caches 8
// CHECK-NEXT: return
func.func @no_slm() attributes {genx.kernel} {
  genx.fence group
  genx.flush_caches 8
  return
}

// CHECK-LABEL: @legacy_slm
// CHECK-NEXT: lsc.legacy_store
// LSC-NEXT: lsc.fence ugm evict gpu
// LSC-NEXT: lsc.fence slm none group
// LEGACY-NEXT: lsc.legacy_fence global
// CHECK-NEXT: lsc.legacy_fence slm
// CHECK-NEXT: return
func.func @legacy_slm(%at: i32) attributes {genx.kernel} {
  lsc.legacy_store <space = slm, data = d32> %at, %at : (i32, i32) -> ()
  genx.fence gpu
  return
}
