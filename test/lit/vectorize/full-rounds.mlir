// RUN: genx-opt %s --genx-split-full-rounds | FileCheck %s

// The last lane decides whether the copy runs.
// CHECK: genx.exchange
// CHECK-COUNT-2: genx.store
func.func @k(%out: i32, %n: i32) attributes {genx.kernel, genx.work_items, genx.lanes = 16 : i32} {
  %step = genx.constant 64 : i32
  %lane = genx.subgroup lane
  %any = genx.icmp slt %lane, %n : i32
  cf.cond_br %any, ^loop(%lane : i32), ^end
^loop(%i: i32):
  genx.store <slm, align 4> %out, %i : (i32, i32) -> ()
  %next = genx.add %i, %step : i32
  %again = genx.icmp slt %next, %n : i32
  cf.cond_br %again, ^loop(%next : i32), ^end
^end:
  return
}
