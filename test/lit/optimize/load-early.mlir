// RUN: genx-opt %s --genx-load-early=device=pvc | FileCheck %s

// Only what no store can change passes one.
// CHECK-LABEL: @above_a_store
// CHECK-NEXT: genx.load <global, align 4> %arg0
// CHECK-NEXT: genx.store
// CHECK-NEXT: genx.load <global, align 4> %arg1
func.func @above_a_store(%in: i64 {genx.parameter = #genx.parameter<role = pointer, access = read_only>}, %out: i64, %x: i32) attributes {genx.kernel} {
  genx.store <global, align 4> %out, %x : (i64, i32) -> ()
  %a = genx.load <global, align 4> %in : (i64) -> i32
  %b = genx.load <global, align 4> %out : (i64) -> i32
  return
}

// The first round's load is before the loop, and each round follows the address that the one before it loaded.
// CHECK-LABEL: @a_round_ahead
// CHECK: genx.load <global, align 8> %arg0
// CHECK: ^bb2({{.*}}, %[[AHEAD:[0-9]+]]: i64, %[[LOADED:[0-9]+]]: i64):
// CHECK-NEXT: genx.load <global, align 8> %[[AHEAD]]
// CHECK: genx.load <global, align 4> %[[LOADED]]
func.func @a_round_ahead(%first: i64, %end: i64, %step: i64) {
  cf.br ^loop(%first : i64)
^loop(%p: i64):
  %address = genx.load <global, align 8> %p : (i64) -> i64
  %x = genx.load <global, align 4> %address : (i64) -> i32
  %next = genx.add %p, %step : i64
  %again = genx.icmp ne %next, %end : i64
  cf.cond_br %again, ^loop(%next : i64), ^done
^done:
  return
}
