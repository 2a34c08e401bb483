// RUN: genx-opt %s --genx-share-addresses=device=bmg | FileCheck %s --check-prefixes=CHECK,FREE
// RUN: genx-opt %s --genx-share-addresses=device=dg2 | FileCheck %s --check-prefixes=CHECK,ADDED

// CHECK-LABEL: @offsets
// FREE-NEXT: lsc.store_block <space = global, data = d32, offset = 64> %arg0, %arg1
// FREE-NEXT: lsc.store_block <space = global, data = d32, offset = 72> %arg0, %arg1
// ADDED: %[[FAR:.*]] = genx.constant 72 : i64
// ADDED: %[[AT:.*]] = genx.add %arg0, %[[FAR]]
// ADDED: lsc.store_block <space = global, data = d32> %[[AT]], %arg1
func.func @offsets(%p: i64, %x: i32) {
  %step = genx.constant 64 : i64
  %q = genx.add %p, %step : i64
  lsc.store_block <space = global, data = d32> %q, %x : (i64, i32) -> ()
  lsc.store_block <space = global, data = d32, offset = 8> %q, %x : (i64, i32) -> ()
  return
}
