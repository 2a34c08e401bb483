// Every pattern pass also simplifies branches, and leaves no `arith` op from doing so.
// RUN: genx-opt %s --genx-lower-predicates | FileCheck %s --implicit-check-not=arith.
// RUN: genx-opt %s --genx-lower-shuffles | FileCheck %s --implicit-check-not=arith.
// RUN: genx-opt %s --genx-expand-arithmetic=device=dg2 | FileCheck %s --implicit-check-not=arith.

// CHECK-LABEL: @same_target
// CHECK-NEXT: genx.write %arg2, %arg1 <0 [0, 1, 1]> if %arg0
func.func @same_target(%c: i1, %a: i64, %b: i64) -> i64 {
  cf.cond_br %c, ^done(%a : i64), ^done(%b : i64)
^done(%r: i64):
  return %r : i64
}
