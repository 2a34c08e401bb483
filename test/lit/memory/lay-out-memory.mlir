// RUN: genx-opt %s --genx-lay-out-memory=device=tgllp --split-input-file --verify-diagnostics | FileCheck %s

// The most aligned come first, and blocks of one name are one.
// CHECK-LABEL: @places
// CHECK-SAME: genx.private_bytes = 48 : i32, genx.slm_bytes = 68 : i32
// CHECK-NEXT: genx.constant 64 : i32
// CHECK-NEXT: genx.constant 0 : i32
// CHECK-NEXT: genx.constant 64 : i32
// CHECK-NEXT: %[[BASE:.*]] = genx.private_base
// CHECK-NEXT: %[[OFFSET:.*]] = genx.constant 32 : i64
// CHECK-NEXT: genx.add %[[BASE]], %[[OFFSET]]
// CHECK-NEXT: genx.private_base
// CHECK-NEXT: return
func.func @places() attributes {genx.kernel} {
  %flag = genx.slm "flag" 4 align 4
  %tile = genx.slm "tile" 64 align 16
  %again = genx.slm "flag" 4 align 4
  %small = genx.alloca 4 align 4
  %large = genx.alloca 32 align 16
  return
}

// -----
func.func @slm() attributes {genx.kernel} {
  // expected-error @+1 {{`slm` needs 65540 bytes of shared local memory, and tgllp has 65536}}
  %block = genx.slm "block" 65540 align 4
  return
}

// -----
// expected-error @+1 {{`huge` needs 1073741828 bytes of private memory per thread, and the limit is 1073741824}}
func.func @huge() attributes {genx.kernel} {
  %array = genx.alloca 1073741828 align 4
  return
}
