// RUN: genx-opt %s --genx-hoist-loads | FileCheck %s --check-prefix HOIST
// RUN: genx-opt %s --genx-sort-addresses | FileCheck %s --check-prefix SORT
// RUN: genx-opt %s --genx-step-addresses | FileCheck %s --check-prefix STEP
// RUN: genx-opt %s --genx-unroll-short-loops | FileCheck %s --check-prefix UNROLL

// HOIST: genx.load <global, align 4> %arg1
// HOIST: cf.br ^bb1

// The row is extended apart from the counter.
// SORT: %[[ROW:.*]] = genx.mul %{{.*}}, %arg2 {genx.nsw}
// SORT: genx.sext %[[ROW]]

// STEP: ^bb1(%{{.*}}: i32, %{{.*}}: i32, %[[ADDRESS:.*]]: i64):
// STEP: genx.load <global, align 4> %[[ADDRESS]]
// STEP: genx.add %[[ADDRESS]]

// Four copies, and one for the rounds that are left.
// UNROLL-COUNT-10: genx.load
// UNROLL-NOT: genx.load
func.func @row_sums(%matrix: i64, %factor: i64, %n: i32) attributes {genx.kernel, genx.work_items, genx.lanes = 16 : i32} {
  %zero = genx.constant 0 : i32
  %one = genx.constant 1 : i32
  %four = genx.constant 4 : i64
  %id = genx.launch local_id x
  %row = genx.mul %id, %n {genx.nsw} : i32
  cf.br ^loop(%zero, %zero : i32, i32)
^loop(%i: i32, %sum: i32):
  %index = genx.add %row, %i {genx.nsw} : i32
  %wide = genx.sext %index : i32 to i64
  %offset = genx.mul %wide, %four : i64
  %address = genx.add %matrix, %offset : i64
  %x = genx.load <global, align 4> %address : (i64) -> i32
  %y = genx.load <global, align 4> %factor : (i64) -> i32
  %product = genx.mul %x, %y : i32
  %more = genx.add %sum, %product : i32
  %next = genx.add %i, %one {genx.nsw} : i32
  %again = genx.icmp slt %next, %n : i32
  cf.cond_br %again, ^loop(%next, %more : i32, i32), ^end
^end:
  genx.store <global, align 4> %factor, %more : (i64, i32) -> ()
  return
}
