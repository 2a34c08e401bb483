// RUN: genx-opt %s --genx-legalize=device=pvc --genx-assign=device=pvc | FileCheck %s

// The accumulator and the counter each keep one variable, and the loop ends in one branch.
// CHECK-LABEL: visa.kernel "in_place"
// CHECK: ^[[LOOP:bb2]]:
// CHECK-NEXT: visa.alu "mul" (32) %[[A:[0-9]+]] direct<f 0 [0, 32, 1]>, %[[A]] direct<f 0 [1, 1, 0]>, %[[A]] direct
// CHECK-NEXT: visa.alu "mul" (32) %[[A]] direct<f 32 [0, 32, 1]>, %[[A]] direct<f 32 [1, 1, 0]>, %[[A]] direct
// CHECK-NEXT: visa.alu "add" (1) %[[I:[0-9]+]] direct<d 0 [0, 1, 1]>, %[[I]] direct
// CHECK-NEXT: visa.alu "cmp.ne"
// CHECK-NEXT: visa.branch {{.*}} ^[[LOOP]], ^bb3
func.func @in_place(%p: i64, %n: i32) attributes {genx.kernel} {
  %first = lsc.load_block <space = global, data = d32, vector = 64> %p : (i64) -> vector<64xf32>
  %zero = genx.constant 0 : i32
  %step = genx.constant -1 : i32
  cf.br ^loop(%first, %n : vector<64xf32>, i32)
^loop(%v: vector<64xf32>, %i: i32):
  %square = genx.fmul %v, %v : vector<64xf32>
  %next = genx.add %i, %step : i32
  %again = genx.icmp ne %next, %zero : i32
  cf.cond_br %again, ^loop(%square, %next : vector<64xf32>, i32), ^done
^done:
  lsc.store_block <space = global, data = d32, vector = 64> %p, %square : (i64, vector<64xf32>) -> ()
  return
}
