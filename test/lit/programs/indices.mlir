// RUN: genx-opt %s --genx-lower-indices | FileCheck %s --implicit-check-not=affine.

// The source's own division keeps its sign.
// CHECK-LABEL: @ceildiv
// CHECK: %[[MAGNITUDE:.*]] = arith.select
// CHECK: arith.divui %[[MAGNITUDE]],
// CHECK: arith.divsi %{{[0-9]+}}, %arg0 : index
func.func @ceildiv(%i: index) -> index {
  %0 = affine.apply affine_map<(i) -> (i ceildiv 3)>(%i)
  %1 = arith.divsi %0, %i : index
  return %1 : index
}

// CHECK-LABEL: @switches
// CHECK: %[[CAPPED:.*]] = arith.maxsi
// CHECK-NEXT: scf.index_switch %[[CAPPED]]
// CHECK-NEXT: case 7
// CHECK: %[[NUMBER:.*]] = arith.select
// CHECK-NEXT: scf.index_switch %[[NUMBER]]
// CHECK-NEXT: case 0
func.func @switches(%i: index) {
  scf.index_switch %i case 7 { scf.yield } default { scf.yield }
  scf.index_switch %i case 4294967296 { scf.yield } default { scf.yield }
  return
}
