// RUN: genx-opt %s --genx-flatten-control | FileCheck %s --implicit-check-not=affine --implicit-check-not=alloca_scope

// CHECK: cf.cond_br
// Upstream's signed division is wrong for the least integer.
// CHECK: arith.divui
func.func @k(%n: index, %out: memref<4xindex>) {
  memref.alloca_scope {
    affine.for %i = 0 to 4 {
      %quotient = affine.apply affine_map<()[n] -> (n ceildiv 3)>()[%n]
      affine.store %quotient, %out[%i] : memref<4xindex>
    }
  }
  return
}
