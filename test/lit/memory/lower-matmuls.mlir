// RUN: genx-opt %s --genx-lower-matmuls=device=pvc | FileCheck %s --check-prefixes=CHECK,DPAS --implicit-check-not=genx.matmul
// RUN: genx-opt %s --genx-lower-matmuls=device=tgllp | FileCheck %s --check-prefixes=CHECK,PLAIN --implicit-check-not=genx.dpas

// CHECK-LABEL: @two_steps
// DPAS: %[[FIRST:.*]] = genx.dpas <a = f16, b = f16, rows = 8> {{.*}}, %arg2 :
// DPAS-NEXT: %[[SECOND:.*]] = genx.dpas <a = f16, b = f16, rows = 8> {{.*}}, %[[FIRST]] :
// DPAS-NEXT: return %[[SECOND]]
// PLAIN-COUNT-32: genx.fma {{.*}} : vector<128xf32>
// PLAIN-NEXT: return
func.func @two_steps(%a: vector<256xf16>, %b: vector<512xf16>, %c: vector<128xf32>) -> vector<128xf32> {
  %d = genx.matmul <rows = 8, inner = 32, columns = 16> %a, %b, %c : (vector<256xf16>, vector<512xf16>, vector<128xf32>) -> vector<128xf32>
  return %d : vector<128xf32>
}

// CHECK-LABEL: @dwords_fit_no_dpas
// CHECK-COUNT-2: genx.mul {{.*}} : vector<4xi32>
func.func @dwords_fit_no_dpas(%a: vector<4xi32>) -> vector<4xi32> {
  %d = genx.matmul <rows = 2, inner = 2, columns = 2> %a, %a : (vector<4xi32>, vector<4xi32>) -> vector<4xi32>
  return %d : vector<4xi32>
}
