// RUN: genx-opt %s --genx-write-immediates --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @constants
// CHECK: genx.asm "mad (M1, 8) ${0} 0x5:d ${1} ${2} // 5", "=r,r,i"{{ ?}}(%arg0, %arg1)
func.func @constants(%x: vector<8xi32>, %y: i32) -> vector<8xi32> {
  %five = genx.constant 5 : i32
  %0 = genx.asm "mad (M1, 8) $0 $1 $2 $3 // $4", "=r,i,r,i,n" (%five, %x, %y, %five) : (i32, vector<8xi32>, i32, i32) -> vector<8xi32>
  return %0 : vector<8xi32>
}

// -----
func.func @no_number(%x: i32) {
  // expected-error @+1 {{inline assembly: the constraint `n` of $0 needs a constant}}
  genx.asm "// $0", "n" (%x) : (i32) -> ()
  return
}
