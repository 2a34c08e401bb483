// RUN: genx-opt %s --genx-peel-loops | FileCheck %s
!a = vector<128xf16>
!b = vector<256xf16>
!c = vector<128xf32>

// CHECK-LABEL: @a_kilobyte_of_zeros
// CHECK: %[[ZERO:.*]] = genx.constant
// CHECK-COUNT-2: genx.dpas {{.*}} %arg0, %arg1, %[[ZERO]] :
// CHECK-NEXT: cf.cond_br %arg2
// CHECK-NEXT: ^bb2(%[[C:[0-9]+]]: {{.*}}, %[[D:[0-9]+]]:
// CHECK-NEXT: genx.dpas {{.*}} %arg0, %arg1, %[[C]] :
// CHECK-NEXT: genx.dpas {{.*}} %arg0, %arg1, %[[D]] :
func.func @a_kilobyte_of_zeros(%a: !a, %b: !b, %again: i1) -> (!c, !c) {
  %zero = genx.constant dense<0.0> : !c
  cf.br ^loop(%zero, %zero : !c, !c)
^loop(%c: !c, %d: !c):
  %x = genx.dpas <a = f16, b = f16, rows = 8> %a, %b, %c : (!a, !b, !c) -> !c
  %y = genx.dpas <a = f16, b = f16, rows = 8> %a, %b, %d : (!a, !b, !c) -> !c
  cf.cond_br %again, ^loop(%x, %y : !c, !c), ^done
^done:
  return %x, %y : !c, !c
}

// CHECK-LABEL: @fewer_are_cleared
// CHECK: genx.dpas
// CHECK-NOT: genx.dpas
func.func @fewer_are_cleared(%a: !a, %b: !b, %again: i1) -> !c {
  %zero = genx.constant dense<0.0> : !c
  cf.br ^loop(%zero : !c)
^loop(%c: !c):
  %x = genx.dpas <a = f16, b = f16, rows = 8> %a, %b, %c : (!a, !b, !c) -> !c
  cf.cond_br %again, ^loop(%x : !c), ^done
^done:
  return %x : !c
}
