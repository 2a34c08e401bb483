// Custom, generic and binary forms all parse back.
// RUN: genx-opt %s | genx-opt --mlir-print-op-generic | genx-opt --emit-bytecode | genx-opt | FileCheck %s

// CHECK-LABEL: @regions
func.func @regions(%v: vector<16xf32>, %i: i16, %m: vector<8xi1>) -> vector<16xf32> {
  // CHECK: genx.read %arg0 <1 [8, 4, 2]> at %arg1 : (vector<16xf32>, i16) -> vector<8xf32>
  %r = genx.read %v <1 [8, 4, 2]> at %i : (vector<16xf32>, i16) -> vector<8xf32>
  // CHECK: genx.fma %0, %0, %0 fastmath<contract,afn> : vector<8xf32>
  %f = genx.fma %r, %r, %r fastmath<contract,afn> : vector<8xf32>
  // CHECK: genx.math atan2 %1, %0 : vector<8xf32>
  %a = genx.math atan2 %f, %r : vector<8xf32>
  // CHECK: genx.write %arg0, %2 <0 [0, 8, 2]> if %arg2
  %w = genx.write %v, %a <0 [0, 8, 2]> if %m : (vector<16xf32>, vector<8xf32>, vector<8xi1>) -> vector<16xf32>
  return %w : vector<16xf32>
}

// CHECK-LABEL: @memory
func.func @memory(%p: i64, %x: i32) {
  // CHECK: genx.load <global, align 4, volatile = true> %arg0 : (i64) -> vector<3xi8>
  %v = genx.load <global, align 4, volatile = true> %p : (i64) -> vector<3xi8>
  // CHECK: lsc.load_block <space = global, data = d32, vector = 8, offset = -32> %arg0 cache<streaming, cached>
  %b = lsc.load_block <space = global, data = d32, vector = 8, offset = -32> %p cache<streaming, cached> : (i64) -> vector<8xf32>
  // CHECK: lsc.prefetch_tile <element_bytes = 2, width = 16, height = 8, vnni = true> %arg0[%arg1, %arg1, %arg1] at %arg1, %arg1
  lsc.prefetch_tile <element_bytes = 2, width = 16, height = 8, vnni = true> %p[%x, %x, %x] at %x, %x : (i64, i32, i32, i32, i32, i32) -> ()
  // CHECK: lsc.fence ugm evict gpu
  lsc.fence ugm evict gpu
  return
}

// CHECK-LABEL: visa.kernel "instructions"
visa.kernel "instructions" [] [] slm 0 private 0 {
  %v = visa.variable general f 16 register_aligned
  %p = visa.variable predicate bool 32
  // CHECK: visa.alu "add" sat (16 from 16) %0 direct<f 0 [0, 16, 1]>, %0 direct<f 0 [1, 1, 0], neg>, immediate<f 1065353216>, %1 guard<invert = true>
  visa.alu "add" sat (16 from 16) %v direct<f 0 [0, 16, 1]>, %v direct<f 0 [1, 1, 0], neg>, immediate<f 1065353216>, %p guard<invert = true>
  visa.ret
}
