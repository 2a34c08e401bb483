// Remarks show only when they are asked for, and the promotion limits reach the pass that makes them.

// RUN: genx-translate %s --device pvc -o /dev/null 2>&1 | count 0
// RUN: genx-translate %s --device pvc -o /dev/null --remarks 2>&1 | FileCheck %s
// RUN: genx-translate %s --device pvc --report - -o /dev/null | grep '"private_bytes": 0'
// RUN: genx-translate %s --device pvc --report - -o /dev/null --promote-array-registers 1 | grep '"private_bytes": 256'
// RUN: genx-translate %s --device pvc --report - -o /dev/null --promote-total-registers 1 | grep '"private_bytes": 256'

func.func @array(%out: i64, %x: vector<64xi32>) attributes {genx.kernel} {
  // CHECK: remarks.mlir:[[#@LINE+1]]:12: remark:
  %array = genx.alloca 256 align 4
  genx.store <private, align 4> %array, %x : (i64, vector<64xi32>) -> ()
  %first = genx.load <private, align 4> %array : (i64) -> i32
  genx.store <global, align 4> %out, %first : (i64, i32) -> ()
  return
}
