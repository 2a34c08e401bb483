// RUN: genx-opt %s --genx-mark-assumptions --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK-NOT: genx.freeze
// CHECK: genx.load {{.*}} loc("before")
// CHECK-NOT: genx.freeze
// CHECK: genx.load {{.*}} loc("{{.*}}aligned 64 8 0"
// CHECK: genx.load {{.*}} loc("{{.*}}part 16 32"
func.func @k(%address: i64) attributes {genx.kernel} {
  %before = genx.load <global, align 4> %address : (i64) -> i32 loc("before")
  %note = genx.freeze %address : i64 loc("//.aligned 64 0 0"("assumption"))
  %eight = genx.constant 8 : i64
  %later = genx.add %address, %eight : i64
  %after = genx.load <global, align 4> %later : (i64) -> i32

  %block = genx.slm "block" 64 align 4
  %sixteen = genx.constant 16 : i32
  %view = genx.add %block, %sixteen : i32 loc("//.part 16 32"("view"))
  %inside = genx.load <slm, align 4> %view : (i32) -> i32
  return
}
