// An op without inputs does not take the result of the next one for an input.
// RUN: genx-opt %s | genx-opt | FileCheck %s

// CHECK:      genx.scheduling_fence{{ *$}}
// CHECK-NEXT: %[[ID:.*]] = genx.undef : i8
// CHECK-NEXT: genx.named_wait %[[ID]]
func.func @fence() {
  genx.scheduling_fence
  %id = genx.undef : i8
  genx.named_wait %id
  return
}
