// RUN: genx-opt %s --genx-emulate=device=dg2 --split-input-file --verify-diagnostics
// RUN: not genx-opt %s --genx-emulate=device=mtl 2>&1 | FileCheck %s

func.func @valid(%a: vector<16xf16>, %b: vector<128xf16>) -> vector<8xf32> {
  // CHECK: dpas-errors.mlir:[[@LINE+1]]:8: error: mtl has no dpas instruction
  %0 = genx.dpas <a = f16, b = f16, rows = 1> %a, %b : (vector<16xf16>, vector<128xf16>) -> vector<8xf32>
  return %0 : vector<8xf32>
}

// -----

func.func @columns(%a: vector<16xf16>, %b: vector<256xf16>) -> vector<16xf32> {
  // expected-error @+1 {{dpas on dg2 has 8 columns, not 16}}
  %0 = genx.dpas <a = f16, b = f16, rows = 1> %a, %b : (vector<16xf16>, vector<256xf16>) -> vector<16xf32>
  return %0 : vector<16xf32>
}

// -----

func.func @size(%a: vector<8xi32>, %b: vector<64xi32>) -> vector<8xi32> {
  // expected-error @+1 {{dpas needs 128 bytes for B, which is 32 by 8 of u4, not 256}}
  %0 = genx.dpas <a = s8, b = u4, rows = 1> %a, %b : (vector<8xi32>, vector<64xi32>) -> vector<8xi32>
  return %0 : vector<8xi32>
}

// -----

func.func @mixed(%a: vector<8xi32>, %b: vector<64xi32>) -> vector<8xf32> {
  // expected-error @+1 {{dpas cannot multiply f16 by bf16}}
  %0 = genx.dpas <a = f16, b = bf16, rows = 1> %a, %b : (vector<8xi32>, vector<64xi32>) -> vector<8xf32>
  return %0 : vector<8xf32>
}

// -----

func.func @tf32(%a: vector<8xf32>, %b: vector<64xf32>) -> vector<8xf32> {
  // expected-error @+1 {{dpas on dg2 does not take tf32}}
  %0 = genx.dpas <a = tf32, b = tf32, rows = 1> %a, %b : (vector<8xf32>, vector<64xf32>) -> vector<8xf32>
  return %0 : vector<8xf32>
}

// -----

func.func @sums(%a: vector<16xf16>, %b: vector<128xf16>) -> vector<8xf16> {
  // expected-error @+1 {{dpas on dg2 cannot sum products of f16 in f16}}
  %0 = genx.dpas <a = f16, b = f16, rows = 1> %a, %b : (vector<16xf16>, vector<128xf16>) -> vector<8xf16>
  return %0 : vector<8xf16>
}
