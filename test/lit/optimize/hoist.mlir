// RUN: genx-opt %s --genx-hoist=device=pvc | FileCheck %s

// What would tie up too many registers stays in the loop, and so does an indexed read.
// CHECK-LABEL: @hoists
// CHECK-NEXT: genx.mul %arg0, %arg0 : vector<16xi32>
// CHECK-NEXT: cf.br
// CHECK: genx.mul %arg1, %arg1 : vector<512xi32>
// CHECK-NEXT: genx.read
func.func @hoists(%small: vector<16xi32>, %large: vector<512xi32>, %i: i16, %again: i1) {
  cf.br ^loop
^loop:
  %a = genx.mul %small, %small : vector<16xi32>
  %b = genx.mul %large, %large : vector<512xi32>
  %c = genx.read %large <0 [0, 1, 1]> at %i : (vector<512xi32>, i16) -> i32
  cf.cond_br %again, ^loop, ^done
^done:
  return
}
