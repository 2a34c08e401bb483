// The binary asks for as many barriers as each kernel uses, and a finalizer takes each form.

// REQUIRES: current-ocloc
// RUN: genx-translate %s --device pvc --ocloc %current_ocloc --emit zebin -o %t.zebin
// RUN: llvm-objcopy --dump-section .ze_info=- %t.zebin /dev/null | FileCheck %s
// RUN: genx-translate %s --device ptl --ocloc %current_ocloc --emit zebin -o %t.zebin
// RUN: llvm-objcopy --dump-section .ze_info=- %t.zebin /dev/null | FileCheck %s

// RUN: not genx-translate %s --device pvc --ocloc ocloc --emit zebin 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: named barriers need a newer ocloc than Debian 12's

// CHECK-LABEL: name: split
// CHECK: barrier_count: 1{{$}}
func.func @split() attributes {genx.kernel} {
  genx.barrier_signal
  genx.barrier_wait
  return
}

// CHECK-LABEL: name: by_constant
// CHECK: barrier_count: 4{{$}}
func.func @by_constant(%role: i8, %count: i8) attributes {genx.kernel} {
  %id = genx.constant 2 : i8
  %both = genx.constant 0 : i8
  genx.named_signal %id, %role, %count, %id
  genx.named_wait %id
  genx.named_signal %id, %both, %count, %count
  genx.named_wait %id
  return
}

// CHECK-LABEL: name: declared
// CHECK: barrier_count: 8{{$}}
func.func @declared(%id: i8) attributes {genx.kernel, genx.named_barriers = 8 : i32} {
  %one = genx.constant 1 : i8
  genx.named_signal %id, %one, %one, %one
  return
}

// CHECK-LABEL: name: undeclared
// CHECK: barrier_count: 32{{$}}
func.func @undeclared(%id: i8) attributes {genx.kernel} {
  genx.named_wait %id
  return
}
