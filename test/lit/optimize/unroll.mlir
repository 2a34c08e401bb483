// RUN: genx-opt %s --genx-unroll-as-asked | FileCheck %s --check-prefixes=CHECK,ASKED
// RUN: genx-opt %s --genx-unroll=device=pvc | FileCheck %s --check-prefixes=CHECK,PAYS
// RUN: genx-opt %s --genx-drop-unroll-hints | FileCheck %s --check-prefix=DROPPED --implicit-check-not=genx.unroll
// DROPPED: @asked
!v = vector<16xi32>

// CHECK-LABEL: @asked
// CHECK-COUNT-3: genx.mul
// CHECK-NOT: genx.mul
func.func @asked(%x: !v) -> !v {
  %0 = genx.constant 0 : i16
  %1 = genx.constant 1 : i16
  %3 = genx.constant 3 : i16
  cf.br ^loop(%0, %x : i16, !v)
^loop(%i: i16, %old: !v):
  genx.unroll 0
  %new = genx.mul %old, %x : !v
  %next = genx.add %i, %1 : i16
  %again = genx.icmp ult %next, %3 : i16
  cf.cond_br %again, ^loop(%next, %new : i16, !v), ^done
^done:
  return %new : !v
}

// CHECK-LABEL: @indexed
// ASKED: genx.write {{.*}} at
// PAYS: genx.write %arg0, %{{.*}} <0 [0, 3, 1]> :
// CHECK-NOT: genx.write
func.func @indexed(%x: !v, %lane: i32) -> !v {
  %0 = genx.constant 0 : i16
  %4 = genx.constant 4 : i16
  %12 = genx.constant 12 : i16
  cf.br ^loop(%0, %x : i16, !v)
^loop(%i: i16, %old: !v):
  %new = genx.write %old, %lane <0 [0, 1, 1]> at %i : (!v, i32, i16) -> !v
  %next = genx.add %i, %4 : i16
  %again = genx.icmp ult %next, %12 : i16
  cf.cond_br %again, ^loop(%next, %new : i16, !v), ^done
^done:
  return %new : !v
}
