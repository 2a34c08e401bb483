// RUN: genx-opt %s --genx-assign=device=pvc --split-input-file --verify-diagnostics | FileCheck %s

// Each piece is an instruction.
// CHECK-LABEL: visa.kernel "pieces"
// CHECK: visa.alu "mov" (32) %[[V:[0-9]+]] direct<d 0 [0, 32, 1]>, immediate<d 7>
// CHECK-NEXT: visa.alu "mov" (16) %[[V]] direct<d 32 [0, 16, 1]>, immediate<d 7>
// CHECK-NEXT: visa.alu "not" (32) %[[W:[0-9]+]] direct<d 0 [0, 32, 1]>, %[[V]] direct<d 0
// CHECK-NEXT: visa.alu "not" (16) %[[W]] direct<d 32 [0, 16, 1]>, %[[V]] direct<d 32
// CHECK-NEXT: visa.ret
func.func @pieces() attributes {genx.kernel} {
  %0 = visa.alu "mov" (48) pieces [32, 16] whole<d>, immediate<d 7> : () -> vector<48xi32>
  %1 = visa.alu "not" (48) pieces [32, 16] whole<d>, %0 direct<d 0 [0, 48, 1]> : (vector<48xi32>) -> vector<48xi32>
  return
}

// Two arguments that trade places need a third variable.
// CHECK-LABEL: visa.kernel "swap"
// CHECK: visa.alu "mov" (1) %[[T:[0-9]+]] direct<{{.*}}>, %[[A:[0-9]+]] direct
// CHECK-NEXT: visa.alu "mov" (1) %[[A]] direct<{{.*}}>, %[[B:[0-9]+]] direct
// CHECK-NEXT: visa.alu "mov" (1) %[[B]] direct<{{.*}}>, %[[T]] direct
func.func @swap(%x: i32, %y: i32) attributes {genx.kernel} {
  cf.br ^loop(%x, %y : i32, i32)
^loop(%a: i32, %b: i32):
  cf.br ^loop(%b, %a : i32, i32)
}

// -----
func.func @not_baled(%x: i32) attributes {genx.kernel} {
  // expected-error @+1 {{'genx.add' cannot be emitted; it is not a bale}}
  %0 = genx.add %x, %x : i32
  return
}

// -----
// expected-error @+1 {{'stray' is not a kernel, and no kernel calls it}}
func.func private @stray() {
  return
}
