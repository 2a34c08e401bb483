// RUN: genx-opt %s --genx-pass-implicit-arguments --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @k(
// CHECK-NEXT: %[[COUNTER:.*]] = genx.alloca
// CHECK-NEXT: %[[ID:.*]] = genx.launch group_id x
// CHECK-NEXT: genx.call @outer(%[[ID]], %[[COUNTER]])
func.func @k() attributes {genx.kernel} {
  %own = genx.implicit @counter : i64
  genx.call @outer() : () -> ()
  return
}
// CHECK: @outer(%arg0: i32, %arg1: i64)
// CHECK-NEXT: genx.call @inner(%arg0, %arg1)
func.func private @outer() {
  genx.call @inner() : () -> ()
  return
}
// CHECK: @inner(%arg0: i32, %arg1: i64)
// CHECK-NEXT: genx.store <private, align 4> %arg1, %arg0
func.func private @inner() {
  %id = genx.launch group_id x
  %counter = genx.implicit @counter : i64
  genx.store <private, align 4> %counter, %id : (i64, i32) -> ()
  return
}
// CHECK-NOT: @counter
func.func private @counter() -> i64 {
  %address = genx.alloca 4 align 4
  return %address : i64
}

// -----

// A part of a composite gets a global with a byte offset as an argument, and leaves it there.
// CHECK-LABEL: @part(%arg0: i32
// CHECK-SAME: genx.directions = array<i32: 3>
// CHECK-SAME: genx.offsets = array<i32: 128>
// CHECK: genx.store {{.*}}, %arg0
// CHECK: genx.output 0
func.func @part() attributes {genx.kernel, genx.entry} {
  %bound = genx.implicit @bound : i64
  return
}
func.func private @bound(%value: i32) -> i64 attributes {genx.offsets = array<i32: 128>} {
  %address = genx.alloca 4 align 4
  return %address : i64
}

// -----

func.func @k() attributes {genx.kernel} {
  // expected-error @+1 {{the function must be one block that gives this type, without a call}}
  %address = genx.implicit @missing : i64
  return
}
