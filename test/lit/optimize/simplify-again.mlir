// A module that is simplified is not simplified again, unless a pass has changed it, be that ours or upstream's.
// RUN: genx-opt %s --genx-simplify --cse --genx-simplify | FileCheck %s --check-prefix=CSE
// RUN: genx-opt %s --genx-simplify --genx-lay-out-memory=device=pvc --genx-simplify | FileCheck %s --check-prefix=OURS

// CSE-LABEL: @twins
// CSE-NEXT: genx.mul
// CSE-NEXT: return
func.func @twins(%c: i1, %x: i32) -> i32 {
  %a = genx.mul %x, %x : i32
  %b = genx.mul %x, %x : i32
  %either = genx.select %c, %a, %b : i32
  return %either : i32
}

// OURS-LABEL: @address
// OURS-NEXT: genx.constant 8 : i32
// OURS-NEXT: return
func.func @address() -> i32 {
  %block = genx.slm "block" 16 align 4
  %eight = genx.constant 8 : i32
  %address = genx.add %block, %eight : i32
  return %address : i32
}
