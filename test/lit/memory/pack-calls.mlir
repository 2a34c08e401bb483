// RUN: genx-opt %s --genx-pack-calls=device=pvc --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func private @callee(%arg0: vector<{{[0-9]+}}xi32>) -> {{.*}}i32
// CHECK: genx.stack
// CHECK-NOT: genx.private_base
// CHECK: return
func.func private @callee(%x: f32, %wanted: i1) -> f32 attributes {genx.private_bytes = 16 : i32} {
  %own = genx.private_base
  genx.store <private, align 4> %own, %x : (i64, f32) -> ()
  return %x : f32
}

// The kernel's private memory grows by the callee's, and by room to align that.
// CHECK-LABEL: @kernel
// CHECK-SAME: genx.private_bytes = 80 : i32
// CHECK: %[[STACK:.*]] = genx.private_base
// CHECK: genx.call @callee{{ ?}}(%{{[0-9]+}}) stack %[[STACK]]
func.func @kernel(%x: f32, %n: i32) attributes {genx.kernel} {
  %wanted = genx.icmp eq %n, %n : i32
  %y = genx.call @callee(%x, %wanted) : (f32, i1) -> f32
  return
}

// -----
func.func private @greedy() attributes {genx.private_bytes = 1073741824 : i32} {
  return
}

// expected-error @+1 {{the calls of `deep` need 1073741888 bytes of stack}}
func.func @deep() attributes {genx.kernel} {
  genx.call @greedy() : () -> ()
  return
}
