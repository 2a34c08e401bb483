// RUN: genx-opt %s --genx-bale=device=pvc --split-input-file --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,PVC
// RUN: genx-opt %s --genx-bale=device=tgllp --split-input-file --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,TGLLP

// An instruction spans at most two registers.
// CHECK-LABEL: @modifiers
// PVC-NEXT: visa.alu "mul" sat (32) pieces [32] whole<f>, %arg0 direct<f 0 [0, 32, 1], abs>, %arg0 direct<f 0 [0, 32, 1]>
// TGLLP-NEXT: visa.alu "mul" sat (32) pieces [16, 16]
// CHECK-NEXT: return
func.func @modifiers(%x: vector<32xf32>) -> vector<32xf32> {
  %0 = genx.fabs %x : vector<32xf32>
  %1 = genx.fmul %0, %x : vector<32xf32>
  %2 = genx.fsat %1 : vector<32xf32>
  return %2 : vector<32xf32>
}

// CHECK-LABEL: @three_terms
// PVC-NEXT: visa.alu "add3" (8)
// TGLLP-COUNT-2: visa.alu "add" (8)
// CHECK-NEXT: return
func.func @three_terms(%x: vector<8xi32>, %y: vector<8xi32>, %z: vector<8xi32>) -> vector<8xi32> {
  %0 = genx.add %x, %y : vector<8xi32>
  %1 = genx.add %0, %z : vector<8xi32>
  return %1 : vector<8xi32>
}

// -----
func.func @shuffle(%x: vector<2xi32>) -> vector<2xi32> {
  // expected-error @+1 {{no vISA instruction does this 'genx.shuffle'; an earlier pass has to lower it}}
  %0 = genx.shuffle %x [1, 0] : (vector<2xi32>) -> vector<2xi32>
  return %0 : vector<2xi32>
}
