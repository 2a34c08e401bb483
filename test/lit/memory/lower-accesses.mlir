// RUN: genx-opt %s --genx-lower-accesses=device=pvc --split-input-file --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,LSC
// RUN: genx-opt %s --genx-lower-accesses=device=skl --split-input-file --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,LEGACY

// CHECK-LABEL: @block_and_lanes
// LSC-NEXT: lsc.load_block <space = global, data = d32, vector = 8> %arg0
// LSC: lsc.store <space = global, data = d16u32> {{.*}} if %arg3
// LEGACY-NEXT: lsc.legacy_load_block global aligned %arg0
// LEGACY: lsc.legacy_store <space = global, data = d16u32> {{.*}} if %arg3
func.func @block_and_lanes(%p: i64, %at: vector<8xi64>, %x: vector<8xi16>, %m: vector<8xi1>) {
  %v = genx.load <global, align 16> %p : (i64) -> vector<8xi32>
  genx.scatter <global, align 2> %at, %x if %m : (vector<8xi64>, vector<8xi16>, vector<8xi1>) -> ()
  return
}

// -----
func.func @no_such_policy(%p: i64, %x: i32) {
  %own = genx.own %p <bytes = 16, l1 = cached, l3 = cached>
  // expected-error @+1 {{does not allow the cache controls <cached, cached> on a store}}
  genx.store <global, align 4> %own, %x : (i64, i32) -> ()
  return
}
