// RUN: genx-opt %s --genx-memory=device=bmg | FileCheck %s

// CHECK-LABEL: @neighbours_share_an_address
// CHECK: lsc.store_block <space = global, data = d32, offset = -4> [[AT:%.*]], %arg2
// CHECK-NEXT: lsc.store_block <space = global, data = d32, offset = 4> [[AT]], %arg2
func.func @neighbours_share_an_address(%p: i64, %i: i64, %x: i32) attributes {genx.kernel} {
  %one = genx.constant 1 : i64
  %four = genx.constant 4 : i64
  %before = genx.sub %i, %one : i64
  %after = genx.add %i, %one : i64
  %low = genx.mul %before, %four : i64
  %high = genx.mul %after, %four : i64
  %left = genx.add %p, %low : i64
  %right = genx.add %p, %high : i64
  genx.store <global, align 4> %left, %x : (i64, i32) -> ()
  genx.store <global, align 4> %right, %x : (i64, i32) -> ()
  return
}

// `%i` may be negative, so the shared address is the lowest that is accessed.
// CHECK-LABEL: @slm_base_is_in_bounds
// CHECK: [[AT:%.*]] = genx.add %arg0,
// CHECK: lsc.store_block <space = slm, data = d32> [[AT]],
// CHECK: lsc.store_block <space = slm, data = d32, offset = 56> [[AT]],
// CHECK-NEXT: lsc.fence ugm evict gpu
// CHECK-NEXT: lsc.fence slm none group
func.func @slm_base_is_in_bounds(%i: i32) attributes {genx.kernel} {
  %near = genx.constant 8 : i32
  %far = genx.constant 64 : i32
  %a = genx.add %i, %near : i32
  %b = genx.add %i, %far : i32
  genx.store <slm, align 4> %a, %i : (i32, i32) -> ()
  genx.store <slm, align 4> %b, %i : (i32, i32) -> ()
  genx.fence gpu
  return
}
