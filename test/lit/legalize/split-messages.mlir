// RUN: genx-opt %s --genx-split-messages=device=dg2 | FileCheck %s --check-prefixes=CHECK,HALVES
// RUN: genx-opt %s --genx-split-messages=device=pvc | FileCheck %s --check-prefixes=CHECK,WHOLE

// CHECK-LABEL: @split
// HALVES: %[[LOW:.*]] = genx.read %arg0 <0 [{{[0-9]+}}, 16, 1]>
// HALVES: lsc.store <space = slm, data = d32> %[[LOW]],
// HALVES: %[[HIGH:.*]] = genx.read %arg0 <16 [{{[0-9]+}}, 16, 1]>
// HALVES: lsc.store <space = slm, data = d32> %[[HIGH]],
// WHOLE-NEXT: lsc.store <space = slm, data = d32> %arg0, %arg0
// CHECK-NEXT: return
func.func @split(%at: vector<32xi32>) attributes {genx.kernel} {
  lsc.store <space = slm, data = d32> %at, %at : (vector<32xi32>, vector<32xi32>) -> ()
  return
}

// CHECK-LABEL: @padded
// CHECK: %[[USED:.*]] = genx.constant dense<[true, true, true, false]>
// CHECK: lsc.load <space = slm, data = d32> %{{[0-9]+}} if %[[USED]] : {{.*}} -> vector<4xi32>
func.func @padded(%at: vector<3xi32>) -> vector<3xi32> {
  %x = lsc.load <space = slm, data = d32> %at : (vector<3xi32>) -> vector<3xi32>
  return %x : vector<3xi32>
}

// CHECK-LABEL: @typed
// HALVES-COUNT-2: lsc.unit "gather4_typed" (8)
func.func @typed(%image: i32, %u: vector<16xi32>) {
  %x = lsc.unit "gather4_typed" (16) [1] %image, %u : (i32, vector<16xi32>) -> vector<16xi32>
  return
}
