// RUN: genx-opt %s --genx-sink-reductions | FileCheck %s

// CHECK:      scf.for {{.*}} -> (vector<2x8xf32>, vector<2xf32>)
// CHECK-NEXT:   arith.maxnumf
// CHECK-NEXT:   vector.multi_reduction <add>
// CHECK:      vector.multi_reduction <maxnumf>
func.func @both(%tile: vector<2x8xf32>, %start: vector<2xf32>, %from: index, %to: index) -> vector<2xf32> {
  %last:2 = scf.for %i = %from to %to step %from iter_args(%peak = %start, %sum = %start) -> (vector<2xf32>, vector<2xf32>) {
    %next_peak = vector.multi_reduction <maxnumf>, %tile, %peak [1] : vector<2x8xf32> to vector<2xf32>
    %next_sum = vector.multi_reduction <add>, %tile, %sum [1] : vector<2x8xf32> to vector<2xf32>
    scf.yield %next_peak, %next_sum : vector<2xf32>, vector<2xf32>
  }
  return %last#0 : vector<2xf32>
}
