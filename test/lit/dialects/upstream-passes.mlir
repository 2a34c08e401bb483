// Side effects and folders are modelled, so upstream's passes work on our ops.
// RUN: genx-opt %s --canonicalize --cse --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: @folds
// CHECK-NEXT: %[[C:.*]] = genx.constant dense<[-1, 14]> : vector<2xi8>
// CHECK-NEXT: return %[[C]], %arg0
func.func @folds(%x: vector<4xi32>) -> (vector<2xi8>, vector<4xi32>) {
  %c = genx.constant dense<[200, 1, 7, 2]> : vector<4xi32>
  %twice = genx.add %c, %c : vector<4xi32>
  %even = genx.read %twice <0 [0, 2, 2]> : (vector<4xi32>) -> vector<2xi32>
  %bytes = genx.clamp_su %even : vector<2xi32> to vector<2xi8>
  %zero = genx.constant dense<0> : vector<4xi32>
  %same = genx.add %zero, %x : vector<4xi32>
  return %bytes, %same : vector<2xi8>, vector<4xi32>
}

// CHECK-LABEL: @loads
// CHECK-NEXT: %[[A:.*]] = genx.load <global, align 4> %arg0
// CHECK-NEXT: lsc.store_block
// CHECK-NEXT: %[[C:.*]] = genx.load <global, align 4> %arg0
// CHECK-NEXT: genx.load <global, align 4, volatile = true>
// CHECK-NEXT: return %[[A]], %[[A]], %[[C]]
func.func @loads(%p: i64) -> (f32, f32, f32) {
  %a = genx.load <global, align 4> %p : (i64) -> f32
  %b = genx.load <global, align 4> %p : (i64) -> f32
  %unused = lsc.load_block <space = global, data = d32> %p : (i64) -> f32
  lsc.store_block <space = global, data = d32, offset = 4> %p, %a : (i64, f32) -> ()
  %c = genx.load <global, align 4> %p : (i64) -> f32
  %kept = genx.load <global, align 4, volatile = true> %p : (i64) -> f32
  return %a, %b, %c : f32, f32, f32
}

// CHECK-LABEL: @invariant
// CHECK: genx.fmul
// CHECK-NEXT: scf.for
// CHECK-NEXT: genx.store
// CHECK-NEXT: genx.barrier
func.func @invariant(%p: i64, %x: vector<8xf32>, %from: i32, %to: i32, %step: i32) {
  scf.for %i = %from to %to step %step : i32 {
    %square = genx.fmul %x, %x : vector<8xf32>
    genx.store <global, align 4> %p, %square : (i64, vector<8xf32>) -> ()
    genx.barrier
  }
  return
}
