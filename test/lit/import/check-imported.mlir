// RUN: genx-opt %s --genx-check-imported --split-input-file --verify-diagnostics

func.func @k(%x: i32) attributes {genx.kernel} {
  // expected-error @+1 {{`arith.addi` has not been imported}}
  %sum = arith.addi %x, %x : i32
  return
}

// -----

func.func @k() attributes {genx.kernel} {
  // expected-error @+1 {{`genx.active_lanes` has not been imported}}
  %active = genx.active_lanes : vector<8xi1>
  return
}

// -----

// expected-error @+1 {{`gpu.module` is not an imported function}}
gpu.module @kernels {
}
