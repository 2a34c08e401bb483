// RUN: genx-opt %s --genx-narrow-by-range | FileCheck %s --check-prefix RANGE
// RUN: genx-opt %s --genx-narrow-by-use | FileCheck %s --check-prefix USE
// RUN: genx-opt %s --genx-tidy | FileCheck %s --check-prefix TIDY

// The counter stays below 100, and nothing is known of the sum.
// RANGE: genx.mul %{{.*}} : i64
// RANGE: genx.icmp slt %{{.*}} : i32

// Only the low half of the sum is stored.
// USE: genx.mul %{{.*}} : i32
// USE: genx.icmp slt %{{.*}} : i64

// TIDY-COUNT-1: genx.add
// TIDY-NOT: genx.add
func.func @k(%out: i64, %first: i64) attributes {genx.kernel} {
  %zero = genx.constant 0 : i64
  %one = genx.constant 1 : i64
  %end = genx.constant 100 : i64
  cf.br ^loop(%zero, %first : i64, i64)
^loop(%i: i64, %sum: i64):
  %next = genx.add %i, %one : i64
  %same = genx.add %i, %one : i64
  %new = genx.mul %sum, %same : i64
  %again = genx.icmp slt %next, %end : i64
  cf.cond_br %again, ^loop(%next, %new : i64, i64), ^done
^done:
  %low = genx.trunc %new : i64 to i32
  genx.store <global, align 4> %out, %low : (i64, i32) -> ()
  return
}
