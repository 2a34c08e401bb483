// RUN: genx-opt %s --genx-load-constants=device=pvc | FileCheck %s
!v = vector<8xi32>

// A progression is scaled from nibbles, before the loop. A splat is an immediate.
// CHECK-LABEL: @progression
// CHECK: %[[SMALL:.*]] = genx.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]>
// CHECK: %[[STEPS:.*]] = genx.mul %[[SMALL]],
// CHECK-NEXT: cf.br
// CHECK: %[[SPLAT:.*]] = genx.constant dense<9>
// CHECK-NEXT: %[[SUM:.*]] = genx.add %arg0, %[[STEPS]]
// CHECK-NEXT: genx.xor %[[SUM]], %[[SPLAT]]
func.func @progression(%x: !v, %again: i1) -> !v {
  cf.br ^loop
^loop:
  %steps = genx.constant dense<[0, 100, 200, 300, 400, 500, 600, 700]> : !v
  %splat = genx.constant dense<9> : !v
  %0 = genx.add %x, %steps : !v
  %1 = genx.xor %0, %splat : !v
  cf.cond_br %again, ^loop, ^done
^done:
  return %1 : !v
}

// CHECK-LABEL: @undefined
// CHECK: %[[ZEROS:.*]] = genx.constant {genx.marks = "//.undefined"} dense<0>
// CHECK-NEXT: %[[OWN:.*]] = genx.freeze %[[ZEROS]]
// CHECK-NEXT: genx.add %arg0, %[[OWN]]
func.func @undefined(%x: !v) -> !v {
  %undefined = genx.undef : !v
  %0 = genx.add %x, %undefined : !v
  return %0 : !v
}
