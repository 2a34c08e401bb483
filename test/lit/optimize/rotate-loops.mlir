// RUN: genx-opt %s --genx-rotate-loops | FileCheck %s

// CHECK-LABEL: @tests_at_the_end
// CHECK: genx.store
// CHECK-NEXT: %[[NEXT:.*]] = genx.add
// CHECK-NEXT: %[[AGAIN:.*]] = genx.icmp slt %[[NEXT]], %arg1
// CHECK-NEXT: cf.cond_br %[[AGAIN]]
func.func @tests_at_the_end(%p: i64, %n: i32, %step: i32) {
  cf.br ^test(%step : i32)
^test(%i: i32):
  %more = genx.icmp slt %i, %n : i32
  cf.cond_br %more, ^body, ^done
^body:
  genx.store <global, align 4> %p, %i : (i64, i32) -> ()
  %next = genx.add %i, %step : i32
  cf.br ^test(%next : i32)
^done:
  return
}

// CHECK-LABEL: @test_with_a_load_stays
// CHECK: genx.store
// CHECK-NEXT: cf.br ^bb1
func.func @test_with_a_load_stays(%p: i64, %n: i32) {
  cf.br ^test
^test:
  %i = genx.load <global, align 4> %p : (i64) -> i32
  %more = genx.icmp slt %i, %n : i32
  cf.cond_br %more, ^body, ^done
^body:
  genx.store <global, align 4> %p, %n : (i64, i32) -> ()
  cf.br ^test
^done:
  return
}
