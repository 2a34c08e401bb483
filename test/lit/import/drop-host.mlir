// RUN: genx-opt %s --genx-drop-host --split-input-file | FileCheck %s

// CHECK-NOT: @main
// CHECK: gpu.func @k
func.func @main() {
  return
}
gpu.module @kernels {
  gpu.func @k() kernel {
    gpu.return
  }
}

// -----

// A kernel that stands beside them may call the other functions.
// CHECK: func.func @helper
func.func @helper() {
  return
}
func.func @k() attributes {genx.kernel} {
  return
}
