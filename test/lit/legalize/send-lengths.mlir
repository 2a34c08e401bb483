// The memory stage fills in the lengths that a send takes from its operands. Without it they are an error.
// RUN: genx-opt %s --genx-legalize=device=tgllp --genx-assign=device=tgllp \
// RUN:   | not genx-translate - --device tgllp --emit visa -o - 2>&1 | FileCheck %s

// CHECK: error: {{.*}} `first_length` of raw_send cannot be -1
func.func @k(%descriptor: i32, %data: vector<8xi32>) attributes {genx.kernel} {
  %response = lsc.unit "raw_send" (8) [10, -1, -1] %descriptor, %data : (i32, vector<8xi32>) -> vector<8xi32>
  return
}
